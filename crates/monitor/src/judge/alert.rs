//! What a kind of alert must define. Each file in `kinds/` begins by importing all of this.

pub(super) use super::event::{Event, EventClass, event};
pub(super) use super::examine::Examination;
pub(super) use super::finding::{Alarm, Family};
pub(super) use super::rules::Topic;
pub(super) use super::state::Incident;
pub(super) use super::{Figures, Finding, Kind, Link, Severity};

pub(super) struct Alert {
    /// Where no rule sets another.
    pub(super) severity: Severity,
    pub(super) about: About,
    /// What a rule's `threshold` is given in.
    pub(super) unit: Unit,
    /// The threshold where no rule sets one.
    pub(super) threshold: Threshold,
    pub(super) check: Check,
    pub(super) sending: Sending,
    /// The title of one message for several incidents, given their number.
    pub(super) title_of_many: fn(&str) -> String,
    /// What follows "Recovered: ", given the incident's subject.
    pub(super) recovery: fn(&str) -> String,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the generator of the PHP classes reads it"))]
    pub(super) event: EventClass,
}

/// What its subject is, and so what a rule or a silence can select it by.
pub(super) enum About {
    Monitor,
    Connection,
    /// The queue of an open incident is measured at every check, also when no listing has it.
    Queue,
    Batch,
    Class,
    ClassOnQueue,
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Seconds,
    Count,
    /// A percentage of up to 100.
    Share,
    /// A percentage that may pass 100.
    Growth,
    /// A rule can only turn it off.
    Switch,
}

pub(super) enum Threshold {
    /// That of this key under `alerts` in the package's config.
    Setting(&'static str),
    /// The same, and this if it is not set.
    SettingOr(&'static str, u64),
    /// 0 leaves it to the rules.
    Fixed(u64),
}

/// How its findings are made, and what has become of an open incident that is no longer among them.
pub(super) enum Check {
    /// Both run at every check, also while the store is down.
    Always { find: fn(&mut Examination) -> Vec<Finding>, standing: fn(&Incident, &Examination) -> Standing },
    /// Both run only on current figures. `standing` is not asked once counting is off, or the store was emptied.
    OfFigures {
        find: fn(&Figures, &mut Examination) -> Vec<Finding>,
        standing: fn(&Incident, &Figures, &Examination) -> Standing,
    },
}

pub(super) enum Sending {
    /// Once for each incident.
    Once,
    /// Once, and to people again every 4 hours.
    Reminding,
    /// To listeners once in each throttle window, and to people at growing intervals. But not by a route that someone
    /// else has just used for it.
    EachWindow { is_sent_elsewhere: fn(&Finding, &str, &Examination) -> bool },
    /// At most once a day, and with no ending: nothing shows that it will not come again.
    Daily,
    /// Its incidents send nothing, since `digest.rs` tells of them.
    InDigest,
}

impl Sending {
    pub(super) fn has_ending(&self) -> bool {
        !matches!(self, Self::Daily | Self::InDigest)
    }
}

/// What has become of an open incident that is not among the findings.
pub(super) enum Standing {
    /// A measurement shows that it is over. Nothing else is a recovery.
    Recovered,
    /// Nothing watches it any more, for this reason.
    Unchecked(&'static str),
    Unmeasured,
}

pub(super) const TURNED_OFF: Standing = Standing::Unchecked("This alert has been turned off.");
pub(super) const THRESHOLD_RAISED: Standing = Standing::Unchecked("Its threshold has been raised.");
pub(super) const COUNTING_OFF: Standing = Standing::Unchecked("Counting has been turned off.");
