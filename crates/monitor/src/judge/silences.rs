//! A silence holds back messages for a time. It hides nothing: findings and the verdict stay as they are.

use serde::{Deserialize, Serialize};

use super::rules::{Selector, Topic, seconds};
use super::state::Unknown;
use super::{Kind, words};
use crate::model::times::duration;
use crate::read::history::nearest;
use crate::{Error, Result};

pub(super) const MAX_SILENCES: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Silence {
    pub id: String,
    pub kind: Option<String>,
    pub queue: Option<String>,
    pub class: Option<String>,
    pub since: u64,
    pub until: u64,
    pub reason: String,
    pub by: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredSilence {
    #[serde(flatten)]
    pub(super) silence: Silence,
    #[serde(flatten)]
    rest: Unknown,
}

impl From<Silence> for StoredSilence {
    fn from(silence: Silence) -> Self {
        Self { silence, rest: Unknown::new() }
    }
}

impl std::ops::Deref for StoredSilence {
    type Target = Silence;

    fn deref(&self) -> &Silence {
        &self.silence
    }
}

impl Silence {
    pub(super) fn covers(&self, topic: Topic) -> bool {
        let items = |list: &Option<String>| Selector::items(list.as_deref().unwrap_or("")).map(str::to_owned).collect();
        let is_kind = |name: &String| Kind::stored(name).zip(topic.kind).is_some_and(|(own, kind)| own.includes(kind));
        self.kind.as_ref().is_none_or(is_kind)
            && Selector { queues: items(&self.queue), classes: items(&self.class), ..Selector::default() }.takes(topic)
    }

    /// For the audit list.
    pub(super) fn in_words(&self) -> String {
        let parts = [("kind", &self.kind), ("queue", &self.queue), ("class", &self.class)];
        let named: Vec<_> = parts.iter().filter_map(|(name, own)| Some(format!("{name} {}", own.as_ref()?))).collect();
        format!("{} for {}: {}", named.join(", "), words::duration(self.until.saturating_sub(self.since)), self.reason)
    }

    /// One for each of its names that matches none of those given.
    pub(super) fn hints(&self, classes: &[&String], queues: &[(String, String)]) -> Vec<String> {
        let hint = |what: &str, typed: &str, offer: Option<String>| {
            let offer = offer.map(|offer| format!(" {offer}")).unwrap_or_default();
            format!("No {what} of the last week matches \"{typed}\", so this may silence nothing.{offer}")
        };
        let unknown_classes = Selector::items(self.class.as_deref().unwrap_or(""))
            .filter(|typed| !classes.iter().any(|class| Selector::is_class(typed, class)))
            .map(|typed| hint("class", typed, nearest(typed, classes.iter().map(|class| (*class).clone()))));
        let takes = |typed: &str, (connection, queue): &(String, String)| {
            let selector = Selector { queues: vec![typed.to_owned()], ..Selector::default() };
            selector.takes(Topic::of(Kind::LongWait).at(Some((connection, queue))))
        };
        let unknown_queues = Selector::items(self.queue.as_deref().unwrap_or(""))
            .filter(|typed| !queues.iter().any(|queue| takes(typed, queue)))
            .map(|typed| hint("queue", typed, nearest(typed, queues.iter().map(|(_, queue)| queue.clone()))));
        unknown_classes.chain(unknown_queues).collect()
    }
}

/// A silence as it was typed.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SilenceOrder {
    kind: Option<String>,
    queue: Option<String>,
    class: Option<String>,
    duration: String,
    reason: String,
    by: Option<String>,
}

impl SilenceOrder {
    pub(super) fn checked(&self, id: &str, now: u64) -> Result<Silence> {
        let given = |text: &Option<String>| {
            let items: Vec<_> = Selector::items(text.as_deref()?).map(words::line).collect();
            (!items.is_empty()).then(|| items.join(","))
        };
        let kind = given(&self.kind).map(|kind| Kind::typed(&kind)).transpose();
        let kind = kind.map_err(|flaw| Error::Invalid(format!("The kind {flaw}.")))?;
        let classes = |list: String| Selector::items(&list).map(Selector::class_name).collect::<Vec<_>>().join(",");
        let (queue, class) = (given(&self.queue), given(&self.class).map(classes).filter(|class| !class.is_empty()));
        let (duration, reason) = (self.duration.trim(), words::remark(self.reason.trim()));
        let flaw = match () {
            () if kind.is_none() && queue.is_none() && class.is_none() => "Name a class, a queue or a kind to silence.",
            () if class.is_some() && kind.is_some_and(|kind| !kind.is_of_classes()) => {
                "That kind of alert is not about a class, so this would silence nothing."
            }
            () if queue.is_some() && kind.is_some_and(Kind::has_no_queue) => {
                "That kind of alert is not about a queue, so this would silence nothing."
            }
            // 30 could mean minutes as well as seconds.
            () if duration.is_empty() || duration::seconds(duration, None) != duration::seconds(duration, Some(1)) => {
                "Say for how long, with a unit, such as 30m or 2 hours."
            }
            () if reason.is_empty() => "Give a reason, for whoever finds the silence later.",
            () => "",
        };
        if !flaw.is_empty() {
            return Err(Error::Invalid(flaw.to_owned()));
        }
        let until = now + seconds(duration).map_err(|flaw| Error::Invalid(format!("The duration {flaw}.")))?;
        let (id, kind, by) = (id.to_owned(), kind.map(Kind::name), self.by.as_deref().map(words::remark));
        Ok(Silence { id, kind, queue, class, since: now, until, reason, by })
    }
}
