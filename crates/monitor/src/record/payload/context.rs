//! What other packages put beside a job: its tenant, and Laravel's Context. A payload hook cannot be sure to run after
//! theirs, so these are read from the finished payload.

use std::borrow::Cow;

use super::Payload;
use super::scanner::{Scanner, string};
use crate::model::tags::{self, ContextTag, TENANT, TagKeys};

/// Where spatie/laravel-multitenancy keeps the tenant from its version 4, unless it is told otherwise.
const TENANT_KEY: &str = "tenantId";
/// What `Str::uuid()`, `Str::ulid()` and `str()` give. Each is serialised with its text last.
const ID_CLASSES: [&str; 3] = [r"Ramsey\Uuid\", r"Symfony\Component\Uid\", r"Illuminate\Support\Stringable"];
/// Room for 20 tags of 128 bytes, escaped, or for another package's longer list.
pub(in crate::record) const MAX_TAGS_BYTES: usize = 24 * 1024;

impl<'a> Payload<'a> {
    /// The JSON list of all its tags, as they may be stored. An encrypted job's tenant stays open, as in its payload.
    pub fn stored_tags(&self, keys: &TagKeys, named: &[ContextTag]) -> Cow<'a, [u8]> {
        let own = match tags::within(self.tags(), MAX_TAGS_BYTES) {
            Cow::Borrowed(whole) => keys.of_payload(whole, self.is_encrypted),
            Cow::Owned(cut) => keys.of_payload(&cut, self.is_encrypted).into_owned().into(),
        };
        if self.tenant.is_none() && self.context.is_none() {
            return own;
        }
        tags::with_derived(own, self.derived_tags(named).iter().map(|tag| keys.hidden(tag).into_owned()).collect())
    }

    /// The same with nothing hidden, to search by.
    pub fn open_tags(&self, named: &[ContextTag]) -> Cow<'a, [u8]> {
        tags::with_derived(self.tags().into(), self.derived_tags(named))
    }

    /// One of each kind.
    fn derived_tags(&self, named: &[ContextTag]) -> Vec<String> {
        let given = self.tenant.and_then(id_in_json).map(|id| (TENANT, id));
        let keys = named.iter().map(|own| (own.kind.as_str(), own.key.as_str())).chain([(TENANT, TENANT_KEY)]);
        let in_context = keys.filter_map(|(kind, key)| Some((kind, self.context_value(key)?)));
        let mut found = Vec::<String>::new();
        for (kind, value) in given.into_iter().chain(in_context).filter(|(_, value)| !value.trim().is_empty()) {
            let is_new = found.iter().all(|tag| tags::spelling::parts(tag).0 != kind);
            found.extend(
                tags::clean([kind, ":", &value].concat().as_bytes()).ok().filter(|_| is_new).map(str::to_owned),
            );
        }
        found
    }

    /// A whole number, a text or an id's object. Hidden values are never read.
    pub(super) fn context_value(&self, key: &str) -> Option<String> {
        let context = self.context.filter(|context| memchr::memmem::find(context, key.as_bytes()).is_some())?;
        let mut found = None;
        Scanner::new(context).object(|part, scanner| match part {
            b"data" if scanner.at_object() => scanner.object(|own, scanner| {
                let value = scanner.value()?;
                found = found.or((own == key.as_bytes()).then_some(value));
                Some(())
            }),
            _ => scanner.value().map(drop),
        });
        let serialized: String =
            serde_json::from_slice(found.filter(|value| value.len() <= 4 * tags::MAX_BYTES)?).ok()?;
        let value = match serialized.split_once(':')? {
            ("i", number) => number.strip_suffix(';')?,
            ("s", text) => text.split_once('"')?.1.strip_suffix("\";")?,
            ("O", object)
                if ID_CLASSES
                    .iter()
                    .any(|class| object.split('"').nth(1).is_some_and(|own| own.starts_with(class))) =>
            {
                object.strip_suffix("\";}")?.rsplit_once('"')?.1
            }
            _ => return None,
        };
        Some(value.to_owned())
    }
}

fn id_in_json(json: &[u8]) -> Option<String> {
    match string(json) {
        Some(_) => serde_json::from_slice(json).ok(),
        None => str::from_utf8(json).ok().filter(|digits| digits.parse::<i64>().is_ok()).map(str::to_owned),
    }
}
