//! From the profiles' inbox into their steps and releases. As with the counts, guards let any process do it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use queen_monitor_store::{Entry, MAX_OPERATIONS, Result, Store, StoreError, Write};

use super::{MAX_SHARD_BYTES, Profile, Profiles};
use crate::store::changes::Changes;
use crate::store::keys::{self, PROFILE_INBOX, PROFILE_SHARDS, TIERS};
use crate::store::packed;

/// A rolling deploy has two.
const MAX_RELEASES: usize = 4;
const MAX_PARTS: usize = MAX_OPERATIONS - (TIERS.len() + MAX_RELEASES) * PROFILE_SHARDS as usize;
const READERS_PATIENCE: Duration = Duration::from_millis(500);

/// For a reader that needs profiles, which most do not. A store that takes no writes can still be read.
pub fn catch_up(store: &mut dyn Store) -> Result<()> {
    let started = Instant::now();
    match run(store, &|| started.elapsed() < READERS_PATIENCE) {
        Err(error @ (StoreError::Unreachable(_) | StoreError::Damaged(_))) => Err(error),
        _ => Ok(()),
    }
}

/// Folds until the inbox is empty or `may_go_on` says no.
pub fn run(store: &mut dyn Store, may_go_on: &dyn Fn() -> bool) -> Result<()> {
    let step_of = |part: &Entry| keys::number_after(PROFILE_INBOX, &part.key);
    loop {
        let page = store.scan(PROFILE_INBOX, None, MAX_PARTS)?;
        let Some(parts) = page.entries.chunk_by(|a, b| step_of(a) == step_of(b)).next() else { return Ok(()) };
        let (mut by_release, mut deletes) = (BTreeMap::<String, Profiles>::new(), Vec::new());
        for part in parts {
            let profiles: Profiles = packed::unpack(store, part)?;
            if by_release.len() < MAX_RELEASES || by_release.contains_key(&profiles.contents.release) {
                by_release.entry(profiles.contents.release.clone()).or_default().merge(&profiles);
                deletes.push(Write::delete(&part.key).guarded(Some(part.version)));
            }
        }
        let now = parts[0].read_at();
        let is_last = page.next.is_none() && deletes.len() == page.entries.len();
        let additions = additions(by_release, step_of(&parts[0]).unwrap_or(now).min(now), now);
        let mut changes = Changes::new(store, additions.keys().cloned())?;
        for (key, (more, ttl)) in additions {
            changes.update(key, Some(ttl), |shard: &mut Profiles| {
                shard.merge(&more);
                shard.fit(MAX_SHARD_BYTES);
            })?;
        }
        if changes.commit(deletes)? && is_last || !may_go_on() {
            return Ok(());
        }
    }
}

/// By key, each with its lifetime.
fn additions(by_release: BTreeMap<String, Profiles>, step: u64, now: u64) -> BTreeMap<String, (Profiles, u64)> {
    let mut additions = BTreeMap::<String, (Profiles, u64)>::new();
    for (release, Profiles { contents }) in by_release {
        for (class, mut profile) in contents.by_class {
            let mut add = |key, ttl, profile: &Profile| {
                let (more, _) = additions.entry(key).or_insert_with(|| (Profiles::default(), ttl));
                more.of_class(&class).merge(profile);
                more.contents.is_capped |= contents.is_capped;
            };
            let shard = keys::profile_shard(&class);
            if !release.is_empty() {
                add(keys::profiles_of_release(&release, shard), keys::RELEASE_PROFILE_TTL, &profile);
            }
            (profile.runtimes, profile.timeline) = Default::default();
            for tier in TIERS.into_iter().filter(|tier| now - step < tier.ttl) {
                add(keys::profiles_of_step(tier, step, shard), tier.ttl, &profile);
            }
        }
    }
    additions
}
