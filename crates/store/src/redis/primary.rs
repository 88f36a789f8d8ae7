//! Finds the server that takes the store's writes. The client's own Cluster and Sentinel support would do so too, but
//! cannot give up on a Sentinel that hangs.

use std::time::Duration;

use redis::{Client, Connection, ConnectionAddr, ConnectionInfo, ErrorKind, RedisResult, ServerErrorKind};

use super::config::{RedisConfig, Topology};
use crate::{REQUEST_TIMEOUT, Result};

/// How many servers that hang are waited for in one search.
const MOST_TURNS: usize = 3;

enum Question {
    /// To a node of a cluster: who holds this key?
    OwnerOf(String),
    /// To a Sentinel: who is the primary of this service?
    PrimaryOf(String),
}

pub(super) struct Primary {
    server: ConnectionInfo,
    search: Option<Search>,
    /// The server that was last spoken to, for a message.
    pub(super) asked: String,
}

struct Search {
    question: Question,
    /// The one that last answered is first.
    informants: Vec<ConnectionInfo>,
}

impl Primary {
    /// `key` is any key of the store: all are in one slot.
    pub(super) fn new(config: &RedisConfig, key: String) -> Result<Self> {
        let server = config.server()?;
        let search = match &config.topology {
            Topology::Single | Topology::Cluster { .. } => Search::in_cluster(config, &server, key),
            Topology::Sentinel { service, sentinels } => Some(Search {
                question: Question::PrimaryOf(service.clone()),
                informants: sentinels.iter().map(RedisConfig::server).collect::<Result<_>>()?,
            }),
        };
        Ok(Self { server, search, asked: String::new() })
    }

    /// To what a single server has shown of its cluster. Unlike `new` it loads no certificates, so any thread may.
    pub(super) fn adapt(&mut self, config: &RedisConfig, key: String) {
        let login = self.server.redis_settings().clone().set_db(config.database);
        self.server = self.server.clone().set_redis_settings(login);
        self.search = Search::in_cluster(config, &self.server, key);
    }

    /// Searches each time, since a connection is only given up when something has changed.
    pub(super) fn connect(&mut self) -> RedisResult<Connection> {
        if let Some(search) = &mut self.search {
            self.server = at(&self.server, search.run(&mut self.asked)?);
        }
        self.asked = format!("Redis at {}", self.server.addr());
        connect(&self.server, REQUEST_TIMEOUT)
    }
}

impl Search {
    fn in_cluster(config: &RedisConfig, server: &ConnectionInfo, key: String) -> Option<Self> {
        let Topology::Cluster { nodes } = &config.topology else { return None };
        let informants = nodes.iter().map(|node| at(server, node.clone())).collect();
        Some(Self { question: Question::OwnerOf(key), informants })
    }

    fn run(&mut self, asked: &mut String) -> RedisResult<(String, u16)> {
        let timeout = REQUEST_TIMEOUT / self.informants.len().clamp(1, MOST_TURNS) as u32;
        let (mut failure, mut hung) = ((ErrorKind::InvalidClientConfig, "the connection lists no server").into(), 0);
        for _ in 0..self.informants.len() {
            *asked = format!("{} at {}", self.question.asks(), self.informants[0].addr());
            failure = match self.question.put_to(&self.informants[0], timeout) {
                Ok(address) => return Ok(address),
                Err(error) => error,
            };
            self.informants.rotate_left(1);
            hung += usize::from(failure.is_timeout());
            if hung == MOST_TURNS {
                break;
            }
        }
        Err(failure)
    }
}

impl Question {
    fn asks(&self) -> &'static str {
        match self {
            Self::OwnerOf(_) => "Redis",
            Self::PrimaryOf(_) => "Sentinel",
        }
    }

    fn put_to(&self, informant: &ConnectionInfo, timeout: Duration) -> RedisResult<(String, u16)> {
        let connection = &mut connect(informant, timeout)?;
        match self {
            Self::PrimaryOf(service) => redis::cmd("SENTINEL")
                .arg("get-master-addr-by-name")
                .arg(service)
                .query::<Option<_>>(connection)?
                .ok_or_else(|| (ErrorKind::MasterNameNotFoundBySentinel, "no such service").into()),
            Self::OwnerOf(key) => {
                let own = host_and_port(&informant.addr().to_string(), "").unwrap_or_default();
                match redis::cmd("HGET").arg(key).arg("v").exec(connection) {
                    Ok(()) => Ok(own),
                    Err(error) if error.kind() == ErrorKind::Server(ServerErrorKind::Moved) => {
                        error.redirect_node().and_then(|(node, _)| host_and_port(node, &own.0)).ok_or(error)
                    }
                    Err(error) => Err(error),
                }
            }
        }
    }
}

/// A node that does not know by which name its clients reach the cluster leaves the host out.
fn host_and_port(address: &str, usual_host: &str) -> Option<(String, u16)> {
    let (host, port) = address.rsplit_once(':')?;
    let host = if host.is_empty() { usual_host } else { host.trim_matches(['[', ']']) };
    Some((host.to_owned(), port.parse().ok()?))
}

/// The same login and certificates, at another address.
fn at(server: &ConnectionInfo, place: (String, u16)) -> ConnectionInfo {
    let mut address = server.addr().clone();
    match &mut address {
        ConnectionAddr::TcpTls { host, port, .. } => (*host, *port) = place,
        plain => *plain = ConnectionAddr::Tcp(place.0, place.1),
    }
    server.clone().set_addr(address)
}

fn connect(server: &ConnectionInfo, timeout: Duration) -> RedisResult<Connection> {
    let connection = Client::open(server.clone())?.get_connection_with_timeout(timeout)?;
    connection.set_read_timeout(Some(timeout))?;
    connection.set_write_timeout(Some(timeout))?;
    Ok(connection)
}
