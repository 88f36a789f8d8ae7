//! When each attempt became due, began and ended, in a few bytes. This is the index for "what waited or ran then".
//!
//! A row is a sheet of many attempts. It is filed under how far it reaches back from its last end, so those that cover
//! a moment lie in one short run of ids for each reach. Successes that the history leaves out are here too.

use std::ops::{ControlFlow, Range};

use minicbor::{Decode, Encode};
use queen_monitor_store::Result;
use queen_monitor_store::sql::{Database, Value};
use rustc_hash::FxHashMap;

use super::prune::Counters;
use super::{History, first_id_at, time_of};
use crate::format::numbered_fields;
use crate::model::attempt::{Attempt, Cause, CauseKind, Ended, Outcome, Started};

/// The most that a sheet of each reach covers. One of the last reach has no limit.
const REACH_MS: [u64; 6] = [1 << 15, 1 << 18, 1 << 21, 1 << 24, 1 << 27, 1 << 30];
const SHEETS_AT_ONCE: usize = 200;
pub(super) const LINE_BYTES: usize = 20;
/// With its index, beside the sheet itself.
const ROW_BYTES: usize = 60;

// Above the outcome's number.
const IS_SKIPPED: u8 = 8;
const WAS_KILLED: u8 = 16;
const IS_EXHAUSTED: u8 = 32;

/// One attempt. Times are milliseconds since 1970, and keys those of its names.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span<'a> {
    pub class: i64,
    pub queue: i64,
    pub origin: i64,
    pub pid: u32,
    pub tenant: Option<&'a str>,
    pub started_ms: u64,
    pub wait_ms: Option<u64>,
    /// Of a killed one, for how long it was seen to run.
    pub runtime_us: u64,
    flags: u8,
    peak_megabytes: u64,
}

impl<'a> Span<'a> {
    pub fn of(attempt: &Attempt, [class, queue, origin]: [i64; 3], pid: u32, tenant: Option<&'a str>) -> Self {
        let Attempt { started, ended, .. } = attempt;
        let flags = [
            (IS_SKIPPED, ended.is_skipped),
            (WAS_KILLED, ended.runtime_us.is_none()),
            (IS_EXHAUSTED, ended.cause_kind() == Some(CauseKind::Exhausted)),
        ];
        Self {
            class,
            queue,
            origin,
            pid,
            tenant,
            started_ms: started.wall_us / 1000,
            wait_ms: started.wait_us.map(|wait| wait / 1000),
            runtime_us: attempt.worked_us(),
            flags: flags.iter().fold(ended.outcome as u8, |all, (flag, is_set)| all | (flag * u8::from(*is_set))),
            peak_megabytes: ended.peak_memory.div_ceil(1 << 20),
        }
    }

    /// Its start, where its wait is unknown.
    pub fn due_ms(&self) -> u64 {
        self.started_ms.saturating_sub(self.wait_ms.unwrap_or(0))
    }

    pub fn ended_ms(&self) -> u64 {
        self.started_ms.saturating_add(self.runtime_us / 1000)
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::ALL.get(usize::from(self.flags % IS_SKIPPED)).copied().unwrap_or_default()
    }

    /// As far as a row of counts needs it.
    pub fn attempt(&self) -> Attempt<'static> {
        let (wall_us, wait_us) = (self.started_ms.saturating_mul(1000), self.wait_ms.map(|ms| ms.saturating_mul(1000)));
        let exhausted = || Cause { kind: CauseKind::Exhausted, ..Cause::default() }.into();
        let ended = Ended {
            outcome: self.outcome(),
            runtime_us: (self.flags & WAS_KILLED == 0).then_some(self.runtime_us),
            seen_running_us: self.runtime_us,
            peak_memory: self.peak_megabytes.saturating_mul(1 << 20),
            is_skipped: self.flags & IS_SKIPPED != 0,
            cause: (self.flags & IS_EXHAUSTED != 0).then(exhausted),
            ..Ended::default()
        };
        Attempt { started: Started { wall_us, wait_us, ..Started::default() }, ended, ..Attempt::default() }
    }
}

