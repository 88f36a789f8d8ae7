//! What is particular to PostgreSQL and MariaDB: accounts, TLS, and servers that die or hang.

mod support;

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use queen_monitor_store::sql::{Database, DatabaseConfig, Schema, ServerConfig, TlsMode};
use queen_monitor_store::{DatabaseStore, Result, Store, Write};
use support::{Services, apply, assert_fails, database_on, eventually, shared};

/// With the characters that a URL, a shell or our own statements would take for something else.
const PASSWORD: &str = "p:ss/w%rd $é";

fn read(config: &ServerConfig) -> Result<()> {
    DatabaseStore::new(config)?.get_one("a").map(drop)
}

fn administer(config: &ServerConfig, statements: &[&str]) {
    static NO_TABLES: Schema =
        Schema { name: "test", format: 1, tables: &[], migrations: &[], counters: &[], common_tables: &[] };
    let config = DatabaseConfig::Server(config.clone().into());
    let mut database = Database::new(&config, &NO_TABLES, Duration::from_secs(60)).unwrap();
    statements.iter().for_each(|sql| drop(database.run(sql, &[]).unwrap()));
}

/// For 127.0.0.1, in a folder that the server's user owns.
fn make_certificate(folder: &Path, name: &str) {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -keyout {name}.key -out \
         {name}.crt -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    );
    assert!(Command::new("openssl").args(request.split(' ')).current_dir(folder).output().unwrap().status.success());
    let key = folder.join(format!("{name}.key"));
    chown(&key, Some(fs::metadata(folder).unwrap().uid()), None).unwrap();
    fs::set_permissions(key, fs::Permissions::from_mode(0o600)).unwrap();
}

/// `user` may connect only over TLS, to a server with `server.crt` of `folder`.
fn assert_checks_account_and_certificate(user: &ServerConfig, folder: &Path) {
    let with = |tls, ca_file: Option<&str>| ServerConfig {
        tls,
        ca_file: ca_file.map(|file| folder.join(file)),
        ..user.clone()
    };
    eventually("the server takes TLS", || read(&with(TlsMode::Require, None)).is_ok());
    read(&with(TlsMode::VerifyFull, Some("server.crt"))).unwrap();
    assert_fails(read(&with(TlsMode::Disable, None)), "refused", &["[main]"]);
    assert_fails(read(&with(TlsMode::VerifyFull, Some("stranger.crt"))), "refused", &["certificate", "stranger.crt"]);

    let by_another_name = |tls| ServerConfig { hosts: vec!["localhost".into()], ..with(tls, Some("server.crt")) };
    assert_fails(read(&by_another_name(TlsMode::VerifyFull)), "refused", &["by a name that its certificate has"]);

    let wrong = ServerConfig { password: "hunter2x9".into(), ..with(TlsMode::Require, None) };
    assert!(!assert_fails(read(&wrong), "refused", &["credentials", "config/database.php"]).contains("hunter2x9"));
}

#[test]
fn postgres_checks_the_account_and_its_certificate_is_checked() {
    let services = Services::new();
    let (admin, folder) =
        (database_on("postgres", &services.run("start postgres")), services.folder.path().join("postgres"));
    ["server", "stranger"].into_iter().for_each(|name| make_certificate(&folder, name));
    fs::write(folder.join("pg_hba.conf"), "host all postgres all trust\nhostssl all app all scram-sha-256\n").unwrap();
    let user = format!("CREATE USER app PASSWORD '{PASSWORD}'");
    let schema = r#"CREATE SCHEMA "Our Own" AUTHORIZATION app"#;
    administer(&admin, &[&user, schema, "ALTER SYSTEM SET ssl = on", "SELECT 1 FROM pg_reload_conf()"]);

    let user =
        ServerConfig { username: "app".into(), password: PASSWORD.into(), schema: Some("Our Own".into()), ..admin };
    assert_checks_account_and_certificate(&user, &folder);
    read(&ServerConfig { tls: TlsMode::Prefer, ..user.clone() }).unwrap();
    let elsewhere = ServerConfig { tls: TlsMode::Prefer, schema: None, ..user };
    assert_fails(read(&elsewhere), "refused", &["Allow the user", "queen_monitor_*"]);
}

#[test]
fn mariadb_checks_the_account_and_its_certificate_is_checked() {
    let services = Services::new();
    let folder = services.folder.path();
    ["server", "stranger"].into_iter().for_each(|name| make_certificate(folder, name));
    let options = format!("[mysqld]\nssl_cert={0}/server.crt\nssl_key={0}/server.key\n", folder.display());
    fs::write(folder.join("mariadb.cnf"), options).unwrap();
    let admin = database_on("mariadb", &services.run("start mariadb"));
    administer(&admin, &[&format!("GRANT ALL ON test.* TO app IDENTIFIED BY '{PASSWORD}' REQUIRE SSL")]);

    let user = ServerConfig { username: "app".into(), password: PASSWORD.into(), ..admin.clone() };
    assert_checks_account_and_certificate(&user, folder);
    read(&ServerConfig { hosts: vec![folder.join("mariadb/socket").display().to_string()], ..admin }).unwrap();
}

#[test]
fn a_server_that_is_killed_is_named_and_used_again_once_it_is_back() {
    for server in ["postgres", "mariadb"] {
        let services = Services::new();
        let store = &mut DatabaseStore::new(&database_on(server, &services.run(&format!("start {server}")))).unwrap();
        apply(store, &[Write::put("a", "1".to_owned(), None)]);

        services.run(&format!("kill {server}"));
        assert!(store.get_one("a").is_err());
        assert_fails(store.get_one("a"), "unreachable", &["The database [main]", "Check that it is running"]);
        services.run(&format!("start {server}"));
        eventually("it answers", || store.get_one("a").is_ok());
    }
}

#[test]
fn a_server_that_never_answers_is_given_up_for_the_next_host_and_a_missing_database_is_named() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for (server, variable) in [("postgres", "POSTGRES_PORT"), ("mariadb", "MARIADB_PORT")] {
        let config = database_on(server, &shared(variable));
        let hung = ServerConfig { port: silent.local_addr().unwrap().port(), ..config.clone() };
        assert_fails(read(&hung), "unreachable", &["timed out"]);
        assert_fails(
            read(&ServerConfig { database: "missing".into(), ..config.clone() }),
            "refused",
            &["does not exist"],
        );
        let second = ServerConfig { hosts: vec!["/no/such/socket".into(), "127.0.0.1".into()], ..config };
        eventually("the second host answers", || read(&second).is_ok());
    }
}
