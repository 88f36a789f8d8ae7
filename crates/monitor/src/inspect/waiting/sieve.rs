//! One search or action's way through a queue. It keeps no payload.

use crate::model::tags::ContextTag;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::{Matcher, Selection, batch_jobs, read};

/// Of classes, and of batches.
const MAX_NAMED: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Sifting {
    /// Those that the filter takes.
    Match,
    /// The same, less any that is flawed or was chosen before. They join the selection.
    Choose,
    /// Those in the selection.
    Chosen,
}

pub struct Sieve {
    matcher: Matcher,
    context_tags: Vec<ContextTag>,
    pub selection: Selection,
    classes: BTreeMap<String, u64>,
    batches: BTreeMap<String, u64>,
    flaws: BTreeMap<&'static str, u64>,
    chosen: Chosen,
    class_buffer: Vec<u8>,
    last_origin: crate::record::payload::LastOrigin,
}

/// What has been chosen so far.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Chosen {
    jobs: u64,
    /// These three have the largest first.
    classes: Vec<Share>,
    batches: Vec<Share>,
    /// Jobs that match and are left, by why.
    flaws: Vec<Share>,
    /// There are more classes or batches than are named.
    is_cut: bool,
    /// Jobs that have later links in their chain, and the sum of those links.
    chains: u64,
    later_links: u64,
    /// Those that it has seen, if the class that was typed is not among them.
    other_classes: Vec<String>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "ChosenShare"))]
pub struct Share {
    name: String,
    jobs: u64,
}

impl Sieve {
    pub fn new(matcher: Matcher, context_tags: Vec<ContextTag>, selection: Selection) -> Self {
        let (classes, batches, flaws, chosen, class_buffer, last_origin) = Default::default();
        Self { matcher, context_tags, selection, classes, batches, flaws, chosen, class_buffer, last_origin }
    }

    pub fn takes(&mut self, body: &[u8], sifting: Sifting) -> bool {
        if sifting == Sifting::Chosen {
            return self.selection.has(body);
        }
        let (payload, flaw) = read(body);
        let class = payload.class(&mut self.class_buffer);
        let tags = if self.matcher.needs_tags() { payload.open_tags(&self.context_tags) } else { Default::default() };
        let origin =
            || [Some(payload.origin(&mut self.last_origin).to_owned()), payload.request_id(), payload.trace_id()];
        let is_match = self.matcher.takes(&payload.job_id(), &class, &tags, payload.batch_id(), origin);
        if !is_match || sifting == Sifting::Match {
            return is_match;
        }
        if let Some(flaw) = flaw {
            *self.flaws.entry(flaw).or_default() += 1;
            return false;
        }
        if !self.selection.add(body) {
            return false;
        }
        let (chosen, links) = (&mut self.chosen, payload.later_links.unwrap_or(0));
        chosen.jobs += 1;
        (chosen.chains, chosen.later_links) = (chosen.chains + links.min(1), chosen.later_links.saturating_add(links));
        chosen.is_cut |= !count(&mut self.classes, &class, 1);
        chosen.is_cut |= payload.batch_id().is_some_and(|id| !count(&mut self.batches, id, batch_jobs(&payload)));
        true
    }

    pub fn chosen(&self) -> Chosen {
        let [classes, batches] = [&self.classes, &self.batches].map(shares);
        let other_classes = self.matcher.other_classes();
        Chosen { classes, batches, flaws: shares(&self.flaws), other_classes, ..self.chosen.clone() }
    }
}

/// False if there is no room for one more name.
fn count(counts: &mut BTreeMap<String, u64>, name: &str, jobs: u64) -> bool {
    let has_room = counts.len() < MAX_NAMED;
    match counts.get_mut(name) {
        Some(own) => *own = own.saturating_add(jobs),
        None if has_room => drop(counts.insert(name.to_owned(), jobs)),
        None => return false,
    }
    true
}

fn shares(counts: &BTreeMap<impl ToString, u64>) -> Vec<Share> {
    let mut shares: Vec<_> = counts.iter().map(|(name, jobs)| Share { name: name.to_string(), jobs: *jobs }).collect();
    shares.sort_by_key(|share| Reverse(share.jobs));
    shares
}