/// A list, of which the empty end is left out. A later release adds to that end.
#[derive(Encode, Decode)]
struct Line {
    /// Places in the sheet's `numbers`: of its class, queue, origin and pid.
    #[n(0)]
    numbers: [u32; 4],
    /// After the sheet's `base_ms`.
    #[n(1)]
    started_ms: i64,
    #[n(2)]
    runtime_us: u64,
    #[n(3)]
    flags: u8,
    #[n(4)]
    peak_megabytes: u64,
    #[n(5)]
    wait_ms: Option<u64>,
    /// Its place in `tenants`.
    #[n(6)]
    tenant: Option<u32>,
}

#[derive(Default)]
struct Sheet {
    base_ms: u64,
    numbers: Vec<i64>,
    tenants: Vec<String>,
    lines: Vec<Line>,
    /// Of what has been added so far.
    places: (FxHashMap<i64, u32>, FxHashMap<String, u32>),
}

numbered_fields!(Sheet { 0: base_ms, 1: numbers, 2: tenants, 3: lines } without places);

impl Sheet {
    fn add(&mut self, span: &Span) {
        let Self { base_ms, numbers, tenants, lines, places } = self;
        if lines.is_empty() {
            *base_ms = span.started_ms;
        }
        let number = |number: i64| *places.0.entry(number).or_insert_with(|| pushed(numbers, number));
        let numbers = [span.class, span.queue, span.origin, span.pid.into()].map(number);
        let tenant =
            span.tenant.map(|id| *places.1.entry(id.to_owned()).or_insert_with(|| pushed(tenants, id.to_owned())));
        let Span { runtime_us, flags, peak_megabytes, wait_ms, .. } = *span;
        let started_ms = span.started_ms.wrapping_sub(*base_ms) as i64;
        lines.push(Line { numbers, started_ms, runtime_us, flags, peak_megabytes, wait_ms, tenant });
    }

    fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        self.lines.iter().map(|line| {
            let [class, queue, origin, pid] =
                line.numbers.map(|at| self.numbers.get(at as usize).copied().unwrap_or(0));
            let Line { runtime_us, flags, peak_megabytes, wait_ms, .. } = *line;
            let tenant = line.tenant.and_then(|at| self.tenants.get(at as usize)).map(String::as_str);
            let started_ms = self.base_ms.wrapping_add_signed(line.started_ms);
            Span {
                class,
                queue,
                origin,
                pid: pid as u32,
                tenant,
                started_ms,
                wait_ms,
                runtime_us,
                flags,
                peak_megabytes,
            }
        })
    }
}

fn pushed<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

fn reach_of(length_ms: u64) -> usize {
    REACH_MS.partition_point(|most| *most < length_ms)
}

