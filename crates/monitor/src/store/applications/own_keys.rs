//! One application's view of a store that others may share.

use queen_monitor_store::{Commit, Entry, Page, Result, Store, StoreError, TAGS_PREFIX, Version, Write};

use super::{Change, FIRST, Register};
use crate::model::application::Identity;
use crate::store::keys::{self, APPLICATIONS};
use crate::store::packed;

/// Each lost race means that another host's change went through.
const TRIES: usize = 8;

/// Puts the application's space before each key. The register is read along with every `get` and `commit`, so
/// following it costs no request and needs no clock.
pub struct OwnKeys {
    identity: Identity,
    /// Tags that have a namespace or a broker of their own stay where Queen's dashboard was told to read them.
    has_tags_apart: bool,
    /// As last read, with its version.
    register: Option<(Register, Option<Version>)>,
    space: String,
    /// Set once this process has seen its identity in the register.
    is_registered: bool,
    store: Box<dyn Store + Send>,
}

impl OwnKeys {
    pub fn new(store: Box<dyn Store + Send>, identity: Identity, has_tags_apart: bool) -> Self {
        Self { identity, has_tags_apart, register: None, space: FIRST.to_owned(), is_registered: false, store }
    }

    /// `jobs/v1` is summed by Queen's dashboard for all that share its namespace, and is never read by us.
    fn stored(&self, key: &str) -> String {
        let is_common = keys::is_cursor(key)
            || key.starts_with(keys::JOBS_V1)
            || self.has_tags_apart && key.starts_with(TAGS_PREFIX);
        in_space(if is_common { FIRST } else { &self.space }, key)
    }

    fn plain(&self, mut key: String) -> String {
        let prefix = in_space(&self.space, "");
        if key.starts_with(&prefix) {
            key.drain(..prefix.len());
        }
        key
    }

    fn with_register(&self, keys: &[String]) -> Vec<String> {
        [APPLICATIONS.to_owned()].into_iter().chain(keys.iter().map(|key| self.stored(key))).collect()
    }

    /// The register's entry, and the others under their plain keys.
    fn split(&self, mut entries: Vec<Entry>) -> (Option<Entry>, Vec<Entry>) {
        let register = entries.extract_if(.., |entry| entry.key == APPLICATIONS).last();
        (register, entries.into_iter().map(|entry| Entry { key: self.plain(entry.key), ..entry }).collect())
    }

    /// Says whether the space has changed.
    fn follow(&mut self, entry: Option<Entry>) -> Result<bool> {
        let version = entry.as_ref().map(|entry| entry.version);
        if self.register.as_ref().is_some_and(|(_, known)| *known == version) {
            return Ok(false);
        }
        self.register = None;
        let register: Register =
            entry.map(|entry| packed::unpack(&mut *self.store, &entry)).transpose()?.unwrap_or_default();
        let space = register.space_of(&self.identity, Some(&self.space));
        self.is_registered &= register.knows(&self.identity);
        self.register = Some((register, version));
        Ok(std::mem::replace(&mut self.space, space) != self.space)
    }

    fn known_register(&mut self) -> Result<&(Register, Option<Version>)> {
        if self.register.is_none() {
            let entry = self.store.get_one(APPLICATIONS)?;
            self.follow(entry)?;
        }
        Ok(self.register.as_ref().expect("just read"))
    }

    /// Numbers that nobody has claimed go to an application whose workers report, never to one that only looks.
    fn register_before(&mut self, writes: &[Write]) -> Result<()> {
        let is_send = || writes.iter().any(|write| write.key.starts_with(keys::HOSTS));
        if self.known_register()?.0.is_empty() && !is_send() && self.holds_numbers()? {
            return Ok(());
        }
        for _ in 0..TRIES {
            if self.is_registered {
                return Ok(());
            }
            let (register, version) = self.known_register()?.clone();
            let Some(changed) = register.with(&self.identity, &self.space) else {
                self.is_registered = true;
                return Ok(());
            };
            self.register = save(&mut *self.store, &changed, version)?.map(|saved| (changed, Some(saved)));
            self.is_registered = self.register.is_some();
        }
        Err(contested())
    }

