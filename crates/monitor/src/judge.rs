//! One judgement of the queues' health, and the alerts that follow from it.
//!
//! ```text
//! facts + rules -> findings -> incidents, one for each cause -> messages owed -> claimed -> sent
//!                     `-> verdict
//! ```
//!
//! Each kind of alert is one file in `kinds/`. [`judge`] is pure.
//! [`Session`] reads what it needs from the store, and keeps what it changed.

mod alert;
mod answers;
pub mod causes;
mod class_state;
mod digest;
pub mod drain;
mod event;
mod examine;
mod facts;
mod finding;
mod grouping;
mod incidents;
mod kinds;
mod log;
mod messages;
pub mod moment;
mod owing;
mod queue_state;
pub mod releases;
mod rules;
mod session;
pub mod sight;
mod silences;
mod state;
mod storage;
mod verdict;
pub mod workers;

use crate::model::words;

pub use answers::{AlertListing, Changed, Check, IncidentLine, Kept, Marked, Silenced, Watched};
pub use causes::marks::MarkOrder;
pub use class_state::{ClassStates, JudgedClass, Shown};
#[cfg(test)]
pub(crate) use event::event_schemas;
pub use examine::batches::JudgedBatches;
pub use facts::{Facts, Figures, Gathered};
pub use finding::{Finding, Link};
pub use kinds::{Kind, Severity};
pub use messages::{Message, Receipt};
pub use rules::{Config, Rules};
pub use session::{Observation, Session};
pub use silences::{Silence, SilenceOrder};
pub use state::State;
pub use storage::summary::Summary;
pub use verdict::{JudgedQueue, Judgement, Verdict};

/// What one look at the facts comes to.
pub struct Decision {
    pub judgement: Judgement,
    /// To be sent only once `state`, in which they are claimed, has been kept.
    pub messages: Vec<Message>,
    pub state: State,
}

/// Judges `facts` at `now`, in seconds since 1970. A check passes a `claim` that no other run has. A page passes none,
/// is given no messages, and drops the new state.
pub fn judge(facts: &Facts, rules: &Rules, mut state: State, now: u64, claim: Option<&str>) -> Decision {
    state.silences.retain(|silence| silence.until > now);
    let mut exam = examine::Examination::new(facts, rules, &mut state, now);
    state.checked_at = claim.map_or(state.checked_at, |_| Some(now));
    let mut findings = exam.findings(&mut state);
    incidents::follow(&mut findings, &exam, &mut state, claim.is_some());
    let mut messages = Vec::new();
    if let Some(claim) = claim {
        facts.current_figures().into_iter().for_each(|figures| state.remember(figures, now));
        owing::owe(&findings, &exam, &mut state);
        messages = messages::claim(rules, &mut state, now, claim);
        messages.extend(digest::claim(&messages, &exam, &mut state, claim));
    }
    Decision { judgement: verdict::of(findings, facts, rules, state.checked_at, now), messages, state }
}
