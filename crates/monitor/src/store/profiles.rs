//! What each class does inside, for every step and for every release. The family has an inbox of its own.

pub mod fold;
mod runtimes;
mod timeline;

pub use runtimes::Runtimes;
pub use timeline::{Runs, Timeline};

use std::cmp::Reverse;
use std::collections::BTreeMap;

use minicbor::encode::{self, Write};
use minicbor::{Decode, Decoder, Encode, Encoder, decode};

use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::attempt::{Attempt, Outcome, RepeatedQuery};
use crate::model::profile::Samples;
use crate::store::counts::{self, Histogram};

/// Compressed. A shard holds a sixteenth of the classes, for one step or one release.
pub const MAX_SHARD_BYTES: usize = 16 << 10;
const MAX_INFLATED_BYTES: usize = 16 << 20;
const MAX_REPEATED: usize = 5;

/// A query that attempts of a class ran many times each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Repeats {
    pub attempts: u64,
    /// In all of them, and in any one.
    pub times: u64,
    pub most: u64,
    /// The attempts that were timed, which an earlier release's are not, and their time in it.
    pub timed: u64,
    pub total_us: u64,
}
numbered_fields!(Repeats { 0: attempts, 1: times, 2: most, 3: timed, 4: total_us });

impl Repeats {
    pub fn cost(&self) -> (u64, u64) {
        (self.total_us, self.times)
    }
}

/// One class's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub samples: Samples,
    /// Attempts that were not merely put back, and those of them that went wrong.
    pub runs: u64,
    pub went_wrong: u64,
    /// Of the successes. A failure that comes early would make a class look fast.
    pub runtime: Histogram,
    /// The attempts that the next four are of.
    pub metered: u64,
    pub queries: u64,
    pub query_us: u64,
    pub http_calls: u64,
    pub http_us: u64,
    /// By shape.
    pub repeated: BTreeMap<String, Repeats>,
    /// Only releases keep these two. An earlier host leaves attempts out of them, which their sums show.
    pub runtimes: Runtimes,
    pub timeline: Timeline,
    unknown: UnknownFields,
}
numbered_fields!(Profile {
    0: samples, 1: runs, 2: went_wrong, 3: runtime, 4: metered, 5: queries, 6: query_us, 7: http_calls, 8: http_us,
    9: repeated, 10: runtimes, 11: timeline; unknown
});

