//! The door for commands and pages: one request in, one answer out.

mod actions;
mod alerts;
pub mod answers;
mod history;
#[cfg(test)]
mod php_classes;
mod profiles;

use std::time::{Duration, Instant};

use queen_monitor_store::queen::{BacklogProbe, BrokerConfig};
use queen_monitor_store::{Commit, MAX_VALUE_BYTES, Store, StoreError, Version, Write};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::alerts::{AboutAlerts, ById, Listed, Receipts};
use self::answers::{Backlog, Health, MonitoredTags, Note, NoteWritten, Pruned, Refreshed, Supervisors, TaggedJobs};
use crate::act::{arguments, audit, backlog, batches, failed, locks};
use crate::format::Format;
use crate::judge::{Observation, SilenceOrder, Summary};
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::publish::{Outbox, wait_for_turn};
use crate::read::stale::Stale;
use crate::read::{failures, fleet, health, jobs, prometheus, supervisors};
use crate::record::spool::DiskSpool;
use crate::store::fold::lease::CaughtUp;
use crate::store::prune;
use crate::store::stuck::SILENCE_SECONDS;
use crate::store::tags;
use crate::store::{fold, keys};
use crate::{Error, Result};

/// For each of waiting for the turn, sending and folding. What is left over is the next reader's.
const PATIENCE: Duration = Duration::from_millis(2500);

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
    Metrics(prometheus::Scrape),
    /// A queue on a Queen broker.
    Backlog {
        broker: Box<BrokerConfig>,
        queue: String,
        consumer_group: String,
    },
    /// The queues on a Queen broker that may be this consumer group's.
    BrokerQueues {
        broker: Box<BrokerConfig>,
        consumer_group: String,
    },
    MonitoredTags,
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
        now: Option<u64>,
    },
    Arguments {
        payload: String,
    },
    Drain(Box<backlog::Query>),
    Batches {
        #[serde(flatten)]
        query: batches::Query,
        now: Option<u64>,
    },
    KilledClasses {
        now: Option<u64>,
    },
    Locks {
        #[serde(flatten)]
        query: locks::Query,
        now: Option<u64>,
    },
    RecordAction {
        id: Option<String>,
        entry: Box<audit::Action>,
    },
    StopAction {
        id: String,
        by: String,
    },
    Actions(audit::Query),
    /// A small JSON value that every host sees.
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
}

