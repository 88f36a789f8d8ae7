use std::time::Duration;

use mysql::prelude::Queryable;
use mysql::{ClientIdentity, Conn, DriverError, Error, OptsBuilder, SslOpts};

use super::config::Trouble;
use super::{ABANDONED_SECONDS, Connection, Connector, Fault, Row, ServerConfig, TlsMode, Value};
use crate::error::TIMED_OUT;
use crate::tls::install_provider;
use crate::{REQUEST_TIMEOUT, Result};

pub(super) struct Server(ServerConfig);

struct Session {
    connection: Conn,
    config: ServerConfig,
}

impl Server {
    pub(super) fn new(config: &ServerConfig) -> Self {
        install_provider();
        Self(config.clone())
    }

    fn connect_to(&self, host: &str, timeout: Duration) -> Result<Box<dyn Connection>> {
        let ServerConfig { port, database, username, password, tls, ca_file, client_certificate, .. } = self.0.clone();
        let tls = (!matches!(tls, TlsMode::Disable | TlsMode::Prefer)).then(|| {
            SslOpts::default()
                .with_root_cert_path(ca_file)
                .with_client_identity(client_certificate.map(|[chain, key]| ClientIdentity::new(chain, key)))
                .with_danger_accept_invalid_certs(tls == TlsMode::Require)
                .with_danger_skip_domain_validation(tls != TlsMode::VerifyFull)
        });
        let settings = format!(
            "SET time_zone = '+00:00', autocommit = 1, wait_timeout = {ABANDONED_SECONDS}, innodb_lock_wait_timeout = {}",
            timeout.as_secs().max(1)
        );
        let options = OptsBuilder::new()
            .ip_or_hostname(Some(host).filter(|host| !host.starts_with('/')))
            .socket(Some(host).filter(|host| host.starts_with('/')))
            .prefer_socket(false)
            .tcp_port(port)
            .db_name(Some(database))
            .user(Some(username))
            .pass(Some(password))
            .ssl_opts(tls)
            .tcp_connect_timeout(Some(REQUEST_TIMEOUT))
            .read_timeout(Some(timeout))
            .write_timeout(Some(timeout))
            .init(vec![settings]);
        let connection = Conn::new(options).map_err(|error| explain(&self.0, &error))?;
        Ok(Box::new(Session { connection, config: self.0.clone() }))
    }
}

impl Connector for Server {
    fn connect(&self, timeout: Duration) -> Result<Box<dyn Connection>> {
        self.0.first_host(|host| self.connect_to(host, timeout))
    }
}

impl Connection for Session {
    fn run(&mut self, sql: &str, parameters: &[Value]) -> std::result::Result<Vec<Row>, Fault> {
        let rows: mysql::Result<Vec<mysql::Row>> = match parameters {
            [] => self.connection.query(sql),
            _ => self.connection.exec(sql, parameters.iter().map(parameter).collect::<Vec<_>>()),
        };
        let rows = rows.map_err(|error| explain(&self.config, &error))?;
        Ok(rows.into_iter().map(|row| row.unwrap().into_iter().map(value).collect()).collect())
    }

    fn begin(&mut self) -> Result<()> {
        Ok(self.run("BEGIN", &[]).map(drop)?)
    }
}

fn parameter(value: &Value) -> mysql::Value {
    match value {
        Value::Integer(integer) => mysql::Value::Int(*integer),
        Value::Bytes(bytes) => mysql::Value::Bytes(bytes.clone()),
    }
}

fn value(column: mysql::Value) -> Value {
    match column {
        mysql::Value::Bytes(bytes) => Value::Bytes(bytes),
        other => Value::Integer(mysql::from_value_opt(other).unwrap_or(0)),
    }
}

fn explain(config: &ServerConfig, error: &Error) -> Fault {
    let cause = match error {
        Error::MySqlError(refusal) => return config.explain(trouble(refusal.code), &refusal.message),
        Error::DriverError(DriverError::CouldNotConnect(Some((address, cause, _)))) => format!("{address}: {cause}"),
        Error::DriverError(cause) => cause.to_string(),
        Error::IoError(cause) => cause.to_string(),
        Error::CodecError(cause) => cause.to_string(),
        other => other.to_string(),
    };
    // That is how a socket's timeout reads.
    config.explain(Trouble::NoAnswer, if cause.contains("temporarily unavailable") { TIMED_OUT } else { &cause })
}

fn trouble(code: u16) -> Trouble {
    match code {
        1045 | 1698 => Trouble::Credentials,
        1049 => Trouble::NoDatabase,
        1044 | 1142 | 1143 => Trouble::NoRight,
        1146 => Trouble::NoTable,
        1060 | 1061 => Trouble::Exists,
        1290 | 1836 => Trouble::ReadOnly,
        1021 | 1114 => Trouble::Full,
        1053 | 1205 => Trouble::NoAnswer,
        _ => Trouble::Other,
    }
}
