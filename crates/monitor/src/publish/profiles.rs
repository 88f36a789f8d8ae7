//! What a host has learnt of its jobs' insides: the samplers' files, and each attempt's resources.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::format::numbered_fields;
use crate::model::attempt::Attempt;
use crate::model::stack::{Frame, LastSeen};
use crate::record::journal::Bookmark;
use crate::record::sampler::files::{self, LAST_SEEN, SAMPLES};
use crate::record::spool::Spool;
use crate::record::stopping;
use crate::store::keys::{self, FIVE_MINUTES};
use crate::store::packed::{self, VALUE_BUDGET};
use crate::store::profiles::Profiles;

/// Of one parcel. In an outage, later samples join the newest step of their release.
const MAX_PARTS: usize = 6;

/// What is not in a parcel yet.
#[derive(Default)]
pub(super) struct PendingProfiles {
    /// Each with its step.
    parts: Vec<(u64, Profiles)>,
    /// Lots that are in `parts` or were sent, and may not have been deleted yet.
    taken: BTreeSet<String>,
}
numbered_fields!(PendingProfiles { 0: parts, 1: taken });

impl PendingProfiles {
    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(super) fn add(&mut self, attempt: &Attempt) {
        let part = self.part(attempt.ended_at_us() / 1_000_000, &attempt.release);
        match part.contents.by_class.get_mut(&attempt.started.series.class) {
            Some(profile) => profile.add(attempt),
            None => part.of_class(&attempt.started.series.class).add(attempt),
        }
    }

    /// Reads the lots among `listed` that it has not read before. A damaged one is passed over.
    pub(super) fn take_samples(&mut self, spool: &dyn Spool, listed: &[(String, u64)]) {
        let before = mem::take(&mut self.taken);
        self.taken = listed.iter().map(|(name, _)| name).filter(|name| name.ends_with(SAMPLES)).cloned().collect();
        for lot in self.taken.clone().difference(&before).filter_map(|name| files::lot(spool, name)) {
            let part = self.part(lot.at, &lot.release);
            lot.by_class.iter().for_each(|(class, samples)| part.of_class(class).samples.merge(samples));
        }
        self.parts.iter_mut().for_each(|(_, part)| part.fit(VALUE_BUDGET));
    }

    /// Only once the state is saved.
    pub(super) fn clear_away(&self, spool: &dyn Spool) {
        self.taken.iter().for_each(|name| drop(spool.remove(name)));
    }

    /// Keys, values and lifetimes for the parcel `id`.
    pub(super) fn seal(&mut self, id: &str) -> Vec<(String, String, u64)> {
        let parts = mem::take(&mut self.parts).into_iter().enumerate();
        parts
            .map(|(at, (step, part))| (keys::profile_inbox_part(step, id, at), packed::to_value(&part), keys::DAYS.ttl))
            .collect()
    }

    fn part(&mut self, epoch_seconds: u64, release: &str) -> &mut Profiles {
        let (step, is_full) = (FIVE_MINUTES.step(epoch_seconds), self.parts.len() >= MAX_PARTS);
        let fits = |(own, part): &(u64, Profiles)| part.contents.release == release && (*own == step || is_full);
        let at = self.parts.iter().rposition(fits).unwrap_or_else(|| {
            self.parts.drain(..usize::from(is_full));
            self.parts.push((step, Profiles::of_release(release)));
            self.parts.len() - 1
        });
        &mut self.parts[at].1
    }
}

/// Gives an attempt that a timeout or a kill ended the stack in which it was last seen.
pub(super) fn add_last_stack(attempt: &mut Attempt, worker_id: &str, spool: &dyn Spool) {
    let Some(cause) = attempt.ended.cause.as_mut().filter(|cause| cause.kind.interrupts()) else { return };
    // PHP's own stack at a timeout is the more exact, except that it is taken after a call has returned.
    let seen = files::last_seen(spool, worker_id, attempt.started.uptime_us, attempt.ended.seen_running_us);
    let file = |place: &str| Frame::at(place).map(|frame| frame.file);
    let is_that_call = |seen: &LastSeen| {
        seen.is_in_native_call() && seen.own_frame().is_none_or(|own| file(&cause.place).as_ref() == Some(&own.file))
    };
    if let Some(seen) = seen.filter(|seen| cause.frames.is_empty() || is_that_call(seen)) {
        cause.frames = seen.lines();
        seen.own_frame().into_iter().for_each(|own| cause.place = own.place());
    }
}

/// Deletes the last stacks and events, and the orders to stop, of workers whose journals are gone.
pub(super) fn forget_stacks(spool: &dyn Spool, listed: &[(String, u64)], bookmarks: &BTreeMap<String, Bookmark>) {
    let known: BTreeSet<_> = bookmarks.values().map(|bookmark| bookmark.worker.id.as_str()).collect();
    let is_left = |name: &str, ending| name.strip_suffix(ending).is_some_and(|id| !known.contains(id));
    let left = listed.iter().filter(|(name, _)| {
        [LAST_SEEN, stopping::EXTENSION, crate::record::story::EXTENSION]
            .into_iter()
            .any(|ending| is_left(name, ending))
    });
    left.for_each(|(name, _)| drop(spool.remove(name)));
}
