//! Counts an attempt's queries and HTTP calls.

mod shape;

pub use shape::Quoting;

use std::collections::HashMap;

use crate::model::attempt::{RepeatedQuery, Resources};

/// From here on a query is named as repeated.
const MANY_TIMES: u64 = 10;
/// Queries of further shapes are counted, but cannot be named.
const MAX_SHAPES: usize = 256;
const MAX_NAMED: usize = 3;

#[derive(Default)]
pub struct Meter {
    used: Resources,
    /// How long they took, and how many they were.
    by_shape: HashMap<String, (u64, u64)>,
    shape: String,
    /// When the oldest call that is not answered yet was sent, and when the last answer came.
    sent_us: Option<u64>,
    answered_us: Option<u64>,
}

impl Meter {
    pub fn query(&mut self, sql: &[u8], quoting: Quoting, took_us: u64) {
        self.used.queries += 1;
        self.used.query_us = self.used.query_us.saturating_add(took_us);
        shape::write(sql, quoting, &mut self.shape);
        if let Some((total_us, times)) = self.by_shape.get_mut(&self.shape) {
            (*total_us, *times) = (total_us.saturating_add(took_us), *times + 1);
        } else if self.by_shape.len() < MAX_SHAPES {
            self.by_shape.insert(self.shape.clone(), (took_us, 1));
        }
    }

    /// A redirect is sent again before any answer, and is the same call.
    pub fn http_sent(&mut self, now_us: u64) {
        self.sent_us.get_or_insert(now_us);
    }

    /// Calls that were in flight together count the time that the job waited for them all.
    pub fn http_answered(&mut self, now_us: u64) {
        let since_us = self.sent_us.take().or(self.answered_us).unwrap_or(now_us);
        self.used.http_calls += 1;
        self.used.http_us += now_us.saturating_sub(since_us);
        self.answered_us = Some(now_us);
    }

    pub(super) fn finish(self) -> Resources {
        let mut many: Vec<_> = self.by_shape.into_iter().filter(|(_, (_, times))| *times >= MANY_TIMES).collect();
        many.sort_by(|a, b| (b.1, &b.0).cmp(&(a.1, &a.0)));
        let named = many.into_iter().take(MAX_NAMED);
        let mut named =
            named.map(|(shape, (total_us, times))| RepeatedQuery { shape, times, total_us: Some(total_us) });
        Resources { repeated: named.next(), also_repeated: named.collect(), ..self.used }
    }
}
