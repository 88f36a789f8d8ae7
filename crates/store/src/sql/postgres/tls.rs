//! `sslmode` as libpq follows it.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::verify_server_cert_signed_by_trust_anchor;
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::sql::{ServerConfig, TlsMode};
use crate::tls::install_provider;
use crate::{Result, StoreError, TlsConfig};

pub(super) fn client_config(server: &ServerConfig) -> Result<ClientConfig> {
    install_provider();
    // With a CA file, libpq takes `require` as `verify-ca`.
    let checks_authority = matches!(server.tls, TlsMode::VerifyCa | TlsMode::VerifyFull)
        || server.tls == TlsMode::Require && server.ca_file.is_some();
    let mut roots = RootCertStore::empty();
    if checks_authority {
        roots.add_parsable_certificates(TlsConfig { ca_file: server.ca_file.clone() }.roots()?);
    }
    let provider = CryptoProvider::get_default().expect("installed above").clone();
    let algorithms = provider.signature_verification_algorithms;
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions().expect("ring has both");
    let builder = match server.tls {
        TlsMode::VerifyFull => builder.with_root_certificates(roots),
        _ => {
            let verifier = AnyName { roots: checks_authority.then_some(roots), algorithms };
            builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
        }
    };
    let Some([certificate, key]) = &server.client_certificate else { return Ok(builder.with_no_client_auth()) };
    let load = || -> std::result::Result<_, Box<dyn std::error::Error>> {
        let chain = CertificateDer::pem_file_iter(certificate)?.collect::<std::result::Result<_, _>>()?;
        Ok(builder.with_client_auth_cert(chain, PrivateKeyDer::from_pem_file(key)?)?)
    };
    load().map_err(|cause| {
        StoreError::refused(
            format!("The client certificate of the database [{}] cannot be used ({cause}).", server.name),
            "Correct its sslcert and sslkey.",
        )
    })
}

/// Takes a certificate whatever name it is for, and with no roots whoever signed it.
#[derive(Debug)]
struct AnyName {
    roots: Option<RootCertStore>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for AnyName {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> std::result::Result<ServerCertVerified, Error> {
        if let Some(roots) = &self.roots {
            let parsed = ParsedCertificate::try_from(certificate)?;
            verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, self.algorithms.all)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, Error> {
        self.unless_unchecked(|| verify_tls12_signature(message, certificate, signature, &self.algorithms))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, Error> {
        self.unless_unchecked(|| verify_tls13_signature(message, certificate, signature, &self.algorithms))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl AnyName {
    /// A signature by a certificate that nobody vouches for proves nothing, and many such are too old to be parsed.
    fn unless_unchecked(
        &self,
        check: impl FnOnce() -> std::result::Result<HandshakeSignatureValid, Error>,
    ) -> std::result::Result<HandshakeSignatureValid, Error> {
        if self.roots.is_some() { check() } else { Ok(HandshakeSignatureValid::assertion()) }
    }
}
