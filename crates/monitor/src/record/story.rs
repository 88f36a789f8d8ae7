//! A worker's last events, in a ring that each attempt writes over. The ring is also in a mapped file, which is all
//! that a kill leaves, and from which others see a running job's. What cannot be written there is left out.

pub(super) mod address;

use crate::format::{frame, numbered_fields};
use crate::model::story::{Event, Kinds, MAX_EVENTS, Story};
use crate::record::spool::{OpenFile, Spool};

pub const EXTENSION: &str = ".events";

pub(super) const MAX_TEXT_BYTES: usize = 300;
pub(super) const MAX_LABEL_BYTES: usize = 64;
/// Room for the longest text, label and host, with their numbers.
const SLOT_BYTES: usize = 640;
const MAX_FURTHER_CALLS: usize = 1000;
const FILE_BYTES: u64 = (MAX_EVENTS * SLOT_BYTES) as u64;
/// Counts come first on a volume that is nearly full.
const LEAST_FREE_BYTES: u64 = 16 << 20;
/// Leaves room for two causes in a journal's record.
const MAX_STORY_BYTES: usize = 16 << 10;

#[derive(Default)]
struct Slot {
    /// The uptime at which its attempt began.
    started_us: u64,
    /// Within that attempt, from 0.
    number: u64,
    recorded: Kinds,
    event: Event,
    /// Of a call that is open.
    handle: Option<i64>,
}
numbered_fields!(Slot { 0: started_us, 1: number, 2: recorded, 3: event } without handle);

/// An event before it is kept. Its text is masked.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub(super) kind: u8,
    pub(super) began_us: u64,
    pub(super) took_us: Option<u64>,
    pub(super) text: &'a str,
    pub(super) label: &'a str,
    pub(super) host: &'a str,
    pub(super) has_failed: bool,
    pub(super) handle: Option<i64>,
}

#[derive(Default)]
pub(super) struct Ring {
    pub(super) recorded: Kinds,
    name: String,
    /// The inner `None` is a file that could not be made.
    file: Option<Option<Box<dyn OpenFile>>>,
    slots: Vec<Slot>,
    started_us: u64,
    count: u64,
    /// The place that was last taken.
    last: usize,
    /// Open calls for which there is no place until another ends.
    further_calls: Vec<Slot>,
    buffer: Vec<u8>,
}

impl Ring {
    pub(super) fn new(worker_id: &str, recorded: Kinds) -> Self {
        Self { recorded, name: format!("{worker_id}{EXTENSION}"), ..Self::default() }
    }

    pub(super) fn begin(&mut self, started_us: u64) {
        (self.started_us, self.count) = (started_us, 0);
        self.further_calls.clear();
    }

    /// Between attempts. The next event makes the file anew if it is missing.
    pub(super) fn maintain(&mut self) {
        self.file.take_if(|file| file.as_ref().is_none_or(|file| file.is_deleted()));
    }

    pub(super) fn add(&mut self, draft: &Draft, spool: &dyn Spool) {
        let is_like = |Event { kind, text, label, has_failed, .. }: &Event| {
            (*kind, *has_failed, text.as_str()) == (draft.kind, draft.has_failed, draft.text)
                && (*kind == Event::DISPATCH || *kind != Event::HTTP && label == draft.label)
        };
        let kept = self.kept();
        let last = self.slots[..kept].get_mut(self.last).filter(|slot| slot.number + 1 == self.count);
        if let Some(Slot { event, .. }) = last.filter(|slot| is_like(&slot.event)) {
            event.repeats += 1;
            event.took_us = event.took_us.zip(draft.took_us).map(|(all, own)| all.saturating_add(own));
            return self.write(self.last, spool);
        }
        let (place, mut spare) = (self.next_place(), Slot::default());
        let slot = place.map_or(&mut spare, |place| &mut self.slots[place]);
        (slot.started_us, slot.number, slot.recorded, slot.handle) =
            (self.started_us, self.count, self.recorded, draft.handle);
        let event = &mut slot.event;
        (event.kind, event.at_us) = (draft.kind, draft.began_us.saturating_sub(self.started_us));
        (event.took_us, event.has_failed) = (draft.took_us, draft.has_failed);
        (event.repeats, event.status, event.was_redirected) = (0, 0, false);
        draft.text.clone_into(&mut event.text);
        draft.label.clone_into(&mut event.label);
        draft.host.clone_into(&mut event.host);
        self.count += 1;
        match place {
            Some(place) => self.write(place, spool),
            None if draft.handle.is_some() && self.further_calls.len() < MAX_FURTHER_CALLS => {
                self.further_calls.push(spare)
            }
            None => {}
        }
    }

