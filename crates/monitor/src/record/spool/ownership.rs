//! Gives the owner of the folder above ours what root has left in it.
//!
//! Root changes the owner. The owner cannot, but may put a copy in the place of whatever lies in a folder of its own.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use queen_monitor_store::fork::LockFile;
use queen_monitor_store::permissions::{create_folder, open_file};
use rustix::fs::{Access, access};
use rustix::io::Errno;

use super::disk::{FOLDER_PREFIX, children, open_journals};
use crate::model::machine::{Machine, ThisMachine};

/// Ends the name of a copy that is being made, and then of the folder that it replaced, which only root can delete.
const REPLACED: &str = ".replaced";
/// For another process that is copying.
const PATIENCE: Duration = Duration::from_secs(10);

/// What cannot be mended is left as it is.
pub(super) fn mend(folder: &Path) {
    let user = rustix::process::geteuid().as_raw();
    if left_by_root(folder, user).is_empty() && (user != 0 || replaced(folder).next().is_none()) {
        return;
    }
    let Some(_alone) = folder.parent().and_then(lock) else { return };
    replaced(folder).for_each(|old| drop(remove(&old)));
    // A worker of root's would go on writing to what was replaced.
    if user != 0 && open_journals(folder).any(|journal| fs::metadata(journal).is_ok_and(|file| file.uid() == 0)) {
        return;
    }
    for (path, parent) in left_by_root(folder, user) {
        let _ = if user == 0 { give(&path, &parent) } else { replace_with_copy(&path) };
    }
}

/// The topmost of what `user` can and should mend, each with the folder that holds it.
fn left_by_root(folder: &Path, user: u32) -> Vec<(PathBuf, Metadata)> {
    let mut found = Vec::new();
    // A folder of another name was chosen by a person, and may hold more than our files.
    let mut waiting: Vec<_> = match name(folder) == "queen-monitor" {
        true => vec![folder.to_owned()],
        false => children(folder).filter(|child| is_ours(child)).collect(),
    };
    while let Some(path) = waiting.pop() {
        let Ok(own) = fs::symlink_metadata(&path) else { continue };
        let parent = path.parent().filter(|_| is_plain_and_roots(&own)).and_then(|parent| fs::metadata(parent).ok());
        let is_to_mend = |parent: &Metadata| match user {
            0 => parent.uid() != 0,
            _ => parent.uid() == user && access(&path, Access::WRITE_OK) == Err(Errno::ACCESS),
        };
        match parent.filter(is_to_mend) {
            Some(parent) => found.push((path, parent)),
            None if own.is_dir() => waiting.extend(children(&path).filter(|child| !is_replaced(child))),
            None => {}
        }
    }
    found
}

fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn is_ours(path: &Path) -> bool {
    [FOLDER_PREFIX, "monitor.sqlite", "history.sqlite"].iter().any(|start| name(path).starts_with(start))
}

fn is_replaced(path: &Path) -> bool {
    name(path).starts_with(".queen-monitor-") && name(path).ends_with(REPLACED)
}

/// No link, and no second name of a file that lies elsewhere.
fn is_plain_and_roots(found: &Metadata) -> bool {
    found.uid() == 0 && (found.is_dir() || found.is_file() && found.nlink() == 1)
}

fn replaced(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let holders = folder.ancestors().take(if name(folder) == "queen-monitor" { 2 } else { 1 });
    holders.flat_map(children).filter(|path| is_replaced(path))
}

fn lock(folder: &Path) -> Option<LockFile> {
    let (file, started) = (LockFile::open(|| File::open(folder)).ok()?, Instant::now());
    loop {
        match file.try_lock() {
            Ok(()) => return Some(file),
            Err(fs::TryLockError::WouldBlock) if started.elapsed() < PATIENCE => thread::sleep(PATIENCE / 1000),
            Err(_) => return None,
        }
    }
}

/// From the inside out, so that nobody else can change a folder while root is at work in it.
fn give(path: &Path, to: &Metadata) -> io::Result<()> {
    let own = fs::symlink_metadata(path)?;
    if own.is_dir() {
        children(path).for_each(|child| drop(give(&child, to)));
    }
    // Another group than root's may be how the workers get in.
    let group = (own.gid() == 0).then(|| to.gid());
    if is_plain_and_roots(&own) { lchown(path, Some(to.uid()), group) } else { Ok(()) }
}

fn replace_with_copy(path: &Path) -> io::Result<()> {
    let copied = path.with_file_name(format!(".queen-monitor-{}{REPLACED}", ThisMachine.new_id()));
    let swap = |()| if path.is_dir() { exchange(&copied, path) } else { fs::rename(&copied, path) };
    copy(path, &copied).and_then(swap).inspect_err(|_| drop(remove(&copied)))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(from)?.is_dir() {
        return io::copy(&mut File::open(from)?, &mut open_file(to)?).map(drop);
    }
    create_folder(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir_all(path))
}

/// In one step, or a worker that starts in between would make a third folder.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
