//! Appends to a file through a shared memory map, which takes no system call and outlives `kill -9` as a write does.
//!
//! A store into a map cannot fail politely. So the room is first taken by writing [`FILLER`], only a window of it is
//! mapped, and wherever anything is in doubt the bytes go by an ordinary write.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;

use queen_monitor_store::file_limit;

use super::FILLER;

/// A multiple of every page size, and more than a record.
const STEP_BYTES: u64 = 64 << 10;
/// A window is as long as what was written before it, up to this: about 2,500 attempts.
const MAX_WINDOW_BYTES: u64 = 512 << 10;
/// On a volume with less, room is left for the records themselves and for the sender.
#[cfg(target_os = "linux")]
const LEAST_FREE_BYTES: u64 = 64 << 20;

/// A part of a file, mapped.
pub trait Window {
    /// The first eight bytes land last, so that a kill leaves all or nothing of a record.
    fn copy(&self, bytes: &[u8], at: usize) -> Copied;
}

pub enum Copied {
    Whole,
    NotNow,
    /// The file is no longer there to take them.
    PastTheEnd,
}

/// Maps a length of a file from an offset, if that can be done safely.
pub type Mapper = fn(&File, u64, usize) -> Option<Box<dyn Window>>;

pub(super) struct MappedWrites {
    map: Mapper,
    /// Without one, the span is written to by system calls.
    window: Option<Box<dyn Window>>,
    from: u64,
    to: u64,
    written: u64,
    /// Past `written`, the file is filler up to here.
    reserved: u64,
    was_cut: bool,
}

impl MappedWrites {
    pub(super) fn new(map: Mapper) -> Self {
        Self { map, window: None, from: 0, to: 0, written: 0, reserved: 0, was_cut: false }
    }

    /// Once the file has been cut, nothing more is appended: the error is [`ErrorKind::UnexpectedEof`].
    pub(super) fn write_at(&mut self, file: &File, bytes: &[u8], offset: u64) -> io::Result<usize> {
        let end = offset + bytes.len() as u64;
        if self.was_cut && end > self.written {
            return Err(io::Error::new(ErrorKind::UnexpectedEof, "another program cut a journal short"));
        }
        if end > self.to {
            self.move_on(file, offset);
        }
        let window = self.window.as_ref().filter(|_| offset >= self.from && end <= self.to);
        let written = match window.map(|window| window.copy(bytes, (offset - self.from) as usize)) {
            Some(Copied::Whole) => bytes.len(),
            Some(Copied::NotNow) | None => file.write_at(bytes, offset)?,
            Some(Copied::PastTheEnd) => {
                (self.window, self.was_cut) = (None, true);
                return self.write_at(file, bytes, offset);
            }
        };
        self.written = self.written.max(offset + written as u64);
        Ok(written)
    }

    /// Gives back the room that was not used. In a file that was cut, it leaves a gap that the reader reports.
    pub(super) fn close(&mut self, file: &File) {
        self.window = None;
        if self.reserved > self.written && self.written < file_limit::current() {
            let _ = file.set_len(self.written);
        }
    }

    fn move_on(&mut self, file: &File, offset: u64) {
        self.window = None;
        self.from = offset - offset % STEP_BYTES;
        self.to = self.from + self.from.clamp(STEP_BYTES, MAX_WINDOW_BYTES).max(2 * (offset - self.from));
        self.to = self.to.next_multiple_of(STEP_BYTES);
        if self.to <= file_limit::current() && has_assured_room(file) {
            let window = (self.map)(file, self.from, (self.to - self.from) as usize);
            self.window = window.filter(|_| self.reserve(file).is_ok());
        }
    }

    fn reserve(&mut self, file: &File) -> io::Result<()> {
        static BLOCK: [u8; STEP_BYTES as usize] = [FILLER; _];
        self.reserved = self.reserved.max(self.written);
        while self.reserved < self.to {
            let length = STEP_BYTES - self.reserved % STEP_BYTES;
            self.reserved += length;
            file.write_all_at(&BLOCK[..length as usize], self.reserved - length)?;
        }
        Ok(())
    }
}

/// These file systems overwrite in place, so a block that was written once needs no more room. Btrfs and ZFS copy on
/// write, and a network's server can refuse at any time.
#[cfg(target_os = "linux")]
fn has_assured_room(file: &File) -> bool {
    const EXT4: u32 = 0xef53;
    const XFS: u32 = 0x5846_5342;
    const TMPFS: u32 = 0x0102_1994;
    /// A container's own files, which as a rule lie on one of the others.
    const OVERLAY: u32 = 0x794c_7630;
    rustix::fs::fstatfs(file).is_ok_and(|volume| {
        [EXT4, XFS, TMPFS, OVERLAY].contains(&(volume.f_type as u32))
            && volume.f_bavail.saturating_mul(volume.f_bsize as u64) >= LEAST_FREE_BYTES
    })
}

#[cfg(not(target_os = "linux"))]
fn has_assured_room(_: &File) -> bool {
    false
}