    fn holds_numbers(&mut self) -> Result<bool> {
        Ok(!self.store.get(&keys::SIGNS_OF_NUMBERS.map(str::to_owned))?.is_empty())
    }
}

impl Store for OwnKeys {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        for _ in 0..TRIES {
            let found = self.store.get(&self.with_register(keys))?;
            let (register, entries) = self.split(found);
            if !self.follow(register)? {
                return Ok(entries);
            }
        }
        Err(contested())
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.known_register()?;
        let (prefix, after) = (self.stored(prefix), after.map(|after| self.stored(after)));
        let Page { entries, next } = self.store.scan(&prefix, after.as_deref(), limit)?;
        Ok(Page { entries: self.split(entries).1, next: next.map(|next| self.plain(next)) })
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        self.register_before(writes)?;
        let space = self.space.clone();
        // A roster outlives its heartbeat. Left in a space, it would show that space's application a lost host.
        let roster = writes.iter().map(|write| &write.key).find(|key| key.starts_with(keys::WORKERS));
        let mut stored: Vec<_> =
            writes.iter().map(|write| Write { key: self.stored(&write.key), ..write.clone() }).collect();
        stored.extend(roster.filter(|_| space != FIRST).map(Write::delete));

        let Commit::Applied { mut versions, read } = self.store.commit(&stored, &self.with_register(reads))? else {
            return Ok(Commit::Conflict);
        };
        versions.truncate(writes.len());
        let (register, read) = self.split(read);
        // The commit has been applied whatever happens here. A register that is unreadable fails the next call.
        if let (Ok(true), Some(roster)) = (self.follow(register), roster) {
            let _ = self.store.commit(&[Write::delete(in_space(&space, roster))], &[]);
        }
        Ok(Commit::Applied { versions, read })
    }

    fn has_lost_keys(&mut self, prefix: &str, after: Option<&str>, witness: &str) -> Result<bool> {
        self.known_register()?;
        let (prefix, after, witness) =
            (self.stored(prefix), after.map(|after| self.stored(after)), self.stored(witness));
        self.store.has_lost_keys(&prefix, after.as_deref(), &witness)
    }

    fn use_address(&mut self, turn: u64) {
        self.store.use_address(turn);
    }

    fn rest(&mut self) {
        self.store.rest();
    }
}

/// The register of a whole store, with its version.
pub fn read(store: &mut dyn Store) -> Result<(Register, Option<Version>)> {
    let Some(entry) = store.get_one(APPLICATIONS)? else { return Ok(Default::default()) };
    Ok((packed::unpack(store, &entry)?, Some(entry.version)))
}

/// Says whether anything changed.
pub fn change(store: &mut dyn Store, change: &Change, identity: &Identity) -> Result<bool> {
    for _ in 0..TRIES {
        let (register, version) = read(store)?;
        let Some(changed) = register.after(change, identity) else { return Ok(false) };
        if save(store, &changed, version)?.is_some() {
            return Ok(true);
        }
    }
    Err(contested())
}

/// Its new version, unless another host was quicker.
fn save(store: &mut dyn Store, register: &Register, read: Option<Version>) -> Result<Option<Version>> {
    Ok(match store.commit(&[Write::put(APPLICATIONS, packed::to_value(register), None).guarded(read)], &[])? {
        Commit::Applied { versions, .. } => versions.first().copied(),
        Commit::Conflict => None,
    })
}

/// The key as it is stored for the application that has `space`.
pub fn in_space(space: &str, key: &str) -> String {
    if space == FIRST { key.to_owned() } else { format!("{space}/{key}") }
}

fn contested() -> StoreError {
    StoreError::unavailable("Other hosts keep changing the store's list of applications.", "Try again.")
}
