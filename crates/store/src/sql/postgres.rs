//! Statements are unnamed and settings last for one transaction, so a pooler in between does no harm.

mod tls;

use std::error::Error;
use std::net::ToSocketAddrs;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio_postgres::config::SslMode;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::config::Trouble;
use super::{ABANDONED_SECONDS, Connection, Connector, Fault, Row, ServerConfig, TlsMode, Value};
use crate::error::TIMED_OUT;
use crate::{REQUEST_TIMEOUT, Result};

/// For the client to say goodbye in, without which the server logs a lost connection.
const GOODBYE: Duration = Duration::from_millis(20);

pub(super) struct Server {
    config: ServerConfig,
    tls: MakeRustlsConnect,
}

struct Session {
    /// `None` only while it is dropped.
    client: Option<Client>,
    socket: tokio::task::JoinHandle<std::result::Result<(), tokio_postgres::Error>>,
    /// It has no thread: it runs only while a statement waits.
    runtime: Runtime,
    config: ServerConfig,
    timeout: Duration,
}

impl Server {
    pub(super) fn new(config: &ServerConfig) -> Result<Self> {
        Ok(Self { config: config.clone(), tls: MakeRustlsConnect::new(tls::client_config(config)?) })
    }

    fn connect_to(&self, host: &str, timeout: Duration) -> Result<Box<dyn Connection>> {
        let ServerConfig { port, database, username, password, tls, .. } = &self.config;
        let no_answer = |cause: std::io::Error| self.config.explain(Trouble::NoAnswer, &cause.to_string());
        let mut options = Config::new();
        options.port(*port).dbname(database).user(username).password(password).application_name("queen-monitor");
        if host.starts_with('/') {
            options.host(host).ssl_mode(SslMode::Disable);
        } else {
            // Looked up here, or the runtime would start a thread for it.
            for address in (host, *port).to_socket_addrs().map_err(no_answer)? {
                options.host(host).hostaddr(address.ip());
            }
            options.ssl_mode(match tls {
                TlsMode::Disable => SslMode::Disable,
                TlsMode::Prefer => SslMode::Prefer,
                _ => SslMode::Require,
            });
        }
        let runtime = Builder::new_current_thread().enable_io().enable_time().build().map_err(no_answer)?;
        let (client, socket) = wait(&runtime, REQUEST_TIMEOUT, &self.config, options.connect(self.tls.clone()))?;
        let (client, socket, config) = (Some(client), runtime.spawn(socket), self.config.clone());
        Ok(Box::new(Session { client, socket, runtime, config, timeout }))
    }
}

impl Connector for Server {
    fn connect(&self, timeout: Duration) -> Result<Box<dyn Connection>> {
        self.config.first_host(|host| self.connect_to(host, timeout))
    }
}

impl Session {
    fn client(&self) -> &Client {
        self.client.as_ref().expect("there until dropped")
    }
}

impl Connection for Session {
    fn run(&mut self, sql: &str, parameters: &[Value]) -> std::result::Result<Vec<Row>, Fault> {
        let parameters: Vec<_> = parameters.iter().map(parameter).collect();
        let rows = wait(&self.runtime, self.timeout, &self.config, self.client().query_typed(sql, &parameters))?;
        Ok(rows.iter().map(|row| (0..row.len()).map(|column| value(row, column)).collect()).collect())
    }

    fn begin(&mut self) -> Result<()> {
        let sql = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = {}; \
             SET LOCAL idle_in_transaction_session_timeout = '{ABANDONED_SECONDS}s'",
            self.timeout.as_millis()
        );
        Ok(wait(&self.runtime, self.timeout, &self.config, self.client().batch_execute(&sql))?)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.client = None;
        let _ = self.runtime.block_on(async { tokio::time::timeout(GOODBYE, &mut self.socket).await });
    }
}

fn parameter(value: &Value) -> (&(dyn ToSql + Sync), Type) {
    match value {
        Value::Integer(integer) => (integer, Type::INT8),
        Value::Bytes(bytes) => (bytes, Type::BYTEA),
    }
}

fn value(row: &tokio_postgres::Row, column: usize) -> Value {
    match *row.columns()[column].type_() {
        Type::BYTEA => Value::Bytes(row.try_get(column).unwrap_or_default()),
        Type::VARCHAR => Value::Bytes(row.try_get::<_, String>(column).unwrap_or_default().into()),
        Type::INT2 => Value::Integer(row.try_get::<_, i16>(column).unwrap_or(0).into()),
        Type::INT4 => Value::Integer(row.try_get::<_, i32>(column).unwrap_or(0).into()),
        _ => Value::Integer(row.try_get(column).unwrap_or(0)),
    }
}

fn wait<T>(
    runtime: &Runtime,
    timeout: Duration,
    config: &ServerConfig,
    request: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
) -> std::result::Result<T, Fault> {
    let reply = runtime.block_on(async { tokio::time::timeout(timeout, request).await });
    reply.map_err(|_| config.explain(Trouble::NoAnswer, TIMED_OUT))?.map_err(|error| {
        let Some(refusal) = error.as_db_error() else {
            let cause = error.source().map_or(error.to_string(), ToString::to_string);
            return config
                .explain(if cause.contains("password") { Trouble::Credentials } else { Trouble::NoAnswer }, &cause);
        };
        // The message alone: its detail can quote a row.
        config.explain(trouble(refusal.code().code(), refusal.message()), refusal.message())
    })
}

fn trouble(sqlstate: &str, message: &str) -> Trouble {
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    match sqlstate {
        // PgBouncer gives this one code for all that it refuses itself.
        "08P01" if says(&["authentication failed", "no such user"]) => Trouble::Credentials,
        "08P01" if says(&["no such database"]) => Trouble::NoDatabase,
        "28000" | "28P01" => Trouble::Credentials,
        "3D000" | "3F000" => Trouble::NoDatabase,
        "42501" => Trouble::NoRight,
        "42P01" => Trouble::NoTable,
        "25006" => Trouble::ReadOnly,
        "53100" => Trouble::Full,
        "57014" | "57P01" | "57P02" | "57P03" => Trouble::NoAnswer,
        _ => Trouble::Other,
    }
}
