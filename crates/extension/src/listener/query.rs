//! `QueryExecuted`. Bindings are never read.

use ext_php_rs::zend::ClassEntry;
use queen_monitor_core::model::attempt::Ending;
use queen_monitor_core::record::{Quoting, names_table};

use super::Listener;
use super::job::Job;
use crate::engine::call::{self, Called};
use crate::engine::zend::{self, Object, Slot};
use crate::engine::{ClassNotes, throw};
use crate::process::with_recorder;

const CONNECTION: &str = r"Illuminate\Database\Connection";
const QUERY_EXCEPTION: &str = r"Illuminate\Database\QueryException";

thread_local! {
    /// The slots of the event's `sql`, `time` and `connection`.
    static EVENTS: ClassNotes<Option<[Slot; 3]>> = const { ClassNotes::new() };
    /// That of a connection's `config`, where its driver's name is sure to be in there.
    static CONNECTIONS: ClassNotes<Option<Slot>> = const { ClassNotes::new() };
    static IS_DATABASE_JOB: ClassNotes<bool> = const { ClassNotes::new() };
}

pub(super) fn forget_classes() {
    EVENTS.with(ClassNotes::forget);
    CONNECTIONS.with(ClassNotes::forget);
    IS_DATABASE_JOB.with(ClassNotes::forget);
}

pub(super) fn queried(_: Listener, event: Object) -> Called<()> {
    let Some(handle) = with_recorder(|recorder| recorder.innermost_handle()) else { return Ok(()) };
    let slot = |name| zend::slot(event.class, name);
    let learn = || Some([slot("sql")?, slot("time")?, slot("connection")?]);
    let Some([sql, time, connection]) = EVENTS.with(|events| events.with(event.class, learn, |slots| *slots)) else {
        return Ok(());
    };
    // All that may run PHP code comes first, and what it could have freed is then read again.
    let quoting = event.get(connection).and_then(Object::of).map_or(Ok(Quoting::Standard), quoting_of)?;
    let settled_job = settled_database_job(handle)?;
    let sql = event.get(sql).and_then(zend::bytes).unwrap_or_default();
    let connection = event.get(connection).and_then(Object::of);
    if settled_job.zip(connection).and_then(|(job, connection)| is_the_queues(sql, connection, &job)) != Some(true) {
        let milliseconds = event.get(time).and_then(|time| time.double().or(time.long().map(|whole| whole as f64)));
        with_recorder(|recorder| recorder.note_query(sql, quoting, (milliseconds.unwrap_or(0.0) * 1000.0) as u64));
    }
    Ok(())
}

pub(super) fn rolled_back(_: Listener, _: Object) -> Called<()> {
    with_recorder(|recorder| recorder.note_rollback());
    Ok(())
}

/// A query that throws raises no event. Its exception is thrown in one place, and only thrown again in others.
pub(super) fn threw(exception: Object) {
    let mut frames = throw::frames();
    let Some(frame) = frames.next().filter(|frame| frame.name() == b"runQueryCallback") else { return };
    let sql = zend::ancestor(exception.class, QUERY_EXCEPTION).and_then(|_| zend::bytes(exception.property("sql")?));
    let config = frame.this().and_then(|connection| zend::filled_array(connection.property("config")?));
    let driver = config.and_then(|config| zend::bytes(zend::find(config, b"driver")?));
    let began = frames.next().and_then(|run| run.variable(b"start")?.double());
    if let Some((sql, driver)) = sql.zip(driver) {
        with_recorder(|recorder| recorder.note_failed_query(sql, Quoting::of_driver(driver), began));
    }
}

fn quoting_of(connection: Object) -> Called<Quoting> {
    let learn = || config_slot(connection.class);
    let config = CONNECTIONS.with(|connections| connections.with(connection.class, learn, |slot| *slot));
    match config.and_then(|config| zend::bytes(zend::find(zend::filled_array(connection.get(config)?)?, b"driver")?)) {
        Some(driver) => Ok(Quoting::of_driver(driver)),
        None => call::method(connection, b"getdrivername", &[])
            .map(|driver| Quoting::of_driver(zend::bytes(&driver).unwrap_or_default())),
    }
}

fn config_slot(class: &ClassEntry) -> Option<Slot> {
    let laravels = std::ptr::from_ref(zend::ancestor(class, CONNECTION)?);
    let is_laravels = |method: &str| zend::definer(class, method.as_bytes()) == Some(laravels);
    zend::slot(class, "config").filter(|_| is_laravels("getdrivername") && is_laravels("getconfig"))
}

/// The database driver deletes or releases a job before its attempt ends.
fn settled_database_job(handle: i64) -> Called<Option<Job>> {
    let is_of_database =
        |job: &Object| IS_DATABASE_JOB.with(|known| known.with(job.class, || Job::is_of_database(*job), |is| *is));
    let Some(job) = Object::with_handle(handle).filter(is_of_database).map(Job::new) else { return Ok(None) };
    Ok((job.flags()? & (Ending::DELETED | Ending::RELEASED) != 0).then_some(job))
}

fn is_the_queues(sql: &[u8], connection: Object, job: &Job) -> Option<bool> {
    let table = zend::bytes(Object::of(job.object().property("database")?)?.property("table")?)?;
    Some(names_table(sql, connection.property("tablePrefix").and_then(zend::bytes).unwrap_or_default(), table))
}