    /// A call that is open keeps its place, since it may be the one that hangs.
    fn next_place(&mut self) -> Option<usize> {
        let kept = self.kept();
        self.last = if kept < MAX_EVENTS {
            self.slots.resize_with(self.slots.len().max(kept + 1), Slot::default);
            kept
        } else {
            (1..=MAX_EVENTS).map(|step| (self.last + step) % MAX_EVENTS).find(|at| self.slots[*at].handle.is_none())?
        };
        Some(self.last)
    }

    fn kept(&self) -> usize {
        self.count.min(MAX_EVENTS as u64) as usize
    }

    pub(super) fn end_call(&mut self, handle: i64, now_us: u64, end: impl FnOnce(&mut Event), spool: &dyn Spool) {
        let is_it = |slot: &Slot| slot.handle == Some(handle);
        self.further_calls.retain(|slot| !is_it(slot));
        let Some(place) = self.slots[..self.kept()].iter().position(is_it) else { return };
        let slot = &mut self.slots[place];
        (slot.event.took_us, slot.handle) = (Some(now_us.saturating_sub(self.started_us + slot.event.at_us)), None);
        end(&mut slot.event);
        if !slot.event.went_wrong()
            && let Some(open) = self.further_calls.pop()
        {
            *slot = open;
        }
        self.write(place, spool);
    }

    /// `None` if no kind is recorded.
    pub(super) fn story(&self) -> Option<Story> {
        (self.recorded != Kinds::default())
            .then(|| told(self.slots[..self.kept()].iter().collect(), self.count, self.recorded))
    }

    fn write(&mut self, place: usize, spool: &dyn Spool) {
        let create = || {
            let room = spool.room();
            let fits = room.file_bytes >= FILE_BYTES && room.free_bytes >= LEAST_FREE_BYTES;
            fits.then(|| spool.create(&self.name).ok())?
        };
        if let Some(file) = self.file.get_or_insert_with(create) {
            self.buffer.clear();
            frame::append(&self.slots[place], &mut self.buffer);
            debug_assert!(self.buffer.len() <= SLOT_BYTES);
            let _ = file.write_at(&self.buffer, (place * SLOT_BYTES) as u64);
        }
    }
}

fn told(mut slots: Vec<&Slot>, count: u64, recorded: Kinds) -> Story {
    slots.sort_unstable_by_key(|slot| slot.number);
    let left_out = count.saturating_sub(slots.len() as u64);
    let events = slots.into_iter().map(|slot| slot.event.clone()).collect();
    Story { events, left_out, recorded, is_sampled_out: false }.within(MAX_EVENTS, MAX_STORY_BYTES)
}

/// Of the attempt that began at the uptime `started_us`. `None` if the file has nothing of it. A slot that is being
/// written, or that a kill tore, is missing.
pub fn read(spool: &dyn Spool, worker_id: &str, started_us: u64) -> Option<Story> {
    let bytes = spool.read(&format!("{worker_id}{EXTENSION}"), 0, FILE_BYTES).ok()?;
    let slots = bytes.chunks(SLOT_BYTES).filter_map(|slot| minicbor::decode::<Slot>(frame::split(slot)?.0).ok());
    let slots: Vec<_> = slots.filter(|slot| slot.started_us == started_us).collect();
    let newest = slots.iter().max_by_key(|slot| slot.number)?;
    Some(told(slots.iter().collect(), newest.number.saturating_add(1), newest.recorded))
}
