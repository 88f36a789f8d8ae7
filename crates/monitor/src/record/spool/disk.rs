use std::cell::{OnceCell, RefCell};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use queen_monitor_store::Diagnosis;
use queen_monitor_store::file_limit;
use queen_monitor_store::fork::LockFile;
use queen_monitor_store::permissions::{create_folder, open_file};

use super::locks::{self, Locks};
use super::mapped::{MappedWrites, Mapper};
use super::{DAMAGED, OpenFile, Origin, Room, Spool, UNFINISHED};
use crate::format::FORMAT;
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::model::text::stable_hash;
use crate::record::journal;

pub(super) const FOLDER_PREFIX: &str = "spool-";
const TURN: &str = "sender.lock";
const HISTORY_TURN: &str = "history.lock";
/// An earlier boot's spool is kept this long, since on a shared disk it may be another host's present one.
const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);

/// A spool on this machine's disk.
///
/// There is one for each boot: nothing is synced to disk, so after a reboot the state might be older than what was
/// sent, and attempts would be counted twice.
#[derive(Clone)]
pub struct DiskSpool {
    path: PathBuf,
    locks: Locks,
    map: Option<Mapper>,
}

impl DiskSpool {
    /// Its name ends in the format, so that no release opens a later one's.
    pub fn new(settings: &Settings) -> Self {
        let name = stable_hash(&[&settings.application, &settings.store.identity(), &boot_id()]);
        let spool = Self {
            path: settings.folder.join(format!("{FOLDER_PREFIX}{name:016x}-v{FORMAT}")),
            locks: Locks::Files,
            map: None,
        };
        spool.with_socket_locks().filter(|stand_in| stand_in.path.is_dir()).unwrap_or(spool)
    }

    /// Tests the folder's locks first. The first process to find that they do not hold gets a line to log.
    pub fn for_worker(settings: &Settings) -> (Self, Option<String>) {
        let spool = Self::new(settings);
        let stand_in = (spool.locks == Locks::Files && !spool.file_locks_hold()).then(|| spool.with_socket_locks());
        let (spool, notice) = match stand_in.flatten().filter(|stand_in| create_folder(&stand_in.path).is_ok()) {
            Some(stand_in) => (stand_in, spool.lock_fault().map(|fault| fault.to_string())),
            None => (spool, None),
        };
        let _ = Origin::of(settings).write(&spool);
        (spool, notice)
    }

    /// The other spools in its folder that have its format and its kind of locks.
    pub fn siblings(&self) -> impl Iterator<Item = Self> {
        let others = self.path.parent().into_iter().flat_map(children);
        others
            .filter(move |path| *path != self.path && split_name(path).1 == split_name(&self.path).1)
            .map(|path| Self { path, ..*self })
    }

    /// Where a sibling of this name would lie.
    pub(crate) fn sibling(&self, name: u64) -> PathBuf {
        self.path.with_file_name(format!("{FOLDER_PREFIX}{name:016x}{}", split_name(&self.path).1))
    }

    /// The folder of the same application, store and boot that has another ending.
    pub(crate) fn with_ending(&self, ending: &str) -> Self {
        let path = self.path.with_file_name(format!("{FOLDER_PREFIX}{}{ending}", split_name(&self.path).0));
        Self { path, locks: Locks::Files, map: None }
    }

    /// A journal that cannot be tested may be a living worker's.
    pub fn has_living_worker(&self) -> bool {
        journals(&self.path).any(|journal| self.locks.is_held(&journal).unwrap_or(true))
    }

    /// The files that it creates are written through a memory map, where that is safe.
    pub fn mapping_with(&self, map: Mapper) -> Self {
        Self { map: Some(map), ..self.clone() }
    }

    /// What to tell a person, if the folder's locks do not hold.
    pub fn lock_fault(&self) -> Option<Diagnosis> {
        (self.locks == Locks::Sockets || !self.file_locks_hold()).then(|| {
            let folder = self.path.parent().unwrap_or(&self.path).display();
            Diagnosis::new(
                format!("The folder {folder} is a poor place for the spool: {}.", locks::DO_NOT_HOLD),
                "Workers count without them on Linux, but a container's unsent attempts go with it, and an SQLite file \
                 there is not safe. Move it to a local disk with QUEEN_MONITOR_PATH.",
            )
        })
    }

