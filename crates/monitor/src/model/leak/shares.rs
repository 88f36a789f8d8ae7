//! How much of a worker's growth each account can answer for.

use super::account::{Account, LEAST_GAIN, LEAST_GAINS};
use super::growth::Growth;

/// Between two jobs, three things meet: what leaks there, what is freed of the last job, and the size of the next.
/// The last cancels out in the sum. The first shows alone after a class that keeps nothing.
pub(super) struct Shares<'a> {
    books: &'a Growth,
    /// What the worker holds of all that is booked, and of that between jobs.
    pub(super) all: f64,
    pub(super) gaps: f64,
    /// The same with its garbage.
    gross_gaps: f64,
    /// What is gained after each attempt of each class that keeps nothing, and the least of those if it can be a leak.
    quiet_gaps: Vec<f64>,
    usual_gap: Option<f64>,
    /// By how much all claims together pass what the worker holds. It could be anyone's.
    pub(super) excess: f64,
}

impl<'a> Shares<'a> {
    pub(super) fn of(books: &'a Growth, least_gains: u64) -> Self {
        let (all, gaps) = (books.held(), books.between.held(books.roots));
        let gross_gaps = books.classes.values().map(|account| account.after).sum();
        let mut shares = Self { books, all, gaps, gross_gaps, usual_gap: None, quiet_gaps: Vec::new(), excess: 0.0 };
        let is_quiet = |account: &&Account| {
            let is_small = account.kept < LEAST_GAIN * account.attempts as f64;
            account.attempts >= LEAST_GAINS && (is_small || !account.is_growing(least_gains))
        };
        let quiet = books.classes.values().filter(is_quiet);
        shares.quiet_gaps = quiet.map(|account| shares.gap_after(account)).collect();
        let least = shares.quiet_gaps.iter().copied().reduce(f64::min);
        // More than the worker has gained can only be the size of the jobs that follow.
        shares.usual_gap = least.map(|gap| gap.max(0.0)).filter(|gap| gap * shares.attempts() <= 1.25 * all);
        let claims = books.classes.values().map(|account| shares.claim(account)).sum::<f64>() + shares.between();
        Self { excess: (claims - all - books.shared_garbage).max(0.0), ..shares }
    }

    fn attempts(&self) -> f64 {
        self.books.between.attempts.max(1) as f64
    }

    pub(super) fn after(&self, account: &Account) -> f64 {
        account.after - (self.gross_gaps - self.gaps) * account.attempts as f64 / self.attempts()
    }

    /// For each attempt, without the next job's size where that can be had.
    fn gap_after(&self, account: &Account) -> f64 {
        match account.again {
            (bytes, times @ LEAST_GAINS..) => bytes / times as f64 - (self.gross_gaps - self.gaps) / self.attempts(),
            _ => self.after(account) / account.attempts as f64,
        }
    }

    fn between(&self) -> f64 {
        self.gaps.max(self.usual_gap.unwrap_or(0.0) * self.attempts())
    }

    /// What its attempts kept, less what was freed right after them.
    pub(super) fn claim(&self, account: &Account) -> f64 {
        let freed = self.usual_gap.unwrap_or(0.0) * account.attempts as f64 - self.after(account);
        (account.held(self.books.roots) - freed.min(self.between() - self.gaps).max(0.0)).max(0.0)
    }

    /// Much of what it keeps is freed right after it.
    fn is_holder(&self, account: &Account) -> bool {
        account.held(self.books.roots) > 1.25 * self.claim(account)
    }

    /// What holders seem to have left may be the size of the jobs that follow them, so they answer for the excess first.
    fn excess_of(&self, account: &Account) -> f64 {
        let holders = self.books.classes.values().filter(|own| self.is_holder(own) && !self.is_holder(account));
        (self.excess - holders.map(|own| self.claim(own)).sum::<f64>()).max(0.0)
    }

    /// Nothing, where a leak between jobs could be hiding that its memory is freed there.
    pub(super) fn surely_of(&self, account: &Account) -> f64 {
        let claim = self.claim(account);
        let is_little = |bytes: f64| bytes <= claim / 4.0;
        let wide_gaps =
            self.quiet_gaps.iter().filter(|gap| !is_little(2.0 * gap.abs() * account.attempts as f64)).count();
        let is_exact = match self.is_holder(account) {
            // The difference of two large figures counts only if nothing else could have made it.
            true => wide_gaps == 0 && self.quiet_gaps.len() + 1 == self.books.classes.len(),
            // Its size leaves a gap after it, and one before it.
            false => is_little(-self.after(account)) || wide_gaps <= 1,
        };
        let is_gap_known = is_exact && self.usual_gap.is_some_and(|gap| is_little(self.gaps - gap * self.attempts()));
        let is_only_size = !self.quiet_gaps.is_empty() && is_little(self.gaps.abs());
        let is_gap_empty = is_exact && is_little(self.gaps) && (is_only_size || is_little(self.after(account).abs()));
        if is_gap_known || is_gap_empty { claim - account.doubt - self.excess_of(account) } else { 0.0 }
    }

    /// After one quiet class alone, the gain may be the size of the job that always follows it.
    pub(super) fn surely_between(&self) -> f64 {
        let is_borne_out = self.quiet_gaps.len() > 1 && self.between() >= self.all / 10.0;
        let claim = if is_borne_out { self.between() } else { self.gaps };
        claim - self.books.between.doubt - self.excess
    }
}
