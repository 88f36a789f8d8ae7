//! Looks at a running job's stack from another thread, without stopping or signalling it.

pub mod files;
mod names;
mod reader;
mod views;
mod watch;

pub use reader::{Layout, Memory, StackReader};
pub use watch::Watch;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use self::files::Files;
use self::views::Views;
use crate::model::closures;
use crate::model::machine::Machine;
use crate::model::profile::{Samples, Weight};
use crate::model::stack::{self, Frame, LastSeen};
use crate::record::spool::Spool;

const MAX_SAMPLES_PER_SECOND: u32 = 20_000;
/// A stack that changes under one read is read again at once, or code that makes many short calls would be slighted.
const READS: usize = 4;
/// How often a job that stays in one call is written down again.
const SAME_CALL_INTERVAL_US: u64 = 250_000;
const HAND_IN_INTERVAL_US: u64 = 2_000_000;
/// After this long without a job, the sampler sleeps until the next one wakes it.
const LINGER_US: u64 = 300_000;
/// About a megabyte. Past it, the samples are handed in at once.
const MAX_HELD_FRAMES: usize = 6000;

/// All that lies outside this frame is the same for every job.
const WORKERS_FRAME: &str = "Illuminate\\Queue\\Worker::process";
/// After this many samples in a row that could not be read, nobody knows where the job is.
const LOST_AFTER_SAMPLES: u64 = 2;

#[derive(Default)]
struct Held {
    /// Innermost first.
    stacks: FxHashMap<Vec<Frame>, Weight>,
    torn: u64,
}

pub struct Sampler<S, M, R> {
    files: Files<S>,
    machine: M,
    reader: StackReader<R>,
    watch: Arc<Watch>,
    interval_us: u64,
    /// Of the sample that is planned, or was last taken.
    slot: u64,
    by_class: BTreeMap<String, Held>,
    held_frames: usize,
    handed_in_us: u64,
    /// The attempt that was last seen, with its whole stack.
    last: (LastSeen, Vec<Frame>),
    /// Samples that were torn since then.
    missed: u64,
    views: Views,
}

impl<S: Spool, M: Machine, R: Memory> Sampler<S, M, R> {
    pub fn new(files: Files<S>, machine: M, reader: StackReader<R>, watch: Arc<Watch>, per_second: u32) -> Self {
        Self {
            files,
            handed_in_us: machine.uptime_us(),
            machine,
            reader,
            watch,
            interval_us: 1_000_000 / u64::from(per_second.clamp(1, MAX_SAMPLES_PER_SECOND)),
            slot: 0,
            by_class: BTreeMap::new(),
            held_frames: 0,
            last: Default::default(),
            missed: 0,
            views: Views::default(),
        }
    }

    /// The time is cut into slots, and each has one sample at a random point. So every moment is as likely to be
    /// sampled as any other, however short the jobs are and whatever their rhythm.
    pub fn until_next(&mut self) -> Duration {
        let now_us = self.machine.uptime_us();
        self.slot = (self.slot + 1).max(now_us / self.interval_us);
        let due_us = self.slot * self.interval_us + self.machine.random() % self.interval_us;
        match due_us.checked_sub(now_us) {
            Some(wait_us) => Duration::from_micros(wait_us),
            // That point passed during the last sample, which is still the same job's as a rule.
            None if self.watch.has_run_since(due_us) => Duration::ZERO,
            None => self.until_next(),
        }
    }

    /// Takes a sample if a job is running. False once none has for a while.
    pub fn sample(&mut self) -> bool {
        let now_us = self.machine.uptime_us();
        self.look(now_us);
        let is_busy = self.watch.was_busy_after(now_us.saturating_sub(LINGER_US));
        if !is_busy || now_us >= self.handed_in_us + HAND_IN_INTERVAL_US || self.held_frames > MAX_HELD_FRAMES {
            self.hand_in(now_us);
        }
        is_busy
    }

    pub fn finish(mut self) {
        self.hand_in(0);
    }

    fn look(&mut self, now_us: u64) {
        for reads_left in (0..READS).rev() {
            let Some((started_us, (class, closure_place))) = self.watch.running() else { return };
            let calls = self.reader.calls().filter(|_| self.watch.is_running(started_us));
            match calls.and_then(|calls| self.reader.frames(&calls)) {
                Some(mut stack) => {
                    closures::place(&mut stack, &closure_place, "");
                    self.views.place(&mut stack, &self.reader.root, &self.machine);
                    return self.note(class, started_us, within_job(stack), now_us);
                }
                None if reads_left == 0 => self.miss(class),
                None => {}
            }
        }
    }

    fn miss(&mut self, class: String) {
        self.by_class.entry(class).or_default().torn += 1;
        self.missed += 1;
        if self.missed == LOST_AFTER_SAMPLES {
            self.files.write_last_seen(&LastSeen::default());
        }
    }

    fn note(&mut self, class: String, started_us: u64, mut stack: Vec<Frame>, now_us: u64) {
        if !stack.iter().any(Frame::is_signal_handler) {
            self.remember(started_us, &stack, now_us);
        }
        // Lines in the framework would only multiply the stacks.
        stack.iter_mut().filter(|frame| !frame.is_own()).for_each(|frame| frame.line = 0);
        let (depth, entry) = (stack.len(), self.by_class.entry(class).or_default().stacks.entry(stack));
        self.held_frames += if matches!(entry, Entry::Vacant(_)) { depth } else { 0 };
        *entry.or_default() += Weight { samples: 1, time_us: self.interval_us };
    }

    fn remember(&mut self, started_us: u64, stack: &[Frame], now_us: u64) {
        let ((seen, before), is_written) = (&self.last, mem::take(&mut self.missed) < LOST_AFTER_SAMPLES);
        // The innermost line moves while a function computes.
        let is_same_call = seen.started_us == started_us
            && before.get(1..) == stack.get(1..)
            && before.first().map(Frame::label) == stack.first().map(Frame::label);
        if is_same_call && is_written && seen.at_us > seen.since_us && now_us < seen.at_us + SAME_CALL_INTERVAL_US {
            return;
        }
        let frames = stack::telling(stack, |frame| frame.is_own() || frame.function == Frame::CUT);
        let mut frames: Vec<_> = frames.into_iter().cloned().collect();
        frames.extend(stack.last().filter(|last| last.function == Frame::CUT && frames.last() != Some(last)).cloned());
        let since_us = if is_same_call { seen.since_us } else { now_us };
        self.last = (LastSeen { started_us, frames, since_us, at_us: now_us }, stack.to_vec());
        self.files.write_last_seen(&self.last.0);
    }

    fn hand_in(&mut self, now_us: u64) {
        (self.handed_in_us, self.held_frames) = (now_us, 0);
        let samples = mem::take(&mut self.by_class).into_iter().map(|(class, Held { stacks, torn })| {
            (class, Samples::of(stacks.iter().map(|(stack, weight)| (&stack[..], *weight)), torn))
        });
        self.files.write_samples(samples.collect(), self.machine.wall_us() / 1_000_000);
    }
}

fn within_job(mut stack: Vec<Frame>) -> Vec<Frame> {
    if let Some(depth) = stack.iter().rposition(|frame| frame.function == WORKERS_FRAME) {
        stack.truncate(depth.max(1));
    }
    stack
}
