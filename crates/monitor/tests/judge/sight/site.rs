//! Laravel's own tables, the hosts that work on them, and one that looks.

use std::collections::VecDeque;

use queen_monitor_core::judge::Judgement;
use queen_monitor_core::judge::sight::{Look, Sight};
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::store::prune;
use serde_json::{Value, from_value, json};

use crate::fakes::{FakeMachine, Host, Job, MemorySpool, Worker};
use crate::shop::{Shop, queue, with};

const CLASS: &str = r"App\Jobs\Import";
const THROWN: [&str; 3] = ["RuntimeException", "/srv/shop/app/Import.php:7", "It broke."];
const RETRY_AFTER_SECONDS: u64 = 900;

#[derive(PartialEq)]
pub(super) enum Store {
    OfOneHost,
    Shared,
}

#[derive(Clone)]
struct Queued {
    id: String,
    due_at: u64,
    is_stamped: bool,
}

struct Member {
    /// Its store is only lent, for each send.
    host: Host,
    worker: Worker,
    running: Option<Queued>,
    skew: i64,
    zone: i64,
    has_unsent_failures: bool,
}

pub(super) struct Site {
    /// Holds the store.
    shop: Shop,
    store: Store,
    members: Vec<Member>,
    pending: VecDeque<Queued>,
    reserved: Vec<(Queued, u64)>,
    failed: Vec<(Queued, u64)>,
    made: u64,
    restarted_at: Option<u64>,
    pub(super) roll_call: Vec<Value>,
}

impl Site {
    pub(super) fn new(store: Store) -> Self {
        let mut shop = Shop::new();
        shop.config = with(shop.config, json!({"waits": [{"connection": "*", "queue": "*", "seconds": 0}]}));
        shop.after(7 * 86_400);
        let (members, pending, reserved, failed, roll_call) = Default::default();
        Self { shop, store, members, pending, reserved, failed, made: 0, restarted_at: None, roll_call }
    }

    pub(super) fn now(&self) -> u64 {
        self.shop.host.clock.now()
    }

    pub(super) fn host_count(&self) -> usize {
        self.members.len()
    }

    pub(super) fn add_host(&mut self, skew: i64, zone: i64) {
        self.made += 1;
        let clock = self.shop.host.clock.clone();
        let machine = FakeMachine::new(&clock, 100 + self.made);
        machine.skew(skew);
        let host = Host { clock, machine, spool: MemorySpool::default(), ..Host::new() };
        self.members.push(Member {
            worker: host.worker(),
            host,
            running: None,
            skew,
            zone,
            has_unsent_failures: false,
        });
        self.send(self.members.len() - 1);
    }

    /// Each host sends every 10 seconds.
    pub(super) fn pass(&mut self, seconds: u64) {
        for _ in 0..seconds {
            self.shop.after(1);
            let now = self.now();
            (0..self.members.len()).filter(|at| (now + 3 * *at as u64).is_multiple_of(10)).for_each(|at| self.send(at));
        }
    }

    fn send(&mut self, at: usize) {
        let Member { host, has_unsent_failures, .. } = &mut self.members[at];
        std::mem::swap(&mut host.store, &mut self.shop.host.store);
        host.publish().unwrap();
        std::mem::swap(&mut host.store, &mut self.shop.host.store);
        *has_unsent_failures = false;
    }

    fn new_job(&mut self) -> Queued {
        self.made += 1;
        Queued { id: format!("job-{}", self.made), due_at: self.now(), is_stamped: true }
    }

    fn take(&mut self) -> Queued {
        self.pending.pop_front().unwrap_or_else(|| self.new_job())
    }

    pub(super) fn dispatch(&mut self, jobs: u64) {
        for _ in 0..jobs {
            let job = self.new_job();
            self.pending.push_back(job);
        }
    }

    pub(super) fn work(&mut self, host: usize, jobs: u64) {
        self.finish(host);
        for _ in 0..jobs {
            let job = self.take();
            self.members[host].worker.run(Job { id: &job.id, ..Job::of(CLASS) }, 1);
        }
    }

    pub(super) fn fail(&mut self, host: usize) {
        self.finish(host);
        let (job, now) = (self.take(), self.now());
        let member = &mut self.members[host];
        member.worker.run(Job { id: &job.id, runtime_ms: 0, ..Job::of(CLASS) }.throwing(THROWN), 1);
        member.has_unsent_failures = true;
        self.failed.push((job, now.saturating_add_signed(member.skew + member.zone)));
    }

    pub(super) fn flood(&mut self, host: usize) {
        (0..20).for_each(|_| self.fail(host));
        for _ in 0..1100 {
            let job = self.new_job();
            let retried = Job {
                id: &job.id,
                runtime_ms: 1,
                ending: Ending::THREW | Ending::RELEASED,
                thrown: THROWN,
                ..Job::of(CLASS)
            };
            self.members[host].worker.run(retried, 1);
        }
    }

