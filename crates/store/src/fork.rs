//! Keeps a forked child away from what it must not use.
//!
//! A child that inherits a locked file keeps the lock alive after its owner has died. One that is forked while
//! another thread is inside SQLite inherits that library's mutexes and its record of file locks, and would hang or
//! corrupt the file. The process's fork handlers hold [`gate`] across the fork, and call [`Inheritance::renounce`]
//! in the child.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::{Mutex, MutexGuard, PoisonError};

static INHERITANCE: Mutex<Inheritance> =
    Mutex::new(Inheritance { lock_files: Vec::new(), sqlite_calls: 0, sqlite_is_spoilt: false });

/// What a child would inherit if the process forked now.
pub struct Inheritance {
    lock_files: Vec<RawFd>,
    sqlite_calls: usize,
    sqlite_is_spoilt: bool,
}

impl Inheritance {
    /// In a forked child: gives up SQLite for good if a call was under way, and gives the descriptors to close.
    pub fn renounce(&mut self) -> impl Iterator<Item = RawFd> {
        self.sqlite_is_spoilt |= self.sqlite_calls > 0;
        self.lock_files.drain(..)
    }
}

/// Holds off `fork`.
pub type Gate = MutexGuard<'static, Inheritance>;

/// Waits for the gate. A job that forks or rolls its journal waits for it too, so never hold it across a store's call.
pub fn gate() -> Gate {
    INHERITANCE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks the time in which a thread may be inside SQLite, or has a connection open. A fork does not wait for it.
pub struct SqliteCall(());

impl SqliteCall {
    /// `None` in a process that was forked during such a call.
    pub fn begin() -> Option<Self> {
        let mut gate = gate();
        (!gate.sqlite_is_spoilt).then(|| {
            gate.sqlite_calls += 1;
            Self(())
        })
    }
}

impl Drop for SqliteCall {
    fn drop(&mut self) {
        gate().sqlite_calls -= 1;
    }
}

/// A file that may be locked, and that a forked child therefore closes.
pub struct LockFile(Option<File>);

impl LockFile {
    /// Runs `open` inside the gate, so that no fork falls between opening the file and listing it.
    pub fn open(open: impl FnOnce() -> io::Result<File>) -> io::Result<Self> {
        let mut gate = gate();
        let file = open()?;
        gate.lock_files.push(file.as_raw_fd());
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
            gate.lock_files.retain(|descriptor| *descriptor != file.as_raw_fd());
            // A child between `vfork` and `exec` shares the lock, so closing alone might not free it.
            let _ = file.unlock();
        }
    }
}
