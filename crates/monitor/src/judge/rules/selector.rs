//! Which findings a rule or a silence is about.

use crate::judge::Kind;
use crate::model::patterns::Pattern;

/// What a finding is about.
#[derive(Clone, Copy)]
pub(crate) struct Topic<'a> {
    pub(crate) kind: Option<Kind>,
    pub(crate) connection: Option<&'a str>,
    pub(crate) queue: Option<&'a str>,
    pub(crate) class: Option<&'a str>,
    pub(crate) exception: Option<&'a str>,
}

impl<'a> Topic<'a> {
    pub(crate) fn of(kind: Kind) -> Self {
        Self { kind: Some(kind), connection: None, queue: None, class: None, exception: None }
    }

    pub(crate) fn at(self, place: Option<(&'a str, &'a str)>) -> Self {
        let (connection, queue) = place.unzip();
        Self { connection, queue, ..self }
    }

    pub(crate) fn class(self, class: &'a str) -> Self {
        Self { class: Some(class), ..self }
    }
}

/// Every part that is given must match, by any one of its items.
#[derive(Default)]
pub(crate) struct Selector {
    pub(crate) kinds: Vec<Kind>,
    /// `queue` or `connection:queue`.
    pub(crate) queues: Vec<String>,
    pub(crate) classes: Vec<String>,
    pub(crate) exceptions: Vec<String>,
}

impl Selector {
    pub(crate) fn items(list: &str) -> impl Iterator<Item = &str> {
        list.split(',').map(str::trim).filter(|item| !item.is_empty())
    }

    /// With PHP's own separators, however it was typed.
    pub(crate) fn class_name(typed: &str) -> String {
        let name = typed.trim().trim_end_matches("::class");
        name.split(['\\', '/']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\\")
    }

    pub(crate) fn is_only(&self, kind: Kind) -> bool {
        self.kinds == [kind]
    }

    pub(crate) fn takes(&self, topic: Topic) -> bool {
        let is_among = |patterns: &[String], name: Option<&str>| {
            patterns.is_empty() || name.is_some_and(|name| patterns.iter().any(|pattern| Self::is_class(pattern, name)))
        };
        (self.kinds.is_empty() || topic.kind.is_some_and(|kind| self.kinds.iter().any(|own| own.includes(kind))))
            && (self.queues.is_empty() || self.queues.iter().any(|pattern| is_queue(pattern, topic)))
            && is_among(&self.classes, topic.class)
            && is_among(&self.exceptions, topic.exception)
    }

    /// As in PHP, case does not matter. A pattern without a namespace matches in any.
    pub(crate) fn is_class(pattern: &str, class: &str) -> bool {
        let (pattern, class) = (pattern.to_lowercase(), class.to_lowercase());
        matches(&pattern, &class) || class.rsplit_once('\\').is_some_and(|(_, short)| matches(&pattern, short))
    }
}

fn is_queue(pattern: &str, topic: Topic) -> bool {
    match (topic.connection, topic.queue) {
        (Some(connection), Some(queue)) => {
            let is_qualified = |(left, right)| matches(left, connection) && matches(right, queue);
            matches(pattern, queue) || pattern.split_once(':').is_some_and(is_qualified)
        }
        // A finding about a whole connection.
        (Some(connection), None) => pattern.strip_suffix(":*").is_some_and(|left| matches(left, connection)),
        _ => false,
    }
}

/// `*` stands for any run of characters.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    if pattern.contains('*') { Pattern::from(pattern.to_owned()).matches(text) } else { pattern == text }
}
