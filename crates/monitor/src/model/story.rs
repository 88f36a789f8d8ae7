//! What an attempt did, in order: its log lines, queries, HTTP calls and dispatches. All text is masked already.

use std::cmp::Reverse;

use serde::Deserialize;

use super::text::cut;
use super::words::{milliseconds, number};
use crate::format::{self, numbered_fields};

pub const MAX_EVENTS: usize = 50;

/// Which kinds are recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct Kinds {
    pub logs: bool,
    pub queries: bool,
    pub http: bool,
    pub jobs: bool,
}
numbered_fields!(sparse Kinds { 0: logs, 1: queries, 2: http, 3: jobs });

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    pub kind: u8,
    /// After the attempt's start.
    pub at_us: u64,
    /// Of all that it stands for. Unknown for a call that has not ended.
    pub took_us: Option<u64>,
    /// How many more like it came right after.
    pub repeats: u64,
    /// The line, the query's shape, the call's path or the job's class.
    pub text: String,
    /// The line's level, the call's method or the job's id.
    pub label: String,
    pub host: String,
    pub status: u16,
    pub has_failed: bool,
    /// Curl followed a redirect, so the status is another address's.
    pub was_redirected: bool,
}
numbered_fields!(sparse Event {
    0: kind, 1: at_us, 2: took_us, 3: repeats, 4: text, 5: label, 6: host, 7: status, 8: has_failed, 9: was_redirected
});

impl Event {
    pub const LOG: u8 = 0;
    pub const QUERY: u8 = 1;
    pub const HTTP: u8 = 2;
    pub const DISPATCH: u8 = 3;
    pub const ROLLBACK: u8 = 4;

    pub fn went_wrong(&self) -> bool {
        let is_grave = self.kind == Self::LOG && ["error", "critical", "alert", "emergency"].contains(&&*self.label);
        self.has_failed || self.status >= 400 || is_grave
    }

    pub fn is_unfinished(&self) -> bool {
        self.kind == Self::HTTP && self.took_us.is_none()
    }

    /// What happened, without its times.
    pub fn summary(&self) -> String {
        let Self { text, label, host, .. } = self;
        let what = match self.kind {
            Self::LOG if text.is_empty() => format!("{label}: (its text is not kept)"),
            Self::LOG => format!("{label}: {text}"),
            Self::QUERY if self.has_failed => format!("query threw: {text}"),
            Self::HTTP => {
                let answer = match self.status {
                    _ if self.is_unfinished() => "had not ended".to_owned(),
                    0 if self.has_failed => "got no answer".to_owned(),
                    0 => "ended".to_owned(),
                    status if self.has_failed => format!("answered {status}, then broke off"),
                    status => format!("answered {status}"),
                };
                let detour = if self.was_redirected { "was redirected, and there " } else { "" };
                format!("{} {host}{text} {detour}{answer}", if label.is_empty() { "call to" } else { label })
            }
            Self::DISPATCH => format!("dispatched {text}"),
            Self::ROLLBACK => "rolled back a transaction; a job dispatched in it may never have been queued".to_owned(),
            _ => text.clone(),
        };
        if self.repeats == 0 { what } else { format!("{} x {what}", number(self.repeats.saturating_add(1))) }
    }

    /// With its times, and at most `text_bytes` of its text.
    pub fn in_words(&self, text_bytes: usize) -> String {
        let text = cut(&self.text, text_bytes);
        let short = Self { text: [text, if text == self.text { "" } else { "…" }].concat(), ..self.clone() };
        let time = |us: u64| milliseconds(us as f64 / 1000.0);
        let took = self.took_us.map(|us| format!(" ({})", time(us))).unwrap_or_default();
        format!("+{} {}{took}", time(self.at_us), short.summary())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Story {
    /// Oldest first.
    pub events: Vec<Event>,
    /// How many came before those.
    pub left_out: u64,
    pub recorded: Kinds,
    /// It has no events, since many attempts like it have theirs.
    pub is_sampled_out: bool,
}
numbered_fields!(sparse Story { 0: events, 1: left_out, 2: recorded, 3: is_sampled_out });

impl Story {
    /// With as many events as fit: the calls that are open, and then those that ended last.
    pub fn within(self, events: usize, bytes: usize) -> Self {
        let end_us = |own: &Event| {
            if own.is_unfinished() { u64::MAX } else { own.at_us.saturating_add(own.took_us.unwrap_or(0)) }
        };
        let (all, mut size) = (self.events.len(), 0);
        let mut kept: Vec<_> = self.events.into_iter().enumerate().collect();
        kept.sort_by_key(|(place, event)| Reverse((end_us(event), *place)));
        kept.truncate(events);
        kept.retain(|(_, event)| {
            size += format::size(event);
            size <= bytes
        });
        kept.sort_by_key(|(place, _)| *place);
        let left_out = self.left_out.saturating_add((all - kept.len()) as u64);
        Self { events: kept.into_iter().map(|(_, event)| event).collect(), left_out, ..self }
    }
}
