//! Applications that share one real store, beside hosts of a release that kept nobody apart.

use std::collections::BTreeMap;

use queen_monitor_core::model::application::Identity;
use queen_monitor_core::publish::Outbox;
use queen_monitor_core::store::applications::{self, Change, FIRST, OwnKeys, Register};
use queen_monitor_core::store::keys;
use queen_monitor_store::{Commit, Entry, Page, Result, SqliteStore, Store, StoreError, Write};
use tempfile::TempDir;

use crate::fakes::{FakeMachine, Host, Job, fold_all, ledger, totals};

/// Name, environment, key and queue. A dash is a fact that it lacks.
fn identity(facts: &str) -> Identity {
    let mut facts = facts.split(' ').map(|fact| fact.replace('-', ""));
    let [name, environment, key, queue] = [(); 4].map(|()| facts.next().unwrap());
    Identity { name, environment, key, queue, previous_keys: facts.collect(), location: String::new() }
}

fn register_of(identities: &[&str]) -> Register {
    identities.iter().map(|facts| identity(facts)).fold(Register::default(), |register, own| {
        register.with(&own, &register.space_of(&own, None)).unwrap_or(register)
    })
}

struct Server(TempDir);

/// Applies a commit that carries a cursor, and then loses its reply.
struct Deaf(SqliteStore);

impl Store for Deaf {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.0.get(keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.0.scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        let commit = self.0.commit(writes, reads);
        if writes[0].key.contains("/cursor/") { Err(StoreError::Unreachable("No reply.".into())) } else { commit }
    }
}

impl Server {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn whole(&self) -> SqliteStore {
        SqliteStore::new(self.0.path().join("store"))
    }

    fn of(&self, facts: &str) -> OwnKeys {
        OwnKeys::new(Box::new(self.whole()), identity(facts), false)
    }
}

fn publish(host: &Host, store: &mut dyn Store) {
    let Host { spool, machine, settings, .. } = host;
    Outbox { spool, store, machine, settings, logs: false }.publish(&mut || true).unwrap();
}

fn host(seed: u64) -> Host {
    let host = Host::new();
    Host { machine: FakeMachine::new(&host.clock, seed), ..host }
}

/// Attempts by class, read as a report reads them.
fn counted(store: &mut dyn Store) -> BTreeMap<String, u64> {
    ledger(store);
    fold_all(store, &Default::default()).unwrap();
    totals(store).into_iter().map(|(series, row)| (series.class.to_string(), row.attempts())).collect()
}

#[test]
fn an_application_is_known_by_any_two_of_its_three_facts() {
    let register = register_of(&["Laravel production k1 q1"]);
    for (facts, is_same) in [
        ("Laravel production k2 q1", true),
        ("Laravel production k1 q2", true),
        ("Shop production k1 q1", true),
        ("Laravel worker k1 q1", true),
        ("Laravel production k2 q2 k0 k1", true),
        ("Laravel production - q2", true),
        ("Laravel production k2 -", true),
        ("Laravel production k2 q2", false),
        ("Laravel staging k1 q2", false),
        ("Laravel staging k2 q1", false),
        ("Laravel staging k1 -", false),
        ("Blog production - -", false),
    ] {
        assert_eq!(register.space_of(&identity(facts), None) == FIRST, is_same, "{facts}");
    }
    let drifted = register_of(&["Laravel production k1 q1", "Laravel production k2 q1", "Laravel production k2 q2"]);
    assert_eq!(drifted.space_of(&identity("Shop production k2 q2"), None), FIRST);
}

#[test]
fn the_register_fits_one_value_and_those_past_its_room_still_have_a_space_each() {
    let keys = (0..50).map(|key| format!("Shop production k{key} q"));
    let all: Vec<_> = keys.chain((0..1000).map(|n| format!("Shop review{n} r{n} r{n}"))).collect();
    let register = register_of(&all.iter().map(String::as_str).collect::<Vec<_>>());

    assert!(queen_monitor_core::store::packed::to_value(&register).len() < queen_monitor_store::MAX_VALUE_BYTES);
    let spaces: std::collections::BTreeSet<_> =
        all.iter().map(|facts| register.space_of(&identity(facts), None)).collect();
    assert_eq!(spaces.len(), 1001);
}

