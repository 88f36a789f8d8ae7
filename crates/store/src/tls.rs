use std::fs::File;
use std::path::PathBuf;

use rustls::pki_types::CertificateDer;
use serde::Deserialize;

use crate::{Result, StoreError};

const CA_SETTING: &str = "it is set in QUEEN_MONITOR_CA_FILE, or in the Redis or database connection";

/// Whom to trust over TLS.
#[derive(Clone, Default, Deserialize)]
pub struct TlsConfig {
    /// A PEM file of certificate authorities, in place of the system's.
    pub ca_file: Option<PathBuf>,
}

pub(crate) fn install_provider() {
    #[expect(deprecated, reason = "the alternative doubles the build time and needs CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

impl TlsConfig {
    pub(crate) fn roots(&self) -> Result<Vec<CertificateDer<'static>>> {
        install_provider();
        let found = match &self.ca_file {
            Some(file) => rustls_native_certs::load_certs_from_paths(Some(file), None),
            None => rustls_native_certs::load_native_certs(),
        };
        if !found.certs.is_empty() {
            return Ok(found.certs);
        }
        Err(match self.ca_file.as_ref().map(|file| (file.display(), File::open(file))) {
            None => StoreError::refused(
                "The system has no certificate authorities.",
                "Install ca-certificates, or name a PEM file in QUEEN_MONITOR_CA_FILE.",
            ),
            Some((file, Err(cause))) => StoreError::refused(
                format!("The CA file {file} cannot be opened ({cause})."),
                format!("Correct that path or its permissions; {CA_SETTING}."),
            ),
            Some((file, Ok(_))) => StoreError::refused(
                format!("The CA file {file} holds no certificate."),
                format!("Name a PEM file, with a BEGIN CERTIFICATE line; {CA_SETTING}."),
            ),
        })
    }

    /// The refusal to give if `cause` is about TLS. The clients report those as plain I/O errors.
    pub(crate) fn refusal(&self, server: &str, cause: &str) -> Option<StoreError> {
        let says = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        let rejected =
            |cure: &str| StoreError::refused(format!("The certificate of {server} was not accepted ({cause})."), cure);
        Some(match &self.ca_file {
            _ if says(&["CertificateRequired"]) => StoreError::refused(
                format!("A client certificate is required by {server}."),
                "Give its connection one: local_cert and local_pk for Redis, sslcert and sslkey for PostgreSQL.",
            ),
            _ if says(&["corrupt message"]) => StoreError::refused(
                format!("{server} does not speak TLS ({cause})."),
                "Correct the scheme or the port in its address.",
            ),
            _ if !says(&["certificate"]) => return None,
            _ if says(&["not valid for name", "NotValidForName"]) => {
                rejected("Address the server by a name that its certificate has.")
            }
            _ if says(&["expired", "Expired", "not valid yet", "NotValidYet"]) => {
                rejected("Renew it, or correct this host's clock.")
            }
            Some(file) => {
                rejected(&format!("Replace {} with the authority that signed it; {CA_SETTING}.", file.display()))
            }
            None => rejected("Name a PEM file with its authority in QUEEN_MONITOR_CA_FILE."),
        })
    }
}
