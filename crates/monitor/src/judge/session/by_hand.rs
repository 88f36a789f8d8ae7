//! What people do to alerts: silence, acknowledge and close them, and mark their causes.

use super::Session;
use crate::judge::alert::Sending;
use crate::judge::causes::marks;
use crate::judge::rules::EVENT_ROUTE;
use crate::judge::silences::MAX_SILENCES;
use crate::judge::state::Incident;
use crate::judge::{Changed, Kept, Kind, MarkOrder, Marked, Silence, SilenceOrder, Silenced, State, incidents, log};
use crate::model::words::{line, remark};
use crate::read::failures::Records;
use crate::read::timeline::Timeline;
use crate::store::status::Status;
use crate::{Error, Result};

impl Session<'_> {
    pub fn silence(&mut self, order: &SilenceOrder) -> Result<Silenced> {
        let id = format!("{:08x}", self.machine.random() >> 32);
        let ((silence, named), kept) = self.by_hand(|state, now| {
            let silence = order.checked(&id, now)?;
            state.silences.retain(|silence| silence.until > now);
            if state.silences.len() >= MAX_SILENCES {
                return Err(Error::Invalid(format!(
                    "There are {MAX_SILENCES} silences already. End some, or use a *."
                )));
            }
            state.silences.push(silence.clone().into());
            log::follow_silences(state, None, now);
            let names = |own: &Incident| (own.class.clone(), own.connection.clone().zip(own.queue.clone()));
            Ok((silence, state.incidents.values().map(names).collect::<Vec<_>>()))
        })?;
        let now = self.now;
        let used = self.through(|store| Ok((Timeline::of_week(now).read(store)?, Status::read(store)?.ledger.queues)));
        let hints = used.map(|(week, queues)| {
            let classes = week.classes().map(|(class, _)| class).chain(named.iter().flat_map(|own| &own.0));
            let queues = queues.into_keys().chain(named.iter().filter_map(|own| own.1.clone()));
            silence.hints(&classes.collect::<Vec<_>>(), &queues.collect::<Vec<_>>())
        });
        Ok(Silenced { hints: hints.unwrap_or_default(), subject: silence.in_words(), silence, kept })
    }

    pub fn unsilence(&mut self, id: &str, by: Option<&str>) -> Result<Changed> {
        self.changed(|state, now| {
            let is_meant = |silence: &Silence| silence.id.eq_ignore_ascii_case(id.trim()) && silence.until > now;
            let place = state.silences.iter().position(|silence| is_meant(silence));
            let missing = || Error::Invalid(format!("No silence in force has the id \"{}\".", line(id)));
            let silence = state.silences.remove(place.ok_or_else(missing)?);
            log::follow_silences(state, by.map(remark).as_deref(), now);
            Ok((silence.in_words(), "The silence has ended.".to_owned()))
        })
    }

    /// `tells_ends` is whether the application sends recoveries at all.
    pub fn acknowledge(&mut self, id: &str, by: Option<&str>, tells_ends: bool) -> Result<Changed> {
        self.changed(|state, now| {
            let (id, by) = (open_id(state, id)?, by.map(remark));
            let incident = state.incidents.entry(id).or_default();
            incident.note(now, format!("Acknowledged{}.", log::by(by.as_deref())));
            if incident.acknowledged_at.is_none() {
                (incident.acknowledged_at, incident.acknowledged_by) = (Some(now), by);
            }
            let has_ending = incident.known_kind().and_then(Kind::sending).is_some_and(Sending::has_ending);
            let is_told = incident.notices.iter().any(|(route, notice)| route != EVENT_ROUTE && notice.is_told);
            let end = match tells_ends && has_ending && is_told {
                true => "No more reminders are sent, but its end is.",
                false => "No more is sent of it, not even its end.",
            };
            Ok((incident.title.clone(), format!("Acknowledged. {end}")))
        })
    }

    pub fn close(&mut self, id: &str, by: Option<&str>) -> Result<Changed> {
        self.changed(|state, now| {
            let (id, by) = (open_id(state, id)?, log::by(by.map(remark).as_deref()));
            let lead = &state.incidents[&id];
            let message = match lead.is_closable && !lead.is_unmeasured {
                true => "Closed. It opens again only if it happens again.",
                false => "Closed. If its cause is found again, a new incident opens.",
            };
            let title = lead.title.clone();
            // The effects that send nothing of their own go on as they are.
            let has_ending = |kind: &str| Kind::stored(kind).and_then(Kind::sending).is_some_and(Sending::has_ending);
            let effects = lead.effects.iter().filter(|effect| has_ending(&effect.kind)).map(|effect| effect.id.clone());
            for own in effects.chain([id.clone()]).collect::<Vec<_>>() {
                if let Some(incident) = state.incidents.get_mut(&own).filter(|incident| incident.is_open()) {
                    incident.note(now, format!("Closed{by}."));
                    incident.end(Some(&format!("It was closed{}.", if by.is_empty() { " by hand" } else { &by })), now);
                    state.closed.extend(incident.is_closable.then_some((own, now)));
                }
            }
            incidents::archive(state, &id);
            Ok((title, message.to_owned()))
        })
    }

    pub fn mark(&mut self, order: &MarkOrder) -> Result<Marked> {
        let records = Records::read(*self.store.as_mut().map_err(|error| error.clone())?)?;
        let (mark, kept) = self.by_hand(|state, now| order.apply(&records, state, now))?;
        Ok(Marked { message: marks::consequence(&mark), mark, kept })
    }

    /// `change` gives its subject and its message.
    fn changed(&mut self, change: impl Fn(&mut State, u64) -> Result<(String, String)>) -> Result<Changed> {
        self.by_hand(change).map(|((subject, message), kept)| Changed { subject, message, kept })
    }

    /// A person's change must reach every host, so it is refused without the store.
    fn by_hand<T>(&mut self, change: impl Fn(&mut State, u64) -> Result<T>) -> Result<(T, Kept)> {
        let loaded = self.load();
        self.change(loaded, |state, now, store_error| {
            let result = change(state, now)?;
            store_error.map_or(Ok((result, Vec::new())), |error| Err(error.clone().into()))
        })
    }
}

/// The id of an effect, or of a finding that another has taken over from, stands for the whole incident.
fn open_id(state: &State, typed: &str) -> Result<String> {
    let id = typed.trim().to_lowercase();
    let is_open = |id: &String| state.incidents.get(id).is_some_and(Incident::is_open);
    let lead = state.incidents.get(&id).and_then(|incident| incident.part_of.clone());
    lead.into_iter().chain([id]).find(is_open).ok_or_else(|| {
        Error::Invalid(format!(
            "No open incident has the id \"{}\". It may have ended, or no check has recorded it yet. \
             For the ids, which are not those of causes: php artisan queen:alerts",
            line(typed)
        ))
    })
}
