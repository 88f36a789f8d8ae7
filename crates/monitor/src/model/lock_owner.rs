//! The owner that a worker gives an overlap lock, so that the lock itself says which attempt took it.

const START: &str = "queen:";

/// To Laravel an owner is any text that no other holder has, which `random` sees to.
pub fn of_attempt(job_id: &str, started_us: u64, random: u64) -> String {
    format!("{START}{random:016x}{}", ending(job_id, started_us))
}

pub(crate) fn ending(job_id: &str, started_us: u64) -> String {
    format!(":{started_us}:{job_id}")
}

/// The job's id and the attempt's start, unless Laravel chose this owner.
pub(crate) fn attempt(owner: &str) -> Option<(&str, u64)> {
    let (_random, attempt) = owner.strip_prefix(START)?.split_once(':')?;
    let (started_us, job_id) = attempt.split_once(':')?;
    Some((job_id, started_us.parse().ok()?))
}
