//! One process's view of its disk and of the store, where anything may happen before each operation.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use queen_monitor_core::record::spool::{OpenFile, Room, Spool};
use queen_monitor_store::{Commit, Entry, Page, Result, Store, StoreError, Write};

use crate::fakes::MemorySpool;
use crate::world::World;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Worker,
    Sender,
    Folder,
}

/// Once killed, its code runs on to the end, but none of its operations has any effect.
#[derive(Clone)]
pub(crate) struct Process {
    world: Rc<World>,
    disk: MemorySpool,
    role: Role,
    is_dead: Rc<Cell<bool>>,
}

impl Process {
    pub(crate) fn new(world: &Rc<World>, disk: &MemorySpool, role: Role) -> Self {
        Self { world: world.clone(), disk: disk.clone(), role, is_dead: Rc::default() }
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.is_dead.get()
    }

    /// Lets others act, and says whether this process has lived through it.
    fn survives(&self) -> bool {
        if !self.is_dead() {
            self.world.interrupt();
            if self.world.chance(self.world.odds.kill) {
                self.world.note(["worker killed", "sender killed", "fold killed"][self.role as usize]);
                self.is_dead.set(true);
            }
        }
        !self.is_dead()
    }

    fn disk(&self) -> io::Result<&MemorySpool> {
        // A worker whose disk fails may lose attempts; `tests/counting` covers how those are counted.
        if !self.survives() || self.role == Role::Sender && self.world.happens("file error", self.world.odds.file_error)
        {
            return Err(io::Error::other("no answer from the disk"));
        }
        Ok(&self.disk)
    }

    fn connect(&self) -> Result<()> {
        if self.survives() && self.world.is_store_up() { Ok(()) } else { Err(no_reply()) }
    }
}

fn no_reply() -> StoreError {
    StoreError::Unreachable("no reply".into())
}

impl Spool for Process {
    fn folder(&self) -> String {
        self.disk.folder()
    }

    fn room(&self) -> Room {
        self.disk.room()
    }

    fn create(&self, name: &str) -> io::Result<Box<dyn OpenFile>> {
        Ok(Box::new(File { file: self.disk()?.create(name)?, owner: self.clone() }))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.disk()?.rename(from, to)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.disk()?.remove(name)
    }

    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        self.disk()?.list()
    }

    fn is_locked(&self, name: &str) -> io::Result<bool> {
        self.disk()?.is_locked(name)
    }

    fn read(&self, name: &str, offset: u64, limit: u64) -> io::Result<Vec<u8>> {
        self.disk()?.read(name, offset, limit)
    }

    fn replace(&self, name: &str, content: &[u8]) -> io::Result<()> {
        self.disk()?.replace(name, content)
    }

    fn overwrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.disk()?.overwrite(name, offset, bytes)
    }
}

struct File {
    file: Box<dyn OpenFile>,
    owner: Process,
}

impl OpenFile for File {
    fn lock(&self) -> io::Result<()> {
        self.owner.disk().and_then(|_| self.file.lock())
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<usize> {
        self.owner.disk()?;
        let world = &self.owner.world;
        // A short write of the header means a full disk.
        let is_torn = offset > 0 && bytes.len() > 1 && world.happens("torn record", world.odds.torn_record);
        self.file.write_at(if is_torn { &bytes[..1 + world.pick(bytes.len() - 1)] } else { bytes }, offset)
    }

    fn read_at(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        self.owner.disk().and_then(|_| self.file.read_at(offset, length))
    }

    fn is_deleted(&self) -> bool {
        self.owner.survives() && self.file.is_deleted()
    }
}

impl Store for Process {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.connect()?;
        self.world.store.borrow_mut().get(keys)
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.connect()?;
        let limit = if self.world.chance(0.3) { 1 + self.world.pick(3) } else { limit };
        self.world.store.borrow_mut().scan(prefix, after, limit)
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        self.connect()?;
        let world = &self.world;
        if world.happens("write delayed", world.odds.late_write) {
            world.in_flight.borrow_mut().push(writes.to_vec());
            return Err(no_reply());
        }
        let commit = world.commit(writes, reads);
        if matches!(commit, Commit::Conflict) {
            world.note(if self.role == Role::Sender { "send conflict" } else { "fold conflict" });
        }
        if world.happens("lost reply", world.odds.lost_reply) { Err(no_reply()) } else { Ok(commit) }
    }
}
