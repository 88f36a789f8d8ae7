//! Whether a count is more than chance.

/// Chance takes a count this far from what is `expected` at most once in e to the power of the result. That is
/// Chernoff's bound for a Poisson count, on either side.
pub(crate) fn surprise(count: u64, expected: f64) -> f64 {
    match count as f64 {
        0.0 => expected,
        count => count * (count / expected.max(f64::MIN_POSITIVE)).ln() - (count - expected),
    }
}

/// The [`surprise`] of a count that is above what is expected, and else none.
pub(crate) fn excess(count: u64, expected: f64) -> f64 {
    if count as f64 > expected { surprise(count, expected) } else { 0.0 }
}

pub(crate) fn share(part: u64, whole: u64) -> f64 {
    (part as f64 / whole.max(1) as f64).min(1.0)
}
