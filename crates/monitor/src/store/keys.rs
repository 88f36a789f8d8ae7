//! Every key that Queen Monitor keeps in a store. Writers and readers both spell them here.
//!
//! `jobs/v1/` and `tags/v1/` are the official Queen client's formats; the rest is ours.

use crate::model::attempt::Series;
use crate::model::text::stable_hash;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

pub const INBOX: &str = "monitor/v1/inbox/";
pub const TOTALS: &str = "monitor/v1/total/";
pub const FAILURES: &str = "monitor/v1/failures/";
pub const TRAILS: &str = "monitor/v1/trail/";
pub const HOSTS: &str = "monitor/v1/host/";
pub const WORKERS: &str = "monitor/v1/workers/";
pub const DAMAGED: &str = "monitor/v1/damaged/";
pub const LEDGER: &str = "monitor/v1/ledger";
pub const FOLD_LEASE: &str = "monitor/v1/fold-lease";
pub const SCRAPED: &str = "monitor/v1/scraped";
pub const JOBS_V1: &str = "jobs/v1/";
pub const MONITORED_TAGS: &str = "tags/v1/monitored";

pub const CURSOR_TTL: u64 = 7 * DAY;
pub const FAILURES_TTL: u64 = 8 * DAY;
pub const JOBS_V1_TTL: u64 = 25 * HOUR;

/// With [`FAILURE_SHARDS`], as many as one fold can write and still delete a useful number of inbox parts.
pub const SERIES_SHARDS: u64 = 40;
pub const FAILURE_SHARDS: u64 = 8;

/// One width of step. Every attempt is added to a step of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tier {
    pub prefix: &'static str,
    pub seconds: u64,
    /// A little longer than the longest window that it serves.
    pub ttl: u64,
}

pub const FIVE_MINUTES: Tier = Tier { prefix: "monitor/v1/step/", seconds: 300, ttl: 7 * HOUR };
pub const HOURS: Tier = Tier { prefix: "monitor/v1/hour/", seconds: HOUR, ttl: 26 * HOUR };
pub const SIX_HOURS: Tier = Tier { prefix: "monitor/v1/six-hours/", seconds: 6 * HOUR, ttl: 8 * DAY };
pub const TIERS: [Tier; 3] = [FIVE_MINUTES, HOURS, SIX_HOURS];

impl Tier {
    /// The start of the step that holds `epoch_seconds`.
    pub fn step(self, epoch_seconds: u64) -> u64 {
        epoch_seconds - epoch_seconds % self.seconds
    }

    pub fn key(self, epoch_seconds: u64, shard: u64) -> String {
        format!("{}{shard:02}", self.before(epoch_seconds))
    }

    /// Sorts just before every key of the step that holds `epoch_seconds`.
    pub fn before(self, epoch_seconds: u64) -> String {
        format!("{}{:010}/", self.prefix, self.step(epoch_seconds))
    }
}

/// The number that follows `prefix` in `key`: a step or a shard.
pub fn number_after(prefix: &str, key: &str) -> Option<u64> {
    key.strip_prefix(prefix)?.split('/').next()?.parse().ok()
}

pub fn cursor(spool: &str) -> String {
    format!("monitor/v1/cursor/{spool}")
}

pub fn inbox_part(step: u64, spool: &str, seq: u64, part: usize) -> String {
    format!("{INBOX}{step:010}/{spool}/{seq}.{part}")
}

pub fn shard_of(series: &Series) -> u64 {
    stable_hash(&[&series.connection, &series.queue, &series.class]) % SERIES_SHARDS
}

pub fn total(shard: u64) -> String {
    format!("{TOTALS}{shard:02}")
}

pub fn failures(group: u64) -> String {
    format!("{FAILURES}{}", group % FAILURE_SHARDS)
}

pub fn trail(job_id: &str) -> String {
    format!("{TRAILS}{}", stable_hash(&[job_id]) % FAILURE_SHARDS)
}

pub fn host(spool: &str) -> String {
    format!("{HOSTS}{spool}")
}

pub fn workers(spool: &str, part: usize) -> String {
    format!("{WORKERS}{spool}/{part}")
}

pub fn note(name: &str) -> String {
    format!("monitor/v1/note/{:016x}", stable_hash(&[name]))
}

pub fn damaged(key: &str) -> String {
    format!("{DAMAGED}{key}")
}

pub fn jobs_v1(step: u64, worker: &str) -> String {
    format!("{JOBS_V1}{step:010}/{worker}")
}

pub fn tagged_jobs(tag: &str) -> String {
    format!("tags/v1/jobs/{:016x}/", stable_hash(&[tag]))
}

/// Newer jobs sort first, also within one millisecond.
pub fn tagged_job(tag: &str, at_us: u64, random: u64) -> String {
    let countdown_ms = 9_999_999_999_999_u64.saturating_sub(at_us / 1000);
    format!("{}{countdown_ms:013}-{:03x}{:05x}", tagged_jobs(tag), 999 - at_us % 1000, random & 0xf_ffff)
}
