use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::{Connector, Dialect, sqlite};
use crate::config::warm_resolver;
use crate::{Result, StoreError};

/// Which database to use. Not `Debug`: it holds credentials.
#[derive(Clone, Deserialize)]
#[serde(tag = "driver", rename_all = "lowercase")]
pub enum DatabaseConfig {
    /// A file on this machine.
    Sqlite {
        /// The file; its folder is made when needed.
        path: PathBuf,
    },
    /// One of the application's connections.
    Server(Box<ServerConfig>),
    /// Settings that cannot be followed.
    Unusable {
        /// Why not, and the cure.
        reason: crate::Diagnosis,
    },
}

/// A PostgreSQL, MySQL or MariaDB server.
#[derive(Clone, Deserialize)]
pub struct ServerConfig {
    /// The connection's name in the application, for messages.
    pub name: String,
    /// Which kind it is.
    pub dialect: Dialect,
    /// Tried in turn. One that starts with a slash is a socket, or for PostgreSQL its folder.
    pub hosts: Vec<String>,
    /// Of every host.
    pub port: u16,
    /// It must exist.
    pub database: String,
    /// It needs the right to create tables, the first time.
    pub username: String,
    /// Exactly as the application sends it.
    #[serde(default)]
    pub password: String,
    /// The application's own table prefix.
    #[serde(default)]
    pub prefix: String,
    /// On PostgreSQL, where the tables go. Unset, the server decides.
    #[serde(default)]
    pub schema: Option<String>,
    /// Whether to encrypt, and what to check.
    #[serde(default)]
    pub tls: TlsMode,
    /// The authorities to trust.
    #[serde(default)]
    pub ca_file: Option<PathBuf>,
    /// The PEM files of a certificate and its key.
    #[serde(default)]
    pub client_certificate: Option<[PathBuf; 2]>,
}

/// As PostgreSQL's `sslmode` names them.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TlsMode {
    /// Never.
    #[default]
    Disable,
    /// If the server offers it, unchecked.
    Prefer,
    /// Always, unchecked.
    Require,
    /// Signed by a trusted authority.
    VerifyCa,
    /// Also for the host's name.
    VerifyFull,
}

impl DatabaseConfig {
    /// Gives what connects, and the prefixes of tables and of indexes.
    pub(super) fn prepare(&self) -> Result<(Arc<dyn Connector>, Dialect, [String; 2])> {
        match self {
            Self::Sqlite { path } => Ok((Arc::new(sqlite::File::new(path)), Dialect::Sqlite, Default::default())),
            Self::Server(server) => Ok((server.connector()?, server.dialect, server.prefixes())),
            Self::Unusable { reason } => Err(StoreError::Refused(reason.clone())),
        }
    }
}

impl ServerConfig {
    fn connector(&self) -> Result<Arc<dyn Connector>> {
        warm_resolver();
        match self.dialect {
            #[cfg(feature = "postgres")]
            Dialect::Postgres => Ok(Arc::new(super::postgres::Server::new(self)?)),
            #[cfg(feature = "mysql")]
            Dialect::Mysql => Ok(Arc::new(super::mysql::Server::new(self))),
            _ => Err(StoreError::refused(
                format!("This build of the extension has no client for the database [{}].", self.name),
                "Build it with its default features.",
            )),
        }
    }

    fn prefixes(&self) -> [String; 2] {
        let own = self.prefix.replace(|character: char| !character.is_ascii_alphanumeric(), "_") + "queen_monitor_";
        let schema = self.schema.iter().map(|schema| format!("\"{}\".", schema.replace('"', "\"\"")));
        [schema.collect::<String>() + &own, own]
    }
}

/// What a server's refusal comes to, whichever server it is.
#[cfg(any(feature = "mysql", feature = "postgres"))]
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    NoAnswer,
    Credentials,
    NoDatabase,
    NoRight,
    NoTable,
    Exists,
    ReadOnly,
    Full,
    Other,
}

#[cfg(any(feature = "mysql", feature = "postgres"))]
impl ServerConfig {
    /// The first connection that one of the hosts gives, or else the last one's error.
    pub(super) fn first_host<T>(&self, connect: impl Fn(&str) -> Result<T>) -> Result<T> {
        let none = Err(StoreError::refused(format!("The database [{}] has no host.", self.name), "Give it one."));
        self.hosts.iter().fold(none, |found, host| found.or_else(|_| connect(host)))
    }

    pub(super) fn explain(&self, trouble: Trouble, cause: &str) -> super::Fault {
        let (server, cause) = (format!("The database [{}]", self.name), crate::error::quote(cause, [&*self.password]));
        let place = format!("the connection [{}] in config/database.php", self.name);
        let tls = crate::TlsConfig { ca_file: self.ca_file.clone() };
        let error = match (trouble, tls.refusal(&format!("the database [{}]", self.name), &cause)) {
            (Trouble::NoAnswer | Trouble::Other, Some(refusal)) => refusal,
            (Trouble::NoAnswer, _) => StoreError::unreachable(
                format!("{server} cannot be reached ({cause})."),
                format!("Check that it is running, and the address of {place}."),
            ),
            (Trouble::Credentials, _) => StoreError::refused(
                format!("{server} refused the credentials ({cause})."),
                format!("Correct the user name and password of {place}."),
            ),
            (Trouble::NoDatabase, _) => StoreError::refused(
                format!("{server} does not exist ({cause})."),
                format!("Create it, or correct {place}."),
            ),
            (Trouble::NoRight, _) => StoreError::refused(
                format!("{server} does not let its user do that ({cause})."),
                format!(
                    "Allow the user to create, read and write tables named {}*, or have them made with the SQL that \
                     `php artisan queen:tables` prints.",
                    self.prefixes()[1]
                ),
            ),
            (Trouble::ReadOnly, _) => StoreError::unavailable(
                format!("{server} takes no writes ({cause})."),
                format!("Point {place} at the primary."),
            ),
            (Trouble::Full, _) => StoreError::unavailable(format!("{server} is full ({cause})."), "Give it more room."),
            (Trouble::NoTable | Trouble::Exists | Trouble::Other, _) => {
                StoreError::Unavailable(format!("{server} could not serve the request ({cause}).").into())
            }
        };
        match trouble {
            Trouble::NoTable => super::Fault::NoTable(error),
            Trouble::Exists => super::Fault::Exists(error),
            _ => super::Fault::Other(error),
        }
    }
}
