//! The process's limit on the size of a file, which `ulimit -f` sets. A write beyond it raises SIGXFSZ.

use std::io::{self, ErrorKind};

use rustix::process::{Resource, getrlimit};

/// In bytes; `u64::MAX` if there is none.
pub fn current() -> u64 {
    getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX)
}

/// What to say in place of a write that would pass `limit`.
pub fn exceeded(limit: u64) -> io::Error {
    let cause = format!("this process may write no file over {limit} bytes; raise its ulimit -f or LimitFSIZE");
    io::Error::new(ErrorKind::FileTooLarge, cause)
}
