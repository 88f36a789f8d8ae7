//! Reads PHP's memory around each job's `handle()`.

use crate::model::leak::Stretch;

/// What PHP's collector of cycles has done since the process began, and what waits for it.
#[derive(Clone, Copy, Default)]
pub struct Collector {
    pub runs: u64,
    pub freed_bytes: u64,
    pub roots: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Heap {
    pub(super) bytes: u64,
    pub(super) collector: Collector,
}

impl Heap {
    fn since(self, earlier: Self) -> Stretch {
        let (now, then) = (self.collector, earlier.collector);
        let collected_bytes = (now.runs != then.runs).then(|| now.freed_bytes.saturating_sub(then.freed_bytes));
        Stretch {
            gained_bytes: (self.bytes + collected_bytes.unwrap_or(0)) as i64 - earlier.bytes as i64,
            roots: now.roots.saturating_sub(if collected_bytes.is_some() { 0 } else { then.roots }),
            collected_bytes,
        }
    }
}

/// Listeners run inside an attempt too, and the bus holds a job until it takes the next. So a job's own part is
/// narrowed to its way through the bus, if it takes that.
#[derive(Default)]
pub(super) struct HeapWatch {
    last_exit: Option<Heap>,
    start: Heap,
    entry: Option<Heap>,
    exit: Option<Heap>,
}

impl HeapWatch {
    pub(super) fn start(&mut self, heap: Heap) {
        (self.start, self.entry, self.exit) = (heap, None, None);
    }

    /// On the way into the bus and out of it, also for commands that the job runs itself.
    pub(super) fn pass(&mut self, heap: Heap) {
        *(if self.entry.is_none() { &mut self.entry } else { &mut self.exit }) = Some(heap);
    }

    /// Before the job's own part, and within it. A job that was skipped has none.
    pub(super) fn end(&mut self, is_skipped: bool, read: impl FnOnce() -> Heap) -> [Stretch; 2] {
        let entry = self.entry.unwrap_or(self.start);
        let exit = if is_skipped { entry } else { self.exit.unwrap_or_else(read) };
        [entry.since(self.last_exit.replace(exit).unwrap_or(entry)), exit.since(entry)]
    }
}
