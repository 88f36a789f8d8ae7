//! Narrows the report to the groups in which some attempt has the words. What a group has not kept, the history has.

use std::time::{Duration, Instant};

use super::Report;
use super::lines::{About, Detail, GroupLine};
use crate::Result;
use crate::model::message::{HIDDEN, Words, why_not_in_messages};
use crate::model::words::some;
use crate::read::history;

/// No further group is looked up after this long.
const MAX_TIME: Duration = Duration::from_secs(1);

impl Report {
    /// By its name as it stands, or else as people type it.
    pub fn keep_class(&mut self, typed: &str) {
        let is_exact = self.groups.iter().any(|group| group.class == typed);
        let is_meant = |class: &str| if is_exact { class == typed } else { history::is_class(class, typed) };
        if !self.groups.iter().any(|group| is_meant(&group.class)) {
            let offer = history::nearest(typed, self.groups.iter().map(|group| group.class.clone()));
            self.search_notices
                .extend(offer.map(|offer| format!("Other classes have failures in this window. {offer}")));
        }
        self.groups.retain(|group| is_meant(&group.class));
        self.repeat_crashers.retain(|job| job.class.as_deref().is_some_and(is_meant));
    }

    pub fn keep_matches(
        &mut self,
        typed: &str,
        keeps_messages: bool,
        history: &mut dyn FnMut(&history::Query) -> Result<history::Report>,
    ) {
        let words = Words::typed(typed);
        let has_hidden = self.groups.iter().flat_map(|group| &group.messages).any(|own| own.newest.contains(HIDDEN));
        let (since, until) = self.taken.range.as_ref().map_or((None, None), |range| (range.since, range.until));
        let (within, started, mut unsearched, mut fault) = (self.taken.window, Instant::now(), 0, None);
        self.groups.retain_mut(|group| {
            let lacking = words.lacking_in(&group.shared_texts());
            if lacking.is_empty() || group.own_texts().iter().any(|texts| lacking.are_in(texts)) {
                return true;
            }
            if group.has_kept_all(keeps_messages) {
                return false;
            }
            let (id, words) = (Some(group.id.clone()), Some(lacking.joined()));
            let query = history::Query { group: id, words, within, since, until, limit: Some(1), ..Default::default() };
            let may_ask = fault.is_none() && started.elapsed() < MAX_TIME;
            let page = may_ask.then(|| history(&query).map_err(|error| fault = Some(error)).ok()).flatten();
            let Some(found) = page.as_ref().and_then(|page| page.attempts.first()) else {
                let searched = page.map_or(0, |page| page.looked_at).max(group.kept_whole());
                unsearched += group.count.saturating_sub(searched);
                return false;
            };
            let said = found.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
            let place = found.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
            let text = format!("One that matches is job {}{place}{said}", found.job_id);
            group.details.push(Detail { about: About::Match, count: None, text });
            true
        });
        self.repeat_crashers
            .retain(|job| words.are_in(&[job.class.as_deref().unwrap_or(""), &job.summary, &job.job_id]));

        if unsearched > 0 {
            let why = fault.map_or_else(
                || "The history here lacks the rest, or took too long.".to_owned(),
                |fault| format!("The rest would be in the history: {fault}"),
            );
            let attempts = some(unsearched, "attempt");
            self.search_notices.push(format!(
                "Up to {attempts} of other causes may match too. A cause keeps only some messages and places. {why}"
            ));
        }
        if self.groups.is_empty() {
            let hint =
                || format!("Some messages hold a value that is kept only as {HIDDEN}. No search finds such a value.");
            self.search_notices.extend(why_not_in_messages(typed, keeps_messages).or_else(|| has_hidden.then(hint)));
        }
    }
}

impl GroupLine {
    fn shared_texts(&self) -> Vec<&str> {
        let optional = [&self.exception, &self.place, &self.message, &self.explanation].into_iter().flatten();
        [&self.class, &self.summary].into_iter().chain(optional).map(String::as_str).collect()
    }

    /// Each holds for some attempt, so words from two of them are no match.
    fn own_texts(&self) -> Vec<Vec<&str>> {
        let messages = self.messages.iter().map(|own| vec![own.message.as_str(), &own.newest]);
        let places = self.places.iter().map(|own| vec![own.place.as_str()]);
        let causes = self.causes.iter().map(|own| vec![own.explanation.as_str()]);
        let samples = self.samples.iter().map(|own| {
            [&own.message, &own.place].into_iter().flatten().chain([&own.job_id]).map(String::as_str).collect()
        });
        messages.chain(places).chain(causes).chain(samples).collect()
    }

    fn has_kept_all(&self, keeps_messages: bool) -> bool {
        let has_messages = keeps_messages && self.has_own_messages();
        let has_all_messages = self.other_messages == 0 && self.messages.iter().all(|own| own.message == own.newest);
        let has_no_place = self.places.is_empty() && !self.samples.is_empty() && !self.cause.interrupts();
        let has_all_places = self.other_places == 0 && (self.places.len() == 1 || !has_messages) || has_no_place;
        self.kept_whole() == self.count || (has_all_messages || !has_messages) && has_all_places && !self.threw_before()
    }

    fn kept_whole(&self) -> u64 {
        if self.threw_before() { 0 } else { self.samples.len() as u64 }
    }

    /// Only the history has all that was thrown before a fatal error in `failed()`.
    fn threw_before(&self) -> bool {
        self.cause.is_fatal() && self.failed > 0
    }
}
