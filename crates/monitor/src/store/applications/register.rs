//! Which application has which space. A store holds one register, and a history another.

use std::cmp::Reverse;
use std::mem;

use serde::{Deserialize, Serialize};

use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::application::Identity;
use crate::model::text::{cut, stable_hash};
use crate::store::packed::VALUE_BUDGET;

/// The space of the plain keys and tables.
pub const FIRST: &str = "first";

/// Of one space. Containers that each make a key of their own would add members without end.
const MAX_MEMBERS: usize = 8;
const MAX_TEXT_BYTES: usize = 100;

#[derive(Clone, Default, PartialEq)]
pub struct Register {
    spaces: Vec<Space>,
    unknown: UnknownFields,
}
numbered_fields!(Register { 0: spaces; unknown });

#[derive(Clone, Default, PartialEq)]
struct Space {
    id: String,
    /// The newest is last.
    members: Vec<Member>,
    /// Whose it was, once it has no members. Its numbers can still be taken back.
    former: Option<Member>,
    unknown: UnknownFields,
}
numbered_fields!(Space { 0: id, 1: members, 2: former; unknown });

/// An identity that an application has had, on some host and at some time.
#[derive(Clone, Default, PartialEq)]
struct Member {
    name: String,
    environment: String,
    key: String,
    queue: String,
    location: String,
    unknown: UnknownFields,
}
numbered_fields!(Member { 0: name, 1: environment, 2: key, 3: queue, 4: location; unknown });

/// What a person can put right.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Moves into that space, whose application starts afresh in another.
    Take(String),
    /// Moves in beside its application, since the two are one.
    Join(String),
    /// Starts afresh, apart from those that it was taken for.
    Leave,
}

/// One space, for a person.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ApplicationLine"))]
pub struct Line {
    pub id: String,
    pub name: String,
    pub environment: String,
    /// The host and folder that last joined it.
    pub location: String,
    /// Whether the application that asks has it.
    pub is_own: bool,
    /// Whether its application has moved to another.
    pub is_vacant: bool,
}

impl Member {
    fn of(identity: &Identity) -> Self {
        let Identity { name, environment, key, queue, location, .. } = identity;
        let [name, environment, key, queue, location] =
            [name, environment, key, queue, location].map(|text| cut(text, MAX_TEXT_BYTES).to_owned());
        Self { name, environment, key, queue, location, unknown: UnknownFields::default() }
    }

    fn facts(&self) -> [&str; 4] {
        [&self.name, &self.environment, &self.key, &self.queue]
    }

    /// Above 0 if most of the facts that both have agree. The name and environment decide a tie.
    fn likeness(&self, own: &Self, previous_keys: &[String]) -> i8 {
        let vote = |theirs: &str, own: &str, agrees: bool| match () {
            () if theirs.is_empty() || own.is_empty() => 0,
            () if agrees => 2,
            () => -2,
        };
        if self.facts() == own.facts() {
            return i8::MAX;
        }
        let name = if self.facts()[..2] == own.facts()[..2] { 3 } else { -3 };
        name + vote(&self.key, &own.key, self.key == own.key || previous_keys.contains(&self.key))
            + vote(&self.queue, &own.queue, self.queue == own.queue)
    }
}

impl Register {
    /// The spaces of every application but this one.
    pub fn other_spaces(&self, identity: &Identity) -> impl Iterator<Item = &str> {
        let own = self.space_of(identity, None);
        self.spaces.iter().map(|space| space.id.as_str()).filter(move |id| *id != own)
    }

    pub fn is_empty(&self) -> bool {
        self.spaces.is_empty()
    }

    /// Whether it has this identity, or one like it.
    pub fn knows(&self, identity: &Identity) -> bool {
        self.closest(identity).is_some()
    }

