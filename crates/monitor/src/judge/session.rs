//! One request about alerts: read the state, change it, and keep it unless another host was quicker.

mod by_hand;

use crate::model::tags::Tagging;
use crate::store::depths;
use std::cell::LazyCell;
use std::collections::HashSet;

use queen_monitor_store::{Store, StoreError, Write};
use serde::Deserialize;

use super::class_state::{self, ClassStates, Shown};
use super::examine::batches::{self, JudgedBatches};
use super::facts::subject;
use super::state::Incident;
use super::storage::{self, Stored, history};
use super::{
    AlertListing, Check, Config, Facts, Figures, Gathered, IncidentLine, Judgement, Kept, Kind, Receipt, Rules, State,
    Summary, Watched, digest, drain, judge, messages, words,
};
use crate::model::machine::Machine;
use crate::read::stale::Stale;
use crate::read::{Window, jobs};
use crate::{Error, Result};

/// Each conflict is another host's success, so this is about how many hosts may check at the same instant.
const MAX_TRIES: usize = 200;

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observation {
    pub facts: Gathered,
    pub config: Config,
    /// From [`Watched`].
    pub open_before: HashSet<String>,
    #[serde(default)]
    pub told_by_official: Vec<(String, String, Option<String>)>,
}

pub struct Session<'a> {
    /// After one failure nothing more is asked of it.
    store: std::result::Result<&'a mut dyn Store, StoreError>,
    copies: Vec<String>,
    machine: &'a dyn Machine,
    now: u64,
    /// How far the application's idea of the time is from this machine's. It is 0 but in tests.
    offset: i64,
    /// Why this host's own workers are not being heard, which the store cannot tell.
    pub held_back: Option<Stale>,
    pub tagging: Tagging,
}

/// The state, and what is needed to replace it.
struct Loaded {
    state: State,
    stored: Stored,
}

impl<'a> Session<'a> {
    pub fn new(
        store: std::result::Result<&'a mut dyn Store, StoreError>,
        copies: Vec<String>,
        machine: &'a dyn Machine,
        now: Option<u64>,
    ) -> Self {
        let own = machine.wall_us() / 1_000_000;
        let now = now.unwrap_or(own);
        Self {
            store,
            copies,
            machine,
            now,
            offset: now as i64 - own as i64,
            held_back: None,
            tagging: Tagging::default(),
        }
    }

    pub fn watched(&mut self) -> Watched {
        let state = self.load().state;
        let place = |incident: &Incident| incident.connection.clone().zip(incident.queue.clone());
        let is_watched =
            |incident: &&Incident| incident.is_open() && incident.topic().kind.is_some_and(Kind::is_of_queues);
        let mut queues: Vec<_> = state.incidents.values().filter(is_watched).filter_map(place).collect();
        queues.sort();
        queues.dedup();
        let open = state.incidents.iter().filter(|(_, incident)| incident.is_open());
        Watched { open: open.map(|(id, incident)| incident.episode(id)).collect(), queues }
    }

    pub fn judge(&mut self, observation: Observation) -> Judgement {
        let loaded = self.load();
        let (facts, rules) = self.facts(observation, &loaded);
        judge(&facts, &rules, loaded.state, self.now, None).judgement
    }

    /// By the same judgement, for which few queues need be measured, or none.
    pub fn class_states(&mut self, observation: Observation, shown: &Shown) -> ClassStates {
        let loaded = self.load();
        let (facts, rules) = self.facts(observation, &loaded);
        class_state::of(shown, &judge(&facts, &rules, loaded.state, self.now, None).judgement.findings, &facts)
    }

    pub fn batches(&mut self, observation: Observation) -> JudgedBatches {
        let loaded = self.load();
        batches::judged(&self.facts(observation, &loaded).0)
    }

    pub fn drain(&mut self, observation: Observation, query: &drain::Query) -> Result<drain::BacklogReport> {
        let loaded = self.load();
        let ((facts, rules), now) = (self.facts(observation, &loaded), self.now);
        let day = jobs::Query::of(Window::Day);
        let usual = LazyCell::new(|| {
            self.through(|store| Ok(jobs::read(store, &day, &Default::default(), now)?.classes)).unwrap_or_default()
        });
        let unmeasured = || Error::Invalid(format!("The queue {} was not measured.", words::line(&query.queue)));
        drain::report(query, &facts, &rules, &usual).ok_or_else(unmeasured)
    }

    pub fn check(&mut self, observation: Observation) -> Check {
        let loaded = self.load();
        let (mut facts, rules) = self.facts(observation, &loaded);
        let (run, measured_at) = (self.machine.new_id(), self.now);
        let changed = self.change(loaded, |state, now, store_error| {
            // A store that refuses writes is losing the workers' reports too.
            if let Some(error) = store_error.filter(|error| !matches!(error, StoreError::Newer(_))) {
                facts.store_is_read_only |= facts.figures.is_ok() && !matches!(error, StoreError::Unreachable(_));
                facts.figures = Err(error.to_string());
            }
            let decision = judge(&facts, &rules, std::mem::take(state), now, Some(&run));
            *state = decision.state;
            let writes = vec![Summary::write(&decision.judgement)];
            Ok(((decision.judgement, decision.messages), writes))
        });
        let ((judgement, messages), kept) = changed.expect("a check refuses nothing");
        // A minute that could not be kept is a gap in the charts, and the store's fault is told by itself.
        self.through(|store| depths::record(store, measured_at, facts.depths()));
        Check { judgement, messages, kept }
    }

