//! What tells one application from another, with no set-up and no secret.

use serde::Deserialize;

/// Three facts, any one of which may change, or differ between the hosts of one application: its name and
/// environment, its key, and where its jobs wait. A digest is empty if the application has no such thing.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub name: String,
    pub environment: String,
    /// A digest of `APP_KEY`.
    pub key: String,
    pub previous_keys: Vec<String>,
    /// A digest of the default queue's server and name.
    pub queue: String,
    /// A host and a folder, by which a person can tell two of one name apart. It is never compared.
    pub location: String,
}
