use std::path::{Path, PathBuf};

use rustls::pki_types::CertificateDer;
use serde::Deserialize;

use crate::{Result, StoreError};

/// Whom to trust over TLS.
#[derive(Clone, Default, Deserialize)]
pub struct TlsConfig {
    /// A PEM file of certificate authorities, in place of the system's.
    pub ca_file: Option<PathBuf>,
}

impl TlsConfig {
    pub(crate) fn roots(&self) -> Result<Vec<CertificateDer<'static>>> {
        #[expect(deprecated, reason = "the alternative doubles the build time and needs CMake")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let (found, place) = match &self.ca_file {
            Some(file) => (rustls_native_certs::load_certs_from_paths(Some(file), None), file.as_path()),
            None => (rustls_native_certs::load_native_certs(), Path::new("the system's store")),
        };
        if found.certs.is_empty() {
            return Err(StoreError::Refused(format!(
                "No certificate authority was found in {}. Install ca-certificates, or point QUEEN_MONITOR_CA_FILE \
                 at a readable PEM file.",
                place.display()
            )));
        }
        Ok(found.certs)
    }
}

/// The refusal to give if `cause` is about a certificate. Both clients report those as plain I/O errors.
pub(crate) fn certificate_refusal(server: &str, cause: &str) -> Option<StoreError> {
    cause.contains("certificate").then(|| {
        StoreError::Refused(format!(
            "The certificate of {server} was not accepted ({cause}). Check the host name, or name its authority in \
             QUEEN_MONITOR_CA_FILE."
        ))
    })
}
