//! Rules as people type them. An error ends the sentence "The alert rule [key] is ignored: ...".

use serde_json::Value;

use super::{EVENT_ROUTE, Rule, Selector};
use crate::judge::alert::Unit;
use crate::judge::{Kind, Severity};
use crate::model::times::duration;

const KEYS: &str = "kind, queue, class, exception, threshold, every, min_attempts, severity or route";

/// `unset` are the routes that have no address here.
pub(super) fn rule(typed: &Value, routes: &[&str], unset: &[&str]) -> Result<Rule, String> {
    let members = typed.as_object().ok_or("it must be an array such as ['queue' => 'mail', 'route' => 'slack']")?;
    let (mut rule, mut threshold, mut every) = (Rule::default(), None, None);
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        let mut read = || {
            match key.trim().to_lowercase().as_str() {
                "kind" | "kinds" => {
                    rule.selector.kinds =
                        names(value)?.iter().map(|name| Kind::typed(name)).collect::<Result<_, _>>()?;
                }
                "queue" | "queues" => rule.selector.queues = names(value)?,
                "class" | "classes" => {
                    rule.selector.classes = names(value)?.iter().map(|name| Selector::class_name(name)).collect();
                }
                "exception" | "exceptions" => {
                    rule.selector.exceptions = names(value)?.iter().map(|name| Selector::class_name(name)).collect();
                }
                "threshold" => threshold = Some(text(value)),
                "every" => every = Some(seconds(&text(value))?),
                "min_attempts" => rule.min_attempts = Some(count(&text(value))?),
                "severity" => rule.severity = Some(Severity::typed(&text(value))?),
                "route" | "routes" => rule.routes = Some(known_routes(value, routes, unset)?),
                _ => return Err(format!("is not one of {KEYS}")),
            }
            Ok(())
        };
        read().map_err(|flaw| format!("`{key}` {flaw}"))?;
    }
    if let Some(seconds) = every {
        if threshold.is_some() || !(rule.selector.kinds.is_empty() || rule.selector.is_only(Kind::MissingJob)) {
            return Err("`every` takes no `threshold`, and no `kind` but missing_job".to_owned());
        }
        (rule.selector.kinds, rule.threshold) = (vec![Kind::MissingJob], Some(seconds as f64));
    }
    if let Some(text) = threshold {
        let [kind] = rule.selector.kinds[..] else {
            return Err("`threshold` needs one `kind`, which gives it its unit".to_owned());
        };
        rule.threshold = Some(limit(kind, &text).map_err(|flaw| format!("`threshold` {flaw}"))?);
    }
    check_sense(&rule).map(|()| rule)
}

/// A rule that could never apply would be a silent gap.
fn check_sense(rule: &Rule) -> Result<(), String> {
    let Selector { kinds, queues, classes, exceptions } = &rule.selector;
    if rule.threshold.is_none() && rule.severity.is_none() && rule.routes.is_none() && rule.min_attempts.is_none() {
        return Err("it sets none of `threshold`, `every`, `severity` and `route`".to_owned());
    }
    if rule.selector.is_only(Kind::MissingJob) && rule.threshold.is_some() && classes.is_empty() {
        return Err("a schedule needs a `class`".to_owned());
    }
    if let Some(kind) = kinds.iter().find(|kind| kind.has_no_queue()).filter(|_| !queues.is_empty()) {
        return Err(format!("`queue` cannot match {}, which is not about a queue", kind.name()));
    }
    if let Some(kind) = kinds.iter().find(|kind| !kind.is_of_causes()).filter(|_| !exceptions.is_empty()) {
        return Err(format!("`exception` cannot match {}, which is not about failures", kind.name()));
    }
    match kinds.iter().find(|kind| !kind.is_of_classes()).filter(|_| !classes.is_empty()) {
        Some(kind) => Err(format!("`class` cannot match {}, which is not about a class", kind.name())),
        None => Ok(()),
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn names(value: &Value) -> Result<Vec<String>, String> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let list = values.iter().map(text).collect::<Vec<_>>().join(",");
    let names: Vec<_> = Selector::items(&list).map(str::to_owned).collect();
    match !names.is_empty() && values.iter().all(|value| value.is_string() || value.is_number()) {
        true => Ok(names),
        false => Err("must be a name or a list of names".to_owned()),
    }
}

fn known_routes(value: &Value, routes: &[&str], unset: &[&str]) -> Result<Vec<String>, String> {
    if *value == false || value.as_array().is_some_and(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let known = || [EVENT_ROUTE].into_iter().chain(routes.iter().copied());
    let find = |name: String| {
        known()
            .chain(unset.iter().copied())
            .find(|route| route.eq_ignore_ascii_case(&name))
            .map(str::to_owned)
            .ok_or_else(|| {
                // A webhook's URL is a secret, and this is where one would be pasted by mistake.
                let shown = if name.contains(['/', '@']) { "an address".to_owned() } else { format!("\"{name}\"") };
                format!("is {shown}, but must name a route that is set up: {}", known().collect::<Vec<_>>().join(", "))
            })
    };
    names(value)?.into_iter().map(find).collect()
}

fn limit(kind: Kind, text: &str) -> Result<f64, String> {
    if duration::is_off(text) {
        return Ok(0.0);
    }
    match kind.alert().map_or(Unit::Switch, |alert| alert.unit) {
        Unit::Seconds => seconds(text).map(|seconds| seconds as f64),
        Unit::Count => count(text).map(|count| count as f64),
        Unit::Share => percent(text),
        Unit::Growth => count(text.trim_end_matches('%').trim()).map(|percent| percent as f64),
        Unit::Switch => Err(format!("of {} can only be off", kind.name())),
    }
}

fn count(text: &str) -> Result<u64, String> {
    let digits = text.strip_suffix(".0").unwrap_or(text).replace([',', '_'], "");
    digits.parse().map_err(|_| format!("is \"{text}\", but must be a whole number"))
}

fn percent(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').trim().parse::<f64>() {
        Ok(share) if share > 0.0 && share < 1.0 && !text.ends_with('%') => {
            Err(format!("is {text}, which could be a share or a percentage: write it with a % sign"))
        }
        Ok(percent) if (0.0..=100.0).contains(&percent) => Ok(percent),
        _ => Err(format!("is \"{text}\", but must be a percentage such as '5%'")),
    }
}

/// A number alone is seconds.
pub(crate) fn seconds(text: &str) -> Result<u64, String> {
    let seconds = duration::seconds(text, Some(1)).filter(|seconds| (1.0..=400.0 * 86_400.0).contains(seconds));
    seconds.map(|seconds| seconds.round() as u64).ok_or_else(|| {
        format!("is \"{text}\", but must be a time such as 90s, 15 minutes or 2h, and about a year at most")
    })
}
