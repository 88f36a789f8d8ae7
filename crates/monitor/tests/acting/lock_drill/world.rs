//! An application that treats its locks as Laravel does, with a ledger of who really holds each.

use std::collections::BTreeMap;

use fastrand::Rng;
use queen_monitor_core::model::attempt::Ending;
use serde_json::{Value, json};

use crate::fakes::{self, Host, Worker};

pub(super) const RETRY_AFTER: u64 = 90;
/// The last one's driver cannot be looked into.
pub(super) const QUEUES: [&str; 3] = ["default", "rare", "sqs"];
const UNIQUE: [&str; 3] = [r"App\Sync", r"App\Import", UNTIL_PROCESSING];
const UNTIL_PROCESSING: &str = r"App\Index";
const EXCLUSIVE: &str = r"App\Settle";

/// How much a payload says of its unique lock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Payloads {
    Stamped,
    /// Laravel 13.31, dispatched by a host that stamps nothing.
    KeyAndOwner,
    /// Laravel 11.56 and 12.
    Key,
    /// Laravel 11.23.
    Nothing,
}

pub(super) struct Lock {
    pub(super) owner: String,
    /// The job, or 0 for an overlap lock that was taken outside a worker.
    holder: usize,
    /// When its holder ceased to be.
    pub(super) left_at: Option<u64>,
    /// What left it has also left the evidence for that.
    pub(super) is_provable: bool,
    pub(super) failed_dispatch: Option<Value>,
}

#[derive(Clone, Default)]
pub(super) struct Job {
    id: usize,
    class: &'static str,
    pub(super) queue: &'static str,
    /// The key and owner of the unique lock that it took.
    own: Option<(String, String)>,
    /// Those that its context names, which it may have inherited.
    pub(super) named: Option<(String, String)>,
    parent: Option<usize>,
    created_at: u64,
    due_at: u64,
    pub(super) attempts: u32,
    pub(super) reserved_at: Option<u64>,
}

struct Running {
    job: Job,
    ends_at: u64,
    overlap_key: Option<String>,
}

/// The first two report to the store. The others are on a host that we do not see.
struct Process {
    monitored: Option<Worker>,
    running: Option<Running>,
}

pub(super) struct World {
    pub(super) dice: Rng,
    pub(super) host: Host,
    pub(super) payloads: Payloads,
    pub(super) locks: BTreeMap<String, Lock>,
    pub(super) queued: Vec<Job>,
    /// A job that is taken now ends within `retry_after`, as Laravel requires. Others may delete themselves and run on.
    pub(super) is_clearing: bool,
    /// Each waits for its transaction until then.
    uncommitted: Vec<(Job, u64)>,
    /// Locks of jobs that run outside a worker, until then.
    inline: Vec<(String, u64)>,
    processes: Vec<Process>,
    ids: usize,
}

impl World {
    pub(super) fn new(seed: u64, payloads: Payloads) -> Self {
        let host = Host::new();
        let processes =
            (0..4).map(|at| Process { monitored: (at < 2).then(|| host.worker()), running: None }).collect();
        let (locks, queued, uncommitted, inline) = Default::default();
        let dice = Rng::with_seed(seed);
        Self { dice, host, payloads, locks, queued, is_clearing: false, uncommitted, inline, processes, ids: 0 }
    }

