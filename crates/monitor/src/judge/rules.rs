//! What the application wants watched, and who is to hear of it.

mod misspelt;
mod parse;
mod selector;

pub(super) use parse::seconds;
pub(super) use selector::{Selector, Topic, matches};

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::alert::Threshold;
use super::facts::{Fault, Queue};
use super::{Kind, Severity};
use crate::model::times::Zone;

/// Listeners hear of everything, whatever the rules say.
pub(super) const EVENT_ROUTE: &str = "event";

/// As the application hands it over. A limit of 0 turns its alert off.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AlertConfig"))]
#[serde(default)]
pub struct Config {
    /// Each with its key, as it was typed.
    rules: Vec<(String, Value)>,
    /// The first that matches applies.
    waits: Vec<Wait>,
    routes: Vec<Route>,
    /// Those that have no address here, each with the setting that would give it one.
    unset_routes: Vec<(String, String)>,
    /// Settings that the application could not use.
    problems: Vec<Fault>,
    pub(super) counting: bool,
    pub(super) throttle_seconds: u64,
    pub(super) recovery: bool,
    /// The numbers under `alerts` in the package's config, by key. One that has no value is left out.
    limits: HashMap<String, f64>,
    /// For the times in findings.
    pub(super) zone: Zone,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Wait {
    connection: String,
    queue: String,
    seconds: u64,
}

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "AlertRoute"))]
struct Route {
    name: String,
    /// It gets what no rule routes elsewhere.
    is_default: bool,
}

#[derive(Default)]
pub(super) struct Rule {
    key: String,
    pub(super) selector: Selector,
    /// In its kind's unit: seconds, a count or a percentage.
    pub(super) threshold: Option<f64>,
    min_attempts: Option<u64>,
    severity: Option<Severity>,
    routes: Option<Vec<String>>,
}

impl Rule {
    /// An empty variable must cost neither the rule's other properties nor its alerts.
    fn drop_routes(&mut self, key: &str, unset: &[(String, String)]) -> Option<Fault> {
        let routes = self.routes.as_mut()?;
        let (name, setting) = unset.iter().find(|(name, _)| routes.contains(name))?;
        routes.retain(|route| unset.iter().all(|(name, _)| name != route));
        let instead =
            self.routes.take_if(|routes| routes.is_empty()).map_or("its other routes", |_| "the usual routes");
        Some(Fault {
            subject: format!("alerts.rules.{key}"),
            message: format!(
                "The alert rule [{key}] names the route {name}, which has no address here. Its alerts go by {instead}."
            ),
            cure: format!("Set {setting}, or take {name} out of that rule."),
        })
    }
}

pub struct Rules {
    pub(super) config: Config,
    pub(super) rules: Vec<Rule>,
    /// The place in `waits` of each entry without a wildcard, and of the others.
    exact_waits: HashMap<(String, String), usize>,
    pattern_waits: Vec<usize>,
}

impl From<Config> for Rules {
    /// A wrong rule becomes a problem, and the others apply.
    fn from(mut config: Config) -> Self {
        let routes: Vec<_> = config.routes.iter().map(|route| route.name.as_str()).collect();
        let unset: Vec<_> = config.unset_routes.iter().map(|(name, _)| name.as_str()).collect();
        let mut rules = Vec::new();
        for (key, typed) in &config.rules {
            match parse::rule(typed, &routes, &unset) {
                Ok(mut rule) => {
                    config.problems.extend(rule.drop_routes(key, &config.unset_routes));
                    rules.push(Rule { key: key.clone(), ..rule });
                }
                Err(flaw) => config.problems.push(Fault {
                    subject: format!("alerts.rules.{key}"),
                    message: format!("The alert rule [{key}] is ignored: {flaw}."),
                    cure: "Correct it under alerts.rules in config/queen-monitor.php.".to_owned(),
                }),
            }
        }
        let (mut exact_waits, mut pattern_waits) = (HashMap::new(), Vec::new());
        for (place, Wait { connection, queue, .. }) in config.waits.iter().enumerate() {
            if connection.contains('*') || queue.contains('*') {
                pattern_waits.push(place);
            } else {
                exact_waits.entry((connection.clone(), queue.clone())).or_insert(place);
            }
        }
        Self { config, rules, exact_waits, pattern_waits }
    }
}

