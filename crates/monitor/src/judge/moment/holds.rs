//! The jobs that were on hold at a past moment, by the audit list. A job's own record does not tell of a hold.

use queen_monitor_store::{Result, Store};

use crate::actions::audit::{self, ActionLine};
use crate::model::text::rfc3339;
use crate::store::depths::Place;

/// The holds and put-backs up to a moment, oldest first.
pub(super) struct Holds(Vec<ActionLine>);

impl Holds {
    pub(super) fn until(store: &mut dyn Store, at: u64) -> Result<Self> {
        let (query, moment) = (audit::Query { limit: usize::MAX, ..Default::default() }, rfc3339(at * 1_000_000));
        let actions = audit::list(store, &query)?.actions.into_iter().rev();
        Ok(Self(actions.filter(|own| own.started_at <= moment).collect()))
    }

    /// An action that names no queue cannot be laid to one.
    pub(super) fn on(&self, (connection, queue): &Place) -> u64 {
        let name = format!("{connection}:{queue}");
        let names_it = |own: &&ActionLine| own.subject.split([' ', ',']).any(|word| word == name);
        self.0.iter().filter(names_it).fold(0, |held, own| match own.action.as_str() {
            "hold" => held + own.done,
            "put_back" | "run_now" | "remove" => held.saturating_sub(own.done),
            _ => held,
        })
    }
}
