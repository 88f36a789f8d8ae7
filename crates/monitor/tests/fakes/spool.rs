use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use queen_monitor_core::record::spool::{OpenFile, Room, Spool, UNFINISHED};

struct Inode {
    bytes: RefCell<Vec<u8>>,
    is_locked: Cell<bool>,
    free_bytes: Rc<Cell<Option<usize>>>,
}

impl Inode {
    fn shorten(&self, length: usize) {
        let freed = self.bytes.borrow().len().saturating_sub(length);
        self.bytes.borrow_mut().truncate(length);
        self.free_bytes.set(self.free_bytes.get().map(|free| free + freed));
    }
}

impl Drop for Inode {
    fn drop(&mut self) {
        self.shorten(0);
    }
}

/// A folder with Unix's rules: an open file outlives its name, and closing it frees its lock. Clones share it.
#[derive(Clone, Default)]
pub(crate) struct MemorySpool {
    files: Rc<RefCell<BTreeMap<String, Rc<Inode>>>>,
    free_bytes: Rc<Cell<Option<usize>>>,
    file_limit: Rc<Cell<Option<u64>>>,
    forbidden: Rc<RefCell<Option<String>>>,
}

impl MemorySpool {
    /// As `ulimit -f` does. The panic for a write that starts beyond it stands for SIGXFSZ.
    pub(crate) fn limit_files(&self, bytes: Option<u64>) {
        self.file_limit.set(bytes);
    }

    /// How many more bytes the disk takes, or `None` for any number.
    pub(crate) fn leave_room(&self, bytes: Option<usize>) {
        self.free_bytes.set(bytes);
    }

    /// Makes one file another user's.
    pub(crate) fn forbid(&self, name: Option<String>) {
        self.forbidden.replace(name);
    }

    pub(crate) fn names(&self, ending: &str) -> Vec<String> {
        self.files.borrow().keys().filter(|name| name.ends_with(ending)).cloned().collect()
    }

    pub(crate) fn content(&self, name: &str) -> Vec<u8> {
        self.read(name, 0, u64::MAX).unwrap()
    }

    /// Changes a file in place, under whoever has it open.
    pub(crate) fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        change(&mut self.inode(name).unwrap().bytes.borrow_mut());
    }

    pub(crate) fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        self.names("").into_iter().map(|name| (name.clone(), self.content(&name))).collect()
    }

    pub(crate) fn holding(files: BTreeMap<String, Vec<u8>>) -> Self {
        let spool = Self::default();
        files.iter().for_each(|(name, content)| spool.replace(name, content).unwrap());
        spool
    }

    fn inode(&self, name: &str) -> io::Result<Rc<Inode>> {
        if self.forbidden.borrow().as_deref() == Some(name) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        self.files.borrow().get(name).cloned().ok_or(ErrorKind::NotFound.into())
    }

    /// How many of `wanted` new bytes there is room for.
    fn allot(&self, wanted: usize) -> usize {
        let granted = wanted.min(self.free_bytes.get().unwrap_or(usize::MAX));
        self.free_bytes.set(self.free_bytes.get().map(|free| free - granted));
        granted
    }
}

impl Spool for MemorySpool {
    fn folder(&self) -> String {
        "/spools/memory".to_owned()
    }

    fn room(&self) -> Room {
        let free_bytes = self.free_bytes.get().map_or(u64::MAX, |free| free as u64);
        Room { free_bytes, file_bytes: self.file_limit.get().unwrap_or(u64::MAX) }
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>> {
        let new = || Inode { bytes: Vec::new().into(), is_locked: false.into(), free_bytes: self.free_bytes.clone() };
        let inode = self.files.borrow_mut().entry(name.to_owned()).or_insert_with(|| new().into()).clone();
        Ok(Box::new(MemoryFile { spool: self.clone(), inode }))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        let inode = self.inode(from)?;
        self.remove(from)?;
        self.files.borrow_mut().insert(to.to_owned(), inode);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.files.borrow_mut().remove(name).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        Ok(self.files.borrow().iter().map(|(name, file)| (name.clone(), file.bytes.borrow().len() as u64)).collect())
    }

    fn is_locked(&self, name: &str) -> io::Result<bool> {
        Ok(self.inode(name)?.is_locked.get())
    }

    fn read(&self, name: &str, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
        let inode = self.inode(name)?;
        let bytes = inode.bytes.borrow();
        let rest = bytes.get(offset as usize..).unwrap_or_default();
        Ok(rest[..rest.len().min(limit as usize)].to_vec())
    }

    fn replace(&self, name: &str, content: &[u8]) -> io::Result<()> {
        let draft = format!("{name}{UNFINISHED}");
        let (file, mut written) = (self.create(&draft)?, 0);
        while written < content.len() {
            written += file.write_at(&content[written..], written as u64)?;
        }
        self.inode(&draft)?.shorten(content.len());
        self.rename(&draft, name)
    }

    fn overwrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.inode(name)?.bytes.borrow_mut()[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

struct MemoryFile {
    spool: MemorySpool,
    inode: Rc<Inode>,
}

impl OpenFile for MemoryFile {
    fn lock(&self) -> io::Result<()> {
        self.inode.is_locked.set(true);
        Ok(())
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        let limit = self.spool.room().file_bytes;
        assert!(offset < limit, "SIGXFSZ");
        let bytes = &bytes[..bytes.len().min((limit - offset) as usize)];
        let (mut content, start) = (self.inode.bytes.borrow_mut(), offset as usize);
        let length = content.len() + self.spool.allot((start + bytes.len()).saturating_sub(content.len()));
        content.resize(length, 0);
        let written = length.saturating_sub(start).min(bytes.len());
        if written == 0 {
            return Err(ErrorKind::StorageFull.into());
        }
        content[start..start + written].copy_from_slice(&bytes[..written]);
        Ok(written)
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let bytes = self.inode.bytes.borrow();
        Ok(bytes.get(offset as usize..(offset + length) as usize).ok_or(ErrorKind::UnexpectedEof)?.to_vec())
    }

    fn is_deleted(&self) -> bool {
        Rc::strong_count(&self.inode) == 1
    }
}

impl Drop for MemoryFile {
    fn drop(&mut self) {
        self.inode.is_locked.set(false);
    }
}
