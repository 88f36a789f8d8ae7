//! From a worker's books to what may be said of them. A source is named only for what can be no other's.

use std::cmp::Reverse;

use super::account::{Account, LEAST_GAINS};
use super::growth::{Growth, Next, OTHER_CLASSES};
use super::shares::Shares;
use super::{Leak, Part, Stretch};

const LEAST_BYTES: f64 = (2 << 20) as f64;
/// A worker that has run out of memory may not have lived to see more.
const LEAST_GAINS_BEFORE_THE_LIMIT: u64 = 2;
const MAX_PARTS: usize = 4;
const MAX_SUSPECTS: usize = 5;

impl Growth {
    pub(crate) fn leak(&self, ran_out: bool) -> Option<Leak> {
        let why = ran_out.then(|| self.why_it_ran_out()).flatten();
        let (ran_out, parts) = (why.is_some(), why.unwrap_or_else(|| self.parts(LEAST_GAINS)));
        let Part { source: class, bytes, attempts, .. } = parts.first()?.clone();
        Some(Leak { class, bytes, attempts, ran_out, parts, grown_bytes: Some(self.grown as u64) })
    }

    /// Uncollected garbage may have filled it. A source that also surely leaks is told by that alone.
    fn why_it_ran_out(&self) -> Option<Vec<Part>> {
        let [all, proven] =
            [true, false].map(|counts_fresh| self.at_the_limit(counts_fresh).parts(LEAST_GAINS_BEFORE_THE_LIMIT));
        (all.iter().map(|part| part.bytes as f64).sum::<f64>() >= self.grown / 3.0).then_some(())?;
        let largest = &all.first()?.source;
        Some(if proven.first().is_some_and(|part| part.source == *largest) { proven } else { all })
    }

    /// No attempt follows the last.
    fn at_the_limit(&self, counts_fresh: bool) -> Self {
        let mut books = self.clone();
        let is_usual = |(class, own): &(String, Stretch)| {
            self.classes.get(class).is_some_and(|account| {
                own.gained_bytes as f64 <= 2.0 * account.largest_gain && account.after >= -account.kept / 4.0
            })
        };
        if let Some((class, own)) = books.last.take().filter(is_usual) {
            books.book(&class, own, Stretch::default(), Next::Other);
        }
        for account in books.classes.values_mut().chain([&mut books.between]) {
            if counts_fresh && account.fresh >= self.grown / 3.0 {
                account.has_filled_the_worker = true;
                account.trend.settle(account.kept);
            }
        }
        books.trend.settle(books.held());
        books
    }

    fn parts(&self, least_gains: u64) -> Vec<Part> {
        let (shares, is_worker_growing) = (Shares::of(self, least_gains), self.trend.is_growing(least_gains));
        let part = |source: &str, account: &Account, bytes: f64| {
            let is_counted = account.unproven(self.roots) == 0.0;
            Part {
                source: source.to_owned(),
                bytes: bytes as u64,
                attempts: account.attempts.saturating_sub(if is_counted { 0 } else { account.trend.waiting }),
                suspects: Vec::new(),
                may_be_garbage: is_counted && account.fresh >= bytes / 2.0,
            }
        };
        let (mut parts, mut suspects, mut rest) = (Vec::new(), Vec::new(), shares.all);
        for (class, account) in &self.classes {
            let (held, sure) = (account.held(self.roots), shares.surely_of(account));
            // What another class frees again, as when it flushes a buffer, only looks like a leak for a while.
            let is_named = sure >= LEAST_BYTES && (is_worker_growing || shares.excess <= sure / 4.0);
            if !account.is_growing(least_gains) {
                rest -= shares.claim(account);
            } else if is_named && class != OTHER_CLASSES {
                parts.push(part(class, account, sure));
                suspects.push((class.as_str(), account.doubt));
                rest -= sure;
            } else {
                suspects.push((class.as_str(), held));
            }
        }
        let (is_between_growing, sure) = (self.between.trend.is_growing(least_gains), shares.surely_between());
        if sure - self.between.largest_gain >= LEAST_BYTES
            && (is_between_growing || shares.gaps < 0.0 && is_worker_growing)
        {
            parts.push(part(Part::BETWEEN_JOBS, &self.between, sure));
            rest -= sure;
        } else if !is_between_growing {
            rest -= shares.gaps.max(0.0);
        }
        if is_worker_growing && rest - self.between.largest_gain >= LEAST_BYTES && rest >= shares.all / 4.0 {
            suspects.retain(|(_, bytes)| *bytes >= rest / 20.0);
            suspects.sort_by(|a, b| b.1.total_cmp(&a.1));
            if suspects.len() > MAX_SUSPECTS {
                suspects.splice(MAX_SUSPECTS - 1.., [(OTHER_CLASSES, 0.0)]);
            }
            let widest = self.classes.values().map(|own| shares.after(own).abs()).fold(shares.gaps.abs(), f64::max);
            suspects.extend((widest >= rest / 8.0).then_some((Part::BETWEEN_JOBS, 0.0)));
            let suspects: Vec<_> = suspects.into_iter().map(|(source, _)| source.to_owned()).collect();
            if !suspects.is_empty() {
                let attempts = self.between.attempts.saturating_sub(self.trend.waiting);
                parts.push(Part { suspects, attempts, ..part(Part::UNCLEAR, &Account::default(), rest) });
            }
        }
        parts.sort_by_key(|part| Reverse(part.bytes));
        parts.truncate(MAX_PARTS);
        parts
    }
}