/// A parcel's, by the reach of their attempts, so that one long wait does not file a thousand short ones with it.
#[derive(Default, Encode, Decode)]
#[cbor(transparent)]
pub(super) struct Sheets(#[n(0)] Vec<Sheet>);

impl Sheets {
    pub(super) fn add(&mut self, span: &Span) {
        let reach = reach_of(span.ended_ms() - span.due_ms());
        self.0.resize_with(self.0.len().max(reach + 1), Sheet::default);
        self.0[reach].add(span);
    }

    /// Gives the bytes that they take.
    pub(super) fn insert(&self, database: &mut Database, salt: i64) -> Result<i64> {
        let mut rows = Vec::new();
        for (sheet, tie) in self.0.iter().zip(salt..).filter(|(sheet, _)| !sheet.lines.is_empty()) {
            let from_ms = sheet.spans().map(|span| span.due_ms()).min().unwrap_or(0);
            let to_ms = sheet.spans().map(|span| span.ended_ms()).max().unwrap_or(0);
            let [id, reach] = [id_at(to_ms) + tie, reach_of(to_ms - from_ms) as i64];
            let bytes = Value::Bytes(minicbor::to_vec(sheet).expect("plain data"));
            rows.push(vec![id.into(), (from_ms as i64).into(), reach.into(), bytes]);
        }
        let bytes = rows.iter().map(|row| ROW_BYTES + row[3].bytes().len()).sum::<usize>();
        database.insert("@spans (id, from_ms, reach, sheet)", rows, "").map(|()| bytes as i64)
    }
}

fn id_at(epoch_ms: u64) -> i64 {
    first_id_at(epoch_ms.saturating_mul(1000))
}

/// How far back the spans go, in milliseconds since 1970.
#[derive(Clone, Copy)]
pub struct Reach {
    /// When the first of their jobs became due.
    pub first_due_ms: u64,
    /// About when the first of them ended.
    pub first_end_ms: u64,
    /// Set if earlier attempts were pruned, or added by a release without spans: from when none is missing.
    pub whole_from_ms: Option<u64>,
}

impl History {
    /// Those that waited or ran at some time in `times_ms`, in no order. False if `visit` broke off.
    pub fn spans(&mut self, times_ms: Range<u64>, mut visit: impl FnMut(&Span) -> ControlFlow<()>) -> Result<bool> {
        let end_ms = times_ms.end.min(i64::MAX as u64);
        for reach in 0..=REACH_MS.len() {
            let last = REACH_MS.get(reach).map_or(i64::MAX, |most| id_at(end_ms.saturating_add(*most)));
            let mut next = Some(id_at(times_ms.start));
            while let Some(first) = next {
                let rows = self.database.run(
                    &format!(
                        "SELECT id, sheet FROM @spans WHERE reach = {reach} AND id >= {first} AND id <= {last} \
                         AND from_ms < {end_ms} ORDER BY id LIMIT {SHEETS_AT_ONCE}"
                    ),
                    &[],
                )?;
                next = rows.get(SHEETS_AT_ONCE - 1).map(|row| row[0].integer() + 1);
                for row in rows {
                    let sheet: Sheet = minicbor::decode(row[1].bytes()).unwrap_or_default();
                    let mut within =
                        sheet.spans().filter(|own| own.due_ms() < end_ms && own.ended_ms() >= times_ms.start);
                    if within.try_for_each(|span| visit(&span)).is_break() {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// `None` while there are none.
    pub fn reach(&mut self) -> Result<Option<Reach>> {
        let mut firsts = Vec::new();
        for reach in 0..=REACH_MS.len() {
            let sql = format!("SELECT id, from_ms FROM @spans WHERE reach = {reach} ORDER BY id LIMIT 50");
            let rows = self.database.run(&sql, &[])?;
            firsts.extend(rows.iter().map(|row| (time_of(row[0].integer()) / 1000, row[1].integer() as u64)));
        }
        let Some((first_end_ms, its_due_ms)) = firsts.iter().copied().min() else { return Ok(None) };
        let first_due_ms = firsts.iter().map(|(_, due_ms)| *due_ms).min().unwrap_or(its_due_ms);
        let pruned_ms = time_of(Counters::read(&mut self.database)?.spans_from) / 1000;
        let oldest = self.database.integer("SELECT id FROM @attempts ORDER BY id LIMIT 1", &[])?;
        let has_older_rows = oldest.is_some_and(|id| time_of(id) / 1000 + 1 < first_due_ms);
        let whole_from_ms = (pruned_ms > 0).then_some(pruned_ms).or(has_older_rows.then_some(first_end_ms));
        Ok(Some(Reach { first_due_ms, first_end_ms, whole_from_ms }))
    }

    /// From when it can say what waited and ran.
    pub fn records_from_ms(&mut self) -> Result<Option<u64>> {
        match self.reach()? {
            Some(Reach { whole_from_ms: Some(from_ms), .. }) => Ok(Some(from_ms)),
            reach => Ok(reach.map(|own| own.first_due_ms).into_iter().chain(self.first_life_ms()?).min()),
        }
    }

    /// Deletes the oldest few that lie below `before`. Gives the bytes that this frees, and the last id.
    pub(super) fn delete_spans(&mut self, before: i64) -> Result<Option<(i64, i64)>> {
        let mut oldest = Vec::new();
        for reach in 0..=REACH_MS.len() {
            let sql = format!(
                "SELECT id, LENGTH(sheet) FROM @spans WHERE reach = {reach} AND id < {before} ORDER BY id LIMIT {SHEETS_AT_ONCE}"
            );
            oldest.extend(self.database.run(&sql, &[])?.iter().map(|row| (row[0].integer(), row[1].integer(), reach)));
        }
        oldest.sort_unstable();
        oldest.truncate(SHEETS_AT_ONCE);
        let Some((last, ..)) = oldest.last().copied() else { return Ok(None) };
        // By their keys, since MySQL would lock the gaps of a range against the writers.
        let keys: Vec<_> = oldest.iter().map(|(id, _, reach)| format!("reach = {reach} AND id = {id}")).collect();
        self.database.run(&format!("DELETE FROM @spans WHERE {}", keys.join(" OR ")), &[])?;
        Ok(Some((oldest.iter().map(|(_, bytes, _)| bytes + ROW_BYTES as i64).sum(), last)))
    }
}
