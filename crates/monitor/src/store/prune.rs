//! Forgets a queue, a connection or a class.

use std::collections::BTreeSet;

use queen_monitor_store::{Result, Store, StoreError};
use serde::Deserialize;

use crate::format::Stored;
use crate::model::attempt::Series;
use crate::model::patterns::Pattern;
use crate::store::changes::Changes;
use crate::store::counts::{self, Shard};
use crate::store::failures::{Groups, RecentMarks};
use crate::store::keys::{self, Shards};
use crate::store::ledger::Ledger;
use crate::store::packed;
use crate::store::profiles::Profiles;
use crate::store::status::Status;

const KEYS_PER_COMMIT: usize = 32;
const MAX_TRIES: usize = 20;

/// Every part that is given must match.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Filter {
    connection: Option<Pattern>,
    queue: Option<Pattern>,
    class: Option<Pattern>,
}

/// What a filter matches.
#[derive(Debug, Default, PartialEq)]
pub struct Matched {
    pub series: BTreeSet<Series>,
    /// Since counting began.
    pub attempts: u64,
    pub failure_groups: BTreeSet<u64>,
    pub queues: BTreeSet<(String, String)>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.connection.is_none() && self.queue.is_none() && self.class.is_none()
    }

    fn takes(&self, connection: &str, queue: &str, class: &str) -> bool {
        let parts = [(&self.connection, connection), (&self.queue, queue), (&self.class, class)];
        parts.into_iter().all(|(pattern, name)| pattern.as_ref().is_none_or(|pattern| pattern.matches(name)))
    }

    fn takes_series(&self, series: &Series) -> bool {
        self.takes(&series.connection, &series.queue, &series.class)
    }

    /// Without the names that are to be forgotten. The sums that a scrape shows under the others must not fall.
    fn blank(&self, series: &Series) -> Series {
        match (&self.class, self.connection.as_ref().or(self.queue.as_ref())) {
            (Some(_), None) => Series::new(&series.connection, &series.queue, ""),
            (None, Some(_)) => Series::new("", "", &series.class),
            _ => series.clone(),
        }
    }
}

/// It takes several commits. Cut short, it has forgotten a part, and can be run again.
pub fn run(store: &mut dyn Store, filter: &Filter, dry_run: bool) -> Result<Matched> {
    let mut pruning = Pruning { filter, dry_run, matched: Matched::default() };
    let now = Status::read(store)?.clock;
    until_applied(|| pruning.totals(store))?;
    for tier in keys::COUNT_TIERS {
        pruning.each(store, tier.prefix, Some(tier.ttl), |shard: &mut Shard, matched| {
            let gone = shard.places.extract_if(.., |place| filter.takes_series(&place.series));
            gone.map(|place| matched.series.insert(place.series)).count() > 0
        })?;
    }
    let ttl = Some(keys::FAILURES_TTL);
    pruning.each(store, keys::FAILURES, ttl, |groups: &mut Groups, matched| {
        // A group is not counted by queue, so it goes with a queue only if all that is known of it was there.
        let gone = groups.remove_if(|group| {
            let mut samples = group.samples.iter();
            samples.len() > 0 && samples.all(|sample| filter.takes(&sample.connection, &sample.queue, &group.class))
        });
        matched.failure_groups.extend(&gone);
        !gone.is_empty()
    })?;
    pruning.each(store, keys::RECENT_MARKS, ttl, |recent_marks: &mut RecentMarks, matched| {
        recent_marks.remove_if(|mark| mark.cause.is_some_and(|(_, group)| matched.failure_groups.contains(&group)))
    })?;
    pruning.each(store, keys::LEDGER, None, |ledger: &mut Ledger, matched| {
        let is_gone = |(connection, queue): &(String, String)| filter.takes(connection, queue, "");
        let gone = ledger.queues.extract_if(.., |queue, _| filter.class.is_none() && is_gone(queue));
        let has_changed = gone.map(|(queue, _)| matched.queues.insert(queue)).count() > 0;
        if has_changed {
            ledger.queue_left_out_at = 0;
        }
        has_changed
    })?;
    if !dry_run && pruning.matched != Matched::default() {
        until_applied(|| {
            let mut changes = Changes::new(store, [])?;
            changes.update(keys::LEDGER.to_owned(), None, |ledger: &mut Ledger| ledger.pruned_at = now)?;
            changes.commit(Vec::new())
        })?;
    }
    // Profiles are not kept by queue.
    if filter.connection.is_none() && filter.queue.is_none() {
        let steps = keys::TIERS.map(|tier| (keys::profiles_of_tier(tier), tier.ttl));
        let others = [(keys::RELEASE_PROFILES, keys::RELEASE_PROFILE_TTL), (keys::PROFILE_INBOX, keys::DAYS.ttl)];
        for (prefix, ttl) in others.map(|(prefix, ttl)| (prefix.to_owned(), ttl)).into_iter().chain(steps) {
            pruning.each(store, &prefix, Some(ttl), |profiles: &mut Profiles, _| {
                profiles.contents.by_class.extract_if(.., |class, _| filter.takes("", "", class)).count() > 0
            })?;
        }
    }
    Ok(pruning.matched)
}

