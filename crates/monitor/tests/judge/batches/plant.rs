//! An application with batches, which keeps a ledger of where each job really is.

use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_core::inspect::batches::{self, search};
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::Pickup;
use serde_json::{Value, json};

use crate::fakes::{Worker, typed};
use crate::shop::{Shop, queue, with};

/// The workers serve the first two.
pub(super) const QUEUES: [&str; 3] = ["default", "mail", "imports"];
const RETRY_AFTER: u64 = 90;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum At {
    Due(u64),
    /// Since then. Only `running` says whether a worker still has it.
    Reserved(u64),
    Failed,
    Done,
    /// Discarded or cleared.
    Lost,
}

#[derive(Clone, Debug)]
pub(super) struct Job {
    pub(super) id: String,
    pub(super) batch: usize,
    pub(super) links: u64,
    pub(super) queue: &'static str,
    pub(super) at: At,
}

#[derive(Clone, PartialEq)]
pub(super) struct Batch {
    pub(super) id: String,
    pub(super) total: u64,
    pub(super) pending: u64,
    pub(super) failed_ids: BTreeSet<String>,
    pub(super) is_cancelled: bool,
    queue: &'static str,
    created_at: u64,
}

pub(super) struct Plant {
    pub(super) shop: Shop,
    pub(super) batches: Vec<Batch>,
    pub(super) jobs: Vec<Job>,
    /// For each worker.
    pub(super) running: [Option<usize>; 2],
    workers: [Worker; 2],
    /// A queue whose driver cannot be looked into.
    pub(super) opaque: Option<&'static str>,
    pub(super) is_stamped: bool,
    pub(super) serves_imports: bool,
    pub(super) is_paused: bool,
}

impl Plant {
    pub(super) fn new() -> Self {
        let shop = Shop::new();
        let (workers, batches, jobs) = ([shop.host.worker(), shop.host.worker()], Vec::new(), Vec::new());
        let (running, opaque) = Default::default();
        Self {
            shop,
            batches,
            jobs,
            running,
            workers,
            opaque,
            is_stamped: true,
            serves_imports: false,
            is_paused: false,
        }
    }

    pub(super) fn now(&self) -> u64 {
        self.shop.host.clock.now()
    }

    /// With a chain of each of these lengths.
    pub(super) fn dispatch(&mut self, queue: &'static str, chains: &[u64]) -> &mut Self {
        let (batch, total) = (self.batches.len(), chains.iter().sum());
        let (id, failed_ids) = (format!("00000000-0000-4000-8000-{batch:012}"), BTreeSet::new());
        let created_at = self.now();
        self.batches.push(Batch { id, total, pending: total, failed_ids, is_cancelled: false, queue, created_at });
        chains.iter().for_each(|length| self.push(batch, length - 1, queue));
        self
    }

    fn push(&mut self, batch: usize, links: u64, queue: &'static str) {
        self.jobs.push(Job { id: format!("job-{}", self.jobs.len()), batch, links, queue, at: At::Due(self.now()) });
    }

    fn payload(&self, job: &Job) -> String {
        let id = &self.batches[job.batch].id;
        let data = json!({"commandName": r"App\Jobs\Import", "command": "O:", "batchId": id});
        let own = json!({"uuid": job.id, "job": r"Illuminate\Queue\CallQueuedHandler@call", "data": data});
        let stamp = json!({"queenBatch": id, "queenBatchJobs": job.links + 1, "queenLinks": job.links});
        with(own, if self.is_stamped { stamp } else { json!({}) }).to_string()
    }

    pub(super) fn is_due(&self, job: &Job) -> bool {
        self.available_at(job).is_some_and(|at| at <= self.now())
    }

    fn available_at(&self, job: &Job) -> Option<u64> {
        match job.at {
            At::Due(at) => Some(at),
            At::Reserved(since) => Some(since + RETRY_AFTER),
            _ => None,
        }
    }

    pub(super) fn take(&mut self, worker: usize, job: usize) -> &mut Self {
        (self.jobs[job].at, self.running[worker]) = (At::Reserved(self.now()), Some(job));
        let payload = self.payload(&self.jobs[job]);
        let (queue, payload) = (self.jobs[job].queue.as_bytes(), payload.as_bytes());
        let pickup = Pickup { handle: 1, connection: b"redis", queue, payload, attempt: 1, available_at: None };
        self.workers[worker].recorder.start(&pickup);
        self
    }

    /// Leaves its job there, and tells the batch nothing.
    pub(super) fn end(&mut self, worker: usize, at: At) -> Job {
        let job = self.running[worker].take().unwrap();
        self.workers[worker].recorder.end(1, Ending(Ending::DELETED), None, [1, 1]);
        self.jobs[job].at = at;
        self.jobs[job].clone()
    }

    pub(super) fn succeed(&mut self, worker: usize, next_queue: &'static str) -> &mut Self {
        let job = self.end(worker, At::Done);
        self.batches[job.batch].pending -= 1;
        self.batches[job.batch].failed_ids.remove(&job.id);
        if job.links > 0 {
            self.push(job.batch, job.links - 1, next_queue);
        }
        self
    }

