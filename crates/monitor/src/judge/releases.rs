//! What a class's comparison with an earlier release comes to. Its alert, its page and `queen:profile` all say this.

use jiff::Timestamp;

use super::kinds::regression::COMPARED_SECONDS;
use super::rules::Topic;
use super::{Kind, Rules};
use crate::model::condition::{Condition, Level};
use crate::model::words::{line, milliseconds, number, percent, shell_word, some};
use crate::read::releases::{Comparison, LEAST_RUNS, Lately, Side};
use crate::store::profiles::Runs;

const SLOWER: &str = "slower_release";
const FAILING: &str = "failing_release";
const FAILING_LATELY: &str = "failing_lately";

const MAX_NAMED: usize = 3;

/// At the level of a warning it is a finding, whose title is its `label`.
pub fn condition(compared: &Comparison, rules: &Rules, now: u64) -> Condition {
    let Comparison { class, before, after, .. } = compared;
    let limit = rules.threshold(Topic::of(Kind::Regression).class(class));
    let is_slower = compared.slower_percent.is_some_and(|percent| limit > 0.0 && percent >= limit);
    let (mut lines, mut cures) = (Vec::new(), Vec::new());
    if compared.fails_more {
        lines.push(failures(compared));
        cures.push("For the causes: php artisan queen:failures".to_owned());
    }
    if is_slower {
        lines.push(medians(compared));
        lines.extend(compared.grown.iter().take(MAX_NAMED).map(|spot| {
            let [was, is] = [&spot.before_ms, &spot.after_ms].map(|own| milliseconds(own.as_f64().unwrap_or_default()));
            let caller = spot.caller.as_ref().map(|caller| format!(", called from {caller},")).unwrap_or_default();
            line(&format!("{}{caller} grew from {was} to {is} an attempt.", spot.function))
        }));
        cures.push(format!("For where its time goes: php artisan queen:profile {}", shell_word(class)));
    }
    let (class, release, earlier) = (line(class), release_name(after), release_name(before));
    let (cause, title) = match (&after.lately, compared.fails_more, is_slower) {
        (_, false, false) => return not_worse(compared, limit),
        (Some(lately), true, _) => {
            let (since, share) = (clock(lately.since, rules, now), share(after.present_runs()));
            match lately.is_new_error {
                true => ("new_error", format!("New error since {since}, {share} now, in {class}")),
                false => (FAILING_LATELY, format!("{class} fails more since {since}, {share} now")),
            }
        }
        (None, true, true) => (FAILING, format!("{class} is slower and fails more since release {release}")),
        (None, true, false) => (FAILING, format!("{class} fails more since release {release}")),
        (_, false, true) => (SLOWER, format!("{class} is slower since release {release}")),
    };
    if cause == FAILING || is_slower {
        cures.push(format!("If the release is the cause, mend it or go back to {earlier}."));
    }
    // Known causes rise and fall by chance all day. If that is more than chance, it is a spike.
    let is_news = cause != FAILING_LATELY || is_slower;
    let level = if limit > 0.0 && is_watched(compared, now) && is_news { Level::Warning } else { Level::Quiet };
    Condition::new("worse", &title, level).because(cause).says(lines.join("\n"), cures.join("\n"))
}

fn is_watched(compared: &Comparison, now: u64) -> bool {
    now.saturating_sub(compared.since) < COMPARED_SECONDS
}

fn not_worse(compared: &Comparison, limit: f64) -> Condition {
    let Comparison { before, after, .. } = compared;
    let (release, earlier) = (release_name(after), release_name(before));
    let too_few = |message: String| {
        Condition::new("too_few", &format!("Too few to compare release {release} with {earlier}"), Level::Quiet)
            .says(message, "")
    };
    if !compared.is_enough {
        let [was, is] = [before, after].map(|own| number(own.successes));
        return too_few(format!(
            "That takes {LEAST_RUNS} successes in each. It has {is} in {release}, and {was} in {earlier}."
        ));
    }
    if let Some(side) = [after, before].into_iter().find(|side| side.present_runs().all < LEAST_RUNS) {
        let (Runs { all, went_wrong }, release) = (side.present_runs(), release_name(side));
        let attempts = some(all, "attempt");
        return too_few(format!(
            "Its share of failures changed in {release}: {went_wrong} of the last {attempts} there went wrong."
        ));
    }
    let message = format!("{}\n{}", medians(compared), failures(compared));
    let condition = match compared.slower_percent {
        Some(slower) => {
            let limit =
                if limit > 0.0 { format!(", which is under the limit of {}", percent(limit)) } else { String::new() };
            let label = format!("In release {release} it is {} slower than in {earlier}{limit}", percent(slower));
            Condition::new("somewhat_slower", &label, Level::Quiet)
        }
        None => {
            let label = format!("In release {release} it is not measurably worse than in {earlier}");
            Condition::new("not_worse", &label, Level::Ok)
        }
    };
    condition.says(message, "")
}

fn failures(compared: &Comparison) -> String {
    let Comparison { before, after, .. } = compared;
    let of = |runs: Runs| format!("{} of {}", share(runs), number(runs.all));
    let (release, when) = (release_name(after), if before.lately.is_some() { "at the end of" } else { "in" });
    let was = format!("{} {when} release {}", of(before.present_runs()), release_name(before));
    let Some(Lately { attempts, went_wrong, .. }) = &after.lately else {
        return format!("{} attempts went wrong, against {was}.", of(after.present_runs()));
    };
    let until_then = Runs { all: after.attempts - attempts, went_wrong: after.went_wrong - went_wrong };
    format!(
        "{} of its last {} went wrong. Before those it was {} in the same release, {release}, and {was}.",
        number(*went_wrong),
        some(*attempts, "attempt"),
        of(until_then)
    )
}

fn medians(Comparison { before, after, .. }: &Comparison) -> String {
    let [was, is] =
        [before, after].map(|own| milliseconds(own.p50_ms.as_ref().and_then(|ms| ms.as_f64()).unwrap_or(0.0)));
    let ([earlier_runs, runs], earlier) = ([before, after].map(|own| number(own.successes)), release_name(before));
    format!("Its median is {is} over {runs} attempts, against {was} over {earlier_runs} in release {earlier}.")
}

fn share(runs: Runs) -> String {
    percent(100.0 * runs.share())
}

fn release_name(side: &Side) -> String {
    line(&side.release)
}

pub(super) fn clock(second: u64, rules: &Rules, now: u64) -> String {
    let [at, now] = [second, now].map(|own| Timestamp::from_second(own as i64).unwrap_or_default());
    let [at, now] = [at, now].map(|own| rules.config.zone.rules(now).to_datetime(own));
    at.strftime(if at.date() == now.date() { "%H:%M" } else { "%-d %b %H:%M" }).to_string()
}
