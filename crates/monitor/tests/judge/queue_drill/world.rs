//! Queues and workers that behave as Laravel's do, on the real recorder, with a ledger of where their time went.

use std::collections::{BTreeMap, VecDeque};

use queen_monitor_core::judge::drain::BacklogReport;
use queen_monitor_core::judge::{JudgedQueue, Judgement};
use serde_json::{Value, json};

use crate::fakes::{Job, Worker, typed};
use crate::shop::{Shop, with};

const TICK_MS: u64 = 10;
const SLEEP_MS: u64 = 1000;
pub(crate) const FOR_EVER: u64 = 1 << 40;

pub(crate) struct Line {
    /// When each job became due.
    pub(crate) pending: VecDeque<u64>,
    pub(crate) runtime_ms: u64,
    pub(crate) arriving_every_ms: u64,
    pub(crate) ending: i64,
    next_arrival_ms: u64,
    /// When a worker last took its last job.
    pub(crate) emptied_ms: Option<u64>,
}

/// In the order of a worker's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doing {
    Job,
    Gap,
    Sleep,
    Pause,
}

pub(crate) struct Hand {
    worker: Worker,
    pub(crate) queues: Vec<String>,
    pub(crate) gap_ms: u64,
    pub(crate) doing: Doing,
    until_ms: u64,
    /// Of its last job.
    queue: String,
    is_paused: bool,
    pub(crate) spent_ms: [u64; 4],
}

impl Hand {
    pub(crate) fn signal(&mut self, pause: bool) {
        self.is_paused = pause;
        self.worker.recorder.pause(pause);
        if self.doing != Doing::Job && pause != (self.doing == Doing::Pause) {
            (self.doing, self.until_ms) = (if pause { Doing::Pause } else { Doing::Sleep }, 0);
        }
    }
}

pub(crate) struct World {
    pub(crate) shop: Shop,
    /// The depth from which the judge is given a sample of a queue.
    pub(crate) glances_from: usize,
    pub(crate) lines: BTreeMap<String, Line>,
    pub(crate) hands: Vec<Hand>,
    dice: fastrand::Rng,
}

pub(crate) fn class_of(queue: &str) -> String {
    format!("Job_{queue}")
}

impl World {
    pub(crate) fn new(seed: u64) -> Self {
        Self {
            glances_from: 1000,
            shop: Shop::new(),
            lines: BTreeMap::new(),
            hands: Vec::new(),
            dice: fastrand::Rng::with_seed(seed),
        }
    }

    pub(crate) fn now_ms(&self) -> u64 {
        self.shop.host.clock.now_ms()
    }

    pub(crate) fn queue(&mut self, name: &str, backlog: u64, runtime_ms: u64, arriving_every_ms: u64) -> &mut Self {
        let (now_ms, ending) = (self.now_ms(), Job::of("").ending);
        let (pending, next_arrival_ms) = (vec![now_ms; backlog as usize].into(), now_ms + arriving_every_ms);
        let line = Line { pending, runtime_ms, arriving_every_ms, ending, next_arrival_ms, emptied_ms: None };
        self.lines.insert(name.to_owned(), line);
        self
    }

    pub(crate) fn line(&mut self, name: &str) -> &mut Line {
        self.lines.get_mut(name).unwrap()
    }

    pub(crate) fn hire(&mut self, count: u64, queues: &str, gap_ms: u64) -> &mut Self {
        self.hire_with(count, queues, gap_ms, json!({}))
    }

    /// Each has its place in `hands` for a name.
    pub(crate) fn hire_with(&mut self, count: u64, queues: &str, gap_ms: u64, options: Value) -> &mut Self {
        let queues: Vec<_> = queues.split(',').map(str::to_owned).collect();
        for _ in 0..count {
            let usual = json!({
                "connection": "redis", "queues": queues, "name": self.hands.len().to_string(), "tries": 1,
                "timeout": 60, "memory_limit_mb": 128,
            });
            let worker = self.shop.host.worker_started(with(usual, options.clone()));
            let (queues, doing, queue) = (queues.clone(), Doing::Sleep, String::new());
            self.hands.push(Hand {
                worker,
                queues,
                gap_ms,
                doing,
                until_ms: 0,
                queue,
                is_paused: false,
                spent_ms: [0; 4],
            });
        }
        self
    }

    pub(crate) fn serving(&mut self, queue: &str) -> impl Iterator<Item = &mut Hand> {
        self.hands.iter_mut().filter(move |hand| hand.queues.iter().any(|own| own == queue))
    }

    pub(crate) fn pass(&mut self, seconds: u64) -> &mut Self {
        for _ in 0..seconds * 1000 / TICK_MS {
            self.tick();
        }
        self
    }

