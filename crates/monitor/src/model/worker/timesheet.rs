//! Where a worker's time has gone. The worker keeps one, and the sender follows it through the journal.

use minicbor::{Decode, Encode};

use crate::format::numbered_fields;

/// At each moment a worker is at exactly one of these. The list is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
#[cbor(index_only)]
pub enum Activity {
    #[n(0)]
    InJob,
    /// From a job's end until it starts the next, or finds that there is none.
    #[n(1)]
    BetweenJobs,
    #[default]
    #[n(2)]
    Idle,
    #[n(3)]
    Paused,
}

/// Times are the machine's uptime.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timesheet {
    pub activity: Activity,
    pub since_us: u64,
    /// By activity, up to `since_us`.
    spent_us: [u64; 4],
    /// Its driver waits for a job inside `pop()`, which no event tells from the time between jobs.
    blocks: bool,
}
numbered_fields!(Timesheet { 0: activity, 1: since_us, 2: spent_us, 3: blocks });

impl Timesheet {
    pub(crate) fn starting(at_us: u64, blocks: bool) -> Self {
        Self { since_us: at_us, blocks, ..Self::default() }
    }

    pub(crate) fn turn_to(&mut self, activity: Activity, at_us: u64) {
        let spent = &mut self.spent_us[self.activity as usize];
        *spent = spent.saturating_add(at_us.saturating_sub(self.since_us));
        (self.activity, self.since_us) = (activity, self.since_us.max(at_us));
    }

    pub(crate) fn start_job(&mut self, at_us: u64, wait_us: Option<u64>) {
        if let Some(wait_us) = wait_us.filter(|_| self.may_be_waiting()) {
            // Until this job was due, it may have had nothing to do.
            self.activity = Activity::Idle;
            self.turn_to(Activity::BetweenJobs, at_us.saturating_sub(wait_us));
        }
        self.turn_to(Activity::InJob, at_us);
    }

    pub(crate) fn find_no_job(&mut self, at_us: u64) {
        *self = self.surely();
        self.turn_to(Activity::Idle, at_us);
    }

    /// `None` while it is either between jobs or idle.
    pub fn known_activity(&self) -> Option<Activity> {
        (!self.may_be_waiting()).then_some(self.activity)
    }

    /// Up to `since_us`.
    pub(crate) fn spent_us(&self, activity: Activity) -> u64 {
        self.spent_us[activity as usize]
    }

    /// With the time up to `now_us` added.
    pub(crate) fn until(&self, now_us: u64) -> Self {
        let mut sheet = self.surely();
        sheet.turn_to(sheet.activity, now_us);
        sheet
    }

    fn may_be_waiting(&self) -> bool {
        self.blocks && self.activity == Activity::BetweenJobs
    }

    /// Time is held against a worker as between jobs only once that is certain.
    fn surely(&self) -> Self {
        Self { activity: self.known_activity().unwrap_or(Activity::Idle), ..*self }
    }
}