impl Profile {
    pub fn add(&mut self, attempt @ Attempt { ended, .. }: &Attempt) {
        if ended.is_skipped || ended.outcome == Outcome::Released {
            return;
        }
        let runtime_us = ended.runtime_us.filter(|_| ended.outcome == Outcome::Processed);
        if let Some(runtime_us) = runtime_us {
            self.runtime.add(runtime_us);
            self.runtimes.add(runtime_us);
        }
        let used = ended.resources.clone().unwrap_or_default();
        let (went_wrong, metered) = (ended.outcome.went_wrong().into(), ended.resources.is_some().into());
        self.add_sums([1, went_wrong, metered, used.queries, used.query_us, used.http_calls, used.http_us]);
        self.timeline.add(attempt.ended_at_us() / 1_000_000, Runs { all: 1, went_wrong });
        for RepeatedQuery { shape, times, total_us } in used.repeated.into_iter().chain(used.also_repeated) {
            let (timed, total_us) = (total_us.is_some().into(), total_us.unwrap_or(0));
            self.add_repeats(&shape, &Repeats { attempts: 1, times, most: times, timed, total_us });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        let Self { samples, runs, went_wrong, runtime, metered, queries, query_us, http_calls, http_us, .. } = other;
        self.samples.merge(samples);
        self.runtime.merge(runtime);
        self.runtimes.merge(&other.runtimes);
        self.timeline.merge(&other.timeline);
        self.add_sums([*runs, *went_wrong, *metered, *queries, *query_us, *http_calls, *http_us]);
        other.repeated.iter().for_each(|(shape, repeats)| self.add_repeats(shape, repeats));
        self.unknown.merge(&other.unknown);
    }

    fn add_sums(&mut self, more: [u64; 7]) {
        let Self { runs, went_wrong, metered, queries, query_us, http_calls, http_us, .. } = self;
        let sums = [runs, went_wrong, metered, queries, query_us, http_calls, http_us];
        sums.into_iter().zip(more).for_each(|(sum, more)| counts::add(sum, more));
    }

    fn add_repeats(&mut self, shape: &str, more: &Repeats) {
        let own = self.repeated.entry(shape.to_owned()).or_default();
        counts::add(&mut own.attempts, more.attempts);
        counts::add(&mut own.times, more.times);
        counts::add(&mut own.timed, more.timed);
        counts::add(&mut own.total_us, more.total_us);
        own.most = own.most.max(more.most);
        if self.repeated.len() > MAX_REPEATED {
            let least = self.repeated.iter().min_by_key(|(_, own)| own.cost()).map(|(shape, _)| shape.clone());
            self.repeated.remove(&least.unwrap_or_default());
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// Of the attempts in an inbox part. Empty elsewhere.
    pub release: String,
    pub by_class: BTreeMap<String, Profile>,
    /// Some class found no room here.
    pub is_capped: bool,
    unknown: UnknownFields,
}
numbered_fields!(Contents { 0: release, 1: by_class, 2: is_capped; unknown });

/// An inbox part or a shard. Names repeat a great deal, so it is stored deflated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profiles {
    pub contents: Contents,
}

impl Profiles {
    pub fn of_release(release: &str) -> Self {
        Self { contents: Contents { release: release.to_owned(), ..Contents::default() } }
    }

    pub fn of_class(&mut self, class: &str) -> &mut Profile {
        if !self.contents.by_class.contains_key(class) {
            self.contents.by_class.insert(class.to_owned(), Profile::default());
        }
        self.contents.by_class.get_mut(class).expect("it was just made")
    }

    pub fn merge(&mut self, other: &Self) {
        other.contents.by_class.iter().for_each(|(class, profile)| self.of_class(class).merge(profile));
        self.contents.is_capped |= other.contents.is_capped;
    }

    /// The classes with the most stacks give up detail first. Only when none has any left do the least busy go.
    pub fn fit(&mut self, bytes: usize) {
        while format::size(self) > bytes && !self.contents.by_class.is_empty() {
            let classes = &mut self.contents.by_class;
            let most = classes.values().map(|profile| profile.samples.stacks.count()).max().unwrap_or(0);
            if most > 2 {
                let stacks = classes.values_mut().map(|profile| &mut profile.samples.stacks);
                stacks.filter(|own| own.count() > (most / 2).max(2)).for_each(|own| own.coarsen());
            } else {
                let mut all: Vec<_> = std::mem::take(classes).into_iter().collect();
                all.sort_by_key(|(_, own)| Reverse((own.samples.stacks.total().time_us, own.runs)));
                all.truncate(all.len() * 3 / 4);
                (self.contents.by_class, self.contents.is_capped) = (all.into_iter().collect(), true);
            }
        }
    }
}

impl<C> Encode<C> for Profiles {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        let plain = minicbor::to_vec(&self.contents).expect("plain data");
        encoder.bytes(&miniz_oxide::deflate::compress_to_vec(&plain, 3))?.ok()
    }
}

impl<C> Decode<'_, C> for Profiles {
    fn decode(decoder: &mut Decoder, _: &mut C) -> Result<Self, decode::Error> {
        let plain = miniz_oxide::inflate::decompress_to_vec_with_limit(decoder.bytes()?, MAX_INFLATED_BYTES);
        minicbor::decode(&plain.map_err(|_| decode::Error::message("not deflated"))?).map(|contents| Self { contents })
    }
}