    /// A folder that cannot be written to is another fault, and is named where it is met.
    fn file_locks_hold(&self) -> bool {
        let probe = format!("{}{UNFINISHED}", ThisMachine.new_id());
        let locked = self.create(&probe).and_then(|file| file.lock());
        let _ = self.remove(&probe);
        !locked.is_err_and(|error| error.kind() == ErrorKind::Unsupported)
    }

    fn with_socket_locks(&self) -> Option<Self> {
        let namespace = stable_hash(&[&locks::socket_namespace()?]);
        Some(Self { path: self.path.with_added_extension(format!("{namespace:016x}")), locks: Locks::Sockets, ..*self })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The right to be this host's one sender, unless another has it.
    pub fn take_turn(&self) -> io::Result<Option<Turn>> {
        let file = self.open(TURN)?;
        Ok(self.locks.acquire(&self.turn_path())?.map(|_lock| Turn { file, _lock }))
    }

    /// The right to write this host's attempts to the history, unless another has it. It holds up no send.
    pub fn take_history_turn(&self) -> io::Result<Option<LockFile>> {
        self.open(HISTORY_TURN)?;
        self.locks.acquire(&self.path.join(HISTORY_TURN))
    }

    pub fn turn_path(&self) -> PathBuf {
        self.path.join(TURN)
    }

    /// The uptime at which this host last began a send.
    pub fn last_send_us(&self) -> Option<u64> {
        Some(u64::from_le_bytes(self.read(TURN, 0, 8).ok()?.try_into().ok()?))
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

/// The hash in a spool's name, and the ending after it. Both are empty for any other file.
fn split_name(path: &Path) -> (&str, &str) {
    let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix(FOLDER_PREFIX));
    name.and_then(|name| name.split_at_checked(16)).unwrap_or_default()
}

pub(super) fn boot_id() -> String {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
}

/// Those of living workers, in every spool of `folder`.
pub(super) fn open_journals(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = children(folder).flat_map(|spool| journals(&spool));
    all.filter(|journal| Locks::Files.is_held(journal).unwrap_or(false))
}

fn journals(spool: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    children(spool).filter(|file| file.to_string_lossy().ends_with(journal::EXTENSION))
}

pub(super) fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

impl Spool for DiskSpool {
    fn folder(&self) -> String {
        self.path.display().to_string()
    }

    fn room(&self) -> Room {
        // Some network and FUSE volumes give a size of zero.
        let volume = rustix::fs::statvfs(&self.path).ok().filter(|volume| volume.f_blocks > 0);
        let free_bytes = volume.map_or(u64::MAX, |volume| volume.f_bavail.saturating_mul(volume.f_frsize));
        Room { free_bytes, file_bytes: file_limit::current() }
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>> {
        let (file, path) = (self.open(name)?, self.path.join(name));
        let mapped = self.map.map(|map| MappedWrites::new(map).into());
        Ok(Box::new(DiskFile { file, path, locks: self.locks, lock: OnceCell::new(), mapped }))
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
        self.locks.is_held(&self.path.join(name))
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

    fn overwrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let file = File::options().write(true).open(self.path.join(name))?;
        file.write_all_at(bytes, offset)?;
        if file.metadata()?.nlink() == 0 { Err(ErrorKind::NotFound.into()) } else { Ok(()) }
    }
}

struct DiskFile {
    file: LockFile,
    /// Where it was made.
    path: PathBuf,
    locks: Locks,
    lock: OnceCell<LockFile>,
    mapped: Option<RefCell<MappedWrites>>,
}

impl Drop for DiskFile {
    fn drop(&mut self) {
        if let Some(mapped) = &mut self.mapped {
            mapped.get_mut().close(&self.file);
        }
    }
}

impl OpenFile for DiskFile {
    fn lock(&self) -> io::Result<()> {
        let lock = self.locks.acquire(&self.path)?.ok_or(ErrorKind::WouldBlock)?;
        self.lock.get_or_init(|| lock);
        Ok(())
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        match &self.mapped {
            Some(mapped) => mapped.borrow_mut().write_at(&self.file, bytes, offset),
            None => self.file.write_at(bytes, offset),
        }
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length as usize];
        self.file.read_exact_at(&mut bytes, offset).map(|()| bytes)
    }

    fn is_deleted(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.nlink() == 0)
    }
}

/// Held by a host's one sender. Its file remembers when the host last sent.
pub struct Turn {
    file: LockFile,
    _lock: LockFile,
}

impl Turn {
    pub fn note_send(&self, uptime_us: u64) -> io::Result<()> {
        self.file.write_all_at(&uptime_us.to_le_bytes(), 0)
    }
}
