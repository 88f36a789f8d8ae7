use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use queen_monitor_store::fork::LockFile;
use queen_monitor_store::permissions::{create_folder, open_file};

use super::{DAMAGED, OpenFile, Spool, UNFINISHED};
use crate::model::Settings;
use crate::model::text::stable_hash;

const FOLDER_PREFIX: &str = "spool-";
const TURN: &str = "sender.lock";
/// An earlier boot's spool is kept this long, since on a shared disk it may be another host's present one.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// A spool on this machine's disk.
///
/// There is one for each boot: nothing is synced to disk, so after a reboot the state might be older than what was
/// sent, and attempts would be counted twice.
#[derive(Clone)]
pub struct DiskSpool {
    path: PathBuf,
}

impl DiskSpool {
    pub fn new(settings: &Settings) -> Self {
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        let name = stable_hash(&[&settings.application, &settings.store.identity(), boot.trim()]);
        Self { path: settings.folder.join(format!("{FOLDER_PREFIX}{name:016x}")) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The right to be this host's one sender, unless another has it.
    pub fn take_turn(&self) -> io::Result<Option<Turn>> {
        let file = self.open(TURN)?;
        Ok(acquired(file.try_lock())?.then_some(Turn(file)))
    }

    /// Files set aside beside and inside the spool.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let folders = self.path.ancestors().take(2);
        folders.flat_map(children).filter(|path| path.to_string_lossy().ends_with(DAMAGED)).collect()
    }

    /// Removes files that a killed process left half made, and spools that nobody has touched for a week.
    pub fn sweep(&self) {
        let idle = |path: &Path| {
            fs::metadata(path)
                .and_then(|file| file.modified())
                .is_ok_and(|at| at.elapsed().is_ok_and(|idle| idle > ABANDONED_AFTER))
        };
        for file in children(&self.path).filter(|file| file.to_string_lossy().ends_with(UNFINISHED) && idle(file)) {
            let _ = fs::remove_file(file);
        }
        let is_spool =
            |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(FOLDER_PREFIX));
        for folder in self.path.parent().into_iter().flat_map(children).filter(is_spool) {
            let expendable = |file: PathBuf| idle(&file) && !file.to_string_lossy().ends_with(DAMAGED);
            if folder != self.path && idle(&folder) && children(&folder).all(expendable) {
                let _ = fs::remove_dir_all(folder);
            }
        }
    }

    fn open(&self, name: &str) -> io::Result<LockFile> {
        create_folder(&self.path)?;
        LockFile::open(|| open_file(&self.path.join(name)))
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn acquired(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

impl Spool for DiskSpool {
    fn folder(&self) -> String {
        self.path.display().to_string()
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(self.open(name)?))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.path.join(from), self.path.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.path.join(name))
    }

    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            match entry.metadata() {
                Ok(file) => files.push((entry.file_name().to_string_lossy().into_owned(), file.len())),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(files)
    }

    fn is_locked(&self, name: &str) -> io::Result<bool> {
        let file = LockFile::open(|| File::open(self.path.join(name)))?;
        Ok(!acquired(file.try_lock_shared())?)
    }

    fn read(&self, name: &str, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
        let mut file = File::open(self.path.join(name))?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().saturating_sub(offset).min(limit) as usize);
        file.seek(SeekFrom::Start(offset))?;
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn replace(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let draft = format!("{name}{UNFINISHED}");
        let mut file = open_file(&self.path.join(&draft))?;
        file.write_all(content)?;
        file.set_len(content.len() as u64)?;
        self.rename(&draft, name)
    }
}

impl OpenFile for LockFile {
    fn lock(&self) -> io::Result<()> {
        Ok(self.try_lock()?)
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        FileExt::write_at(&**self, bytes, offset)
    }

    fn is_deleted(&self) -> bool {
        self.metadata().is_ok_and(|file| file.nlink() == 0)
    }
}

/// Held by a host's one sender. Its file remembers when the host last sent.
pub struct Turn(LockFile);

impl Turn {
    pub fn last_send_us(&self) -> Option<u64> {
        let mut stamp = [0; 8];
        self.0.read_exact_at(&mut stamp, 0).ok().map(|()| u64::from_le_bytes(stamp))
    }

    pub fn note_send(&self, uptime_us: u64) -> io::Result<()> {
        self.0.write_all_at(&uptime_us.to_le_bytes(), 0)
    }
}