    pub(super) fn hold(&mut self, host: usize) {
        self.finish(host);
        let (job, now) = (self.take(), self.now());
        let member = &mut self.members[host];
        member.worker.start(Job { id: &job.id, ..Job::of(CLASS) });
        self.reserved.push((job.clone(), now.saturating_add_signed(member.skew)));
        member.running = Some(job);
    }

    pub(super) fn finish(&mut self, host: usize) {
        let member = &mut self.members[host];
        if let Some(job) = member.running.take() {
            member.worker.end(Job::of(CLASS));
            self.reserved.retain(|(held, _)| held.id != job.id);
        }
    }

    /// Its job stays reserved, and a supervisor starts another worker.
    pub(super) fn kill(&mut self, host: usize) {
        let member = &mut self.members[host];
        (member.worker, member.running) = (member.host.worker(), None);
    }

    /// With its disk, just after it took a job. A failure that went with it would truly be unseen.
    pub(super) fn lose_host(&mut self, host: usize) {
        if self.members[host].has_unsent_failures {
            self.send(host);
        }
        self.hold(host);
        let Member { skew, zone, .. } = self.members.remove(host);
        self.add_host(skew, zone);
    }

    pub(super) fn retry_failed(&mut self) {
        let due_at = self.now();
        self.pending.extend(self.failed.drain(..).map(|(job, _)| Queued { due_at, ..job }));
    }

    pub(super) fn clear(&mut self) {
        self.pending.clear();
        self.reserved.clear();
    }

    pub(super) fn restart(&mut self) {
        self.restarted_at = Some(self.now());
    }

    pub(super) fn empty_store(&mut self) {
        self.shop.host.store.flush();
    }

    pub(super) fn prune(&mut self) {
        self.shop.host.fold().unwrap();
        prune::run(&mut self.shop.host.store, &from_value(json!({"class": CLASS})).unwrap(), false).unwrap();
    }

    pub(super) fn fail_before_the_installation(&mut self, zone: i64) {
        let job = Queued { is_stamped: false, ..self.new_job() };
        self.failed.push((job, self.now().saturating_add_signed(zone)));
    }

    pub(super) fn fail_unseen(&mut self, jobs: u64, zone: i64) {
        for _ in 0..jobs {
            let job = self.take();
            self.failed.push((job, self.now().saturating_add_signed(zone)));
        }
    }

    pub(super) fn hold_unseen(&mut self) {
        let job = self.take();
        self.reserved.push((job, self.now()));
    }

    pub(super) fn work_unseen(&mut self, jobs: usize) {
        self.pending.drain(..jobs);
    }

    fn queue(&self) -> Value {
        let wait = self.pending.iter().map(|job| self.now() - job.due_at).max().unwrap_or(0);
        let figures = json!({"running": self.reserved.len(), "workers": self.members.len()});
        with(queue("default", self.pending.len() as u64, wait), figures)
    }

    /// From the first host, in the order of the package: a send, Laravel's facts, and a second send if one is wanted.
    pub(super) fn sight(&mut self) -> Sight {
        self.refresh();
        let now = self.now();
        self.reserved.retain(|(_, at)| at + RETRY_AFTER_SECONDS > now);
        let traces = json!({
            "queues": [self.queue()],
            "reserved": self.reserved.iter().take(20).map(trace).collect::<Value>(),
            "failed": self.failed[self.failed.len().saturating_sub(100)..].iter().map(trace).collect::<Value>(),
            "failed_is_cut": self.failed.len() >= 100,
            "roll_call": self.roll_call,
            "restarted_at": self.restarted_at,
        });
        let (traces, store) =
            (from_value(traces).unwrap(), if self.store == Store::Shared { "redis" } else { "sqlite" });
        let vantage = from_value(json!({"store": store, "file_ids": ["by path", "by volume"]})).unwrap();
        let mut look = Look::take(&mut self.shop.host.store, &traces, vantage, now, now).unwrap();
        if look.wants_a_second() {
            self.refresh();
            look.take_a_second(&mut self.shop.host.store, now * 1000).unwrap();
        }
        look.conclude(&mut self.shop.host.store).unwrap()
    }

    pub(super) fn judge(&mut self) -> Judgement {
        self.shop.facts["sight"] = json!(self.sight());
        let queue = self.queue();
        self.shop.queues([queue]).judge()
    }

    fn refresh(&mut self) {
        (0..self.members.len().min(1)).for_each(|own| self.send(own));
        self.shop.host.fold().unwrap();
    }
}

fn trace((job, at): &(Queued, u64)) -> Value {
    let payload = json!({
        "uuid": job.id,
        "job": r"Illuminate\Queue\CallQueuedHandler@call",
        "createdAt": job.due_at,
        "queenDueAt": job.is_stamped.then_some(job.due_at * 1000),
    });
    json!({"connection": "redis", "queue": "default", "at": at, "head": payload.to_string()})
}
