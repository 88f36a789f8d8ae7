//! Log lines, queries, HTTP calls and dispatches. The innermost attempt counts them, and the outermost tells of them.

use super::Recorder;
use crate::model::machine::Machine;
use crate::model::story::Event;
use crate::model::text::{bounded, cut};
use crate::record::causes::MAX_SEARCHED_BYTES;
use crate::record::meter::Quoting;
use crate::record::spool::Spool;
use crate::record::story::{Draft, MAX_LABEL_BYTES, MAX_TEXT_BYTES, address};

const CUT: &str = "…";

/// How a call through curl ended.
pub struct Answer<'a> {
    pub method: &'a [u8],
    pub status: u16,
    pub has_failed: bool,
    pub was_redirected: bool,
}

impl<S: Spool, M: Machine> Recorder<S, M> {
    pub fn note_log(&mut self, level: &[u8], message: &[u8]) {
        if !self.is_running() || !self.story.recorded.logs {
            return;
        }
        let start = bounded(&message[..message.len().min(MAX_SEARCHED_BYTES)], MAX_SEARCHED_BYTES);
        let mut text = if self.is_encrypted() { String::new() } else { self.causes.masked(&start) };
        if text.len() > MAX_TEXT_BYTES || !text.is_empty() && message.len() > MAX_SEARCHED_BYTES {
            text = [cut(&text, MAX_TEXT_BYTES - CUT.len()), CUT].concat();
        }
        self.tell(Draft { kind: Event::LOG, text: &text, label: &bounded(level, MAX_LABEL_BYTES), ..Draft::default() });
    }

    pub fn note_query(&mut self, sql: &[u8], quoting: Quoting, took_us: u64) {
        self.note_any_query(sql, quoting, Some(took_us), false);
    }

    /// `began` is in seconds since 1970.
    pub fn note_failed_query(&mut self, sql: &[u8], quoting: Quoting, began: Option<f64>) {
        let took_us = began.map(|began| self.machine.wall_us().saturating_sub((began * 1e6) as u64));
        self.note_any_query(sql, quoting, took_us, true);
    }

    #[inline]
    fn note_any_query(&mut self, sql: &[u8], quoting: Quoting, took_us: Option<u64>, has_failed: bool) {
        let Some(running) = self.running.last_mut() else { return };
        let shape = self.shapes.of(sql, quoting);
        running.meter.query(shape, took_us.unwrap_or(0));
        if self.story.recorded.queries {
            let began_us = self.machine.uptime_us().saturating_sub(took_us.unwrap_or(0));
            let draft =
                Draft { kind: Event::QUERY, began_us, took_us, text: shape.text(), has_failed, ..Draft::default() };
            self.story.add(&draft, self.journal.spool());
        }
    }

    pub fn note_rollback(&mut self) {
        if self.is_running() && (self.story.recorded.queries || self.story.recorded.jobs) {
            self.tell(Draft { kind: Event::ROLLBACK, ..Draft::default() });
        }
    }

    /// Of Laravel's client, for the calls that do not go through curl.
    pub fn note_http_sent(&mut self) {
        if let Some(running) = self.running.last_mut() {
            running.meter.client_sent(self.machine.uptime_us());
        }
    }

    pub fn note_http_answered(&mut self) {
        if let Some(running) = self.running.last_mut() {
            running.meter.client_answered(self.machine.uptime_us());
        }
    }

    pub fn wants_curl(&self) -> bool {
        self.story.recorded.http
    }

    pub fn note_no_curl(&mut self) {
        self.story.recorded.http = false;
    }

    pub fn is_calling(&self, handle: i64) -> bool {
        self.running.last().is_some_and(|running| running.meter.is_calling(handle))
    }

    /// Before a transfer, curl says GET for any method that was not set by name.
    pub fn begin_call(&mut self, handle: i64, method: &[u8], url: &[u8]) {
        let Some(running) = self.running.last_mut().filter(|_| self.story.recorded.http) else { return };
        running.meter.curl_began(handle, self.machine.uptime_us());
        let (host, path) = address::host_and_path(url);
        let (text, label) = (if self.is_encrypted() { "" } else { &path }, method_of(method));
        let label = if label == "GET" { "" } else { label };
        self.tell(Draft { kind: Event::HTTP, text, label, host: &host, handle: Some(handle), ..Draft::default() });
    }

    pub fn end_call(&mut self, handle: i64, Answer { method, status, has_failed, was_redirected }: Answer) {
        let (Some(running), now_us) = (self.running.last_mut(), self.machine.uptime_us()) else { return };
        running.meter.curl_ended(handle, now_us);
        let end = |event: &mut Event| {
            (event.status, event.has_failed, event.was_redirected) = (status, has_failed, was_redirected);
            if event.label.is_empty() && !was_redirected {
                method_of(method).clone_into(&mut event.label);
            }
        };
        self.story.end_call(handle, now_us, end, self.journal.spool());
    }

    /// `shown` is the payload's `displayName`, which names the class that one of Laravel's own jobs carries.
    pub fn note_dispatch(&mut self, class: &[u8], shown: &[u8], job_id: &[u8]) {
        if self.is_running() && self.story.recorded.jobs {
            let is_class =
                shown.contains(&b'\\') && shown.iter().all(|own| own.is_ascii_alphanumeric() || b"\\_".contains(own));
            let class =
                bounded(if class.starts_with(br"Illuminate\") && is_class { shown } else { class }, MAX_TEXT_BYTES);
            let (text, label) = (crate::record::causes::name(&class), bounded(job_id, MAX_LABEL_BYTES));
            self.tell(Draft { kind: Event::DISPATCH, text, label: &label, ..Draft::default() });
        }
    }

    fn tell(&mut self, draft: Draft) {
        self.story.add(&Draft { began_us: self.machine.uptime_us(), ..draft }, self.journal.spool());
    }

    fn is_encrypted(&self) -> bool {
        self.running.iter().any(|running| running.secrecy.is_encrypted)
    }
}

/// Curl takes any text for one, such as a command of FTP with its arguments.
fn method_of(typed: &[u8]) -> &str {
    str::from_utf8(typed).ok().filter(|own| own.len() <= 10 && typed.iter().all(u8::is_ascii_uppercase)).unwrap_or("")
}
