//! A shop with a daily rhythm, routine failures and retries, deploys, and bursts that drain. Each minute has one check.

use std::f64::consts::TAU;

use fastrand::Rng;
use queen_monitor_core::judge::{Judgement, Message};
use queen_monitor_core::model::attempt::{Ending, Series};
use queen_monitor_core::model::settings::Profiling;
use queen_monitor_core::store::counts::Row;
use queen_monitor_core::store::fold::Item;
use queen_monitor_core::store::{keys, packed};
use serde_json::json;

use crate::fakes::{DAY, HOUR, Job, MINUTE, Worker};
use crate::schedule::entry;
use crate::shop::{Shop, queue, sent, with};

/// Each class with its share of the jobs, the share of its own that is retried once, and its causes with theirs.
type Class = (&'static str, f64, f64, &'static [(&'static str, f64)]);
const CLASSES: [Class; 4] = [
    ("Index", 0.45, 0.0, &[("ModelNotFound", 0.0005)]),
    ("Mail", 0.30, 0.02, &[("BadAddress", 0.002), ("Greylisted", 0.001)]),
    ("Charge", 0.15, 0.03, &[("CardDeclined", 0.012)]),
    ("Sync", 0.10, 0.01, &[("Conflict", 0.002)]),
];
/// Minutes of the day. The last burst passes the threshold for three minutes.
const DEPLOYS: [u64; 2] = [10 * 60 + 17, 15 * 60 + 42];
const BURSTS: [(u64, [u64; 5]); 3] =
    [(9 * 60, [15, 30, 40, 20, 5]), (13 * 60 + 3, [20, 45, 55, 30, 10]), (18 * 60 + 1, [40, 75, 90, 70, 30])];
/// In a larger shop, plain successes are added to the counts in bulk.
const MOST_ONE_BY_ONE: u64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Trouble {
    NewError,
    Returned,
    Spike,
    BrokenClass,
    RareClassFails,
    NoWorker,
    Backlog,
    Poison,
    RunsTwice,
    Hangs,
    MissedSchedule,
    QueuesDown,
    StoreDown,
}

pub(super) struct World {
    shop: Shop,
    worker: Worker,
    dice: Rng,
    jobs_an_hour: u64,
    jobs: u64,
    failed: u64,
    /// Deploys and bursts, which would muddle what a trouble is told by.
    has_events: bool,
    /// Of the present trouble: its minutes, the jobs that it has failed, and the workers that it holds.
    troubled_minutes: u64,
    lost: u64,
    held: Vec<Worker>,
    missed_at: Option<u64>,
}

/// A rare one may first be seen during a trouble.
pub(super) fn is_first_of_a_routine(mail: &Message) -> bool {
    let mut causes = CLASSES.iter().flat_map(|class| class.3);
    mail.title.starts_with("New error") && causes.any(|(exception, _)| mail.title.ends_with(exception))
}

fn failing<'a>(job: Job<'a>, exception: &'a str) -> Job<'a> {
    job.throwing([exception, "/srv/shop/app/Job.php:9", exception])
}

impl World {
    pub(super) fn new(seed: u64, jobs_an_hour: u64) -> Self {
        let mut shop = Shop::new();
        shop.config["limits"]["slower_percent"] = json!(50);
        shop.host.settings.release = Some("first".to_owned());
        shop.host.settings.profiling = (jobs_an_hour <= MOST_ONE_BY_ONE).then(Profiling::default);
        let (worker, dice, held) = (shop.host.worker(), Rng::with_seed(seed), Vec::new());
        Self {
            shop,
            worker,
            dice,
            jobs_an_hour,
            jobs: 0,
            failed: 0,
            has_events: true,
            troubled_minutes: 0,
            lost: 0,
            held,
            missed_at: None,
        }
    }

    pub(super) fn failed_percent(&self) -> f64 {
        100.0 * self.failed as f64 / self.jobs as f64
    }

    /// By the ledger, and by no threshold of the judge's but those of time.
    pub(super) fn is_measurable(&self, trouble: Trouble) -> bool {
        match trouble {
            Trouble::Spike | Trouble::BrokenClass => self.lost >= 30,
            Trouble::MissedSchedule => self.missed_at.is_some_and(|at| self.shop.host.clock.now() >= at + 2 * MINUTE),
            _ => true,
        }
    }

    /// Ends the trouble, and goes on until all is well.
    pub(super) fn mend(&mut self, trouble: Trouble) {
        self.held.drain(..).for_each(|mut worker| worker.end(Job { runtime_ms: 0, ..Job::of("") }));
        (self.troubled_minutes, self.lost, self.missed_at, self.shop.host.store.is_down) = (0, 0, None, false);
        self.worker.run(Job::of("Yearly"), (trouble == Trouble::RareClassFails).into());
        self.worker.run(Job { id: "poison", attempt: 4, ..Job::of("Resize") }, (trouble == Trouble::Poison).into());
        self.worker.run(Job::of("Hourly"), 1);
        let is_well = (0..6 * 60).any(|minute| self.minute(None).0.level == "ok" && minute >= 15);
        assert!(is_well, "{}", self.shop.judge().reason);
    }

    /// Gives the judgement at its end, and the mails.
    pub(super) fn minute(&mut self, trouble: Option<Trouble>) -> (Judgement, Vec<Message>) {
        let start = self.shop.host.clock.now() / MINUTE * MINUTE;
        self.has_events &= trouble.is_none();
        let minute = Some(start % DAY / MINUTE).filter(|_| self.has_events);
        if minute.is_some_and(|minute| DEPLOYS.contains(&minute)) {
            self.shop.host.settings.release = Some(format!("r{start}"));
            self.worker = self.shop.host.worker();
        }
        let wait = BURSTS.iter().find_map(|(from, waits)| waits.get(minute?.checked_sub(*from)? as usize)).copied();
        let rhythm = 1.0 - 0.7 * (TAU * (start % DAY) as f64 / DAY as f64).cos();
        let jobs = self.jobs_an_hour as f64 / 60.0 * if wait.is_some() { 4.0 * rhythm } else { rhythm };
        CLASSES.iter().for_each(|class| self.run_class(class, jobs * class.1, trouble));
        if start.is_multiple_of(HOUR) {
            match trouble {
                Some(Trouble::MissedSchedule) => self.missed_at = Some(start),
                _ => self.worker.run(Job::of("Hourly"), 1),
            }
        }
        self.shop.queues([queue("default", wait.map_or(0, |wait| 10 * wait), wait.unwrap_or(0))]);
        trouble.into_iter().for_each(|trouble| self.suffer(trouble));
        self.shop.after((start + MINUTE).saturating_sub(self.shop.host.clock.now()));
        self.shop.facts["schedule"] = json!([entry("Hourly", HOUR, start + MINUTE)]);
        let check = self.shop.claim();
        self.shop.settle(&check.messages.iter().map(sent).collect::<Vec<_>>());
        (check.judgement, check.messages.into_iter().filter(|own| own.route == "mail").collect())
    }

    fn run_class(&mut self, &(class, _, retried, causes): &Class, mean: f64, trouble: Option<Trouble>) {
        let extra = match (class, trouble) {
            ("Mail", Some(Trouble::Spike)) => Some(("BadAddress", 0.06)),
            ("Index", Some(Trouble::BrokenClass)) => Some(("TypeError", 0.3)),
            _ => None,
        };
        let (mut bulk, jobs) = (0, (mean + self.dice.f64()) as u64);
        for at in 0..jobs {
            let (mut roll, is_retried) = (self.dice.f64(), self.dice.f64() < retried);
            let cause = extra.iter().chain(causes).position(|(_, share)| {
                roll -= share;
                roll < 0.0
            });
            self.jobs += 1;
            if cause.is_none() && !is_retried && self.jobs_an_hour > MOST_ONE_BY_ONE && at + 3 < jobs {
                bulk += 1;
                continue;
            }
            let id = format!("job-{}", self.jobs);
            let job = Job { id: &id, runtime_ms: self.dice.u64(1..5), ..Job::of(class) };
            self.worker.run(
                Job { ending: Ending::THREW | Ending::RELEASED, ..failing(job, "Unavailable") },
                is_retried.into(),
            );
            let job = Job { attempt: 1 + u32::from(is_retried), ..job };
            self.worker
                .run(cause.and_then(|at| extra.iter().chain(causes).nth(at)).map_or(job, |own| failing(job, own.0)), 1);
            self.failed += u64::from(cause.is_some());
            self.lost += u64::from(extra.is_some() && cause == Some(0));
        }
        if bulk > 0 {
            // The last few were run one by one, and have the time of the last success.
            let (now, counts) = (self.shop.host.clock.now(), [bulk, 0, 0, 0, 0, 0]);
            let row = Row { counts, last_success_us: 1, ..Row::default() };
            let part = packed::to_value(&vec![Item::Row(Series::new("redis", "default", class), row)]);
            self.shop.host.store.put(&keys::inbox_part(keys::FIVE_MINUTES.step(now), class, now, 0), &part);
        }
    }

    fn suffer(&mut self, trouble: Trouble) {
        self.troubled_minutes += 1;
        let (minutes, host) = (self.troubled_minutes, &self.shop.host);
        let backlog = queue("default", 100 * minutes, MINUTE * minutes);
        match (trouble, minutes) {
            (Trouble::NewError | Trouble::Returned, 1) => {
                if trouble == Trouble::Returned {
                    self.shop.mark("Rounding", "fixed");
                }
                self.shop.after(1);
                self.worker.run(failing(Job::of("Charge"), "Rounding"), 1);
                self.worker.run(Job::of("Charge"), 1);
            }
            (Trouble::RareClassFails, 1) => self.worker.run(failing(Job::of("Yearly"), "DivisionByZero"), 1),
            (Trouble::NoWorker, _) => _ = self.shop.queues([with(backlog, json!({"workers": 0}))]),
            (Trouble::Backlog, _) => _ = self.shop.queues([backlog]),
            (Trouble::Poison, _) => {
                (1..=3).filter(|_| minutes == 1).for_each(|attempt| {
                    host.worker().start(Job { id: "poison", attempt, ..Job::of("Resize") });
                    host.clock.pass(1);
                });
                self.shop.queues([queue("default", 1, 0)]);
            }
            (Trouble::RunsTwice, 1..=2) | (Trouble::Hangs, 1) => {
                let mut worker = host.worker();
                let (id, class) = if trouble == Trouble::Hangs { ("hangs", "Fetch") } else { ("twice", "Export") };
                worker.start(Job { id, attempt: minutes as u32, ..Job::of(class) });
                self.held.push(worker);
            }
            (Trouble::QueuesDown, _) => {
                self.shop.queues([json!({"connection": "redis", "queue": "default", "error": "No answer"})]);
            }
            (Trouble::StoreDown, _) => self.shop.host.store.is_down = true,
            _ => {}
        }
    }
}