#[test]
fn a_person_can_take_join_and_leave_and_take_back() {
    let [shop, staging, twin] = ["Shop production k1 q1", "Shop staging k2 q2", "Shop production k1 q3"].map(identity);
    let register = register_of(&["Shop staging k2 q2", "Shop production k1 q1", "Shop production k1 q3"]);
    let spaces = |register: &Register| [&shop, &twin, &staging].map(|own| register.space_of(own, None));
    let own = &register.space_of(&shop, None);

    let taken = register.after(&Change::Take(FIRST.into()), &shop).unwrap();
    let [_, _, fresh] = &spaces(&taken);
    assert_eq!(spaces(&taken)[..2], [FIRST, FIRST]);
    assert!(fresh != FIRST && fresh != own);
    assert!(taken.lines(&shop).iter().any(|line| line.id == *own && line.is_vacant && line.name == "Shop"));
    assert_eq!(&spaces(&taken.after(&Change::Take(own.clone()), &shop).unwrap())[0], own);
    assert_eq!(spaces(&register.after(&Change::Join(FIRST.into()), &shop).unwrap()), [FIRST; 3]);

    let [kept, left, _] = &spaces(&register.after(&Change::Leave, &twin).unwrap());
    assert!(kept == own && left != own && left != FIRST);
    for nothing in [Change::Take("nobody".into()), Change::Take(FIRST.into()), Change::Leave] {
        assert!(register.after(&nothing, &staging).is_none());
    }
}

#[test]
fn stored_numbers_go_to_the_first_application_that_works_and_not_to_one_that_looks() {
    let (server, shop) = (Server::new(), host(1));
    shop.worker().run(Job::of("Shop"), 3);
    publish(&shop, &mut server.whole());
    counted(&mut server.whole());

    let laptop = &mut server.of("Shop local k0 q0");
    laptop.commit(&[Write::put(keys::PROBE, "true", None)], &[]).unwrap();
    shop.worker().run(Job::of("Shop"), 2);
    publish(&shop, &mut server.of("Shop production k1 q1"));

    assert_eq!(counted(&mut server.of("Shop production k1 q1")), [("Shop".into(), 5)].into());
    assert_eq!(counted(laptop), [].into());
}

#[test]
fn a_later_application_keeps_its_space_through_a_flush_and_leaves_no_roster_in_the_first() {
    let (server, shop, blog) = (Server::new(), host(1), host(2));
    let (mut worker, blogs_store) = (blog.worker(), &mut server.of("Blog production k2 q2"));
    worker.start(Job::of("Blog"));
    publish(&blog, &mut server.whole());
    shop.worker().run(Job::of("Shop"), 1);
    publish(&shop, &mut server.of("Shop production k1 q1"));
    assert_eq!(server.whole().scan_all(keys::WORKERS).unwrap().len(), 2);
    publish(&blog, blogs_store);
    assert_eq!(server.whole().scan_all(keys::WORKERS).unwrap().len(), 1);

    server.whole().commit(&[Write::delete(keys::APPLICATIONS)], &[]).unwrap();
    publish(&blog, blogs_store);
    publish(&blog, blogs_store);
    assert_eq!(counted(&mut server.of("Shop production k1 q1")), [("Shop".into(), 1)].into());
    assert_eq!(counted(&mut server.of("Blog production k2 q2")), [].into());
}

/// Each host is sent for by workers of either release in turn, while replies are lost and spaces change hands.
#[test]
fn every_attempt_is_counted_in_exactly_one_space() {
    const ALL: [&str; 3] = ["Shop production k1 q1", "Shop staging k2 q2", "Blog production k3 q3"];
    for seed in 0..12 {
        let (server, dice) = (Server::new(), &mut fastrand::Rng::with_seed(seed));
        let (hosts, mut stores, mut ran) = ([1, 2, 3].map(host), ALL.map(|facts| server.of(facts)), BTreeMap::new());
        for _ in 0..30 {
            let (own, jobs) = (dice.usize(..ALL.len()), dice.usize(1..4));
            hosts[own].worker().run(Job::of(ALL[own]), jobs);
            *ran.entry(ALL[own].to_owned()).or_default() += jobs as u64;
            let deaf = || Box::new(Deaf(server.whole()));
            match dice.u8(..9) {
                0 => publish(&hosts[own], &mut server.whole()),
                1 | 2 => publish(&hosts[own], &mut *deaf()),
                3 | 4 => publish(&hosts[own], &mut OwnKeys::new(deaf(), identity(ALL[own]), false)),
                5 => drop(applications::change(&mut server.whole(), &Change::Take(FIRST.into()), &identity(ALL[own]))),
                _ => publish(&hosts[own], &mut stores[own]),
            }
        }
        hosts.iter().zip(&mut stores).for_each(|(host, store)| publish(host, store));

        let (mut everywhere, auditor) = (BTreeMap::<String, u64>::new(), "Auditor local k0 q0");
        for line in applications::read(&mut server.whole()).unwrap().0.lines(&identity(ALL[0])) {
            applications::change(&mut server.whole(), &Change::Join(line.id), &identity(auditor)).unwrap();
            counted(&mut server.of(auditor))
                .into_iter()
                .for_each(|(class, n)| *everywhere.entry(class).or_default() += n);
            applications::change(&mut server.whole(), &Change::Leave, &identity(auditor)).unwrap();
        }
        assert_eq!(everywhere, ran, "seed {seed}");
    }
}
