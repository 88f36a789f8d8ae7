//! The folder where a host's workers leave their journals and its sender keeps its state.

mod disk;
pub mod folder;
mod locks;
mod mapped;
mod origin;
mod ownership;
pub mod saved;

pub use disk::{DiskSpool, Turn};
pub use mapped::{Copied, Mapper, Window};
pub use origin::Origin;

use std::io;

/// The file in which the sender keeps all that it remembers.
pub const STATE: &str = "state";
/// Ends the name of a file that could not be read. Only a person removes it.
pub const DAMAGED: &str = ".damaged";
/// Ends the name of a file that is still being made.
pub const UNFINISHED: &str = ".new";

/// Fills the room that a file has taken ahead of its writes. It is not zero, which a cut file's gap reads as.
pub const FILLER: u8 = 0xff;

/// How much may be written. `u64::MAX` stands for no limit, or none that is known.
#[derive(Clone, Copy)]
pub struct Room {
    /// Left on the volume.
    pub free_bytes: u64,
    /// In one file, by `ulimit -f`. A write beyond it would end the process.
    pub file_bytes: u64,
}

/// The file operations that the protocol is made of, passed in so that the simulation can come between any two.
pub trait Spool {
    /// For messages.
    fn folder(&self) -> String;
    fn room(&self) -> Room;
    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Names and sizes.
    fn list(&self) -> io::Result<Vec<(String, u64)>>;
    fn is_locked(&self, name: &str) -> io::Result<bool>;
    /// Up to `limit` bytes; fewer only at the end of the file.
    fn read(&self, name: &str, offset: u64, limit: u64) -> io::Result<Vec<u8>>;
    /// Gives `name` its new content all at once, by writing over a draft that ends in [`UNFINISHED`].
    fn replace(&self, name: &str, content: &[u8]) -> io::Result<()>;
    /// Changes bytes in place. It fails if the file has been deleted by the time that they are written.
    fn overwrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()>;

    fn error(&self, cause: io::Error) -> crate::Error {
        crate::Error::Spool { folder: self.folder(), cause }
    }
}

/// A file that its process writes to. Its lock is freed when it is dropped or the process dies.
pub trait OpenFile {
    /// Fails unless other processes will see the lock.
    fn lock(&self) -> io::Result<()>;
    /// May write only the start of `bytes`.
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize>;
    /// It can still be read once it is deleted.
    fn read_at(&self, offset: u64, length: u64) -> io::Result<Vec<u8>>;
    fn is_deleted(&self) -> bool;
}
