//! Tags that no `tags()` method gave: the tenant, and values of Laravel's Context.

use std::borrow::Cow;

use serde::Deserialize;

use super::{TagKeys, is_hidden, spelling, without_namespace};

/// The kind of tag that names a tenant.
pub const TENANT: &str = "tenant";

/// A key of Laravel's Context, whose value becomes the tag `kind:value`.
#[derive(Clone, Deserialize)]
pub struct ContextTag {
    pub kind: String,
    pub key: String,
}

/// All that decides which tags a payload has.
#[derive(Clone, Default)]
pub struct Tagging {
    pub keys: TagKeys,
    pub context: Vec<ContextTag>,
}

/// The JSON list with `derived` before its own tags. A kind that the job has named itself is left to it.
pub fn with_derived(json: Cow<[u8]>, derived: Vec<String>) -> Cow<[u8]> {
    let is_named = |tag: &String| {
        let start = ["\"", spelling::parts(tag).0, ":"].concat();
        json.windows(start.len()).any(|own| own.eq_ignore_ascii_case(start.as_bytes()))
    };
    let derived: Vec<_> = derived.into_iter().filter(|tag| !is_named(tag)).collect();
    if derived.is_empty() {
        return json;
    }
    let mut list = serde_json::to_vec(&derived).expect("plain data");
    if let Some(own) = json.strip_prefix(b"[").filter(|own| !own.trim_ascii_start().starts_with(b"]")) {
        list.pop();
        list.push(b',');
        list.extend(own);
    }
    list.into()
}

/// `App\Models\Order:7` as `Order` and `7`. `None` if it has no kind, or that is hidden.
pub fn kind_and_value(tag: &str) -> Option<(&str, &str)> {
    let (kind, value) = without_namespace(tag).split_once(':')?;
    let is_hidden_whole = kind.contains('[') && is_hidden(tag);
    (!kind.is_empty() && !value.is_empty() && !is_hidden_whole).then_some((kind, value))
}

pub fn tenant_among(tags: &[String]) -> Option<&str> {
    let mut parts = tags.iter().filter_map(|tag| kind_and_value(tag));
    parts.find(|(kind, _)| kind.eq_ignore_ascii_case(TENANT)).map(|(_, value)| value)
}
