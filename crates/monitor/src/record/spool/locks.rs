//! Locks that the kernel frees when their process dies, also in a folder where `flock` does not hold.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use queen_monitor_store::fork::LockFile;

/// Why a folder's own locks are not used.
pub(super) const DO_NOT_HOLD: &str = "file locks do not hold there, as on some network volumes and bind mounts";

/// How the files of one spool are locked. All its processes must agree, so each kind has a folder of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Locks {
    Files,
    /// A file is locked while a socket is bound to its name in Linux's abstract namespace, which needs nothing of
    /// the file system. Only processes of one network namespace, such as one container, see each other's.
    Sockets,
}

impl Locks {
    /// Locks the existing file `path` until the result is dropped, unless it is locked already.
    pub(super) fn acquire(self, path: &Path) -> io::Result<Option<LockFile>> {
        if self == Self::Sockets {
            return socket::bind(path);
        }
        // Opened anew: on Docker Desktop's bind mounts, a lock on the descriptor that made a file does not hold.
        let file = LockFile::open(|| File::options().read(true).write(true).open(path))?;
        match acquired(file.try_lock())? {
            // Mutation `lock-not-tested`.
            true if !self.is_held(path)? => Err(io::Error::new(ErrorKind::Unsupported, DO_NOT_HOLD)),
            is_ours => Ok(is_ours.then_some(file)),
        }
    }

    pub(super) fn is_held(self, path: &Path) -> io::Result<bool> {
        match self {
            Self::Files => Ok(!acquired(LockFile::open(|| File::open(path))?.try_lock_shared())?),
            Self::Sockets => socket::is_bound(path),
        }
    }
}

fn acquired(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        // What NFS answers when it has no lock manager.
        Err(TryLockError::Error(error)) if error.raw_os_error() == Some(rustix::io::Errno::NOLCK.raw_os_error()) => {
            Err(io::Error::new(ErrorKind::Unsupported, DO_NOT_HOLD))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Names those who share [`Locks::Sockets`] with this process. `None` where there are no such locks.
pub(super) fn socket_namespace() -> Option<String> {
    Some(std::fs::read_link("/proc/self/ns/net").ok()?.display().to_string())
}

#[cfg(target_os = "linux")]
mod socket {
    use std::io::{self, ErrorKind};
    use std::os::fd::OwnedFd;
    use std::os::linux::net::SocketAddrExt;
    use std::os::unix::net::{SocketAddr, UnixDatagram};
    use std::path::Path;

    use queen_monitor_store::fork::LockFile;

    /// Without the extension, so that a lock follows its file from draft to journal.
    fn address(path: &Path) -> io::Result<SocketAddr> {
        let [spool, file] = [path.parent().and_then(Path::file_name), path.file_stem()].map(Option::unwrap_or_default);
        SocketAddr::from_abstract_name(format!("queen-monitor/{}/{}", spool.display(), file.display()))
    }

    pub(super) fn bind(path: &Path) -> io::Result<Option<LockFile>> {
        match LockFile::open(|| Ok(OwnedFd::from(UnixDatagram::bind_addr(&address(path)?)?).into())) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => Ok(None),
            bound => bound.map(Some),
        }
    }

    pub(super) fn is_bound(path: &Path) -> io::Result<bool> {
        match UnixDatagram::unbound()?.connect_addr(&address(path)?) {
            Err(error) if error.kind() == ErrorKind::ConnectionRefused => Ok(false),
            connected => connected.map(|()| true),
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod socket {
    use super::{ErrorKind, LockFile, Path, io};

    pub(super) fn bind(_: &Path) -> io::Result<Option<LockFile>> {
        Err(ErrorKind::Unsupported.into())
    }

    pub(super) fn is_bound(_: &Path) -> io::Result<bool> {
        Err(ErrorKind::Unsupported.into())
    }
}
