//! Two queues with bursts, three classes, some tenants and a crew that changes. It keeps what really happened.

use std::collections::{BTreeMap, VecDeque};

use queen_monitor_core::model::attempt::Ending;
use serde_json::json;

use crate::fakes::{Job, Worker};
use crate::site::Site;

pub(crate) const QUEUES: [&str; 2] = ["mail", "default"];
const CLASSES: [&str; 3] = [r"App\Jobs\Send", r"App\Jobs\Sync", r"App\Jobs\Report"];
const TICK_MS: u64 = 250;

/// Times are milliseconds.
#[derive(Clone)]
pub(crate) struct Truth {
    pub(crate) id: String,
    pub(crate) queue: &'static str,
    pub(crate) class: &'static str,
    pub(crate) tenant: String,
    pub(crate) fails: bool,
    pub(crate) due: u64,
    pub(crate) started: u64,
    pub(crate) ended: u64,
}

pub(crate) struct World {
    pub(crate) site: Site,
    pub(crate) jobs: Vec<Truth>,
    /// Each worker's queue, start and stop.
    pub(crate) crew: Vec<(&'static str, u64, u64)>,
    /// In seconds.
    pub(crate) times: std::ops::Range<u64>,
}

impl World {
    /// Jobs arrive for `minutes`, and then all are worked off.
    pub(crate) fn run(mut site: Site, seed: u64, minutes: u64) -> Self {
        let (mut random, clock) = (fastrand::Rng::with_seed(seed), site.host.clock.clone());
        clock.pass(3600 - clock.now() % 3600 + 7);
        let (start, mut jobs, mut crew) = (clock.now(), Vec::new(), Vec::new());
        let mut waiting = BTreeMap::from(QUEUES.map(|queue| (queue, VecDeque::<Truth>::new())));
        let mut workers = Vec::<(Worker, usize, Option<Truth>)>::new();
        for tick in 0.. {
            let (now, is_arriving) = (clock.now_ms(), clock.now() < start + 60 * minutes);
            if tick % 600 == 0 && workers.len() < 6 {
                let queue = QUEUES[workers.len() % 2];
                workers.push((
                    site.host.worker_started(json!({"connection": "redis", "queues": [queue]})),
                    crew.len(),
                    None,
                ));
                crew.push((queue, now, u64::MAX));
            }
            let arrivals = if tick % 900 == 100 { 120 } else { usize::from(random.u8(..) < 40) };
            for _ in 0..arrivals * usize::from(is_arriving) {
                let (queue, class) = (QUEUES[usize::from(arrivals == 1 && random.bool())], CLASSES[random.usize(..3)]);
                let (id, tenant) = (format!("job-{}", random.u64(..)), (random.u32(..6) * random.u32(..2)).to_string());
                let job = Truth { id, queue, class, tenant, fails: random.u8(..) < 25, due: now, started: 0, ended: 0 };
                waiting.get_mut(queue).unwrap().push_back(job);
            }
            for (worker, place, running) in &mut workers {
                if let Some(job) = running.take_if(|job| job.ended <= now) {
                    let message = format!("Gateway {} is down", job.tenant);
                    let done = Job { runtime_ms: 0, ending: Ending::DELETED, ..Job::of(job.class) };
                    worker.end(if job.fails {
                        done.throwing(["RuntimeException", "app/Gateway.php:7", &message])
                    } else {
                        done
                    });
                    jobs.push(job);
                }
                if let Some(job) =
                    running.is_none().then(|| waiting.get_mut(crew[*place].0).unwrap().pop_front()).flatten()
                {
                    let (tags, queue) = ([&*format!("tenant:{}", job.tenant)], job.queue);
                    worker.start(Job { id: &job.id, queue, tags: &tags, wait_ms: now - job.due, ..Job::of(job.class) });
                    *running = Some(Truth { started: now, ended: now + TICK_MS * random.u64(1..12), ..job });
                }
            }
            if tick % 40 == 0 {
                site.host.refresh();
            }
            if !is_arriving && workers.iter().all(|(.., running)| running.is_none()) {
                break;
            }
            clock.pass_us(TICK_MS * 1000);
        }
        crew.iter_mut().for_each(|(.., stop)| *stop = clock.now_ms());
        let times = start..clock.now();
        drop(workers);
        site.deliver().unwrap();
        clock.pass(120);
        Self { site, jobs, crew, times }
    }

    pub(crate) fn waiting_at(&self, queue: &str, second: u64) -> impl Iterator<Item = &Truth> {
        self.jobs.iter().filter(move |job| job.queue == queue && (job.due..job.started).contains(&(second * 1000)))
    }

    pub(crate) fn workers_at(&self, queue: &str, second: u64) -> usize {
        self.crew.iter().filter(|(own, from, to)| *own == queue && (*from..*to).contains(&(second * 1000))).count()
    }

    pub(crate) fn ended_in(&self, [since, until]: [u64; 2]) -> impl Iterator<Item = &Truth> {
        self.jobs.iter().filter(move |job| (since..=until).contains(&(job.ended / 1000)))
    }
}

pub(crate) fn tally<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name.to_owned()).or_default() += 1);
    counts
}

/// From a list of objects.
pub(crate) fn by_name(list: &serde_json::Value, name: &str, figure: &str) -> BTreeMap<String, u64> {
    let entry = |own: &serde_json::Value| (own[name].as_str().unwrap().to_owned(), own[figure].as_u64().unwrap());
    list.as_array().unwrap().iter().map(entry).collect()
}