    /// The space that `identity` has, or would be given. `last` is the one that it had before the register was lost.
    pub fn space_of(&self, identity: &Identity, last: Option<&str>) -> String {
        if let Some((space, _)) = self.closest(identity) {
            return self.spaces[space].id.clone();
        }
        let free = last.into_iter().chain([FIRST]).find(|id| self.position(id).is_none());
        free.map_or_else(|| self.unused_id(&Member::of(identity)), str::to_owned)
    }

    /// With this very identity in `space`, so that the next change of one fact is known too. `None` if it is there
    /// already, or if there is no room: its space then follows from its facts alone.
    pub fn with(&self, identity: &Identity, space: &str) -> Option<Self> {
        let (own, mut changed) = (Member::of(identity), self.clone());
        match self.closest(identity) {
            Some((space, closest)) => {
                let members = &mut changed.spaces[space].members;
                if members[closest].facts() == own.facts() {
                    return None;
                }
                if members.len() >= MAX_MEMBERS {
                    members.remove(closest);
                }
                members.push(own);
            }
            None => changed.spaces.push(Space { id: space.to_owned(), members: vec![own], ..Space::default() }),
        }
        // The rest is kept for what a person changes.
        (format::size(&changed) <= VALUE_BUDGET / 4 * 3).then_some(changed)
    }

    /// `None` if it names a space that is not here, or is so already.
    pub fn after(&self, change: &Change, identity: &Identity) -> Option<Self> {
        let mut changed = self.with(identity, &self.space_of(identity, None)).unwrap_or_else(|| self.clone());
        let (own, member) = changed.closest(identity)?;
        let moved_out = match change {
            Change::Leave if changed.spaces[own].members.len() == 1 => return None,
            Change::Leave => vec![changed.spaces[own].members.remove(member)],
            Change::Take(id) | Change::Join(id) => {
                let target = changed.position(id).filter(|target| *target != own)?;
                let members = mem::take(&mut changed.spaces[own].members);
                changed.spaces[own].former = members.last().cloned();
                let theirs = &mut changed.spaces[target].members;
                let evicted = if matches!(change, Change::Take(_)) { mem::take(theirs) } else { Vec::new() };
                theirs.extend(members);
                evicted
            }
        };
        if let Some(id) = moved_out.first().map(|member| changed.unused_id(member)) {
            changed.spaces.push(Space { id, members: moved_out, ..Space::default() });
        }
        Some(changed)
    }

    /// With the space of `identity`, even if it has stored nothing yet.
    pub fn lines(&self, identity: &Identity) -> Vec<Line> {
        let own = self.space_of(identity, None);
        let line = |id: &str, member: Member, is_vacant| {
            let Member { name, environment, location, .. } = member;
            Line { id: id.to_owned(), name, environment, location, is_own: id == own, is_vacant }
        };
        let listed = self.spaces.iter().map(|Space { id, members, former, .. }| {
            line(id, members.last().or(former.as_ref()).cloned().unwrap_or_default(), members.is_empty())
        });
        listed.chain(self.position(&own).is_none().then(|| line(&own, Member::of(identity), false))).collect()
    }

    /// The positions of a space and of its member. Of two that are as close, the earlier.
    fn closest(&self, identity: &Identity) -> Option<(usize, usize)> {
        let own = &Member::of(identity);
        let all = self.spaces.iter().enumerate().flat_map(|(space, Space { members, .. })| {
            let scored = members.iter().map(|member| member.likeness(own, &identity.previous_keys));
            scored.enumerate().map(move |(member, likeness)| (likeness, Reverse((space, member))))
        });
        all.max().filter(|(likeness, _)| *likeness > 0).map(|(_, Reverse(found))| found)
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.spaces.iter().position(|space| space.id == id)
    }

    /// Short, since it is part of table names.
    fn unused_id(&self, member: &Member) -> String {
        let hash = stable_hash(&member.facts()) >> 40;
        let mut ids = (hash..).map(|number| format!("app{:06x}", number & 0xff_ffff));
        ids.find(|id| self.position(id).is_none()).expect("a register has few spaces")
    }
}
