//! Keeps `fork` away from what a child must not inherit.
//!
//! A child that inherits an open SQLite connection can corrupt the file, and one that inherits a locked file keeps
//! the lock alive after its owner has died. The process's fork handlers hold [`gate`] across the fork and close
//! the descriptors that it lists in the child.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::{Mutex, MutexGuard, PoisonError};

static LOCK_FILES: Mutex<Vec<RawFd>> = Mutex::new(Vec::new());

/// Holds off `fork`, and lists the descriptors of every open [`LockFile`].
pub type Gate = MutexGuard<'static, Vec<RawFd>>;

/// Waits for the gate. Hold it briefly: a job that forks waits for it too.
pub fn gate() -> Gate {
    LOCK_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that may be locked, and that a forked child therefore closes.
pub struct LockFile(Option<File>);

impl LockFile {
    /// Runs `open` inside the gate, so that no fork falls between opening the file and listing it.
    pub fn open(open: impl FnOnce() -> io::Result<File>) -> io::Result<Self> {
        let mut gate = gate();
        let file = open()?;
        gate.push(file.as_raw_fd());
        Ok(Self(Some(file)))
    }
}

impl Deref for LockFile {
    type Target = File;

    fn deref(&self) -> &File {
        self.0.as_ref().expect("open until dropped")
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let mut gate = gate();
        if let Some(file) = self.0.take() {
            gate.retain(|descriptor| *descriptor != file.as_raw_fd());
            // A child between `vfork` and `exec` shares the lock, so closing alone might not free it.
            let _ = file.unlock();
        }
    }
}
