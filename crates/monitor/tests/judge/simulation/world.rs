use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use queen_monitor_core::judge::{Kept, Message, Observation, Receipt, Session, Watched};
use queen_monitor_store::{Commit, Entry, Page, Result, Store, Write};
use serde_json::{Value, json};

use super::audit::Audit;
use crate::fakes::{Clock, FakeMachine, Host};
use crate::shop::{config, queue, with};

const HOSTS: usize = 3;
const QUEUES: u64 = 8;
const STORMY_SECONDS: u64 = 1500;
const CALM_SECONDS: u64 = 600;

/// What a check does next.
enum Step {
    Begin,
    Gather(Watched),
    Judge(Value),
    Send(Vec<Message>),
    Settle(Box<Message>, bool, Vec<Message>),
}

pub(super) struct World {
    is_verbose: bool,
    dice: RefCell<fastrand::Rng>,
    clock: Clock,
    /// Its store is everyone's.
    worker_host: RefCell<Host>,
    machines: Vec<FakeMachine>,
    disks: RefCell<[Option<String>; HOSTS]>,
    cache: RefCell<Option<String>>,
    cache_is_down: Cell<bool>,
    probes_fail: Cell<bool>,
    is_interrupting: Cell<bool>,
    /// From when and until when each queue is in trouble.
    troubles: Vec<(u64, u64)>,
    audit: RefCell<Audit>,
    history: RefCell<BTreeSet<&'static str>>,
}

