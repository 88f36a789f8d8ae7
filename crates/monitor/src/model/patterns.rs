//! Names matched with `*`.

use serde::Deserialize;
use wildmatch::WildMatchPattern;

use crate::model::attempt::Series;

/// Only `*` is special. NUL stands in for the library's second wildcard, since nobody can type it.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    matcher: WildMatchPattern<'*', '\0'>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { matcher: WildMatchPattern::new(&text), text }
    }
}

impl Pattern {
    pub fn matches(&self, name: &str) -> bool {
        self.matcher.matches(name)
    }
}

/// Queues as a filter names them: with or without `connection:`, in any case, with `*`, and several with commas.
pub struct TypedQueues(Vec<Pattern>);

impl TypedQueues {
    pub fn new(typed: &str) -> Self {
        let typed = typed.trim().to_lowercase();
        // A queue's own name may hold a comma.
        Self(typed.split(',').map(str::trim).chain([typed.as_str()]).map(|name| name.to_owned().into()).collect())
    }

    pub fn has(&self, connection: &str, queue: &str) -> bool {
        let names = [queue.to_lowercase(), format!("{connection}:{queue}").to_lowercase()];
        self.0.iter().any(|pattern| names.iter().any(|name| pattern.matches(name)))
    }
}

/// Queues that are counted under one name, which is their pattern. The first that matches wins.
#[derive(Clone, Default, Deserialize)]
pub struct QueueGroups(Vec<Pattern>);

impl QueueGroups {
    /// The group of a queue that is not itself one.
    pub fn of(&self, queue: &str) -> Option<&str> {
        self.0.iter().find(|group| group.matches(queue)).map(|group| group.text.as_str()).filter(|_| !is_group(queue))
    }

    pub fn name_for<'a>(&'a self, queue: &'a str) -> &'a str {
        self.of(queue).unwrap_or(queue)
    }

    /// What `series` is counted as, if that is another.
    pub fn regroup(&self, series: &Series) -> Option<Series> {
        let group = self.of(&series.queue).filter(|_| series.has_queue())?;
        Some(Series::new(&series.connection, group, &series.class))
    }
}

pub fn is_group(queue: &str) -> bool {
    queue.contains('*')
}

#[cfg(test)]
mod tests {
    use super::QueueGroups;

    #[test]
    fn a_queue_joins_the_first_group_that_matches_all_of_its_name() {
        let groups: QueueGroups = serde_json::from_str(r#"["tenant-*-mail", "tenant-*", "*.fifo", "why?*"]"#).unwrap();
        for (queue, name) in [
            ("tenant-7", "tenant-*"),
            ("tenant-7-mail", "tenant-*-mail"),
            ("orders.fifo", "*.fifo"),
            ("old-tenant-7", "old-tenant-7"),
            ("ordersXfifo", "ordersXfifo"),
            ("why-not", "why-not"),
            ("tenant-*-fax", "tenant-*-fax"),
        ] {
            assert_eq!(groups.name_for(queue), name);
        }
    }
}
