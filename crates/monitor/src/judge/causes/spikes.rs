//! A cause spikes when it has several times its usual share of its class's attempts, over a short and a long window.

use std::collections::BTreeMap;

use queen_monitor_store::Result;
use serde::{Deserialize, Serialize};

use crate::judge::State;
use crate::judge::state::Unknown;
use crate::model::attempt::CauseKind;
use crate::model::chance::{excess, share};
use crate::model::words::{duration, number, percent};
use crate::read::failures::{Counted, Records};
use crate::read::timeline::{Timeline, Timelines};
use crate::store::failures::{Group, Tally};
use crate::store::keys::FIVE_MINUTES;

/// Each window reaches back to the start of the step that this much ago lies in.
pub(in crate::judge) const SHORT_SECONDS: u64 = 180;
const LONG_SECONDS: u64 = 900;
/// Times the usual share. A spike that has begun goes on while the short window has the lower.
const SHORT_FACTOR: f64 = 5.0;
const LONG_FACTOR: f64 = 3.0;
const LEAST_ATTEMPTS: u64 = 10;
const SURPRISE: f64 = 12.0;
/// A usual share may have had this many attempts more, but for chance.
const DOUBT: u64 = 3;
/// Five times next to nothing is still no harm.
const LEAST_USUAL_SHARE: f64 = 0.0002;
/// Exceptions that a retry cures must reach this share.
const LEAST_RETRIED_SHARE: f64 = 0.1;
/// What a usual share must rest on.
const LEAST_USUAL_SECONDS: u64 = 600;
const LEAST_USUAL_ATTEMPTS: u64 = 20;
/// After this long a spike is the way things are.
pub(in crate::judge) const HELD_SECONDS: u64 = 86_400;

/// A cause's shares of its class's attempts. They are held while it spikes, or a long spike would become usual.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::judge) struct Usual {
    harmful: f64,
    all: f64,
    /// Those that the shares rest on.
    attempts: u64,
    held_since: u64,
    #[serde(flatten)]
    rest: Unknown,
}

pub(in crate::judge) struct Spike {
    pub(in crate::judge) usual: Usual,
    /// If not, it is of attempts that left their job a try.
    pub(in crate::judge) is_harmful: bool,
    /// In the short window: its attempts, and all of its class.
    pub(in crate::judge) count: u64,
    pub(in crate::judge) of: u64,
    since: u64,
}

impl Spike {
    pub(in crate::judge) fn percent(&self) -> f64 {
        100.0 * share(self.count, self.of)
    }

    pub(in crate::judge) fn usual_percent(&self) -> f64 {
        100.0 * if self.is_harmful { self.usual.harmful } else { self.usual.all }
    }

    pub(in crate::judge) fn in_words(&self, now: u64) -> String {
        let usual = match self.usual_percent() {
            ..0.01 => "under 0.01%".to_owned(),
            usual => percent(usual),
        };
        format!(
            "In the last {} it {} {} of {} attempts, which is {}. Its usual share is {usual}.",
            duration(now.saturating_sub(self.since)),
            if self.is_harmful { "failed" } else { "ended" },
            number(self.count),
            number(self.of.max(self.count)),
            percent(self.percent()),
        )
    }
}

fn first_steps(now: u64) -> [u64; 2] {
    [SHORT_SECONDS, LONG_SECONDS].map(|seconds| FIVE_MINUTES.step(now.saturating_sub(seconds)))
}

pub(super) fn may_spike(group: &Group, now: u64) -> bool {
    let [short, long] = first_steps(now).map(|step| group.steps.since(step).attempts);
    short > 0 && long >= LEAST_ATTEMPTS && !matches!(group.kind, CauseKind::Other | CauseKind::Lost)
}