impl Reader {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), spool: DiskSpool::new(settings), store: None, held_back: None, outage: None }
    }

    /// JSON, except that the metrics are the page itself.
    pub fn answer(&mut self, request: Request) -> Result<String> {
        let or_clock = |now: Option<u64>| now.unwrap_or_else(|| ThisMachine.wall_us() / 1_000_000);
        let groups = self.settings.queue_groups.clone();
        match request {
            Request::Refresh => {
                let warnings = self.refresh();
                self.outage = if let Err(Error::Store(error)) = &warnings { Some(error.clone()) } else { None };
                to_json(Refreshed { warnings: warnings? })
            }
            Request::Jobs { query, now } => to_json(jobs::read(self.store()?, &query, &groups, or_clock(now))?),
            Request::Failures { query, now } => to_json(failures::read(self.store()?, query, or_clock(now))?),
            Request::Job { job_id } => to_json(self.story(&job_id)?),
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
                to_json(Health { spool: health::of_spool(&self.spool), store })
            }
            Request::Metrics(scrape) => {
                let instances = self.supervisors();
                let figures = prometheus::render(self.store()?, &scrape, &groups, instances)?;
                Ok(figures + &Summary::read(self.store()?)?.metrics())
            }
            Request::Backlog { broker, queue, consumer_group } => {
                to_json(Backlog::from(BacklogProbe::new(&broker)?.measure(&queue, &consumer_group)?))
            }
            Request::BrokerQueues { broker, consumer_group } => {
                to_json(answers::BrokerQueues { queues: BacklogProbe::new(&broker)?.queues(&consumer_group)? })
            }
            Request::MonitoredTags => to_json(MonitoredTags { monitored: tags::monitored::read(self.store()?)? }),
            Request::MonitorTag { tag } => self.change_tags(&tag, tags::monitored::add),
            Request::UnmonitorTag { tag } => self.change_tags(&tag, tags::monitored::remove),
            Request::TaggedJobs { tag } => {
                let tag = clean_tag(&tag)?;
                to_json(TaggedJobs {
                    jobs: tags::records::newest(self.store()?, tag)?,
                    limit: tags::records::MAX_PER_TAG,
                    tag: tag.to_owned(),
                })
            }
            Request::Prune { filter, .. } if filter.is_empty() => {
                Err(Error::Invalid("Name a connection, a queue or a class to forget.".to_owned()))
            }
            Request::Prune { filter, dry_run } => to_json(Pruned::from(prune::run(self.store()?, &filter, dry_run)?)),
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
            Request::FailedJobs { query, now } => to_json(self.failed_jobs(&query, or_clock(now))?),
            Request::Arguments { payload } => to_json(arguments::of(&payload)),
            Request::Drain(query) => to_json(self.drain(&query)),
            Request::Batches { query, now } => to_json(self.batches(&query, or_clock(now))),
            Request::KilledClasses { now } => to_json(locks::killed_classes(self.store()?, or_clock(now))?),
            Request::Locks { query, now } => to_json(self.locks(&query, or_clock(now))?),
            Request::RecordAction { id, entry } => {
                to_json(audit::record(self.store()?, id.as_deref(), *entry, &ThisMachine)?)
            }
            Request::StopAction { id, by } => to_json(audit::stop(self.store()?, &id, &by)?),
            Request::Actions(query) => to_json(audit::list(self.store()?, &query)?),
            Request::Note { name } => self.note(&name),
            Request::PutNote { name, value, ttl, version } => self.put_note(&name, &value, ttl, version),
        }
    }

    fn store(&mut self) -> Result<&mut dyn Store> {
        let store = self.store.take().map_or_else(|| self.settings.store.open_for_reader(), Ok)?;
        Ok(&mut **self.store.insert(store))
    }

    /// Runs `work` as this host's sender, if any worker has ever run here.
    fn with_outbox<T>(&mut self, format: Format, work: impl FnOnce(&mut Outbox) -> Result<T>) -> Result<Option<T>> {
        let (spool, settings) = (DiskSpool::of_format(&self.settings, format), self.settings.clone());
        if matches!(spool.path().try_exists(), Ok(false)) {
            return Ok(None);
        }
        let Some(_turn) = wait_for_turn(&spool, PATIENCE)? else { return Ok(None) };
        work(&mut Outbox {
            spool: &spool,
            store: self.store()?,
            machine: &ThisMachine,
            settings: &settings,
            logs: false,
        })
        .map(Some)
    }

    /// Gives warnings: faults that leave the numbers readable but perhaps behind.
    fn refresh(&mut self) -> Result<Vec<String>> {
        let (started, mut faults, mut published_to) = (Instant::now(), Vec::new(), Vec::new());
        for format in Format::ALL {
            let in_time = &mut || started.elapsed() < 2 * PATIENCE;
            let published = self.with_outbox(format, |outbox| match format {
                Format::CURRENT => outbox.publish(in_time),
                _ => outbox.publish_leftovers(in_time),
            });
            published_to.extend(matches!(published, Ok(Some(_))).then_some(format));
            faults.extend(published.map_or_else(|error| vec![error], |published| published.unwrap_or_default().faults));
            if let Some(at) = faults.iter().position(|fault| matches!(fault, Error::Store(StoreError::Unreachable(_))))
            {
                return Err(faults.swap_remove(at));
            }
        }
        self.held_back = self.why_held_back(&faults, published_to.contains(&Format::CURRENT));
        let (groups, started) = (self.settings.queue_groups.clone(), Instant::now());
        let caught_up = fold::lease::catch_up(self.store()?, &published_to, &groups, &|| started.elapsed() < PATIENCE);
        let CaughtUp { faults: fold_faults, behind_seconds } = caught_up?;
        faults.extend(fold_faults.into_iter().map(Error::from));
        let mut warnings: Vec<String> = faults.iter().map(Error::to_string).collect();
        warnings.dedup();
        warnings.extend(behind_seconds.map(|seconds| {
            format!(
                "These figures are at least {seconds} seconds behind: what the workers have sent is not being added \
                 up. Nothing is lost. Look for the store's faults in the workers' logs."
            )
        }));
        let stuck = self.held_back.iter().filter(|_| !published_to.contains(&Format::CURRENT) && faults.is_empty());
        warnings.extend(stuck.map(|stale| format!("{} {}", stale.message, stale.cure)));
        warnings.extend(self.settings.older_package_notice());
        for file in self.spool.damaged_files().iter().map(|file| file.display().to_string()) {
            if !warnings.iter().any(|warning| warning.contains(&file)) {
                warnings.push(format!(
                    "A damaged file was set aside as {file}, and what it held is missing from these numbers. Delete it \
                     once you have no use for it."
                ));
            }
        }
        Ok(warnings)
    }

    fn why_held_back(&self, faults: &[Error], had_turn: bool) -> Option<Stale> {
        let refusal = faults.iter().find_map(|fault| match fault {
            Error::Store(error @ (StoreError::Unavailable(_) | StoreError::Refused(_))) => Some(Stale::refused(error)),
            _ => None,
        });
        refusal.or_else(|| {
            let silent_seconds = ThisMachine.uptime_us().saturating_sub(self.spool.last_send_us()?) / 1_000_000;
            let is_stuck = !had_turn && silent_seconds >= SILENCE_SECONDS && matches!(self.spool.take_turn(), Ok(None));
            let lock = self.spool.turn_path().display().to_string();
            is_stuck.then(|| Stale::sender_stuck(&self.settings.host(), &lock, silent_seconds))
        })
    }

    fn change_tags(&mut self, tag: &str, change: fn(&mut dyn Store, &str) -> Result<Vec<String>>) -> Result<String> {
        let monitored = change(self.store()?, clean_tag(tag)?)?;
        // Only spares this host's workers the wait for their next send.
        let _ = self.with_outbox(Format::CURRENT, |outbox| outbox.adopt_tag_list(&monitored));
        to_json(MonitoredTags { monitored })
    }

    fn supervisors(&self) -> Option<queen_monitor_store::Result<Vec<supervisors::Instance>>> {
        Some(supervisors::read(self.settings.supervisor_status.as_ref()?, ThisMachine.wall_us() / 1_000_000))
    }

    fn store_health(&mut self) -> health::StoreHealth {
        self.store().map_or_else(|error| health::StoreHealth::unusable(error.to_string()), health::of_store)
    }

    fn note(&mut self, name: &str) -> Result<String> {
        let store = self.store()?;
        let Some(entry) = store.get_one(&keys::note(name))? else {
            return to_json(Note::default());
        };
        let value: Value =
            serde_json::from_str(&crate::store::packed::unpack::<String>(store, &entry)?).unwrap_or_default();
        to_json(Note { value, version: Some(entry.version), age_seconds: Some(entry.age_ms / 1000) })
    }

    fn put_note(&mut self, name: &str, value: &Value, ttl: u64, version: Option<Version>) -> Result<String> {
        let (key, packed) = (keys::note(name), crate::store::packed::to_value_in(Format::One, &value.to_string()));
        if packed.len() > MAX_VALUE_BYTES {
            return Err(Error::Invalid(format!(
                "The note {name} is over {} bytes.",
                crate::store::packed::VALUE_BUDGET
            )));
        }
        let write = if value.is_null() { Write::delete(key) } else { Write::put(key, packed, Some(ttl.max(1))) };
        to_json(match self.store()?.commit(&[write.guarded(version)], &[])? {
            Commit::Applied { versions, .. } => NoteWritten { applied: true, version: versions.first().copied() },
            Commit::Conflict => NoteWritten { applied: false, version: None },
        })
    }
}

fn clean_tag(tag: &str) -> Result<&str> {
    crate::model::tags::clean(tag.as_bytes()).map_err(|flaw| Error::Invalid(flaw.to_string()))
}

fn to_json(answer: impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(&answer).expect("answers are plain data"))
}
