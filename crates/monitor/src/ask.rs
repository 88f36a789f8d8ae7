//! The door for commands and pages: one request in, one answer out.

mod actions;
mod alerts;
pub mod answers;
mod applications;
mod failover;
mod history;
mod masking;
mod notes;
#[cfg(test)]
mod php_classes;
mod profiles;
mod refresh;
mod sight;
mod tags;

use queen_monitor_store::queen::{BacklogProbe, BrokerConfig};
use queen_monitor_store::{Store, StoreError, Version};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::alerts::{AboutAlerts, ById, Listed, Receipts};
use self::answers::{Backlog, Health, Pruned, Refreshed, Supervisors};
use self::masking::Masking;
use crate::actions::{audit, forms};
use crate::inspect::{arguments, backlog, batches, failed, locks};
use crate::judge::{Observation, SilenceOrder, Summary};
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::model::times::{Range, Zone};
use crate::read::stale::Stale;
use crate::read::{failures, fleet, health, jobs, prometheus, supervisors};
use crate::record::spool::{DiskSpool, folder};
use crate::store::applications::{Change, open_for_reader};
use crate::store::prune;
use crate::{Error, Result};

/// All that a command or a page can ask. `now` is in seconds since 1970, and defaults to this machine's clock.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    /// Publishes this host's spool and folds, so that what is read next is current.
    Refresh,
    Jobs {
        #[serde(flatten)]
        query: jobs::Query,
        now: Option<u64>,
    },
    Failures {
        #[serde(flatten)]
        query: failures::Query,
        now: Option<u64>,
    },
    Job {
        job_id: String,
    },
    /// Horizon's copies of failed jobs.
    Copies,
    History {
        #[serde(flatten)]
        query: Box<crate::read::history::Query>,
        now: Option<u64>,
    },
    Profile {
        #[serde(flatten)]
        query: crate::read::profile::Query,
        now: Option<u64>,
    },
    ExportProfile {
        #[serde(flatten)]
        order: profiles::ExportOrder,
        now: Option<u64>,
    },
    Fleet,
    Workers,
    Supervisors,
    Health {
        /// Why the store has just failed to answer. It is then not waited for again.
        store_fault: Option<String>,
    },
    Applications {
        change: Option<Change>,
    },
    /// The SQL that makes our tables, for a database whose user may not.
    Tables,
    Metrics(prometheus::Scrape),
    /// A queue on a Queen broker.
    Backlog {
        broker: Box<BrokerConfig>,
        queue: String,
        consumer_group: String,
        /// Requests that name the same one share the broker's list of lags, which covers all its queues.
        survey: Option<String>,
    },
    /// The queues on a Queen broker that may be this consumer group's.
    BrokerQueues {
        broker: Box<BrokerConfig>,
        consumer_group: String,
    },
    MonitoredTags {
        tag: Option<String>,
    },
    MonitorTag {
        tag: String,
    },
    UnmonitorTag {
        tag: String,
    },
    TaggedJobs {
        tag: String,
    },
    /// Forgets what the filter matches.
    Prune {
        #[serde(flatten)]
        filter: prune::Filter,
        #[serde(default)]
        dry_run: bool,
    },
    /// What tells this host's store from another's. It reads no store.
    Vantage,
    /// Sets Laravel's own facts against what workers reported.
    Sight(Box<crate::judge::sight::Traces>),
    /// These two write to this host's spool, and never wait for the store.
    FailedOver(Box<crate::record::failover::Refusal>),
    FallbackFailed(Box<crate::record::failover::FailedJob>),
    /// Sends this host's spool, unless another process is at it or has just done so.
    SendIfDue,
    WatchedQueues(AboutAlerts<()>),
    /// Changes nothing.
    Judge(Box<AboutAlerts<Observation>>),
    /// Judges, records the incidents, and claims the messages that are owed.
    Check(Box<AboutAlerts<Observation>>),
    Settle(AboutAlerts<Receipts>),
    Alerts(AboutAlerts<Listed>),
    Silence(AboutAlerts<SilenceOrder>),
    Unsilence(AboutAlerts<ById>),
    Acknowledge(AboutAlerts<ById>),
    CloseIncident(AboutAlerts<ById>),
    FailedJobs {
        #[serde(flatten)]
        query: failed::Query,
        zone: Zone,
        now: Option<u64>,
    },
    Arguments {
        payload: String,
    },
    /// What a typed `since` and `until` mean.
    Range {
        since: String,
        until: String,
        zone: Zone,
        now: Option<u64>,
    },
    Drain(Box<backlog::Query>),
    Batches {
        #[serde(flatten)]
        query: batches::Query,
        now: Option<u64>,
    },
    LockSearch {
        held: Vec<locks::Held>,
    },
    LockClaims(locks::claims::Query),
    Locks {
        #[serde(flatten)]
        query: locks::Query,
        now: Option<u64>,
    },
    RecordAction {
        id: Option<String>,
        entry: Box<audit::Action>,
    },
    /// Notes on this host how far an action has got, after each job.
    NoteProgress(audit::progress::Counts),
    Claim {
        id: String,
        jobs: String,
    },
    Claims,
    /// Says whether a form has been sent before.
    SendForm {
        key: String,
    },
    AnswerForm {
        key: String,
        /// Null if it changed nothing, and may be sent again.
        answer: Option<forms::FormAnswer>,
    },
    StopAction {
        id: String,
        by: String,
    },
    Actions(audit::Query),
    /// A small JSON value that every host sees. Only the first release's package asks for notes.
    Note {
        name: String,
    },
    /// Replaces a note, or with a null value deletes it, if it is still at `version`.
    PutNote {
        name: String,
        value: Value,
        ttl: u64,
        version: Option<Version>,
    },
}