struct Pruning<'a> {
    filter: &'a Filter,
    dry_run: bool,
    matched: Matched,
}

impl Pruning<'_> {
    /// In one commit, so that no scrape sees a counter with only some of its rows.
    fn totals(&mut self, store: &mut dyn Store) -> Result<bool> {
        let mut changes = Changes::new(store, Shards::of_totals().keys())?;
        let mut gone = Vec::new();
        for key in Shards::of_totals().keys() {
            let mut shard: Shard = changes.read(&key)?;
            let before = shard.clone();
            let places = shard.places.extract_if(.., |place| self.filter.takes_series(&place.series));
            let places: Vec<_> = places.map(|place| (place.series, place.row.counts)).collect();
            let retired = shard.retired.extract_if(.., |retired| self.filter.takes_series(&retired.series));
            let retired: Vec<_> = retired.map(|retired| (retired.series, retired.counts)).collect();
            retired.iter().chain(&places).for_each(|(series, counts)| shard.retire(self.filter.blank(series), *counts));
            gone.extend(places);
            if shard != before && !self.dry_run {
                changes.write(key, &shard, None);
            }
        }
        self.matched.attempts = counts::sum(gone.iter().flat_map(|(_, counts)| *counts));
        self.matched.series.extend(gone.into_iter().map(|(series, _)| series));
        changes.commit(Vec::new())
    }

    /// `forget` changes one value, and says whether it did.
    fn each<T: Stored + Default>(
        &mut self,
        store: &mut dyn Store,
        prefix: &str,
        ttl: Option<u64>,
        forget: impl Fn(&mut T, &mut Matched) -> bool,
    ) -> Result<()> {
        let mut affected = Vec::new();
        packed::unpack_each(store, prefix, None, |entry, mut value: T| {
            if forget(&mut value, &mut self.matched) && !self.dry_run {
                affected.push((entry.key.clone(), ttl.map(|ttl| ttl.saturating_sub(entry.age_ms / 1000).max(1))));
            }
        })?;
        for keys in affected.chunks(KEYS_PER_COMMIT) {
            until_applied(|| {
                let mut changes = Changes::new(store, keys.iter().map(|(key, _)| key.clone()))?;
                for (key, ttl) in keys {
                    changes.update(key.clone(), *ttl, |value| _ = forget(value, &mut self.matched))?;
                }
                changes.commit(Vec::new())
            })?;
        }
        Ok(())
    }
}

fn until_applied(mut attempt: impl FnMut() -> Result<bool>) -> Result<()> {
    for _ in 0..MAX_TRIES {
        if attempt()? {
            return Ok(());
        }
    }
    Err(StoreError::unavailable("The numbers kept changing while they were pruned.", "Run it again."))
}
