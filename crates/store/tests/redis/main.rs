//! The ways to reach a Redis server, each against a real one set up that way.

mod server;
#[path = "../support/mod.rs"]
mod support;
mod topologies;

use std::process::Command;

use queen_monitor_store::{RedisConfig, RedisStore, Store, TlsConfig, Write};
use server::Server;
use support::{Patient, apply, assert_fails, eventually, put, redis_on};

fn open(config: &RedisConfig) -> Patient<RedisStore> {
    Patient(RedisStore::new(config).unwrap())
}

#[track_caller]
fn assert_works(config: &RedisConfig) {
    let store = &mut open(config);
    apply(store, &[Write::put("k/a", "1", None), put("k/b"), Write::delete("k/c")]);
    assert_eq!(store.scan_all("k/").unwrap().len(), 2);
}

#[test]
fn only_the_keys_that_the_first_release_uses_go_without_a_hash_tag() {
    let server = Server::start("");
    let (config, keys) = (redis_on(server.port), ["monitor/v1/ledger", "tags/v1/monitored", "monitor/v2/ledger"]);
    let mut store = open(&config);
    apply(&mut store, &keys.map(|key| Write::put(key, "1", None)));

    let mut names = server.ask::<Vec<String>>("KEYS *");
    names.sort();
    let expected = ["index", keys[0], keys[1], "{v2}index", "{v2}monitor/v2/ledger"];
    assert_eq!(names, expected.map(|name| format!("{}{name}", config.prefix)));
    for key in keys {
        assert_eq!(store.scan_all(&key[..key.len() - 2]).unwrap().len(), 1, "{key}");
    }
}

#[test]
fn a_key_or_an_index_that_goes_before_its_time_is_noticed_and_one_that_expires_is_not() {
    let server = Server::start("");
    let config = redis_on(server.port);
    let (mut store, evict) = (open(&config), |name| server.ask::<u64>(&format!("DEL {}{{v2}}{name}", config.prefix)));
    apply(
        &mut store,
        &[Write::put("lease", "1", None), Write::put("k/a", "1", Some(1)), put("k/b"), Write::put("k/c", "1", None)],
    );
    eventually("a key expires", || store.get_one("k/a").unwrap().is_none());
    let mut has_lost = |after| store.0.has_lost_keys("k/", after, "lease").unwrap();
    assert!(!has_lost(None));

    assert_eq!(evict("k/b"), 1);
    assert_eq!([has_lost(None), has_lost(Some("k/b"))], [true, false]);
    assert_eq!(evict("index"), 1);
    assert!(has_lost(Some("k/b")));
}

#[test]
fn databases_and_prefixes_keep_stores_apart() {
    let server = Server::start("");
    let config = RedisConfig { database: 3, ..redis_on(server.port) };
    assert_works(&config);
    assert_eq!(server.ask::<u64>("DBSIZE"), 0);
    for other in [RedisConfig { database: 4, ..config.clone() }, RedisConfig { database: 3, ..redis_on(server.port) }] {
        assert_eq!(open(&other).scan_all("k/").unwrap(), []);
    }
    assert_fails(open(&RedisConfig { database: 99, ..config }).get_one("a"), "unavailable", &["DB index"]);
}

#[test]
fn a_unix_socket_needs_no_host() {
    let server = Server::start("");
    assert_works(&RedisConfig { socket: Some(server.file("redis.sock")), ..RedisConfig::default() });
    let missing = RedisConfig { socket: Some(server.file("missing.sock")), ..RedisConfig::default() };
    assert_fails(RedisStore::new(&missing).unwrap().get_one("a"), "unreachable", &["missing.sock"]);
}

#[test]
fn a_wrong_password_is_refused_and_never_shown() {
    let server = Server::start("--requirepass s3cret");
    let with = |password: Option<&str>| RedisConfig { password: password.map(String::from), ..redis_on(server.port) };
    assert_works(&with(Some("s3cret")));
    assert_fails(open(&with(None)).get_one("a"), "refused", &["credentials", "given none"]);
    assert!(!assert_fails(open(&with(Some("mistyped"))).get_one("a"), "refused", &["password"]).contains("mistyped"));
}

#[test]
fn a_user_needs_only_the_prefix_and_the_documented_commands() {
    let commands = "evalsha script|load time hget hmget hset del expire persist zadd zrem zrangebylex zrangebyscore";
    let server = Server::start("");
    let config = RedisConfig { username: Some("app".into()), password: Some("s3cret".into()), ..redis_on(server.port) };
    let allow = format!("ACL SETUSER app on >s3cret ~{}* +{}", config.prefix, commands.replace(' ', " +"));

    // Redis does not undo a script that it stops halfway, so a missing right must be found before the first write.
    for missing in ["zadd", "zrem", "expire", "persist", "del", "zrangebyscore"] {
        server.ask::<()>(&format!("{allow} -{missing}"));
        let writes = [Write::put("cursor", "1", None), put("part"), Write::delete("gone")];
        assert_fails(open(&config).commit(&writes, &[]), "refused", &[&missing.to_uppercase()]);
        assert_eq!(server.ask::<u64>("DBSIZE"), 0);
    }
    server.ask::<()>(&allow);
    assert_works(&config);
    server.ask::<()>(&format!("DEL {}{{v2}}k/b", config.prefix));
    assert!(open(&config).0.has_lost_keys("k/", None, "k/a").unwrap());
    assert_fails(open(&RedisConfig { prefix: "other:".into(), ..config }).get_one("a"), "refused", &["keys"]);
}