impl Rules {
    pub(super) fn problems(&self) -> &[Fault] {
        &self.config.problems
    }

    /// For each property, the first matching rule that sets it decides.
    fn first<'a, T>(&'a self, topic: Topic, property: impl Fn(&'a Rule) -> Option<T>) -> Option<T> {
        self.rules.iter().find_map(|rule| property(rule).filter(|_| rule.selector.takes(topic)))
    }

    pub(super) fn own_threshold(&self, topic: Topic) -> Option<f64> {
        self.first(topic, |rule| rule.threshold)
    }

    pub(super) fn setting(&self, key: &str) -> u64 {
        self.config.limits.get(key).copied().unwrap_or(0.0) as u64
    }

    /// A rule's, or else its kind's. 0 is off.
    pub(super) fn threshold(&self, topic: Topic) -> f64 {
        self.stated_threshold(topic).unwrap_or(match topic.kind.and_then(Kind::alert).map(|alert| &alert.threshold) {
            Some(Threshold::Fixed(threshold) | Threshold::SettingOr(_, threshold)) => *threshold as f64,
            Some(Threshold::Setting(_)) | None => 0.0,
        })
    }

    /// A rule's or a setting's.
    pub(super) fn stated_threshold(&self, topic: Topic) -> Option<f64> {
        self.own_threshold(topic).or_else(|| match topic.kind?.alert()?.threshold {
            Threshold::Setting(key) | Threshold::SettingOr(key, _) => self.config.limits.get(key).copied(),
            Threshold::Fixed(_) => None,
        })
    }

    pub(super) fn limit(&self, topic: Topic) -> u64 {
        self.threshold(topic) as u64
    }

    /// `Some(0)` if it was turned off on purpose, and `None` if nothing speaks of this queue.
    pub(super) fn stated_wait(&self, queue: &Queue) -> Option<u64> {
        let by_rule = |name| self.own_threshold(Topic::of(Kind::LongWait).at(Some(name))).map(|limit| limit as u64);
        let waits = &self.config.waits;
        let place = |(connection, name): (&str, &str)| {
            let fits = |place: &&usize| {
                matches(&waits[**place].connection, connection) && matches(&waits[**place].queue, name)
            };
            let exact = self.exact_waits.get(&(connection.to_owned(), name.to_owned()));
            exact.into_iter().chain(self.pattern_waits.iter().find(fits)).min().copied()
        };
        queue.names().find_map(by_rule).or_else(|| Some(waits[queue.names().filter_map(place).min()?].seconds))
    }

    /// Whether `waits` names one outright.
    pub(super) fn names_a_queue_of(&self, connection: &str) -> bool {
        self.exact_waits.keys().any(|(own, _)| own == connection)
    }

    pub(super) fn wait(&self, queue: &Queue) -> Option<u64> {
        self.stated_wait(queue).filter(|seconds| *seconds > 0)
    }

    pub(super) fn min_attempts(&self, topic: Topic) -> u64 {
        self.first(topic, |rule| rule.min_attempts).unwrap_or(20)
    }

    pub(super) fn severity(&self, topic: Topic) -> Option<Severity> {
        self.first(topic, |rule| rule.severity)
    }

    pub(super) fn own_routes(&self, topic: Topic) -> Option<&[String]> {
        self.first(topic, |rule| rule.routes.as_deref())
    }

    pub(super) fn routes(&self, topic: Topic) -> Vec<&str> {
        let own = self.own_routes(topic);
        let hears = |route: &&Route| own.map_or(route.is_default, |own| own.contains(&route.name));
        let people = self.config.routes.iter().filter(hears).map(|route| route.name.as_str());
        [EVENT_ROUTE].into_iter().chain(people).collect()
    }

    /// All that this host can send by.
    pub(super) fn all_routes(&self) -> impl Iterator<Item = &str> {
        [EVENT_ROUTE].into_iter().chain(self.config.routes.iter().map(|route| route.name.as_str()))
    }
}
