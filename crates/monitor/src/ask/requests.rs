//! The one definition of what the Laravel package can ask. `bin/generate-boundary` writes its PHP side from this table.
//!
//! A row reads `Name(whole: Type) { field: Type } -> Answer, Needs, masking = code;`. The fields of the type in
//! round brackets are the request's own. `Needs` is a case of `Native\Needs`, and `masking` a function of [`masking`].

use super::past;
use crate::inspect::{replay, top};
use crate::read::depths;
use queen_monitor_store::queen::{Backlog, BacklogProbe, BrokerConfig};
use serde::Deserialize;

use super::alerts::KnownState;
use super::applications::{Applications, Tables};
use super::doctor::DoctorReport;
use super::{Reader, answers, failover, masking, profiles};
use crate::Result;
use crate::actions::{audit, forms};
use crate::doctor::Setup;
use crate::inspect::{arguments, batches, failed, locks, waiting};
use crate::judge::{self, sight};
use crate::model::times::{Range, Zone};
use crate::read::{copies, failures, fleet, history, job_report, jobs, profile, prometheus};
use crate::record::failover::{FailedJob, Refusal};
use crate::store::stop_orders::{self, StopOrder};
use crate::store::{applications, prune};

macro_rules! requests {
    (|$reader:ident, $now:ident, $zone:ident| $(
        $(#[$note:meta])*
        $name:ident $(($whole:ident: $whole_type:ty))? $({ $($(#[$field_note:meta])* $field:ident: $type:ty),+ $(,)? })?
            -> $answer:ty, $needs:ident, $masking:ident = $code:expr;
    )+) => {
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(tag = "ask", rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "there is one at a time")]
        pub(super) enum Question {
            $($(#[$note])* $name {
                $(#[serde(flatten)] $whole: $whole_type,)?
                $($($(#[$field_note])* $field: $type,)+)?
            },)+
        }

        impl Question {
            pub(super) fn answer(self, $reader: &mut Reader, $now: u64, $zone: Zone) -> Result<String> {
                Ok(match self {
                    $(Self::$name { $($whole,)? $($($field,)+)? } => {
                        let answer: $answer = $code;
                        masking::$masking(answer, &$reader.settings.tag_keys)
                    })+
                })
            }

            /// What each needs, and its answer, in the order of the table.
            #[cfg(test)]
            pub(super) fn rows(types: &mut schemars::SchemaGenerator) -> Vec<(&'static str, schemars::Schema)> {
                vec![$((stringify!($needs), types.subschema_for::<$answer>())),+]
            }
        }
    };
}

requests! { |reader, now, zone|
    /// Publishes this host's spool and folds, so that what is read next is current.
    Refresh -> answers::Refreshed, Store, plain = reader.refresh_all()?;
    Jobs(query: jobs::Query) -> jobs::Report, Figures, plain =
        reader.jobs(&jobs::Query { period: query.period.in_zone(zone), ..query }, now)?;
    Failures(query: failures::Query) { class: Option<String>, search: Option<String> }
        -> failures::Report, Figures, report = reader.failures(failures::Query { period: query.period.in_zone(zone) }, [class, search], now)?;
    Fleet -> fleet::Fleet, Figures, plain = fleet::read(reader.store()?)?.knowing(reader.held_back.clone());
    Workers -> fleet::Workers, Figures, report = judge::workers::report(reader.store()?, now)?;
    Supervisors -> answers::Supervisors, Nothing, plain =
        answers::Supervisors { instances: reader.supervisors().transpose()?.unwrap_or_default() };
    Metrics(scrape: prometheus::Scrape) -> String, Figures, metrics = reader.metrics(&scrape)?;
    Profile(query: profile::Query) { #[serde(default)] alerts: judge::Config } -> profile::Report, Figures, report =
        reader.profile(profile::Query { period: query.period.in_zone(zone), ..query }, alerts, now)?;
    ExportProfile(order: profiles::ExportOrder) -> profile::export::Export, Figures, plain =
        reader.export_profile(&order, now)?;
    /// Forgets what the filter matches.
    Prune(filter: prune::Filter) { #[serde(default)] dry_run: bool } -> answers::Pruned, Figures, plain =
        reader.prune(&filter, dry_run)?;

    Job { job_id: String } -> job_report::JobReport, FiguresIfAny, report = reader.job_report(&job_id)?;
    /// Horizon's copies of failed jobs.
    Copies -> copies::Copies, FiguresIfAny, plain = copies::all(&mut reader.caught_up_history()?.0)?;
    History(query: history::Query) -> history::Report, FiguresIfAny, report = reader.search(query, zone, now)?;

    /// What a typed `since` and `until` mean, unless nothing of that time is on record.
    RecordedRange { since: String, until: String } -> Range, FiguresIfAny, plain =
        reader.recorded_range(&since, &until, &zone, now)?;
    /// The same for one time.
    RecordedMoment { at: String } -> past::RecordedMoment, Figures, plain = reader.recorded_moment(&at, &zone, now)?;
    Moment(query: judge::moment::Query) -> past::CoveredMoment, Figures, report = reader.moment(query)?;
    Depths(query: depths::Query) -> depths::Report, Figures, plain = {
        let query = depths::Query { period: query.period.in_zone(zone), ..query };
        reader.with_whole_history(|store, history| depths::read(store, history, &query, now))?
    };
    Top(query: top::Query) -> top::Report, FiguresIfAny, report =
        reader.top(&top::Query { period: query.period.in_zone(zone), ..query }, now)?;
    Replay(query: replay::Query) -> replay::Report, FiguresIfAny, plain =
        reader.replay(replay::Query { period: query.period.in_zone(zone), ..query }, now)?;
    /// The places of those among the connections and queues that a typed filter takes.
    QueuesAmong { typed: String, queues: Vec<(String, String)> } -> answers::Places, Nothing, plain =
        answers::Places::taken_by(&typed, &queues);
    Doctor { setup: Setup } -> DoctorReport, Nothing, plain = reader.doctor(&setup, now);
    Applications { change: Option<applications::Change> } -> Applications, Store, plain =
        reader.applications(change.as_ref())?;
    /// The SQL that makes our tables, for a database whose user may not.
    Tables -> Tables, Nothing, plain = reader.tables()?;
    /// What tells this host's store from another's.
    Vantage -> answers::OwnVantage, Nothing, plain = answers::OwnVantage { vantage: reader.vantage() };
    /// Sets Laravel's own facts against what workers reported.
    Sight(traces: sight::Traces) -> sight::Sight, Figures, plain = reader.sight(&traces)?;

    /// A queue on a Queen broker.
    Backlog {
        #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        broker: BrokerConfig,
        queue: String,
        consumer_group: String,
        /// Requests that name the same one share the broker's list of lags, which covers all its queues.
        survey: Option<String>,
    } -> Backlog, Broker, plain = reader.probe(&broker, survey)?.measure(&queue, &consumer_group)?;
    /// The queues on a Queen broker that may be this consumer group's.
    BrokerQueues {
        #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
        broker: BrokerConfig,
        consumer_group: String,
    } -> answers::BrokerQueues, Broker, plain =
        answers::BrokerQueues { queues: BacklogProbe::new(&broker)?.queues(&consumer_group)? };

    MonitoredTags { tag: Option<String> } -> answers::MonitoredTags, Store, report =
        reader.monitored_tags(tag.as_deref())?;
    MonitorTag { tag: String } -> answers::MonitoredTags, Figures, report = reader.monitor_tag(&tag)?;
    UnmonitorTag { tag: String } -> answers::MonitoredTags, Figures, report = reader.unmonitor_tag(&tag)?;
    TaggedJobs { tag: String } -> answers::TaggedJobs, Figures, report = reader.tagged_jobs(&tag)?;

    /// Writes to this host's spool that a connection has refused a dispatch.
    FailedOver(refusal: Refusal) -> (), Nothing, plain = reader.failed_over(refusal)?;
    /// Writes to this host's spool that a job has failed in the process that dispatched it.
    FallbackFailed(job: FailedJob) -> (), Nothing, plain = reader.fallback_failed(job)?;
    /// Sends this host's spool, unless another process is at it or has just done so.
    SendIfDue -> failover::Sent, Store, plain = reader.send_if_due()?;

    WatchedQueues { known: KnownState } -> judge::Watched, Store, plain = reader.session(known, now).watched();
    /// Changes nothing.
    Judge { known: KnownState, seen: judge::Observation } -> judge::Judgement, Nothing, plain =
        reader.session(known, now).judge(seen);
    /// The state of each batch among the facts.
    JudgeBatches { known: KnownState, seen: judge::Observation } -> judge::JudgedBatches, Nothing, plain =
        reader.session(known, now).batches(seen);
    ClassStates { known: KnownState, seen: judge::Observation, shown: judge::Shown } -> judge::ClassStates,
        Figures, plain = reader.session(known, now).class_states(seen, &shown);
    /// Judges, records the incidents, and claims the messages that are owed.
    Check { known: KnownState, seen: judge::Observation } -> judge::Check, Store, plain =
        reader.session(known, now).check(seen);
    Settle { known: KnownState, receipts: Vec<judge::Receipt> } -> judge::Kept, Store, plain =
        reader.session(known, now).settle(&receipts);
    Alerts { known: KnownState, history_limit: usize } -> judge::AlertListing, Store, plain =
        reader.session(known, now).list(history_limit)?;
    Silence { known: KnownState, order: judge::SilenceOrder } -> judge::Silenced, Store, plain =
        reader.session(known, now).silence(&order)?;
    Unsilence { known: KnownState, id: String, by: Option<String> } -> judge::Changed, Store, plain =
        reader.session(known, now).unsilence(&id, by.as_deref())?;
    Acknowledge { known: KnownState, id: String, by: Option<String>, tells_ends: bool } -> judge::Changed, Store, plain =
        reader.session(known, now).acknowledge(&id, by.as_deref(), tells_ends)?;
    CloseIncident { known: KnownState, id: String, by: Option<String> } -> judge::Changed, Store, plain =
        reader.session(known, now).close(&id, by.as_deref())?;
    /// Marks a cause of failure as fixed or as expected.
    Mark { known: KnownState, order: judge::MarkOrder } -> judge::Marked, Figures, plain =
        reader.session(known, now).mark(&order)?;

    FailedJobs(query: failed::Query) -> failed::FailedMatches, FiguresIfAny, plain =
        reader.failed_jobs(&query, &zone, now)?;
    Arguments { payload: String } -> arguments::Arguments, Nothing, plain = arguments::of(&payload);
    /// What a typed `since` and `until` mean.
    Range { since: String, until: String } -> Range, Nothing, plain = Range::typed(&since, &until, &zone, now)?;
    Drain(query: judge::drain::Query) { known: KnownState, seen: judge::Observation }
        -> judge::drain::BacklogReport, Nothing, plain = reader.session(known, now).drain(seen, &query)?;
    Batches(query: batches::Query) -> batches::BatchLines, FiguresIfAny, plain = reader.batches(&query, now);
    BatchJobs(query: batches::search::Query) -> batches::search::FoundJobs, Nothing, plain =
        batches::search::read(&query, now);
    LockSearch { held: Vec<locks::Held> } -> locks::LockSearch, Figures, plain = locks::search(reader.store()?, &held)?;
    LockClaims(query: locks::claims::Query) -> locks::claims::LockClaims, Nothing, plain = locks::claims::read(&query);
    Locks(query: locks::Query) -> locks::LockReport, Figures, plain = reader.locks(&query, now)?;

    /// Sets what `queen_monitor_sift()` goes by: this filter, and an empty selection or one that was saved.
    BeginSifting { filter: waiting::Filter, selection: Option<String> } -> (), Nothing, plain =
        reader.begin_sifting(&filter, selection.as_deref())?;
    Chosen -> waiting::Chosen, Nothing, plain = reader.sieve()?.chosen();
    /// Ends the sifting, and keeps what it chose for an hour.
    SaveSelection -> answers::SavedSelection, Store, plain = reader.save_selection()?;
    WaitingJobs { payloads: Vec<String> } -> waiting::WaitingLines, Nothing, plain =
        waiting::describe(&payloads, &reader.settings.tagging());
    QueuePace { connection: String, queue: String } -> waiting::QueuePace, FiguresIfAny, plain =
        reader.queue_pace(&connection, &queue);
    RunningJobs { filter: waiting::Filter, queue: Option<String>, #[serde(default)] queues: Vec<(String, String)> }
        -> waiting::running::RunningJobs, FiguresIfAny, plain = reader.running_jobs(&filter, queue.as_deref(), &queues)?;
    StopJob { order: StopOrder, is_withdrawn: bool } -> (), Store, plain =
        stop_orders::set(reader.store()?, &order, is_withdrawn)?;
    /// Jobs have left a queue by an action of ours, which is no sign of a worker that we do not see.
    ForgetDepths -> (), Store, plain = sight::forget_depths(reader.store()?)?;

    RecordAction { id: Option<String>, entry: audit::Action } -> audit::ActionRecorded, Store, plain =
        reader.record_action(id.as_deref(), entry)?;
    /// Notes on this host how far an action has got, after each job. A spool that cannot be written stops no action.
    NoteProgress(counts: audit::progress::Counts) -> (), Nothing, plain =
        reader.progress.note(&reader.spool, &counts).unwrap_or_default();
    StopAction { id: String, by: String } -> audit::ActionRecorded, Store, plain =
        audit::stop(reader.store()?, &id, &by)?;
    Actions(query: audit::Query) -> audit::ActionListing, Store, plain = reader.actions(&query)?;
    Claim { id: String, jobs: String } -> audit::Claims, Store, plain = audit::claim(reader.store()?, &id, jobs)?;
    Claims -> audit::Claims, Store, plain = reader.claims()?;
    /// Says whether a form has been sent before.
    SendForm { key: String } -> forms::SentForm, Store, plain = forms::send(reader.store()?, &key)?;
    AnswerForm {
        key: String,
        /// Null if it changed nothing, and may be sent again.
        answer: Option<forms::FormAnswer>,
    } -> forms::SentForm, Store, plain = forms::answer(reader.store()?, &key, answer)?;
}