/// Answers commands and pages. It starts no thread.
pub struct Reader {
    settings: Settings,
    spool: DiskSpool,
    store: Option<Box<dyn Store + Send>>,
    /// Why this host's own workers were not heard at the last refresh.
    held_back: Option<Stale>,
    /// Why the last refresh could not reach the store. The history answers without it.
    outage: Option<StoreError>,
    /// With the survey that it serves.
    probe: Option<(Option<String>, BacklogProbe)>,
    lookups: actions::Lookups,
    progress: audit::progress::Progress,
    /// When the last refresh began, in milliseconds since 1970.
    refreshed_at_ms: u64,
}

impl Reader {
    pub fn new(settings: &Settings) -> Self {
        let settings = folder::for_reader(settings);
        Self {
            spool: DiskSpool::new(&settings),
            settings,
            store: None,
            held_back: None,
            outage: None,
            probe: None,
            lookups: Default::default(),
            progress: Default::default(),
            refreshed_at_ms: 0,
        }
    }

    /// JSON, except that the metrics are the page itself.
    pub fn answer(&mut self, request: Request) -> Result<String> {
        let masking = Masking::of(&request);
        self.unmasked_answer(request).map(|answer| masking.apply(answer, &self.settings.tag_keys))
    }

    fn unmasked_answer(&mut self, request: Request) -> Result<String> {
        let or_clock = |now: Option<u64>| now.unwrap_or_else(|| ThisMachine.wall_us() / 1_000_000);
        let groups = self.settings.queue_groups.clone();
        match request {
            Request::Refresh => {
                self.lookups = Default::default();
                let warnings = self.refresh();
                self.outage = if let Err(Error::Store(error)) = &warnings { Some(error.clone()) } else { None };
                self.close_dead_actions();
                to_json(Refreshed { warnings: warnings? })
            }
            Request::Jobs { query, now } => to_json(jobs::read(self.store()?, &query, &groups, or_clock(now))?),
            Request::Failures { query, now } => to_json(failures::read(self.store()?, query, or_clock(now))?),
            Request::Job { job_id } => to_json(self.job_report(&job_id)?),
            Request::Copies => to_json(crate::read::copies::all(&mut self.caught_up_history()?.0)?),
            Request::History { query, now } => to_json(self.search(&query, or_clock(now))?),
            Request::Profile { query, now } => to_json(self.profile(query, or_clock(now))?),
            Request::ExportProfile { order, now } => to_json(self.export_profile(&order, or_clock(now))?),
            Request::Fleet => {
                let held_back = self.held_back.clone();
                to_json(fleet::read(self.store()?)?.knowing(held_back))
            }
            Request::Workers => to_json(fleet::workers(self.store()?)?),
            Request::Supervisors => {
                to_json(Supervisors { instances: self.supervisors().transpose()?.unwrap_or_default() })
            }
            Request::Health { store_fault } => {
                let store = store_fault.map_or_else(|| self.store_health(), health::StoreHealth::unusable);
                to_json(Health { spool: health::of_spool(&self.spool, &self.settings), store })
            }
            Request::Applications { change } => to_json(self.applications(change.as_ref())?),
            Request::Tables => to_json(self.tables()?),
            Request::Metrics(scrape) => {
                let instances = self.supervisors();
                let figures = prometheus::render(self.store()?, &scrape, &groups, instances)?;
                Ok(figures + &Summary::read(self.store()?)?.metrics())
            }
            Request::Backlog { broker, queue, consumer_group, survey } => {
                let kept = self.probe.take().filter(|(own, _)| own.is_some() && *own == survey);
                let probe = kept.map_or_else(|| BacklogProbe::new(&broker), |(_, probe)| Ok(probe))?;
                to_json(Backlog::from(self.probe.insert((survey, probe)).1.measure(&queue, &consumer_group)?))
            }
            Request::BrokerQueues { broker, consumer_group } => {
                to_json(answers::BrokerQueues { queues: BacklogProbe::new(&broker)?.queues(&consumer_group)? })
            }
            Request::MonitoredTags { tag } => to_json(self.monitored_tags(tag.as_deref())?),
            Request::MonitorTag { tag } => to_json(self.monitor_tag(&tag)?),
            Request::UnmonitorTag { tag } => to_json(self.unmonitor_tag(&tag)?),
            Request::TaggedJobs { tag } => to_json(self.tagged_jobs(&tag)?),
            Request::Prune { filter, .. } if filter.is_empty() => {
                Err(Error::Invalid("Name a connection, a queue or a class to forget.".to_owned()))
            }
            Request::Prune { filter, dry_run } => to_json(Pruned::from(prune::run(self.store()?, &filter, dry_run)?)),
            Request::Vantage => to_json(self.vantage()),
            Request::Sight(traces) => to_json(self.sight(&traces)?),
            Request::FailedOver(refusal) => to_json(self.failed_over(*refusal)?),
            Request::FallbackFailed(job) => to_json(self.fallback_failed(*job)?),
            Request::SendIfDue => to_json(self.send_if_due()?),
            Request::WatchedQueues(ask) => self.in_session(ask, |session, ()| Ok(session.watched())),
            Request::Judge(ask) => self.in_session(*ask, |session, seen| Ok(session.judge(seen))),
            Request::Check(ask) => self.in_session(*ask, |session, seen| Ok(session.check(seen))),
            Request::Settle(ask) => self.in_session(ask, |session, sent| Ok(session.settle(&sent.receipts))),
            Request::Alerts(ask) => self.in_session(ask, |session, listed| session.list(listed.history_limit)),
            Request::Silence(ask) => self.in_session(ask, |session, order| session.silence(&order)),
            Request::Unsilence(ask) => self.in_session(ask, |session, named| session.unsilence(&named.id)),
            Request::Acknowledge(ask) => {
                self.in_session(ask, |session, named| session.acknowledge(&named.id, named.by))
            }
            Request::CloseIncident(ask) => self.in_session(ask, |session, named| session.forget(&named.id)),
            Request::FailedJobs { query, zone, now } => to_json(self.failed_jobs(&query, &zone, or_clock(now))?),
            Request::Arguments { payload } => to_json(arguments::of(&payload)),
            Request::Range { since, until, zone, now } => to_json(Range::typed(&since, &until, &zone, or_clock(now))?),
            Request::Drain(query) => to_json(self.drain(&query)),
            Request::Batches { query, now } => to_json(self.batches(&query, or_clock(now))),
            Request::LockSearch { held } => to_json(locks::search(self.store()?, &held)?),
            Request::LockClaims(query) => to_json(locks::claims::read(&query)),
            Request::Locks { query, now } => to_json(self.locks(&query, or_clock(now))?),
            Request::RecordAction { id, entry } => to_json(self.record_action(id.as_deref(), *entry)?),
            Request::NoteProgress(counts) => to_json(self.progress.note(&self.spool, &counts).is_ok()),
            Request::Claim { id, jobs } => to_json(audit::claim(self.store()?, &id, jobs)?),
            Request::Claims => to_json(self.claims()?),
            Request::SendForm { key } => to_json(forms::send(self.store()?, &key)?),
            Request::AnswerForm { key, answer } => to_json(forms::answer(self.store()?, &key, answer)?),
            Request::StopAction { id, by } => to_json(audit::stop(self.store()?, &id, &by)?),
            Request::Actions(query) => to_json(self.actions(&query)?),
            Request::Note { name } => self.note(&name),
            Request::PutNote { name, value, ttl, version } => self.put_note(&name, &value, ttl, version),
        }
    }

    fn store(&mut self) -> Result<&mut dyn Store> {
        let store = self.store.take().map_or_else(|| open_for_reader(&self.settings), Ok)?;
        Ok(&mut **self.store.insert(store))
    }

    fn supervisors(&self) -> Option<queen_monitor_store::Result<Vec<supervisors::Instance>>> {
        Some(supervisors::read(self.settings.supervisor_status.as_ref()?, ThisMachine.wall_us() / 1_000_000))
    }

    fn store_health(&mut self) -> health::StoreHealth {
        self.store().map_or_else(|error| health::StoreHealth::unusable(error.to_string()), health::of_store)
    }
}

fn to_json(answer: impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(&answer).expect("answers are plain data"))
}
