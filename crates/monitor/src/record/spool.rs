//! The folder where a host's workers leave their journals and its sender keeps its state.

mod disk;

pub use disk::{DiskSpool, Turn};

use std::io;

/// Ends the name of a file that could not be read. Only a person removes it.
pub const DAMAGED: &str = ".damaged";
/// Ends the name of a file that is still being made.
pub const UNFINISHED: &str = ".new";

/// The file operations that the protocol is made of, passed in so that the simulation can come between any two.
pub trait Spool {
    /// For messages.
    fn folder(&self) -> String;
    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Names and sizes.
    fn list(&self) -> io::Result<Vec<(String, u64)>>;
    fn is_locked(&self, name: &str) -> io::Result<bool>;
    /// Up to `limit` bytes; fewer only at the end of the file.
    fn read(&self, name: &str, offset: u64, limit: u64) -> io::Result<Vec<u8>>;
    /// Gives `name` its new content all at once.
    fn replace(&self, name: &str, content: &[u8]) -> io::Result<()>;

    fn error(&self, cause: io::Error) -> crate::Error {
        crate::Error::Spool { folder: self.folder(), cause }
    }
}

/// A file that its process writes to. Its lock is freed when it is dropped or the process dies.
pub trait OpenFile {
    fn lock(&self) -> io::Result<()>;
    /// May write only the start of `bytes`.
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize>;
    fn is_deleted(&self) -> bool;
}
