//! What really happened to each queue, and what each route was told of it.

use std::collections::{BTreeMap, BTreeSet};

use queen_monitor_core::judge::{Judgement, Message, Verdict};
use serde_json::Value;

pub(super) const ROUTES: [&str; 2] = ["event", "mail"];

#[derive(Default)]
struct Heard {
    alerts: u32,
    /// Repeats that nothing could prevent, such as after a kill between sending and noting it.
    excused: u32,
    is_open: bool,
}

/// Each queue is in trouble once, so its name stands for one incident.
#[derive(Default)]
pub(super) struct Audit {
    pub(super) seed: u64,
    /// Queues that a probe has found well after their trouble.
    pub(super) measured_well: BTreeSet<String>,
    /// Hosts have had to decide alone, so nothing can promise "once".
    pub(super) was_split: bool,
    /// Incidents that a check has recorded, by id.
    recorded: BTreeMap<String, String>,
    heard: BTreeMap<(String, String), Heard>,
}

impl Audit {
    pub(super) fn judged(&mut self, judgement: &Judgement, facts: &Value, has_store: bool) {
        let is_well = |queue: &Value| queue["error"].is_null() && queue["pending"] == 0;
        let is_all_well = has_store && facts["queues"].as_array().unwrap().iter().all(is_well);
        assert!(
            judgement.verdict != Verdict::Healthy || is_all_well,
            "seed {}: healthy although unknown: {facts}",
            self.seed
        );
    }

    pub(super) fn recorded(&mut self, judgement: &Judgement) {
        for finding in judgement.findings.iter().filter(|finding| finding.since.is_some()) {
            self.recorded.extend(finding.queue.clone().map(|queue| (finding.id.clone(), queue)));
        }
    }

    fn of_queues<'a>(&self, message: &'a Message) -> Vec<(&'a String, String)> {
        message.receipt.incidents.iter().filter_map(|id| Some((id, self.recorded.get(id)?.clone()))).collect()
    }

    pub(super) fn sent(&mut self, message: &Message) {
        let (seed, route) = (self.seed, &message.route);
        for (id, queue) in self.of_queues(message) {
            let heard = self.heard.entry((id.clone(), route.clone())).or_default();
            heard.is_open = !message.receipt.is_end;
            if message.receipt.is_end {
                let is_true = message.kind == "recovery" && self.measured_well.contains(&queue);
                assert!(is_true, "seed {seed}: {queue} ended without a measurement: {}", message.title);
            } else {
                heard.alerts += 1;
                assert!(
                    heard.alerts <= 1 + heard.excused || self.was_split,
                    "seed {seed}: {queue} told twice by {route}"
                );
            }
        }
    }

    pub(super) fn excuse(&mut self, message: &Message) {
        for (id, _) in self.of_queues(message) {
            self.heard.entry((id.clone(), message.route.clone())).or_default().excused += 1;
        }
    }

    /// After a calm spell, nothing is owed any more.
    pub(super) fn finish(&self) {
        for ((id, queue), route) in self.recorded.iter().flat_map(|incident| ROUTES.map(|route| (incident, route))) {
            let heard = self.heard.get(&(id.clone(), route.to_owned())).filter(|heard| heard.alerts > 0);
            let heard = heard.unwrap_or_else(|| panic!("seed {}: the alert on {queue} by {route} was lost", self.seed));
            let is_right = heard.is_open != self.measured_well.contains(queue);
            assert!(is_right || self.was_split, "seed {}: the last word on {queue} by {route} was lost", self.seed);
        }
    }
}
