//! A silence holds back messages for a time. It hides nothing: findings and the verdict stay as they are.

use serde::{Deserialize, Serialize};

use super::rules::{Selector, Topic, seconds};
use super::state::Unknown;
use super::{Kind, words};
use crate::model::times::duration;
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
        let is_kind = |name: &String| topic.kind.is_some() && Kind::stored(name) == topic.kind;
        self.kind.as_ref().is_none_or(is_kind)
            && Selector { kinds: Vec::new(), queues: items(&self.queue), classes: items(&self.class) }.takes(topic)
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