#[test]
fn tls_checks_the_server_and_can_show_a_client_certificate() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["redis", "stranger"] {
        let request = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key -out \
             {name}.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        );
        assert!(
            Command::new("openssl").args(request.split(' ')).current_dir(&folder).output().unwrap().status.success()
        );
    }
    let tls = "--tls-cert-file redis.pem --tls-key-file redis.key --tls-ca-cert-file redis.pem --tls-auth-clients no";
    let server = Server::start_in(folder, &format!("--port 0 --tls-port PORT {tls}"));
    let trusting = |file: Option<&str>| RedisConfig {
        tls: Some(TlsConfig { ca_file: file.map(|file| server.file(file)) }),
        ..redis_on(server.port)
    };

    assert_works(&trusting(Some("redis.pem")));
    for untrusted in [None, Some("stranger.pem")] {
        assert_fails(open(&trusting(untrusted)).get_one("a"), "refused", &["certificate", "QUEEN_MONITOR_CA_FILE"]);
    }
    assert_fails(RedisStore::new(&trusting(Some("missing.pem"))), "refused", &["missing.pem", "cannot be opened"]);
    assert_fails(RedisStore::new(&trusting(Some("redis.key"))), "refused", &["redis.key", "holds no certificate"]);
    assert_fails(open(&trusting(Some("stranger.pem"))).get_one("a"), "refused", &["Replace", "stranger.pem"]);
    let by_another_name = RedisConfig { host: "localhost".into(), ..trusting(Some("redis.pem")) };
    assert_fails(open(&by_another_name).get_one("a"), "refused", &["by a name that its certificate has"]);
    assert_works(&RedisConfig { skip_name_verification: true, ..by_another_name });
    let from_a_stranger = RedisConfig { skip_name_verification: true, ..trusting(Some("stranger.pem")) };
    assert_fails(open(&from_a_stranger).get_one("a"), "refused", &["certificate"]);
    assert_works(&RedisConfig { skip_verification: true, ..trusting(Some("stranger.pem")) });

    server.ask::<()>("CONFIG SET tls-auth-clients yes");
    assert!(RedisStore::new(&trusting(Some("redis.pem"))).unwrap().get_one("a").is_err());
    let client_certificate = Some((server.file("redis.pem"), server.file("redis.key")));
    assert_works(&RedisConfig { client_certificate, ..trusting(Some("redis.pem")) });
}

#[test]
fn a_cluster_behind_one_address_holds_the_store_in_one_slot() {
    let server = Server::start("--cluster-enabled yes --cluster-port SPARE");
    let with = |prefix: &str| RedisConfig {
        prefix: format!("{prefix}store:"),
        cluster_prefix: Some(format!("{prefix}{{store}}:")),
        ..redis_on(server.port)
    };
    assert_fails(open(&with("a:")).get_one("a"), "unavailable", &["cluster"]);
    server.ask::<()>("CLUSTER ADDSLOTSRANGE 0 16383");
    eventually("the cluster is up", || server.ask::<String>("CLUSTER INFO").contains("cluster_state:ok"));

    assert_works(&with("a:"));
    assert_works(&RedisConfig { database: 1, ..with("b:") });
    assert_works(&with("{c}:"));
    for prefix in ["a:{store}:", "b:{store}:", "{c}:store:"] {
        assert_eq!(server.ask::<u64>(&format!("EXISTS {prefix}{{v2}}k/a")), 1, "{prefix}");
    }
    assert_fails(open(&with("{}")).get_one("a"), "refused", &["empty braces"]);
}

#[test]
fn expired_data_frees_its_memory() {
    let server = Server::start("");
    let store = &mut open(&redis_on(server.port));
    for run in 0..8 {
        apply(store, &(0..250).map(|n| Write::put(format!("k/{run}/{n}"), "1", Some(1))).collect::<Vec<_>>());
    }
    eventually("only the two indexes are left", || server.ask::<u64>("DBSIZE") <= 2);
    eventually("later commits empty those", || {
        apply(store, &[Write::delete("other")]);
        server.ask::<u64>("DBSIZE") == 0
    });
}

#[test]
fn a_full_server_takes_all_of_a_commit_or_none() {
    let server = Server::start("--maxmemory 1");
    let store = &mut open(&redis_on(server.port));
    assert_fails(store.commit(&[put("a"), put("b")], &[]), "unavailable", &["maxmemory"]);
    assert_eq!(server.ask::<u64>("DBSIZE"), 0);
}

#[test]
fn a_closed_connection_and_a_forgotten_script_go_unnoticed() {
    let server = Server::start("");
    let mut store = open(&redis_on(server.port));
    apply(&mut store, &[put("a")]);
    server.ask::<()>("SCRIPT FLUSH");
    assert_eq!(server.ask::<u64>("CLIENT KILL TYPE normal"), 1);
    assert!(store.0.get_one("a").unwrap().is_some());
}