/// By the id of their group. `whole_since` is when counting began.
pub(in crate::judge) fn among(
    records: &Records,
    timelines: &mut Timelines,
    state: &State,
    whole_since: Option<u64>,
    now: u64,
) -> Result<BTreeMap<String, Spike>> {
    let mut spikes = BTreeMap::new();
    for group in records.groups.values().filter(|group| may_spike(group, now)) {
        let id = format!("{:016x}", group.id);
        let held = state.spikes.get(&id).filter(|usual| now < usual.held_since + HELD_SECONDS);
        let usual = match held {
            Some(usual) => Some(usual.clone()),
            None => usual(group, timelines, whole_since, now)?,
        };
        spikes.extend(
            usual.and_then(|usual| spike(group, usual, held.is_some(), timelines.hour, now)).map(|own| (id, own)),
        );
    }
    Ok(spikes)
}

/// Over up to a week before the long window, but not before the cause existed. `None` if that is too little.
fn usual(group: &Group, timelines: &mut Timelines, whole_since: Option<u64>, now: u64) -> Result<Option<Usual>> {
    let (hour, [_, until]) = (timelines.hour, first_steps(now));
    let from = whole_since.unwrap_or(0).max(group.first_us / 1_000_000);
    let timeline = match now.saturating_sub(from) {
        _ if until < from + LEAST_USUAL_SECONDS => return Ok(None),
        _ if from >= hour.first_step => hour,
        ..82_800 => timelines.day()?,
        _ => timelines.week()?,
    };
    let (lately, attempts_lately) = (group.steps.since(until), hour.since(&group.class, until).ran());
    let since = |first: u64| {
        let attempts = timeline.since(&group.class, first).ran().saturating_sub(attempts_lately);
        let of = |counted: Counted| {
            let count = counted.of(group.steps.since(first)).saturating_sub(counted.of(lately));
            share(count, attempts)
        };
        let (harmful, all) = (of(Counted::as_harm(group.kind)), of(Counted::All));
        (attempts >= LEAST_USUAL_ATTEMPTS).then(|| Usual {
            harmful,
            all,
            attempts,
            held_since: now,
            rest: Unknown::new(),
        })
    };
    // The step in which the cause began also has attempts from before that.
    let first = timeline.tier.step(from).max(timeline.first_step);
    let later = Some(first + timeline.tier.seconds).filter(|step| *step < until);
    Ok(since(first).into_iter().chain(later.and_then(since)).max_by(|one, other| one.all.total_cmp(&other.all)))
}

fn spike(group: &Group, usual: Usual, has_begun: bool, hour: &Timeline, now: u64) -> Option<Spike> {
    let steps = first_steps(now);
    let [short, long]: [(Tally, u64); 2] =
        steps.map(|step| (group.steps.since(step), hour.since(&group.class, step).ran()));
    let doubt = share(DOUBT, usual.attempts);
    let stands_out = |counted: Counted, usual: f64, least_share: f64| {
        let usual = usual.max(LEAST_USUAL_SHARE);
        // A cause that is usual in a third of all attempts can never have five times that.
        let has = |(tally, of): (Tally, u64), factor: f64| {
            share(counted.of(tally), of) >= (factor * usual).min(usual.midpoint(1.0)).max(least_share)
        };
        let count = counted.of(long.0);
        let is_sure = count >= LEAST_ATTEMPTS && excess(count, (usual + doubt) * long.1 as f64) >= SURPRISE;
        has(short, LONG_FACTOR) && (has_begun || has(short, SHORT_FACTOR) && has(long, LONG_FACTOR) && is_sure)
    };
    let harm = Counted::as_harm(group.kind);
    let is_harmful = stands_out(harm, usual.harmful, 0.0);
    let count = if is_harmful { harm.of(short.0) } else { short.0.attempts };
    (is_harmful || stands_out(Counted::All, usual.all, LEAST_RETRIED_SHARE)).then_some(Spike {
        usual,
        is_harmful,
        count,
        of: short.1,
        since: steps[0],
    })
}
