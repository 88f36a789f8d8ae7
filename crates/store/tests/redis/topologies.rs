//! The store in a real cluster and behind real Sentinels, while servers go and slots move.

use std::net::TcpListener;

use queen_monitor_store::{RedisConfig, Store, Topology, Write};

use crate::open;
use crate::server::Server;
use crate::support::{apply, assert_fails, eventually, put, redis_on};

fn keys(store: &mut dyn Store) -> Vec<String> {
    store.scan_all("k/").unwrap().into_iter().map(|entry| entry.key).collect()
}

/// The first owns every slot.
fn cluster() -> [Server; 2] {
    let nodes = [(); 2].map(|()| Server::start("--cluster-enabled yes --cluster-port SPARE"));
    nodes[0].ask::<()>("CLUSTER ADDSLOTSRANGE 0 16383");
    let (_, bus) = nodes[0].ask::<(String, u16)>("CONFIG GET cluster-port");
    nodes[1].ask::<()>(&format!("CLUSTER MEET 127.0.0.1 {} {bus}", nodes[0].port));
    for node in &nodes {
        eventually("the cluster is up", || {
            let known = node.ask::<String>("CLUSTER NODES");
            let has_met = known.lines().count() == 2 && !known.contains("handshake");
            has_met && node.ask::<String>("CLUSTER INFO").contains("cluster_state:ok")
        });
    }
    nodes
}

fn in_cluster(ports: &[u16]) -> RedisConfig {
    let nodes = ports.iter().map(|port| ("127.0.0.1".to_owned(), *port)).collect();
    RedisConfig { prefix: "app:{store}:".into(), topology: Topology::Cluster { nodes }, ..RedisConfig::default() }
}

fn behind(service: &str, sentinels: Vec<RedisConfig>) -> RedisConfig {
    RedisConfig { topology: Topology::Sentinel { service: service.into(), sentinels }, ..redis_on(0) }
}

#[test]
fn any_node_that_answers_leads_to_the_owner_of_the_slot() {
    let [owner, other] = cluster();
    let hung = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut store = open(&in_cluster(&[1, hung.local_addr().unwrap().port(), other.port]));
    apply(&mut store, &[put("k/a"), put("tags/v1/monitored")]);
    assert_eq!(keys(&mut open(&in_cluster(&[owner.port]))), ["k/a"]);

    let one_address = RedisConfig { cluster_prefix: Some("app:{store}:".into()), ..redis_on(other.port) };
    assert_eq!(keys(&mut open(&one_address)), ["k/a"]);

    other.ask::<()>("CONFIG SET cluster-preferred-endpoint-type unknown-endpoint");
    assert_eq!(keys(&mut open(&in_cluster(&[other.port]))), ["k/a"]);
    let spread = RedisConfig { prefix: "{}{store}:".into(), ..in_cluster(&[owner.port]) };
    assert_fails(open(&spread).get_one("a"), "refused", &["empty braces"]);
}

#[test]
fn nothing_is_written_while_the_slot_moves_and_all_is_there_afterwards() {
    let [from, to] = cluster();
    let mut store = open(&in_cluster(&[from.port]));
    apply(&mut store, &[put("k/a"), put("tags/v1/monitored")]);

    let slot = from.ask::<u16>("CLUSTER KEYSLOT store");
    let [from_id, to_id] = [&from, &to].map(|node| node.ask::<String>("CLUSTER MYID"));
    to.ask::<()>(&format!("CLUSTER SETSLOT {slot} IMPORTING {from_id}"));
    from.ask::<()>(&format!("CLUSTER SETSLOT {slot} MIGRATING {to_id}"));
    assert_fails(store.commit(&[Write::delete("k/a"), put("k/b")], &[]), "unavailable", &["moving"]);

    for key in from.ask::<Vec<String>>(&format!("CLUSTER GETKEYSINSLOT {slot} 100")) {
        from.ask::<()>(&format!("MIGRATE 127.0.0.1 {} {key} 0 20000", to.port));
    }
    for node in [&to, &from] {
        node.ask::<()>(&format!("CLUSTER SETSLOT {slot} NODE {to_id}"));
    }
    apply(&mut store, &[put("k/c")]);
    assert_eq!(keys(&mut store), ["k/a", "k/c"]);
    assert_eq!(from.ask::<u64>("DBSIZE"), 0);
}

#[test]
fn the_store_follows_a_failover() {
    let primary = Server::start("--repl-diskless-sync-delay 0");
    let replica = Server::start(&format!("--replicaof 127.0.0.1 {}", primary.port));
    eventually("the replica follows", || primary.ask::<String>("INFO replication").contains("state=online"));
    let sentinel = Server::sentinel(&primary, "");
    let mut store = open(&behind("main", vec![redis_on(1), redis_on(sentinel.port)]));
    apply(&mut store, &[put("k/a")]);
    eventually("the replica has it", || replica.ask::<u64>("DBSIZE") == 3);
    eventually("the Sentinel knows the replica", || sentinel.ask::<String>("INFO sentinel").contains("slaves=1"));

    drop(primary);
    eventually("a write is applied", || store.0.commit(&[put("k/b")], &[]).is_ok());
    assert_eq!(keys(&mut store), ["k/a", "k/b"]);
    assert!(replica.ask::<String>("INFO replication").contains("role:master"));
}

#[test]
fn a_sentinel_has_its_own_password_and_is_named_when_it_refuses() {
    let primary = Server::start("");
    let sentinel = Server::sentinel(&primary, "requirepass s3cret");
    let with = |password: &str| vec![RedisConfig { password: Some(password.into()), ..redis_on(sentinel.port) }];

    apply(&mut open(&behind("main", with("s3cret"))), &[put("k/a")]);
    let refusal = assert_fails(open(&behind("main", with("mistyped"))).get_one("a"), "refused", &["Sentinel at"]);
    assert!(!refusal.contains("mistyped"));
    assert_fails(open(&behind("typo", with("s3cret"))).get_one("a"), "refused", &["Sentinel at", "no service"]);
    assert_fails(open(&behind("main", vec![redis_on(1)])).0.get_one("a"), "unreachable", &["Sentinel at 127.0.0.1:1"]);
}
