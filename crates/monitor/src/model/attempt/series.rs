use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;

pub(crate) const MAX_CONNECTION_BYTES: usize = 64;
pub(crate) const MAX_QUEUE_BYTES: usize = 128;
pub(crate) const MAX_CLASS_BYTES: usize = 255;
pub(crate) const UNKNOWN_CLASS: &str = "(unknown)";
const OTHER: &str = "(other)";

/// What attempts are counted by. Counting by anything more would be a new family of keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Series {
    pub class: String,
    pub connection: String,
    pub queue: String,
}
numbered_fields!(Series { 0: class, 1: connection, 2: queue });

impl Series {
    pub fn new(connection: &str, queue: &str, class: &str) -> Self {
        Self { connection: connection.to_owned(), queue: queue.to_owned(), class: class.to_owned() }
    }

    /// Takes the attempts of every series past a cap.
    pub fn other() -> Self {
        Self::new(OTHER, OTHER, OTHER)
    }

    pub fn is_other(&self) -> bool {
        self.class == OTHER
    }

    /// Takes the attempts of this class on every queue that is past a cap.
    pub fn without_queue(&self) -> Self {
        Self::new(OTHER, OTHER, &self.class)
    }

    pub fn has_queue(&self) -> bool {
        self.connection != OTHER
    }
}

/// The name that a queue was configured with. SQS reports a URL, which holds the account number.
pub fn queue_name<'a>(queue: &'a [u8], suffix: &str) -> Cow<'a, [u8]> {
    if !queue.starts_with(b"https://") && !queue.starts_with(b"http://") {
        return Cow::Borrowed(queue);
    }
    let name = queue.rsplit(|byte| *byte == b'/').find(|name| !name.is_empty()).unwrap_or_default();
    let (stem, fifo) = name.split_at(name.strip_suffix(b".fifo").unwrap_or(name).len());
    Cow::Owned([stem.strip_suffix(suffix.as_bytes()).unwrap_or(stem), fifo].concat())
}

#[cfg(test)]
mod tests {
    use super::queue_name;

    #[test]
    fn an_sqs_url_becomes_the_configured_name() {
        for (queue, suffix, name) in [
            ("https://sqs.eu-west-1.amazonaws.com/123456789012/orders-prod.fifo", "-prod", "orders.fifo"),
            ("https://sqs.eu-west-1.amazonaws.com/123456789012/orders-prod", "-prod", "orders"),
            ("http://localhost:4566/000000000000/orders", "", "orders"),
            ("team/orders-prod", "-prod", "team/orders-prod"),
        ] {
            assert_eq!(queue_name(queue.as_bytes(), suffix), name.as_bytes());
        }
    }
}
