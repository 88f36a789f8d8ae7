//! Files and folders that workers and the web server can share as different users of one group.
//!
//! Each takes its group, and what it allows everyone else, from the folder that holds it, whatever the umask. What root
//! makes also takes that folder's owner, and SQLite passes that on to its `-journal`, `-wal` and `-shm` files.
//!
//! A *private* folder lies among other users' files. It is known by its name, so that it is checked before every use
//! and comes back private if a clean-up deletes it under a worker.

use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown, lchown};
use std::path::Path;

use rustix::fs::{Mode, OFlags};

const PRIVATE_PREFIX: &str = "queen-monitor-of-";

/// Makes `path` and any missing folder above it.
pub fn create_folder(path: &Path) -> io::Result<()> {
    refuse_if_planted(path)?;
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    create_folder(parent)?;
    let user = private_user(path);
    match DirBuilder::new().mode(if user.is_some() { 0o700 } else { 0o777 }).create(path) {
        Ok(()) if user.is_some() => drop(lchown(path, user, None)),
        Ok(()) => {
            let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
            share(&rustix::fs::open(path, flags, Mode::empty())?.into(), path, 0o2770, 0o007)?
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => {}
        Err(error) => return Err(error),
    }
    refuse_if_planted(path)
}

/// Opens `path` for reading and writing, making it if it is missing.
pub fn open_file(path: &Path) -> io::Result<File> {
    refuse_if_planted(path)?;
    match OpenOptions::new().read(true).write(true).create_new(true).open(path) {
        Ok(file) => share(&file, path, 0o660, 0o006).map(|()| file),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => OpenOptions::new().read(true).write(true).open(path),
        Err(error) => Err(error),
    }
}

/// The name of a private folder of `user`.
pub fn private_name(user: u32, ending: &str) -> String {
    format!("{PRIVATE_PREFIX}{user}-{ending}")
}

/// The user that the name of a private folder gives.
pub fn private_user(path: &Path) -> Option<u32> {
    path.file_name()?.to_str()?.strip_prefix(PRIVATE_PREFIX)?.split_once('-')?.0.parse().ok()
}

/// Whether `path` is a folder, and no link, that belongs to the user in its name and is shut to all others.
pub fn is_private(path: &Path) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|found| found.is_dir() && Some(found.uid()) == private_user(path) && found.mode() & 0o077 == 0)
}

fn refuse_if_planted(path: &Path) -> io::Result<()> {
    let is_planted = |own: &&Path| private_user(own).is_some() && own.symlink_metadata().is_ok() && !is_private(own);
    match path.ancestors().find(is_planted) {
        Some(folder) => {
            Err(io::Error::new(ErrorKind::PermissionDenied, format!("{} is not private", folder.display())))
        }
        None => Ok(()),
    }
}

/// Through the open file, since the folder's owner could meanwhile put a link in its place.
fn share(file: &File, path: &Path, mode: u32, inherited: u32) -> io::Result<()> {
    let parent = fs::metadata(path.parent().unwrap_or(path))?;
    let owner = rustix::process::geteuid().is_root().then(|| parent.uid());
    // Some volumes, and a user outside the folder's group, may change neither; the file is still usable by its owner.
    let _ = fchown(file, owner, Some(parent.gid())).or_else(|_| fchown(file, None, Some(parent.gid())));
    let _ = file.set_permissions(Permissions::from_mode(mode | (parent.mode() & inherited)));
    Ok(())
}
