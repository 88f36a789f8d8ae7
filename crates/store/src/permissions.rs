//! Files and folders that workers and the web server can share as different users of one group.
//!
//! Each takes its group, and what it allows everyone else, from the folder that holds it, whatever the umask.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

/// Makes `path` and any missing folder above it.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let Some(parent) = path.parent().filter(|_| !path.is_dir()) else { return Ok(()) };
    create_folder(parent)?;
    match fs::create_dir(path) {
        Ok(()) => share(path, 0o2770, 0o007),
        Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => Ok(()),
        Err(error) => Err(error),
    }
}

/// Opens `path` for reading and writing, making it if it is missing.
pub fn open_file(path: &Path) -> io::Result<File> {
    match OpenOptions::new().read(true).write(true).create_new(true).open(path) {
        Ok(file) => share(path, 0o660, 0o006).map(|()| file),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => OpenOptions::new().read(true).write(true).open(path),
        Err(error) => Err(error),
    }
}

fn share(path: &Path, mode: u32, inherited: u32) -> io::Result<()> {
    let parent = fs::metadata(path.parent().unwrap_or(path))?;
    // Some volumes, and a user outside the folder's group, may change neither; the file is still usable by its owner.
    let _ = chown(path, None, Some(parent.gid()));
    let _ = fs::set_permissions(path, Permissions::from_mode(mode | (parent.mode() & inherited)));
    Ok(())
}
