//! Why a search found nothing, or may have missed something.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Found, Query};
use crate::model::message::why_not_in_messages;
use crate::model::patterns::TypedQueues;
use crate::model::tags::{self, MAX_PER_JOB};
use crate::model::text::cut;
use crate::model::text::is_uuid;
use crate::model::words::{line, list, some};
use crate::record::causes::MAX_MESSAGE_BYTES;

const MAX_OFFERED: usize = 5;

/// The few of `known` that share the most pairs of letters with what was typed, as the end of a sentence.
pub(crate) fn nearest(typed: &str, known: impl IntoIterator<Item = String>) -> Option<String> {
    let typed = typed.to_lowercase();
    let mut known: Vec<_> =
        known.into_iter().filter(|name| !name.is_empty()).collect::<BTreeSet<_>>().into_iter().collect();
    known.sort_by_cached_key(|name| {
        let name = name.to_lowercase();
        Reverse(typed.as_bytes().windows(2).filter(|pair| name.as_bytes().windows(2).any(|own| own == *pair)).count())
    });
    let lead = if known.len() > MAX_OFFERED { "The nearest are" } else { "There are only" };
    (!known.is_empty()).then(|| format!("{lead}: {}.", list(known.iter().take(MAX_OFFERED))))
}

pub(super) fn unknown_name(what: &str, typed: &str, known: impl IntoIterator<Item = String>) -> String {
    let offer = nearest(typed, known).map(|offer| format!(" {offer}")).unwrap_or_default();
    format!("{} \"{}\".{offer}", no_such(what), line(cut(typed, 100)))
}

pub(crate) fn no_such(what: &str) -> String {
    format!("The history has no {what}")
}

/// The parts of a filter that take none of the `known` connections and queues.
pub(super) fn unknown_queues<'a>(typed: &'a str, known: &[(&str, &str)]) -> Vec<&'a str> {
    let takes_none = |part: &&str| {
        let queues = TypedQueues::new(part);
        !known.iter().any(|(connection, queue)| queues.has(connection, queue))
    };
    // A queue's own name may hold a comma.
    let is_one_name = known.iter().any(|(_, queue)| queue.contains(',') && typed.ends_with(&queue.to_lowercase()));
    typed.split(',').map(str::trim).filter(|part| !part.is_empty() && !is_one_name).filter(takes_none).collect()
}

/// `cut` are the attempts that match but for the tag, and have as many tags as are kept.
pub(super) fn cut_tags(cut: &Found) -> Option<String> {
    let classes: BTreeSet<_> = cut.attempts.iter().filter_map(|attempt| attempt.class.as_ref()).collect();
    let count = some(cut.attempts.len() as u64, "attempt");
    let which = match (classes.is_empty(), cut.next) {
        (true, None) => return None,
        (true, Some(_)) => "some attempts".to_owned(),
        (false, None) => format!("{count} of {}", list(classes)),
        (false, Some(_)) => format!("at least {count} of {}", list(classes)),
    };
    Some(format!("A job keeps only its first {MAX_PER_JOB} tags, so this one may have been cut from {which}."))
}

/// For a tag that no row has.
pub(super) fn unknown_tag(query: &Query) -> Vec<String> {
    let Some(tag) = query.tag.as_deref().or(query.short_tag.as_deref()).map(str::trim) else { return Vec::new() };
    let is_meant = query.tag.is_some();
    let notes = [
        is_meant.then(|| "No attempt in the history has that tag.".to_owned()),
        query.lacks_tags.then(|| "QUEEN_TAGS is off here, so no job's tags are kept.".to_owned()),
        tags::clean(tag.as_bytes()).err().filter(|_| is_meant).map(|flaw| flaw.to_string()),
        tag.contains('*').then(|| "A * stands for nothing but itself here. Give the whole tag or class.".to_owned()),
        (tag.bytes().all(|byte| byte.is_ascii_digit()) || tag.ends_with(':'))
            .then(|| "A tag is found by its name and key together, as in order:4711.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// For a search that found nothing.
pub(super) fn no_match(query: &Query) -> Vec<String> {
    let is_like_a_uuid =
        |text: &&String| text.len() >= 8 && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    let mut ids = [&query.job, &query.parent].into_iter().flatten().chain(query.search.iter().filter(is_like_a_uuid));
    let of_message = |sought: &String| {
        why_not_in_messages(sought, !query.lacks_messages)
            .unwrap_or_else(|| format!("Of a message, only the first {MAX_MESSAGE_BYTES} bytes are kept and searched."))
    };
    let notes = [
        ids.any(|id| !is_uuid(id.trim())).then(|| "A job is found by its whole UUID.".to_owned()),
        query.message.as_ref().or(query.words.as_ref()).map(of_message),
    ];
    notes.into_iter().flatten().collect()
}
