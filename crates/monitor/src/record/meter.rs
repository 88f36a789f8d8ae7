//! Counts an attempt's queries and HTTP calls.

mod shape;

pub use shape::Quoting;

use std::collections::HashMap;

use crate::model::attempt::{RepeatedQuery, Resources};

/// From here on a query is named as repeated.
const MANY_TIMES: u64 = 10;
/// Queries of further shapes are counted, but cannot be named.
const MAX_SHAPES: usize = 256;

#[derive(Default)]
pub struct Meter {
    used: Resources,
    times_by_shape: HashMap<String, u64>,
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
        if let Some(times) = self.times_by_shape.get_mut(&self.shape) {
            *times += 1;
        } else if self.times_by_shape.len() < MAX_SHAPES {
            self.times_by_shape.insert(self.shape.clone(), 1);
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
        let most = self.times_by_shape.into_iter().max_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)));
        let repeated =
            most.filter(|(_, times)| *times >= MANY_TIMES).map(|(shape, times)| RepeatedQuery { shape, times });
        Resources { repeated, ..self.used }
    }
}
