//! The filters that go by a name: of a class, a queue, a host or a release.

use super::{Filter, folded, is_class};
use crate::Result;
use crate::model::patterns::TypedQueues;
use crate::read::history::{Query, notes};
use crate::store::history::{History, Index, Name};

impl Filter {
    pub(super) fn add_names(&mut self, history: &mut History, query: &Query) -> Result<()> {
        let keys = |names: &[Name], is_wanted: &dyn Fn(&Name) -> bool| -> Vec<_> {
            names.iter().filter(|name| is_wanted(name)).map(Name::key).collect()
        };

        let classes: Vec<_> = [&query.class, &query.sought_class].into_iter().filter_map(folded).collect();
        if !classes.is_empty() {
            let names = history.names(Name::CLASS, 0)?;
            self.note_unknown("class", query.class.as_deref(), names.iter().map(|name| name.first.clone()), is_class);
            let keys = keys(&names, &|name| classes.iter().all(|typed| is_class(&name.first, typed)));
            if let [only] = keys[..] {
                self.offer(Index::Class(only));
            }
            (self.selection.classes, self.classes) = (Some(keys), Some(classes));
        }
        if let Some(typed) = folded(&query.queue) {
            let (queues, names) = (TypedQueues::new(&typed), history.names(Name::QUEUE, 0)?);
            let known: Vec<_> = names.iter().map(|name| (name.first.as_str(), name.second.as_str())).collect();
            for part in notes::unknown_queues(&typed, &known) {
                let known = known.iter().map(|(connection, queue)| format!("{connection}:{queue}"));
                self.notes.push(notes::unknown_name("queue", part, known));
            }
            self.selection.queues = Some(keys(&names, &|name| queues.has(&name.first, &name.second)));
        }
        let (host, release) = (folded(&query.host), folded(&query.release));
        if host.is_some() || release.is_some() {
            let names = history.names(Name::ORIGIN, 0)?;
            let (hosts, releases) =
                (names.iter().map(|own| own.first.clone()), names.iter().map(|own| own.second.clone()));
            self.note_unknown("host", query.host.as_deref(), hosts, |own, typed| own == typed);
            self.note_unknown("release", query.release.as_deref(), releases, is_release);
            let is_wanted = |name: &Name| {
                host.as_ref().is_none_or(|host| name.first.to_lowercase() == *host)
                    && release.as_ref().is_none_or(|typed| is_release(&name.second.to_lowercase(), typed))
            };
            self.selection.origins = Some(keys(&names, &is_wanted));
        }
        Ok(())
    }

    fn note_unknown(
        &mut self,
        what: &str,
        typed: Option<&str>,
        known: impl Iterator<Item = String> + Clone,
        is_it: fn(&str, &str) -> bool,
    ) {
        let Some(typed) = typed.map(str::trim).filter(|typed| !typed.is_empty()) else { return };
        if !known.clone().any(|own| is_it(&own.to_lowercase(), &typed.to_lowercase())) {
            self.notes.push(notes::unknown_name(what, typed, known));
        }
    }
}

/// Only a commit may be shortened: `v1.4` is not `v1.45`.
fn is_release(release: &str, typed: &str) -> bool {
    release == typed
        || typed.len() >= 7 && release.starts_with(typed) && release.bytes().all(|byte| byte.is_ascii_hexdigit())
}
