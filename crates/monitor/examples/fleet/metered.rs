use std::thread;
use std::time::Duration;

use queen_monitor_store::{Commit, Entry, Page, Result, Store, StoreError, Write};

/// Counts the requests made of a store, and waits out the broker's rate limit as a real host's ten seconds would.
pub(crate) struct Metered {
    store: Box<dyn Store + Send>,
    pub(crate) requests: usize,
    pub(crate) bytes_written: usize,
    pub(crate) rate_limited: usize,
}

impl Metered {
    pub(crate) fn new(store: Box<dyn Store + Send>) -> Self {
        Self { store, requests: 0, bytes_written: 0, rate_limited: 0 }
    }

    pub(crate) fn reset(&mut self) {
        (self.requests, self.bytes_written, self.rate_limited) = (0, 0, 0);
    }

    fn request<T>(&mut self, request: impl Fn(&mut dyn Store) -> Result<T>) -> Result<T> {
        self.requests += 1;
        loop {
            match request(&mut *self.store) {
                Err(StoreError::Unavailable(fault)) if fault.cause.contains("rate_limited") => self.rate_limited += 1,
                result => return result,
            }
            thread::sleep(Duration::from_millis(100));
        }
    }
}

impl Store for Metered {
    fn get(&mut self, keys: &[String]) -> Result<Vec<Entry>> {
        self.request(|store| store.get(keys))
    }

    fn scan(&mut self, prefix: &str, after: Option<&str>, limit: usize) -> Result<Page> {
        self.request(|store| store.scan(prefix, after, limit))
    }

    fn commit(&mut self, writes: &[Write], reads: &[String]) -> Result<Commit> {
        self.bytes_written += writes.iter().flat_map(|write| &write.value).map(String::len).sum::<usize>();
        self.request(|store| store.commit(writes, reads))
    }
}
