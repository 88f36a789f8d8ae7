use std::net::ToSocketAddrs;
use std::path::PathBuf;

use serde::Deserialize;

use crate::queen::{BrokerConfig, QueenStore};
use crate::split::SplitStore;
use crate::sql::ServerConfig;
use crate::{DatabaseStore, RedisConfig, RedisStore, Result, SqliteStore, Store};

/// Keys under this prefix may have a namespace, or a broker, of their own.
pub const TAGS_PREFIX: &str = "tags/";

/// Which store to use, and how to reach it. Not `Debug`: it holds credentials.
#[derive(Clone, Deserialize)]
#[serde(tag = "driver", rename_all = "lowercase")]
pub enum StoreConfig {
    /// A file on this machine.
    Sqlite {
        /// The file; its folder is made when needed.
        path: PathBuf,
    },
    /// The Queen broker's key/value store.
    Queen {
        /// Where the counts go.
        broker: Box<BrokerConfig>,
        /// Their namespace.
        namespace: String,
        /// Where tags go, if to another broker.
        tags_broker: Option<Box<BrokerConfig>>,
        /// Their namespace.
        tags_namespace: String,
    },
    /// A Redis server, or one slot of a cluster.
    Redis(Box<RedisConfig>),
    /// A table in PostgreSQL or MySQL.
    Database(Box<ServerConfig>),
    /// Settings that cannot be followed.
    Unusable {
        /// Why not, and the cure.
        reason: crate::Diagnosis,
        /// The driver that they ask for, if that much is clear.
        meant: Option<String>,
    },
}

impl StoreConfig {
    /// Opens the store for a worker's flush thread: one attempt per request, and never the read token.
    ///
    /// Call it on the main thread. All that reads the environment happens here, because `getenv` on another
    /// thread can crash against the application's `putenv`.
    pub fn open_for_sender(&self) -> Result<Box<dyn Store + Send>> {
        if !matches!(self, Self::Sqlite { .. }) {
            warm_resolver();
        }
        self.open(BrokerConfig::for_sender)
    }

    /// Opens the store for a command or a page, which tries every address before it gives up.
    pub fn open_for_reader(&self) -> Result<Box<dyn Store + Send>> {
        self.open(BrokerConfig::clone)
    }

    /// Tells apart stores whose counts must not share a spool. It leaves the address out, so that counts
    /// gathered under a mistyped one arrive once it is mended.
    pub fn identity(&self) -> String {
        match self {
            Self::Sqlite { .. } => "sqlite".to_owned(),
            Self::Queen { namespace, .. } => format!("queen {namespace}"),
            Self::Redis(redis) => format!("redis {}", redis.prefix),
            Self::Database(server) => format!("database {}", server.prefix),
            Self::Unusable { .. } => "unusable".to_owned(),
        }
    }

    /// Whether tags have a namespace, or a broker, of their own.
    pub fn has_tags_apart(&self) -> bool {
        matches!(self, Self::Queen { namespace, tags_broker, tags_namespace, .. }
            if tags_broker.is_some() || tags_namespace != namespace)
    }

    /// Whether a failed send has another address to move on to.
    pub fn has_spare_address(&self) -> bool {
        matches!(self, Self::Queen { broker, .. } if broker.urls.len() > 1)
    }

    fn open(&self, role: fn(&BrokerConfig) -> BrokerConfig) -> Result<Box<dyn Store + Send>> {
        Ok(match self {
            Self::Unusable { reason, .. } => return Err(crate::StoreError::Refused(reason.clone())),
            Self::Sqlite { path } => Box::new(SqliteStore::new(path.clone()).if_usable()?),
            Self::Redis(redis) => Box::new(RedisStore::new(redis)?),
            Self::Database(server) => Box::new(DatabaseStore::new(server)?),
            Self::Queen { broker, namespace, tags_broker: None, tags_namespace } => {
                Box::new(QueenStore::new(&role(broker), namespace, tags_namespace)?)
            }
            Self::Queen { broker, namespace, tags_broker: Some(tags_broker), tags_namespace } => Box::new(SplitStore {
                counts: QueenStore::new(&role(broker), namespace, namespace)?,
                tags: QueenStore::new(&role(tags_broker), tags_namespace, tags_namespace)?,
            }),
        })
    }
}

/// The C resolver reads the environment at its first lookup.
pub(crate) fn warm_resolver() {
    let _ = ("localhost", 0).to_socket_addrs();
}
