use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use redis::{
    Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo, IntoConnectionInfo, RedisConnectionInfo, RedisError,
    TlsCertificates,
};
use serde::Deserialize;

use crate::error::quote;
use crate::{Result, StoreError, TlsConfig};

/// How to reach Redis. Not `Debug`: it holds the password.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RedisConfig {
    /// Host name or address.
    pub host: String,
    /// TCP port.
    pub port: u16,
    /// A Unix socket, used in place of host and port.
    pub socket: Option<PathBuf>,
    /// ACL user.
    pub username: Option<String>,
    /// Password.
    pub password: Option<String>,
    /// Database number.
    pub database: i64,
    /// Put before every key.
    pub prefix: String,
    /// The same with a hash tag, for a server that turns out to be a cluster.
    pub cluster_prefix: Option<String>,
    /// Set to connect over TLS.
    pub tls: Option<TlsConfig>,
    /// The application's own connection does not check the server's certificate, so neither does ours.
    pub skip_verification: bool,
    /// The same, for only the name in the certificate.
    pub skip_name_verification: bool,
    /// PEM files of the certificate and key that the server asks of its clients.
    pub client_certificate: Option<(PathBuf, PathBuf)>,
    /// Whom to ask for the server, in place of host and port.
    pub topology: Topology,
}

/// How the server that takes writes is found.
#[derive(Clone, Default, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Topology {
    /// It is the one named.
    #[default]
    Single,
    /// It owns the slot of the prefix, which must have a hash tag.
    Cluster {
        /// Host and port of some nodes.
        nodes: Vec<(String, u16)>,
    },
    /// Sentinels know it.
    Sentinel {
        /// The name that they watch it under.
        service: String,
        /// Each has a login of its own.
        sentinels: Vec<RedisConfig>,
    },
}

impl RedisConfig {
    /// What to try instead, if `error` shows that the single server is a cluster behind one address.
    pub(super) fn as_cluster(&self, error: &RedisError) -> Option<Self> {
        let mut cluster = self.clone();
        match error.code() {
            _ if matches!(self.topology, Topology::Sentinel { .. }) => return None,
            // A prefix of the application's that has a hash tag never causes this, and so keeps its keys.
            Some("CROSSSLOT") => cluster.prefix = cluster.cluster_prefix.take().filter(|own| *own != self.prefix)?,
            Some("MOVED") if matches!(self.topology, Topology::Single) && self.socket.is_none() => {
                cluster.topology = Topology::Cluster { nodes: vec![(self.host.clone(), self.port)] };
            }
            // phpredis, too, goes on in the only database that a cluster has.
            _ if self.database != 0 && error.to_string().contains("cluster mode") => cluster.database = 0,
            _ => return None,
        }
        Some(cluster)
    }

    pub(super) fn passwords(&self) -> impl Iterator<Item = &str> {
        let sentinels = match &self.topology {
            Topology::Sentinel { sentinels, .. } => sentinels.as_slice(),
            _ => &[],
        };
        sentinels.iter().chain([self]).filter_map(|server| server.password.as_deref())
    }

    pub(super) fn server(&self) -> Result<ConnectionInfo> {
        let (host, port) = (self.host.clone(), self.port);
        let address = match (&self.socket, &self.tls) {
            (Some(socket), _) => ConnectionAddr::Unix(socket.clone()),
            (None, Some(_)) => {
                ConnectionAddr::TcpTls { host, port, insecure: self.skip_verification, tls_params: None }
            }
            (None, None) => ConnectionAddr::Tcp(host, port),
        };
        let mut login = RedisConnectionInfo::default().set_db(self.database).set_skip_set_lib_name();
        if let Some(username) = &self.username {
            login = login.set_username(username);
        }
        if let Some(password) = &self.password {
            login = login.set_password(password);
        }
        let certificates =
            self.tls.as_ref().filter(|_| self.socket.is_none()).map(|tls| self.certificates(tls)).transpose()?;
        let client = address
            .into_connection_info()
            .map(|info| info.set_redis_settings(login))
            .and_then(|info| match certificates {
                Some(certificates) => Client::build_with_tls(info, certificates),
                None => Client::open(info),
            })
            .map_err(|error| self.unusable(&error))?;
        let server = client.get_connection_info().clone();
        // Only now: adding the certificates would have undone it.
        let mut address = server.addr().clone();
        address.set_danger_accept_invalid_hostnames(self.skip_name_verification);
        Ok(server.set_addr(address))
    }

    /// Hands over even the system's roots: left to itself, the client would look for them on the flush thread.
    fn certificates(&self, tls: &TlsConfig) -> Result<TlsCertificates> {
        let pem =
            |der| format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", BASE64_STANDARD.encode(der));
        let read = |file| fs::read(file).map_err(|error| self.unusable(&format!("client certificate: {error}")));
        let client_tls = match &self.client_certificate {
            Some((certificate, key)) => {
                Some(ClientTlsConfig { client_cert: read(certificate)?, client_key: read(key)? })
            }
            None => None,
        };
        Ok(TlsCertificates {
            client_tls,
            root_cert: Some(tls.roots()?.into_iter().map(pem).collect::<String>().into()),
        })
    }

    fn unusable(&self, cause: &dyn ToString) -> StoreError {
        StoreError::Refused(
            format!(
                "The connection that QUEEN_MONITOR_REDIS_CONNECTION names cannot be used ({}).",
                quote(&cause.to_string(), self.passwords())
            )
            .into(),
        )
    }
}