    pub(super) fn fail(&mut self, worker: usize) -> &mut Self {
        let job = self.end(worker, At::Failed);
        self.batches[job.batch].failed_ids.insert(job.id);
        self
    }

    pub(super) fn kill(&mut self, worker: usize) -> &mut Self {
        (self.workers[worker], self.running[worker]) = (self.shop.host.worker(), None);
        self
    }

    pub(super) fn clear(&mut self, queue: &str) -> &mut Self {
        let queued = self.jobs.iter_mut().filter(|job| matches!(job.at, At::Due(_) | At::Reserved(_)));
        queued.filter(|job| job.queue == queue).for_each(|job| job.at = At::Lost);
        self
    }

    fn measured(&self, name: &str) -> Value {
        let own = || self.jobs.iter().filter(|job| job.queue == name);
        let running = own().filter(|job| matches!(job.at, At::Reserved(_)) && !self.is_due(job)).count();
        let pending = own().filter(|job| self.is_due(job)).count();
        let delayed = own().filter(|job| matches!(job.at, At::Due(_)) && !self.is_due(job)).count();
        let workers = if name == "imports" && !self.serves_imports { 0 } else { 2 };
        let counts = json!({"running": running, "delayed": delayed, "workers": workers, "paused": self.is_paused});
        with(queue(name, pending as u64, 0), counts)
    }

    fn read(&self, part: Value, found: &mut BTreeMap<String, Value>) {
        let ids: Vec<_> = self.batches.iter().map(|batch| &batch.id).collect();
        for job in search::read(&typed(with(json!({"batch_ids": ids}), part)), self.now()).jobs {
            let is_known = found.get(&job.job_id).is_some_and(|own| own["place"] == "failed" && job.queue.is_empty());
            if !is_known {
                found.insert(job.job_id.clone(), json!(job));
            }
        }
    }

    fn read_failed(&self, only_listed: bool, found: &mut BTreeMap<String, Value>) {
        let failed = self.jobs.iter().filter(|job| job.at == At::Failed).filter_map(|job| {
            let batch =
                Some(&self.batches[job.batch]).filter(|batch| only_listed && batch.failed_ids.contains(&job.id));
            let row = json!({"head": self.payload(job), "id": job.id, "listed_by": batch.map(|batch| &batch.id)});
            (batch.is_some() || !only_listed).then_some(row)
        });
        self.read(json!({"failed": failed.collect::<Vec<_>>()}), found);
    }

    fn read_queue(&self, name: &str, found: &mut BTreeMap<String, Value>) {
        let jobs = self.jobs.iter().filter(|job| job.queue == name && self.opaque != Some(name)).filter_map(|job| {
            let (is_reserved, at) = (matches!(job.at, At::Reserved(_)), self.available_at(job)?);
            Some(json!({"payload": self.payload(job), "is_reserved": is_reserved, "available_at": at}))
        });
        let jobs: Vec<_> = jobs.collect();
        let page = json!({"connection": "redis", "queue": name, "retry_after": RETRY_AFTER, "jobs": jobs});
        self.read(json!({"page": page}), found);
    }

    /// Gathers the facts in the package's order, with `meanwhile` between its steps, and gives the judged batches.
    pub(super) fn look_while(&mut self, mut meanwhile: impl FnMut(&mut Self)) -> Value {
        let (before, now, mut found) = (self.batches.clone(), self.now(), BTreeMap::new());
        let row = |batch: &Batch| {
            let options = format!(r#"a:1:{{s:5:"queue";s:{}:"{}";}}"#, batch.queue.len(), batch.queue);
            json!({
                "id": batch.id, "name": "", "total": batch.total, "pending": batch.pending, "options": options,
                "failed": batch.failed_ids.len(), "created_at": batch.created_at,
                "cancelled_at": batch.is_cancelled.then_some(now),
            })
        };
        let rows: Vec<_> = before.iter().map(row).collect();
        let query = typed(json!({"rows": rows, "default_connection": "redis", "default_queues": []}));
        let lines = batches::describe(&query, Some(&mut self.shop.host.store), now).batches;

        self.read_failed(true, &mut found);
        let listed: BTreeSet<_> = found.keys().cloned().collect();
        meanwhile(self);
        let queues = QUEUES.map(|name| self.measured(name));
        for name in QUEUES {
            meanwhile(self);
            self.read_queue(name, &mut found);
        }
        meanwhile(self);
        self.read_failed(false, &mut found);
        let sought = before.iter().zip(&self.batches).map(|(was, is)| {
            let jobs: Vec<_> = found.values().filter(|job| job["batch_id"] == was.id).collect();
            json!({
                "id": was.id, "jobs": jobs, "taken_ids": &was.failed_ids - &listed, "is_searched": true,
                "has_moved": was != is, "doubt": self.opaque.map(|name| format!("They may be in redis:{name}.")),
            })
        });
        self.shop.facts["batch_search"] = json!({"sought": sought.collect::<Vec<_>>()});
        self.shop.queues(queues).facts["batches"] = json!(lines);
        self.shop.host.refresh();
        let seen = typed(json!({"facts": self.shop.facts, "config": self.shop.config, "open_before": []}));
        json!(self.shop.session().batches(seen))
    }

    pub(super) fn look(&mut self) -> Value {
        self.look_while(|_| {})
    }
}