    pub(super) fn now(&self) -> u64 {
        self.host.clock.now()
    }

    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }

    /// A second goes by. Without `is_busy` nothing new is dispatched or started.
    pub(super) fn tick(&mut self, is_busy: bool) {
        self.host.clock.pass(1);
        let now = self.now();
        self.queued.extend(self.uncommitted.extract_if(.., |(_, at)| *at <= now).map(|(job, _)| job));
        for (key, _) in self.inline.extract_if(.., |(_, at)| *at <= now) {
            self.locks.remove(&key);
        }
        if is_busy && self.chance(30) {
            self.dispatch();
        }
        for at in 0..self.processes.len() {
            match self.processes[at].running.take_if(|running| running.ends_at <= now) {
                Some(running) => self.end(at, running),
                None if is_busy && self.processes[at].running.is_none() && self.chance(20) => self.start(at),
                None => {}
            }
        }
        self.update_ledger();
        if now.is_multiple_of(10) {
            self.host.refresh();
        }
    }

    /// Removes a queue's jobs, but not those that are running from their workers.
    pub(super) fn remove(&mut self, queue: &str, is_seen_doing_it: bool) {
        let removed: Vec<_> = self.queued.extract_if(.., |job| job.queue == queue).collect();
        let is_named = |job: &Job| match self.payloads {
            Payloads::Stamped => true,
            Payloads::Nothing => false,
            _ => job.parent.is_none(),
        };
        for job in removed.iter().filter(|job| is_seen_doing_it && job.attempts == 0 && is_named(job)) {
            self.locks.values_mut().filter(|lock| lock.holder == job.id).for_each(|lock| lock.is_provable = true);
        }
        self.update_ledger();
    }

    fn update_ledger(&mut self) {
        let now = self.now();
        for (key, lock) in &mut self.locks {
            let mut running = self.processes.iter().filter_map(|process| process.running.as_ref());
            let mut waiting = self.queued.iter().chain(self.uncommitted.iter().map(|(job, _)| job));
            let is_held = self.inline.iter().any(|(own, _)| own == key)
                || match key.starts_with("laravel_unique_job:") {
                    true => running.any(|own| own.job.id == lock.holder) || waiting.any(|job| job.id == lock.holder),
                    false => running.any(|own| own.overlap_key.as_ref() == Some(key)),
                };
            lock.left_at = lock.left_at.or((!is_held).then_some(now));
        }
    }

    fn job(&mut self, class: &'static str) -> Job {
        self.ids += 1;
        let (queue, now) = (QUEUES[[0, 0, 0, 1, 1, 2][self.dice.usize(..6)]], self.now());
        let due_at = now + if self.chance(25) { self.dice.u64(..300) } else { 0 };
        Job { id: self.ids, class, queue, created_at: now, due_at, ..Job::default() }
    }

    fn take(&mut self, key: &str, holder: usize, owner: Option<String>) -> Option<String> {
        let owner = owner.unwrap_or_else(|| format!("{:016x}", self.dice.u64(..)));
        let lock = Lock { owner: owner.clone(), holder, left_at: None, is_provable: false, failed_dispatch: None };
        (!self.locks.contains_key(key)).then(|| self.locks.insert(key.to_owned(), lock)).map(|_| owner)
    }

    /// None if its lock is held.
    fn unique_job(&mut self) -> Option<Job> {
        let class = UNIQUE[self.dice.usize(..3)];
        let (job, key) = (self.job(class), format!("laravel_unique_job:{class}:{}", self.dice.u8(..12)));
        let own = Some((key.clone(), self.take(&key, job.id, None)?));
        Some(Job { named: own.clone(), own, ..job })
    }

    fn overlap_key(&mut self) -> String {
        format!("laravel-queue-overlap:{EXCLUSIVE}:{}", self.dice.u8(..30))
    }

    fn dispatch(&mut self) {
        let until = self.now() + self.dice.u64(1..400);
        if self.chance(25) {
            let (job, key) = (self.job(EXCLUSIVE), self.overlap_key());
            if self.chance(80) {
                self.queued.push(job);
            } else if self.take(&key, 0, None).is_some() {
                self.inline.push((key, until));
            }
            return;
        }
        let Some(job) = self.unique_job() else { return };
        let key = job.own.clone().unwrap().0;
        match self.dice.u32(..100) {
            ..10 => self.uncommitted.push((job, until)),
            10..18 => self.inline.push((key, until)),
            // The dispatching process is killed.
            18..21 => {}
            21..31 => {
                let (has_arrived, lock) = (self.dice.u8(..4) == 0, self.locks.get_mut(&key).unwrap());
                if self.payloads == Payloads::Stamped {
                    lock.failed_dispatch = Some(json!({"connection": "redis", "queue": job.queue, "class": job.class}));
                    lock.is_provable = !has_arrived && job.queue != "sqs";
                }
                self.queued.extend(has_arrived.then_some(job));
            }
            _ => self.queued.push(job),
        }
    }

    fn start(&mut self, at: usize) {
        let now = self.now();
        let is_due = |job: &Job| job.reserved_at.map_or(job.due_at, |at| at + RETRY_AFTER) <= now;
        let Some(place) = self.queued.iter().position(is_due) else { return };
        let job = &mut self.queued[place];
        (job.reserved_at, job.attempts) = (Some(now), job.attempts + 1);
        let (job, mut seconds) = (job.clone(), self.dice.u64(1..40));
        if !self.is_clearing && self.chance(6) {
            self.queued.remove(place);
            seconds = self.dice.u64(100..300);
        }
        let owner = self.processes[at].monitored.as_mut().and_then(|worker| {
            let (id, attempt, queue) = (&format!("job-{}", job.id), job.attempts, job.queue);
            worker.start(fakes::Job { id, attempt, queue, ..fakes::Job::of(job.class) });
            worker.recorder.lock_owner()
        });
        let key = self.overlap_key();
        let overlap_key = (job.class == EXCLUSIVE && self.take(&key, job.id, owner).is_some()).then_some(key);
        if job.class == UNTIL_PROCESSING {
            self.release(&job);
        }
        if job.own.is_some() && self.chance(25) {
            self.dispatch_from(&job, at < 2);
        }
        self.processes[at].running = Some(Running { job, ends_at: now + seconds, overlap_key });
    }

    /// Only a worker that we monitor stamps a job with its parent.
    fn dispatch_from(&mut self, parent: &Job, is_monitored: bool) {
        let can_be_told_apart = is_monitored || self.payloads == Payloads::Stamped;
        let child = match self.dice.u8(..3) {
            0 => self.unique_job(),
            1 if can_be_told_apart => Some(Job { named: parent.named.clone(), ..self.job(parent.class) }),
            _ => Some(Job { named: parent.named.clone(), ..self.job(r"App\Notify") }),
        };
        self.queued.extend(child.map(|child| Job { parent: is_monitored.then_some(parent.id), ..child }));
    }

    fn end(&mut self, at: usize, Running { job, overlap_key, .. }: Running) {
        if self.chance(20) {
            if self.processes[at].monitored.take().is_some() {
                self.processes[at].monitored = Some(self.host.worker());
                overlap_key.into_iter().for_each(|key| self.locks.get_mut(&key).unwrap().is_provable = true);
            }
            return;
        }
        overlap_key.into_iter().for_each(|key| drop(self.locks.remove(&key)));
        self.queued.retain(|own| own.id != job.id);
        let is_released = self.chance(20);
        if let Some(worker) = &mut self.processes[at].monitored {
            let ending = if is_released { Ending::RELEASED } else { Ending::DELETED };
            worker.end(fakes::Job { ending, runtime_ms: 0, ..fakes::Job::of(job.class) });
        }
        match is_released {
            true => self.queued.push(Job { reserved_at: None, due_at: self.now() + self.dice.u64(..30), ..job }),
            false => self.release(&job),
        }
    }

    fn release(&mut self, job: &Job) {
        self.locks.retain(|key, lock| job.own.as_ref().is_none_or(|own| (&own.0, &own.1) != (key, &lock.owner)));
    }

    pub(super) fn payload(&self, job: &Job) -> String {
        let mut payload = json!({
            "uuid": format!("job-{}", job.id),
            "displayName": job.class,
            "job": r"Illuminate\Queue\CallQueuedHandler@call",
            "data": {"commandName": job.class, "command": "O:"},
            "createdAt": job.created_at,
            "queenParent": job.parent.map(|id| format!("job-{id}")),
            "attempts": job.attempts,
        });
        if let Some((key, owner)) = job.named.as_ref().filter(|_| self.payloads != Payloads::Nothing) {
            let serialized = |text: &str| json!(format!("s:{}:\"{text}\";", text.len()));
            let hidden = &mut payload["illuminate:log:context"]["hidden"];
            hidden["laravel_unique_job_key"] = serialized(key);
            if self.payloads != Payloads::Key {
                hidden["laravel_unique_job_lock_owner"] = serialized(owner);
            }
        }
        if self.payloads == Payloads::Stamped && UNIQUE.contains(&job.class) {
            payload["queenLock"] = json!(job.own.as_ref().map_or("", |(_, owner)| owner));
        }
        payload.to_string()
    }
}
