//! Counts an attempt's queries and HTTP calls.

mod shape;

pub use shape::Quoting;
pub(super) use shape::{Shape, Shapes};

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::attempt::{RepeatedQuery, Resources};

/// From here on a query is named as repeated.
const MANY_TIMES: u64 = 10;
/// Queries of further shapes are counted, but cannot be named.
const MAX_SHAPES: usize = 256;
const MAX_NAMED: usize = 3;

/// Whether a query has this table in quotes, as Laravel's grammars write it.
pub fn names_table(sql: &[u8], prefix: &[u8], table: &[u8]) -> bool {
    let table = table.rsplit(|byte| *byte == b'.').next().unwrap_or_default();
    sql.split(|byte| b"\"`[]".contains(byte)).any(|name| name.strip_prefix(prefix) == Some(table))
}

#[derive(Default)]
pub(super) struct Meter {
    used: Resources,
    /// By a shape's id: its text, how long those queries took, and how many they were.
    by_shape: FxHashMap<u64, (Rc<str>, u64, u64)>,
    /// When the oldest call that is not answered yet was sent, and when the last answer came.
    sent_us: Option<u64>,
    answered_us: Option<u64>,
    /// The handles of curl's transfers that are under way.
    calling: FxHashSet<i64>,
    /// When Laravel's client sent a call that is not answered yet, and whether curl has begun one since.
    client_sent_us: Option<u64>,
    is_client_seen: bool,
}

impl Meter {
    pub(super) fn query(&mut self, shape: &Shape, took_us: u64) {
        self.used.queries += 1;
        self.used.query_us = self.used.query_us.saturating_add(took_us);
        if let Some((_, total_us, times)) = self.by_shape.get_mut(&shape.id) {
            (*total_us, *times) = (total_us.saturating_add(took_us), *times + 1);
        } else if self.by_shape.len() < MAX_SHAPES {
            self.by_shape.insert(shape.id, (shape.text.clone(), took_us, 1));
        }
    }

    /// A redirect is sent again before any answer.
    pub(super) fn client_sent(&mut self, now_us: u64) {
        if self.client_sent_us.is_none() {
            (self.client_sent_us, self.is_client_seen) = (Some(now_us), false);
        }
    }

    /// It counts only if curl has not counted it.
    pub(super) fn client_answered(&mut self, now_us: u64) {
        let sent_us = self.client_sent_us.take();
        if !self.is_client_seen {
            self.sent_us = self.sent_us.or(sent_us);
            self.answered(now_us);
        }
    }

    pub(super) fn curl_began(&mut self, handle: i64, now_us: u64) {
        self.calling.insert(handle);
        self.sent_us.get_or_insert(now_us);
        self.is_client_seen = true;
    }

    pub(super) fn is_calling(&self, handle: i64) -> bool {
        self.calling.contains(&handle)
    }

    pub(super) fn curl_ended(&mut self, handle: i64, now_us: u64) {
        self.calling.remove(&handle);
        self.answered(now_us);
        self.sent_us = (!self.calling.is_empty()).then_some(now_us);
    }

    /// Calls that were in flight together count the time that the job waited for them all.
    fn answered(&mut self, now_us: u64) {
        let since_us = self.sent_us.take().or(self.answered_us).unwrap_or(now_us);
        self.used.http_calls += 1;
        self.used.http_us += now_us.saturating_sub(since_us);
        self.answered_us = Some(now_us);
    }

    /// A call that is still open counts with its time so far.
    pub(super) fn finish(mut self, now_us: u64) -> Resources {
        self.used.http_calls += self.calling.len() as u64;
        self.used.http_us += self.sent_us.map_or(0, |sent_us| now_us.saturating_sub(sent_us));
        if self.used.queries < MANY_TIMES {
            return self.used;
        }
        let mut many: Vec<_> = self.by_shape.into_values().filter(|(_, _, times)| *times >= MANY_TIMES).collect();
        many.sort_by(|a, b| (b.1, b.2, &b.0).cmp(&(a.1, a.2, &a.0)));
        let mut named = many.into_iter().take(MAX_NAMED).map(|(shape, total_us, times)| RepeatedQuery {
            shape: shape.to_string(),
            times,
            total_us: Some(total_us),
        });
        Resources { repeated: named.next(), also_repeated: named.collect(), ..self.used }
    }
}