    pub fn settle(&mut self, receipts: &[Receipt]) -> Kept {
        let loaded = self.load();
        let changed = self.change(loaded, |state, now, _| {
            for receipt in receipts {
                match receipt.incidents.is_empty() {
                    true => digest::settle(receipt, state, now),
                    false => messages::settle(receipt, state, now),
                }
            }
            Ok(((), Vec::new()))
        });
        changed.expect("settling refuses nothing").1
    }

    pub fn list(&mut self, history_limit: usize) -> Result<AlertListing> {
        let Loaded { mut state, stored, .. } = self.load();
        let now = self.now;
        state.silences.retain(|silence| silence.until > now);
        let unarchived = std::mem::take(&mut state.unarchived);
        let history =
            history::read(*self.store.as_mut().map_err(|error| error.clone())?, unarchived, history_limit, now)?;
        let open = state.incidents.iter().filter(|(_, own)| own.is_open() && std::ptr::eq(state.lead_of(own), *own));
        let mut marks: Vec<_> = state.marks.values().map(|stored| stored.mark.clone()).collect();
        marks.sort_by_key(|mark| std::cmp::Reverse(mark.at));
        let mut open: Vec<_> = open.map(|(id, incident)| IncidentLine::of(id, incident, &state)).collect();
        open.sort_by(|a, b| (a.since, &a.subject, &a.kind).cmp(&(b.since, &b.subject, &b.kind)));
        Ok(AlertListing {
            open,
            history: history.lines,
            history_is_cut: history.is_cut,
            silences: state.silences.iter().map(|stored| stored.silence.clone()).collect(),
            marks,
            checked_at: state.checked_at,
            warnings: stored.fault.iter().map(StoreError::to_string).chain(history.warnings).collect(),
            kinds: Kind::alert_names(),
        })
    }

    fn through<T>(&mut self, ask: impl FnOnce(&mut dyn Store) -> queen_monitor_store::Result<T>) -> Option<T> {
        ask(*self.store.as_mut().ok()?).map_err(|error| self.store = Err(error)).ok()
    }

    fn load(&mut self) -> Loaded {
        let mut stored = self.through(Stored::read).unwrap_or_default();
        // By the store's clock, hosts agree on when a claim or a throttle window ends.
        let by_store = stored.clock().map(|clock| clock.saturating_add_signed(self.offset));
        self.now = by_store.filter(|time| time.abs_diff(self.now) > 2).unwrap_or(self.now);
        let state = storage::newest(stored.state.take(), &self.copies, self.now);
        Loaded { state, stored }
    }

    fn facts(&mut self, observation: Observation, loaded: &Loaded) -> (Facts, Rules) {
        let Observation { facts: mut gathered, config, open_before, told_by_official } = observation;
        gathered.tagging = self.tagging.clone();
        let rules = Rules::from(config);
        let figures = match (&gathered.store_error, &mut self.store) {
            (Some(error), _) => Err(error.clone()),
            (None, Err(error)) => Err(error.to_string()),
            (None, Ok(store)) => Figures::read(*store, &rules, &loaded.state, self.held_back.clone(), self.now)
                .map_err(|error| error.to_string()),
        };
        let told_by_official = told_by_official
            .iter()
            .map(|(connection, queue, group)| subject(connection, queue, group.as_deref()))
            .collect();
        let state_fault = loaded.stored.fault.as_ref().map(|fault| fault.diagnosis().clone());
        (Facts { gathered, figures, store_is_read_only: false, open_before, told_by_official, state_fault }, rules)
    }

    /// `change` is run again if another host was quicker, and once more, with the error, if the store fails.
    fn change<T>(
        &mut self,
        mut loaded: Loaded,
        mut change: impl FnMut(&mut State, u64, Option<&StoreError>) -> Result<(T, Vec<Write>)>,
    ) -> Result<(T, Kept)> {
        for tries in 1.. {
            let (mut state, now, store_error) = (loaded.state.clone(), self.now, self.store.as_ref().err().cloned());
            state.is_apart |= store_error.is_some();
            let (result, mut writes) = change(&mut state, now, store_error.as_ref())?;
            (state.revision, state.written_at, state.is_apart) = (state.revision + 1, now, store_error.is_some());
            if store_error.is_none() {
                writes.extend(history::writes(&mut state.unarchived, &self.machine.new_id(), now));
                match self.through(|store| loaded.stored.replace(store, &state, writes)) {
                    Some(true) => {}
                    Some(false) if tries < MAX_TRIES => {
                        loaded = self.load();
                        continue;
                    }
                    Some(false) => {
                        self.store =
                            Err(StoreError::Unavailable("Other checks kept changing the record of alerts.".into()));
                        continue;
                    }
                    None => continue,
                }
            }
            let store_error = store_error.map(|error| error.to_string());
            return Ok((result, Kept { copy: storage::to_copy(&state), revision: state.revision, store_error }));
        }
        unreachable!("a change without the store always ends")
    }
}