impl World {
    pub(super) fn play(seed: u64, is_verbose: bool) -> BTreeSet<&'static str> {
        let (mut dice, host) = (fastrand::Rng::with_seed(seed), Host::new());
        let _worker = host.worker();
        let mut trouble = |_| (dice.u64(100..1200), dice.u64(10..400), seed.is_multiple_of(2) && dice.u8(..8) == 0);
        let troubles = (0..QUEUES)
            .map(&mut trouble)
            .map(|(from, lasts, stays)| (from, if stays { u64::MAX } else { from + lasts }));
        let world = Self {
            is_verbose,
            troubles: troubles.collect(),
            machines: (1..=HOSTS as u64).map(|number| FakeMachine::new(&host.clock, seed * 10 + number + 1)).collect(),
            clock: host.clock.clone(),
            worker_host: host.into(),
            dice: dice.into(),
            disks: RefCell::default(),
            cache: RefCell::default(),
            cache_is_down: false.into(),
            probes_fail: false.into(),
            is_interrupting: false.into(),
            audit: RefCell::default(),
            history: RefCell::default(),
        };
        world.audit.borrow_mut().seed = seed;
        // Without the store there is no shared clock, so a seed has either wrong clocks or outages.
        let has_outages = !seed.is_multiple_of(3);
        if !has_outages {
            world.machines[1].skew(600);
            world.machines[2].skew(-600);
        }
        world.run_whole(0);
        let mut runs: [_; HOSTS] = std::array::from_fn(|_| None);
        while world.elapsed() < STORMY_SECONDS + CALM_SECONDS {
            world.weather(has_outages, seed % 3 == 2);
            for _ in 0..6 {
                let host = world.dice.borrow_mut().usize(..HOSTS);
                runs[host] = match runs[host].take() {
                    None => world.chance(0.12).then_some(Step::Begin),
                    Some(step) if world.storm(0.06) => world.kill(&step),
                    Some(step) => world.advance(host, step),
                };
            }
            // No run outlives its claim: the package kills a route's process well before.
            if world.elapsed().is_multiple_of(40) {
                runs.iter_mut().enumerate().for_each(|(host, run)| world.finish(host, run.take()));
            }
        }
        world.audit.borrow().finish();
        world.history.take()
    }

    fn elapsed(&self) -> u64 {
        self.clock.elapsed_us() / 1_000_000
    }

    fn chance(&self, share: f64) -> bool {
        self.dice.borrow_mut().f64() < share
    }

    fn storm(&self, share: f64) -> bool {
        self.elapsed() < STORMY_SECONDS && self.chance(share)
    }

    fn met(&self, hazard: &'static str) {
        self.say(hazard);
        self.history.borrow_mut().insert(hazard);
    }

    fn say(&self, event: &str) {
        if self.is_verbose {
            println!("{:>5} {event}", self.elapsed());
        }
    }

    fn weather(&self, has_outages: bool, cache_can_fail: bool) {
        self.clock.pass(10);
        let turn = |is_on: bool| if is_on { self.storm(0.85) } else { self.storm(0.04) };
        let mut host = self.worker_host.borrow_mut();
        host.store.is_down = has_outages && turn(host.store.is_down);
        self.cache_is_down.set(cache_can_fail && host.store.is_down);
        self.probes_fail.set(turn(self.probes_fail.get()));
        if !host.store.is_down {
            host.publish().unwrap();
        }
    }

    fn kill(&self, step: &Step) -> Option<Step> {
        match step {
            Step::Send(messages) if !messages.is_empty() => self.met("killed before sending"),
            Step::Settle(message, true, _) => {
                self.met("killed after sending");
                self.audit.borrow_mut().excuse(message);
            }
            _ => {}
        }
        None
    }

    fn run_whole(&self, host: usize) {
        self.finish(host, Some(Step::Begin));
    }

    fn finish(&self, host: usize, mut run: Option<Step>) {
        while let Some(step) = run {
            run = self.advance(host, step);
        }
    }

    fn advance(&self, host: usize, step: Step) -> Option<Step> {
        Some(match step {
            Step::Begin => Step::Gather(self.ask(host, |session| session.watched())),
            Step::Gather(Watched { open, queues }) => {
                let facts = json!({"queues": self.measure(&queues), "maintenance": false});
                let mut config = with(config(), json!({"waits": []}));
                config["limits"]["depth"] = json!(100);
                Step::Judge(json!({"facts": facts, "config": config, "open_before": open}))
            }
            Step::Judge(seen) => {
                let observation: Observation = serde_json::from_value(seen.clone()).unwrap();
                let check = self.ask(host, |session| session.check(observation));
                self.keep(host, &check.kept);
                let judgement = &check.judgement;
                self.audit.borrow_mut().judged(judgement, &seen["facts"], check.kept.store_error.is_none());
                self.audit.borrow_mut().recorded(judgement);
                let was_open =
                    |id: &str| seen["open_before"].as_array().unwrap().iter().any(|open| open.to_string().contains(id));
                let is_overtaken = judgement.findings.iter().any(|finding| !finding.measured && !was_open(&finding.id));
                let is_unmeasured = judgement.findings.iter().any(|finding| !finding.measured);
                let hazards = [
                    (is_overtaken, "facts overtaken"),
                    (is_unmeasured, "incident unmeasured"),
                    (judgement.level == "ok", "healthy"),
                ];
                hazards.into_iter().filter(|(is_met, _)| *is_met).for_each(|(_, hazard)| self.met(hazard));
                self.say(&format!("host {host} checked: revision {}, {}", check.kept.revision, judgement.reason));
                Step::Send(check.messages)
            }
            Step::Send(mut messages) => {
                let (message, was_sent) = (messages.pop()?, !self.storm(0.1));
                if was_sent {
                    self.say(&format!(
                        "host {host} sent by {}: {} ({})",
                        message.route, message.title, message.subject
                    ));
                    self.audit.borrow_mut().sent(&message);
                }
                self.met(if !was_sent {
                    "route failed"
                } else if message.receipt.is_end {
                    "recovery"
                } else {
                    "alert"
                });
                Step::Settle(message.into(), was_sent, messages)
            }
            Step::Settle(message, was_sent, rest) => {
                let kept = self.ask(host, |session| session.settle(&[Receipt { was_sent, ..message.receipt }]));
                self.keep(host, &kept);
                Step::Send(rest)
            }
        })
    }

    /// Like the probes, it lists an empty queue only if it is asked to.
    fn measure(&self, open: &[(String, String)]) -> Vec<Value> {
        let mut rows = vec![queue("default", 0, 0)];
        for (number, (from, until)) in self.troubles.iter().enumerate() {
            let (name, is_in_trouble) = (format!("q{number}"), (*from..*until).contains(&self.elapsed()));
            if !is_in_trouble && number % 4 > 1 && open.iter().all(|(_, queue)| *queue != name) {
                continue;
            }
            rows.push(match (self.probes_fail.get() || self.storm(0.03), is_in_trouble) {
                (true, _) => json!({"connection": "redis", "queue": name, "error": "No answer"}),
                (_, true) if number % 2 == 0 => queue(&name, 500, 5),
                (_, true) => with(queue(&name, 5, 100), json!({"workers": 0})),
                (_, false) => {
                    self.audit.borrow_mut().measured_well.extend((self.elapsed() >= *until).then(|| name.clone()));
                    queue(&name, 0, 0)
                }
            });
        }
        rows
    }

    fn ask<T>(&self, host: usize, ask: impl FnOnce(&mut Session) -> T) -> T {
        let cached = self.cache.borrow().clone().filter(|_| !self.cache_is_down.get());
        let copies = cached.into_iter().chain(self.disks.borrow()[host].clone()).collect();
        ask(&mut Session::new(Ok(&mut Link { world: self, host }), copies, &self.machines[host], None))
    }

    fn keep(&self, host: usize, kept: &Kept) {
        self.disks.borrow_mut()[host] = Some(kept.copy.clone());
        if self.cache_is_down.get() {
            self.met("checked without the store or the cache");
            self.audit.borrow_mut().was_split = true;
            return;
        }
        *self.cache.borrow_mut() = Some(kept.copy.clone());
        if kept.store_error.is_some() {
            self.met("checked without the store");
        }
    }
}

/// One host's way to the store.
struct Link<'a> {
    world: &'a World,
    host: usize,
}

impl Store for Link<'_> {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.world.worker_host.borrow_mut().store.get(keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.world.worker_host.borrow_mut().store.scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let world = self.world;
        if world.storm(0.15) && !world.is_interrupting.replace(true) {
            world.run_whole((self.host + 1) % HOSTS);
            world.is_interrupting.set(false);
        }
        let store = &mut world.worker_host.borrow_mut().store;
        store.loses_replies = world.storm(0.04);
        let commit = store.commit(writes, reads);
        match (std::mem::take(&mut store.loses_replies), &commit) {
            (true, Err(_)) => world.met("lost reply"),
            (_, Ok(Commit::Conflict)) => world.met("conflict"),
            _ => {}
        }
        commit
    }
}