    /// How long each of these queues really takes to run empty, if that is under `most_seconds`.
    pub(crate) fn drain(&mut self, names: &[&str], most_seconds: u64) -> Vec<Option<f64>> {
        let began_ms = self.now_ms();
        self.lines.values_mut().for_each(|line| line.emptied_ms = None);
        let mut took = vec![None; names.len()];
        while took.contains(&None) && self.now_ms() < began_ms + most_seconds * 1000 {
            self.work();
            for (took, name) in took.iter_mut().zip(names) {
                *took = took.or(self.lines[*name].emptied_ms.map(|at| (at - began_ms) as f64 / 1000.0));
            }
        }
        took
    }

    fn tick(&mut self) {
        self.work();
        if self.now_ms().is_multiple_of(10_000) {
            self.shop.host.publish().unwrap();
        }
    }

    /// Arrivals and runtimes vary by half of their mean.
    fn work(&mut self) {
        let now_ms = self.now_ms();
        let mut about = |mean: u64| self.dice.u64(mean - mean / 2..=mean + mean / 2);
        for line in self.lines.values_mut() {
            while line.next_arrival_ms <= now_ms {
                line.pending.push_back(line.next_arrival_ms);
                line.next_arrival_ms += about(line.arriving_every_ms);
            }
        }
        for hand in &mut self.hands {
            if hand.doing == Doing::Job && hand.until_ms <= now_ms {
                hand.worker.end(Job { runtime_ms: 0, ending: self.lines[&hand.queue].ending, ..Job::of("") });
                (hand.doing, hand.until_ms) =
                    (if hand.is_paused { Doing::Pause } else { Doing::Gap }, now_ms + hand.gap_ms);
            }
            if matches!(hand.doing, Doing::Gap | Doing::Sleep) && hand.until_ms <= now_ms {
                if let Some(queue) = hand.queues.iter().find(|name| !self.lines[*name].pending.is_empty()) {
                    let line = self.lines.get_mut(queue).unwrap();
                    let wait_ms = now_ms - line.pending.pop_front().unwrap();
                    line.emptied_ms = line.pending.is_empty().then_some(now_ms).or(line.emptied_ms);
                    hand.worker.start(Job { queue, wait_ms, ..Job::of(&class_of(queue)) });
                    (hand.doing, hand.until_ms, hand.queue) =
                        (Doing::Job, now_ms + about(line.runtime_ms), queue.clone());
                } else {
                    hand.worker.recorder.found_no_job(0);
                    (hand.doing, hand.until_ms) = (Doing::Sleep, now_ms + SLEEP_MS);
                }
            }
            hand.spent_ms[hand.doing as usize] += TICK_MS;
        }
        self.shop.host.clock.pass_us(TICK_MS * 1000);
    }

    fn sample(&self, name: &str, most: usize) -> Value {
        let (pending, class) = (&self.lines[name].pending, class_of(name));
        let stride = pending.len().div_ceil(most).max(1);
        let job = |due_ms: &u64| {
            let head = format!(r#"{{"uuid":"1","job":"{class}@handle","queenDueAt":{due_ms}}}"#);
            json!({"head": head, "part": "pending", "weight": stride})
        };
        json!({"connection": "redis", "queue": name, "jobs": pending.iter().rev().step_by(stride).map(job).collect::<Vec<_>>()})
    }

    /// Gives the shop what Laravel would find now.
    pub(crate) fn measure(&mut self) -> &mut Shop {
        let row = |(name, line): (&String, &Line)| {
            let hands = || self.hands.iter().filter(|hand| hand.queues.contains(name));
            json!({
                "connection": "redis", "queue": name, "pending": line.pending.len(), "delayed": 0, "paused": false,
                "running": hands().filter(|hand| hand.doing == Doing::Job && hand.queue == *name).count(),
                "oldest_wait_seconds": line.pending.front().map_or(0, |due_ms| (self.now_ms() - due_ms) / 1000),
                "workers": hands().count(),
            })
        };
        let rows: Vec<_> = self.lines.iter().map(row).collect();
        let deep = self.lines.iter().filter(|(_, line)| line.pending.len() >= self.glances_from);
        self.shop.facts["glances"] = deep.map(|(name, _)| self.sample(name, 100)).collect();
        self.shop.queues(rows)
    }

    pub(crate) fn judge(&mut self) -> Judgement {
        self.measure().judge()
    }

    pub(crate) fn report(&mut self, name: &str, within_seconds: u64) -> BacklogReport {
        self.measure().host.refresh();
        let related = self.lines.keys().filter(|other| {
            *other == name
                || self.hands.iter().any(|hand| hand.queues.contains(other) && hand.queues.contains(&name.into()))
        });
        let query = typed(json!({
            "connection": "redis", "queue": name, "within_seconds": within_seconds, "now_ms": self.now_ms(),
            "samples": related.map(|other| self.sample(other, 2000)).collect::<Vec<_>>(),
        }));
        let seen = typed(json!({"facts": self.shop.facts, "config": self.shop.config, "open_before": []}));
        self.shop.session().drain(seen, &query).unwrap()
    }
}

pub(crate) fn row<'a>(judgement: &'a Judgement, name: &str) -> &'a JudgedQueue {
    judgement.queues.iter().find(|queue| queue.queue == name).unwrap()
}
