//! Questions about one queue that a check asks of each.

use std::collections::HashMap;

use super::{Facts, Queue};
use crate::inspect::queued::Part;

/// A glance takes about a hundred jobs, so only a share well above half is surely most.
const MOST: f64 = 0.75;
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
    pub(in crate::judge) fn main_class(&self, queue: &Queue) -> Option<(String, u64)> {
        let glance =
            self.gathered.glances.iter().find(|own| own.connection == queue.connection && own.queue == queue.queue);
        let pending = queue.pending.filter(|pending| *pending >= DEEP)?;
        let main =
            glance.filter(|own| own.jobs.len() >= MIN_GLANCED)?.shares(Part::Pending, pending).into_iter().next()?;
        (main.jobs as f64 >= MOST * pending as f64).then_some((main.class, main.jobs))
    }
}
