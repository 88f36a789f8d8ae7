//! Names in rules that match nothing, though one much like them is in use. Such a rule would page nobody.

use queen_monitor_store::Result;

use super::{Rules, Selector, Topic};
use crate::judge::Kind;
use crate::judge::facts::Fault;
use crate::model::chance::share;
use crate::model::words::line;
use crate::read::failures::Records;
use crate::read::timeline::{Timeline, Timelines};

/// The share of their pairs of letters that two names have in common.
const ALIKE: f64 = 0.6;

impl Rules {
    pub(in crate::judge) fn misspelt(&self, records: &Records, timelines: &mut Timelines) -> Result<Vec<Fault>> {
        Ok(match self.misspelt_in(timelines.hour, records).is_empty() {
            true => Vec::new(),
            false => self.misspelt_in(timelines.week()?, records),
        })
    }

    fn misspelt_in(&self, timeline: &Timeline, records: &Records) -> Vec<Fault> {
        let mut faults = Vec::new();
        for rule in &self.rules {
            let Selector { queues, classes, exceptions, .. } = &rule.selector;
            let queues = queues.iter().map(|typed| {
                let selector = Selector { queues: vec![typed.clone()], ..Selector::default() };
                let known = timeline.classes().flat_map(|(_, own)| &own.places).map(|(connection, queue)| {
                    let is_match = selector.takes(Topic::of(Kind::LongWait).at(Some((connection, queue))));
                    (format!("{connection}:{queue}"), is_match)
                });
                ("queue", typed, meant(typed, known))
            });
            let named = |typed: &str, name: &String| (name.clone(), Selector::is_class(typed, name));
            let classes = classes
                .iter()
                .map(|typed| ("class", typed, meant(typed, timeline.classes().map(|(class, _)| named(typed, class)))));
            let exceptions = exceptions.iter().map(|typed| {
                ("exception", typed, meant(typed, records.groups.values().map(|group| named(typed, &group.exception))))
            });
            faults.extend(queues.chain(classes).chain(exceptions).find_map(|(what, typed, meant)| {
                let (key, typed, meant) = (&rule.key, line(typed), line(&meant?));
                Some(Fault {
                    subject: format!("alerts.rules.{key}"),
                    message: format!(
                        "No {what} of the last week matches \"{typed}\" in the alert rule [{key}]. There is {meant}."
                    ),
                    cure: "If that is the one, correct it under alerts.rules in config/queen-monitor.php.".to_owned(),
                })
            }));
        }
        faults
    }
}

/// `known` has each name in use, and whether `typed` matches it.
fn meant(typed: &str, known: impl Iterator<Item = (String, bool)>) -> Option<String> {
    let known: Vec<_> = known.collect();
    if known.iter().any(|(_, is_match)| *is_match) {
        return None;
    }
    let alike = known.into_iter().map(|(name, _)| (likeness(typed, &name), name)).filter(|own| own.0 >= ALIKE);
    alike.max_by(|one, other| one.0.total_cmp(&other.0).then_with(|| other.1.cmp(&one.1))).map(|(_, name)| name)
}

fn likeness(one: &str, other: &str) -> f64 {
    // Without the parts that many names share.
    let [one, other] = [one, other].map(|name| {
        let short = name.rsplit(['\\', ':']).next().unwrap_or_default().to_lowercase();
        short.trim_end_matches("exception").trim_end_matches("job").as_bytes().to_vec()
    });
    let shared = one.windows(2).filter(|pair| other.windows(2).any(|own| own == *pair)).count();
    share(shared as u64, one.len().max(other.len()).saturating_sub(1) as u64)
}
