//! Which class leaves a worker larger, time after time.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::format::numbered_fields;
use crate::model::attempt::Resources;

const MAX_CLASSES: usize = 64;
const LEAST_BYTES: u64 = 2 << 20;
const LEAST_GAINS: u64 = 5;
/// A worker that has run out of memory may not have lived to see more.
const LEAST_GAINS_BEFORE_THE_LIMIT: u64 = 2;

/// What one worker has gained from one class. Its first attempt, which loads code and fills caches, is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Leak {
    pub class: String,
    pub bytes: u64,
    pub attempts: u64,
    /// The worker then stopped at `--memory`, or died at `memory_limit`.
    pub ran_out: bool,
}
numbered_fields!(Leak { 0: class, 1: bytes, 2: attempts, 3: ran_out });

#[derive(Clone, Debug, Default)]
struct Account {
    bytes: u64,
    attempts: u64,
    /// How many attempts added to `bytes`, and how many have passed since the last that did.
    gains: u64,
    flat: u64,
    /// What its attempts freed again. A class that replaces what it holds frees as much as it adds.
    freed: u64,
    /// What its first attempt added to the floor.
    first: u64,
}
numbered_fields!(Account { 0: bytes, 1: attempts, 2: gains, 3: flat, 4: freed, 5: first });

impl Account {
    fn is_leaking(&self, least_gains: u64) -> bool {
        let Self { bytes, attempts, gains, flat, freed, .. } = *self;
        let is_still_growing = gains >= least_gains && flat / 2 <= attempts.saturating_sub(flat) / gains;
        bytes >= LEAST_BYTES && freed <= bytes / 3 && is_still_growing
    }

    /// Gives how much of it came from the floor.
    fn free(&mut self, bytes: u64) -> u64 {
        let own = bytes.min(self.bytes);
        let first = (bytes - own).min(self.first);
        (self.bytes, self.first, self.freed) = (self.bytes - own, self.first - first, self.freed.saturating_add(own));
        first
    }
}

/// Follows one worker's memory from the start of each attempt to the start of the next.
#[derive(Clone, Debug, Default)]
pub struct Growth {
    accounts: BTreeMap<String, Account>,
    /// What it holds apart from the accounts, at the least.
    floor: u64,
    held_at_start: Option<u64>,
    /// What the last attempt still held at its end.
    kept: Option<u64>,
    /// The class and the bytes of the last gain.
    latest: (String, u64),
}
numbered_fields!(Growth { 0: accounts, 1: floor, 2: held_at_start, 3: kept, 4: latest });

impl Growth {
    pub(crate) fn ended(&mut self, kept_bytes: u64) {
        self.kept = Some(kept_bytes);
    }

    /// An attempt starts with this much `held`, after one of `last_class`.
    pub(crate) fn started(&mut self, held: u64, last_class: &str) {
        let Some((before, kept)) = self.held_at_start.replace(held).zip(self.kept.take()) else {
            self.floor = held.saturating_sub(self.total());
            return;
        };
        // Laravel frees scoped instances after an attempt's end, and a start includes the next payload. What is in
        // both figures is really kept.
        self.charge(last_class, kept.min(held.saturating_sub(before)));
        if let Some(account) = self.accounts.get_mut(last_class) {
            self.floor = self.floor.saturating_sub(account.free(before.saturating_sub(held)));
        }
        self.give_back(held);
    }

    /// The largest that is still growing.
    pub(crate) fn leak(&self, ran_out: bool) -> Option<Leak> {
        let least_gains = if ran_out { LEAST_GAINS_BEFORE_THE_LIMIT } else { LEAST_GAINS };
        let leaks = self.accounts.iter().filter(|(_, account)| account.is_leaking(least_gains));
        let (class, account) = leaks.max_by_key(|(_, account)| account.bytes)?;
        Some(Leak { class: class.clone(), bytes: account.bytes, attempts: account.attempts, ran_out })
    }

    fn charge(&mut self, class: &str, bytes: u64) {
        let is_gain = bytes >= Resources::LEAST_KEPT_BYTES;
        if let Some(account) = self.accounts.get_mut(class) {
            account.attempts = account.attempts.saturating_add(1);
            account.flat = if is_gain { 0 } else { account.flat.saturating_add(1) };
            account.gains = account.gains.saturating_add(is_gain.into());
            if is_gain {
                (account.bytes, self.latest) = (account.bytes.saturating_add(bytes), (class.to_owned(), bytes));
            }
        } else if is_gain {
            self.floor = self.floor.saturating_add(bytes);
            if self.accounts.len() >= MAX_CLASSES {
                let least = self.accounts.iter().min_by_key(|(_, own)| own.bytes).map(|(class, _)| class.clone());
                self.accounts.remove(&least.unwrap_or_default());
            }
            self.accounts.insert(class.to_owned(), Account { first: bytes, ..Account::default() });
        }
    }

    /// What a worker no longer holds was no leak: a cache was emptied, or PHP collected its garbage. The last
    /// gain goes first, since it may only have been a large payload that came next.
    fn give_back(&mut self, held: u64) {
        self.floor = self.floor.min(held);
        let grown = held - self.floor;
        let latest = self.latest.1.min(self.total().saturating_sub(grown));
        self.latest.1 -= latest;
        self.accounts
            .get_mut(&self.latest.0)
            .into_iter()
            .for_each(|account| _ = account.free(latest.min(account.bytes)));
        let total = self.total();
        if grown < total {
            for account in self.accounts.values_mut() {
                account.free((u128::from(account.bytes) * u128::from(total - grown) / u128::from(total)) as u64);
            }
        }
    }

    fn total(&self) -> u64 {
        self.accounts.values().map(|account| account.bytes).fold(0, u64::saturating_add)
    }
}
