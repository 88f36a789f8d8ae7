//! The key of a lock, as Laravel spells it.

use crate::inspect::arguments::masked;

const UNIQUE: &str = "laravel_unique_job:";
const OVERLAP: &str = "laravel-queue-overlap:";

pub(super) struct Key<'a> {
    pub(super) is_unique: bool,
    /// The job's class, or its `displayName()` or a hash of that. In a shared overlap key it is the user's own text.
    pub(super) job_name: &'a str,
    /// What follows that and a colon.
    id: Option<&'a str>,
    after_prefix: &'a str,
}

/// As Laravel hashes a `displayName()`.
pub(super) fn hash(display_name: &str) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(display_name.as_bytes()))
}

impl<'a> Key<'a> {
    pub(super) fn parse(key: &'a str) -> Option<Self> {
        let after_prefix = key.strip_prefix(UNIQUE).or(key.strip_prefix(OVERLAP))?;
        let (job_name, id) = after_prefix.split_once(':').map_or((after_prefix, None), |(name, id)| (name, Some(id)));
        Some(Self { is_unique: key.starts_with(UNIQUE), job_name, id, after_prefix })
    }

    /// Laravel's own wrappers stand for many classes.
    pub(super) fn class(&self) -> Option<&'a str> {
        Some(self.job_name).filter(|name| self.id.is_some() && name.contains('\\') && !name.starts_with("Illuminate\\"))
    }

    pub(super) fn is_hashed(&self) -> bool {
        self.id.is_some() && self.job_name.len() == 32 && self.job_name.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Without the part that only stands for `class`.
    pub(super) fn shown_name(&self, class: Option<&str>) -> String {
        let id = self.id.filter(|_| self.is_hashed() || class == Some(self.job_name));
        masked(id.unwrap_or(self.after_prefix).as_bytes())
    }
}
