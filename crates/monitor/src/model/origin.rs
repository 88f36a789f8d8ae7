//! How what someone types finds a job by where it came from, whether that waits, runs or has ended.

/// The id of a request or of a trace.
pub(crate) struct TypedTrace(pub(crate) String);

impl TypedTrace {
    pub(crate) fn new(typed: &str) -> Self {
        Self(trace_id_in(typed.trim()).to_owned())
    }

    pub(crate) fn is_among(&self, ids: [&str; 2]) -> bool {
        !self.0.is_empty() && ids.iter().any(|own| own.eq_ignore_ascii_case(&self.0))
    }
}

/// Any part of an origin.
pub(crate) struct TypedOrigin(String);

impl TypedOrigin {
    pub(crate) fn new(typed: &str) -> Self {
        Self(bare(typed))
    }

    pub(crate) fn is_in(&self, origin: &str) -> bool {
        bare(origin).contains(&self.0)
    }
}

/// A shell strips a class's backslashes, and a page shows a space after the kind.
fn bare(text: &str) -> String {
    text.to_lowercase().replace(['\\', ' ', ':'], "")
}

/// The second part of a `traceparent`. Any other text is an id itself.
pub(crate) fn trace_id_in(text: &str) -> &str {
    match text.split('-').collect::<Vec<_>>()[..] {
        [version, trace, _, _] if version.len() == 2 && trace.len() == 32 => trace,
        _ => text,
    }
}
