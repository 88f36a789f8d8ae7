//! All that a usual dispatch adds to its payload. What takes PHP code to know is left to the package, and it is told.

use ext_php_rs::boxed::ZBox;
use ext_php_rs::convert::IntoZval;
use ext_php_rs::types::{ZendHashTable, Zval};
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::record::spool::DiskSpool;
use queen_monitor_core::record::{Parent, Recorder};

use super::walk::{self, Found};
use crate::boundary::guarded;
use crate::engine::throw;
use crate::engine::zend::{self, Object};
use crate::process::with_recorder;

// What the package has learnt of a class on a connection.
const IS_TIMED: i64 = 1;
const IS_TAGGED_BY_MODELS: i64 = 2;
const NEEDS_NO_MORE_STAMP: i64 = 4;
const NEEDS_NO_TAGS: i64 = 8;

// What it has yet to do for one dispatch.
const LEFT_TIME: i64 = 1;
const LEFT_STAMP: i64 = 2;
const LEFT_TAGS: i64 = 4;

/// Enough to reach the driver's call from a payload hook.
const MAX_FRAMES: usize = 12;

pub(super) fn members(payload: &ZendHashTable, kinds: &ZendHashTable) -> ZBox<ZendHashTable> {
    let mut members = ZendHashTable::new();
    if let Some(parent) = with_recorder(|recorder| recorder.is_running().then(|| note_child(recorder, payload))) {
        let named = [("queenParent", parent.job_id), ("queenOrigin", parent.origin), ("queenTrace", parent.trace_id)];
        named.into_iter().filter(|(_, text)| !text.is_empty()).for_each(|(name, text)| add(&mut members, name, text));
    }
    let dispatch = Dispatch::of(payload, kinds);
    let (due_ms, tags) = dispatch.as_ref().map_or((None, None), |own| (own.due_ms(), own.tags()));
    let is_tagged = tags.is_some() || dispatch.as_ref().is_some_and(|own| own.is(NEEDS_NO_TAGS));
    let is_stamped = dispatch.as_ref().is_some_and(Dispatch::needs_no_more_stamp);
    let parts = [(due_ms.is_some(), LEFT_TIME), (is_stamped, LEFT_STAMP), (is_tagged, LEFT_TAGS)];
    let left: i64 = parts.iter().map(|(is_done, bit)| if *is_done { 0 } else { *bit }).sum();
    if let Some(due_ms) = due_ms {
        add(&mut members, "queenDueAt", due_ms);
    }
    if let Some(found) = tags.filter(|found| !found.is_empty()) {
        add(&mut members, "tags", super::tags_or_models(found));
    }
    if left != 0 {
        add(&mut members, "left", left);
    }
    members
}

fn note_child(recorder: &mut Recorder<DiskSpool, ThisMachine>, payload: &ZendHashTable) -> Parent {
    let text = |name: &[u8]| zend::find(payload, name).and_then(zend::bytes).unwrap_or_default();
    let command =
        zend::find(payload, b"data").and_then(zend::filled_array).and_then(|data| zend::find(data, b"command"));
    let class = command.and_then(Object::of).map_or(text(b"job"), |job| zend::name(job.class));
    recorder.note_dispatch(class, text(b"displayName"), text(b"uuid"));
    recorder.as_parent()
}

fn add(members: &mut ZendHashTable, name: &str, value: impl IntoZval) {
    // It fails only in converting to a zval, which these cannot.
    let _ = members.insert(name, value);
}

struct Dispatch<'a> {
    payload: &'a ZendHashTable,
    data: &'a ZendHashTable,
    command: &'a Zval,
    job: Object<'a>,
    kind: i64,
}

impl<'a> Dispatch<'a> {
    /// A string job has no object, and its `data` is whatever the caller passed.
    fn of(payload: &'a ZendHashTable, kinds: &ZendHashTable) -> Option<Self> {
        let data = zend::filled_array(zend::find(payload, b"data")?)?;
        let command = zend::find(data, b"command")?;
        let job = Object::of(command).filter(|job| zend::find(data, b"commandName").is_some_and(|own| job.is(own)))?;
        let kind = zend::integer(zend::find(kinds, zend::name(job.class))?)?;
        (!job.is_lazy()).then_some(Self { payload, data, command, job, kind })
    }

    fn is(&self, bit: i64) -> bool {
        self.kind & bit != 0
    }

    /// Laravel's own time of creation shows whether a test has set the clock. No hook is told of a delay, so it takes
    /// the driver's own call to show that there is none.
    fn due_ms(&self) -> Option<i64> {
        (self.is(IS_TIMED) && self.job.is_without("afterCommit")).then_some(())?;
        let now_ms = (ThisMachine.wall_us() / 1000) as i64;
        let created = zend::integer(zend::find(self.payload, b"createdAt")?)?;
        let mut callers =
            throw::frames().map(throw::Frame::name).take(MAX_FRAMES).skip_while(|name| *name != b"createPayload");
        (created == now_ms / 1000 && callers.nth(1) == Some(b"push")).then_some(now_ms)
    }

    fn needs_no_more_stamp(&self) -> bool {
        self.is(NEEDS_NO_MORE_STAMP)
            && zend::find(self.data, b"batchId").is_some_and(Zval::is_null)
            && zend::find(self.payload, b"displayName").and_then(zend::bytes) == Some(zend::name(self.job.class))
            && self.job.is_without("chained")
    }

    /// None if a key must be asked for, a tag may have to be hidden, or another package has given tags.
    fn tags(&self) -> Option<walk::Findings<'a>> {
        let is_open = self.job.is_without("shouldBeEncrypted") && zend::find(self.payload, b"tags").is_none();
        (self.is(IS_TAGGED_BY_MODELS) && is_open).then_some(())?;
        guarded(|| Some(walk::find(self.command)))
            .filter(|found| found.iter().all(|found| matches!(found, Found::Tag { is_plain: true, .. })))
    }
}
