//! What people did about an incident, and what else befell it. It goes with the incident into the history.

use serde::{Deserialize, Serialize};

use super::state::Incident;
use super::{Silence, State};
use crate::model::words::duration;

const MAX_ENTRIES: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "IncidentNote"))]
pub struct LogEntry {
    pub at: u64,
    pub text: String,
}

impl Incident {
    pub(super) fn note(&mut self, at: u64, text: String) {
        self.log.push(LogEntry { at, text });
        self.log.drain(..self.log.len().saturating_sub(MAX_ENTRIES));
    }
}

/// " by" and the name, if there is one.
pub(super) fn by(name: Option<&str>) -> String {
    name.map(|name| format!(" by {name}")).unwrap_or_default()
}

/// Notes each silence that has come over an open incident, or left it. `ended_by` is who has just ended one.
pub(super) fn follow_silences(state: &mut State, ended_by: Option<&str>, now: u64) {
    let leads = state.incidents.iter().filter(|(_, incident)| incident.is_open() && incident.part_of.is_none());
    let changes = leads.filter_map(|(id, incident)| {
        let silence = state.silence_of(incident).map(|stored| &stored.silence);
        (silence.map(|own| &own.id) != incident.silence_id.as_ref()).then(|| (id.clone(), silence.cloned()))
    });
    for (id, silence) in changes.collect::<Vec<_>>() {
        let incident = state.incidents.entry(id).or_default();
        let text = match (&silence, ended_by) {
            (Some(Silence { since, until, reason, by: author, .. }), _) => {
                format!("Silenced for {}{}: {reason}", duration(until.saturating_sub(*since)), by(author.as_deref()))
            }
            (None, Some(_)) => format!("The silence was ended{}.", by(ended_by)),
            (None, None) => "The silence is over.".to_owned(),
        };
        incident.note(now, text);
        incident.silence_id = silence.map(|silence| silence.id);
    }
}
