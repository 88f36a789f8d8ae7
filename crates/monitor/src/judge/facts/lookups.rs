//! Questions about one queue that a check asks of each.

use super::{Gathered, ListingState};
use crate::inspect::backlog::QueueSample;
use crate::store::depths::{Depth, Place};
use std::collections::BTreeMap;
use std::collections::HashMap;

use super::{Facts, Queue};
use crate::inspect::queued::Part;

/// A share of a sample is surely most if it lies this many standard deviations above half.
const DEVIATIONS: f64 = 3.0;
const DEEP: u64 = 1000;
const MIN_GLANCED: usize = 20;

/// Places in the list of queues, by connection and name.
pub(super) type Places = HashMap<(String, String), usize>;

impl Facts {
    /// The queue that has this name itself, or else one that is also worked under it.
    pub(in crate::judge) fn queue_named(&self, connection: &str, name: &str) -> Option<&Queue> {
        let queues = &self.gathered.queues;
        let places = self.gathered.places.get_or_init(|| {
            let all = queues.iter().enumerate().rev();
            let others = all.clone().flat_map(|(at, queue)| queue.names().map(move |name| (name, at)));
            let own = all.map(|(at, queue)| ((queue.connection.as_str(), queue.queue.as_str()), at));
            others.chain(own).map(|((connection, name), at)| ((connection.to_owned(), name.to_owned()), at)).collect()
        });
        queues.get(*places.get(&(connection.to_owned(), name.to_owned()))?)
    }

    /// The class that most of a deep backlog is of, with about how many of its jobs wait.
    pub(in crate::judge) fn flooding_class(&self, queue: &Queue) -> Option<(String, u64)> {
        self.main_class(queue).filter(|_| queue.pending >= Some(DEEP))
    }

    pub(in crate::judge) fn main_class(&self, queue: &Queue) -> Option<(String, u64)> {
        let (glance, pending, least) = self.glance_at(queue)?;
        let main = glance.shares(Part::Pending, pending).into_iter().next()?;
        (main.jobs > least).then_some((main.class, main.jobs))
    }

    pub(in crate::judge) fn main_tenant(&self, queue: &Queue) -> Option<String> {
        let (glance, pending, least) = self.glance_at(queue)?;
        let main = glance.tenants(pending, &self.gathered.tagging).into_iter().next()?;
        (main.jobs > least).then_some(main.tenant)
    }

    /// With the jobs that are pending, and the number above which a part of them is surely most.
    fn glance_at(&self, queue: &Queue) -> Option<(&QueueSample, u64, u64)> {
        let glances = &self.gathered.glances;
        let glance = glances.iter().find(|own| own.connection == queue.connection && own.queue == queue.queue)?;
        let (pending, seen) = (queue.pending?, glance.jobs.iter().filter(|own| own.part == Part::Pending).count());
        let doubt = if seen as u64 >= pending { 0.0 } else { DEVIATIONS * 0.5 / (seen as f64).sqrt() };
        (seen >= MIN_GLANCED).then_some((glance, pending, ((0.5 + doubt) * pending as f64) as u64))
    }

    /// What a check keeps for the charts. The sum of all queues is unknown while one of them is.
    pub(in crate::judge) fn depths(&self) -> BTreeMap<Place, Depth> {
        let mut depths = BTreeMap::<Place, Depth>::new();
        for queue in &self.gathered.queues {
            let Queue { pending, delayed, running, .. } = *queue;
            let oldest_wait_seconds = queue.oldest_wait_seconds.or(pending.filter(|pending| *pending == 0));
            let own = Depth { pending, delayed, running, oldest_wait_seconds, workers: self.workers_of(queue) };
            // Of a Queen queue's consumer groups, the one that is furthest behind.
            depths.entry((queue.connection.clone(), queue.queue.clone())).or_default().raise_to(&own);
        }
        let Gathered { queues, listings, unread, .. } = &self.gathered;
        let is_whole = queues.iter().all(|queue| queue.error.is_none())
            && listings.iter().all(|listing| listing.state != ListingState::Failed)
            && unread.iter().all(|fault| fault.subject != "queues");
        let known = |figure: fn(&Depth) -> Option<u64>| depths.values().filter_map(figure).filter(|_| is_whole);
        let sum = |figure| known(figure).reduce(u64::saturating_add);
        let figures = self.current_figures().filter(|_| self.unseen().is_none());
        let has_ageless_jobs = depths.values().any(|own| own.pending > Some(0) && own.oldest_wait_seconds.is_none());
        let all = Depth {
            pending: sum(|own| own.pending),
            delayed: sum(|own| own.delayed),
            running: sum(|own| own.running),
            oldest_wait_seconds: known(|own| own.oldest_wait_seconds).max().filter(|_| !has_ageless_jobs),
            workers: figures.map(|figures| figures.workers.len() as u64),
        };
        depths.insert(Place::default(), all);
        depths
    }
}
