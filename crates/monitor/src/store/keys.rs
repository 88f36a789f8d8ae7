//! Every key that Queen Monitor keeps in a store. Writers and readers both spell them here.
//!
//! Each name after `monitor/v2/` is a family. A release reads only the families that it knows, so a new kind of data
//! takes a new name, with an inbox of its own if it is folded.
//! `jobs/v1/` and `tags/v1/` are the official Queen client's formats.

use crate::model::attempt::Series;
use crate::model::text::stable_hash;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

const ROOT: &str = "monitor/v2/";
pub const INBOX: &str = "monitor/v2/inbox/";
pub const TOTALS: &str = "monitor/v2/total/";
pub const FAILURES: &str = "monitor/v2/failures/";
pub const RECENT_MARKS: &str = "monitor/v2/trail/";
pub const HOSTS: &str = "monitor/v2/host/";
pub const WORKERS: &str = "monitor/v2/workers/";
pub const DAMAGED: &str = "monitor/v2/damaged/";
/// Which application has which space. Every other key of a later application has its space before it.
pub const APPLICATIONS: &str = "monitor/v2/applications";
pub const LEDGER: &str = "monitor/v2/ledger";
pub const STOPS: &str = "monitor/v2/stops";
pub const FOLD_LEASE: &str = "monitor/v2/fold-lease";
pub const SCRAPED: &str = "monitor/v2/scraped";
/// Written only to see whether the store takes writes.
pub const PROBE: &str = "monitor/v2/probe";
pub const HISTORY_BACKLOGS: &str = "monitor/v2/history-backlog/";
pub const STUCK_SENDER: &str = "monitor/v2/stuck-sender";
/// Written whole in one commit, which the first part guards.
pub const ALERT_STATE: &str = "monitor/v2/alerts/state/";
pub const ALERT_HISTORY: &str = "monitor/v2/alerts/history/";
pub const ALERT_SUMMARY: &str = "monitor/v2/alerts/summary";
pub const PACES: &str = "monitor/v2/pace/";
pub const ACTIONS: &str = "monitor/v2/action/";
pub const STOPPED_ACTIONS: &str = "monitor/v2/stop-action/";
/// By action: the failed jobs that a retry has yet to take.
pub const CLAIMS: &str = "monitor/v2/claim/";
pub const SENT_FORMS: &str = "monitor/v2/sent-form/";
pub const SELECTIONS: &str = "monitor/v2/selection/";
pub const STOP_ORDERS: &str = "monitor/v2/stop-orders";
pub const BATCH_SIGHTINGS: &str = "monitor/v2/sightings/batches";
pub const LOCK_HOLDERS: &str = "monitor/v2/lock-holders/";
pub const SIGHT: &str = "monitor/v2/sight";
pub const DEPTHS: &str = "monitor/v2/depth/";
pub const PROFILE_INBOX: &str = "monitor/v2/profile-inbox/";
pub const PROFILES: &str = "monitor/v2/profile/";
pub const RELEASE_PROFILES: &str = "monitor/v2/profile/release/";
/// A store that has any of these holds numbers, or will once the first release's are imported.
pub const SIGNS_OF_NUMBERS: [&str; 4] = [LEDGER, FOLD_LEASE, "monitor/v1/ledger", "monitor/v1/fold-lease"];
pub const JOBS_V1: &str = "jobs/v1/";
pub const MONITORED_TAGS: &str = "tags/v1/monitored";

pub const CURSOR_TTL: u64 = 7 * DAY;
pub const JOBS_V1_TTL: u64 = 25 * HOUR;
/// How long the attempts that a vanished host was running are shown as lost.
pub const LOST_TTL: u64 = 8 * DAY;
/// How long a host that vanished with idle workers is remembered. One may just have taken a job.
pub const VANISHED_TTL: u64 = HOUR;
pub const STOPS_TTL: u64 = 7 * DAY;

/// After a release's last attempt.
pub const RELEASE_PROFILE_TTL: u64 = 8 * DAY;

pub const TOTAL_SHARDS: u64 = 48;
pub const PROFILE_SHARDS: u64 = 16;
/// Of the failure groups, and of the recent marks.
pub const FAILURE_SHARDS: u64 = 12;
/// As long as the widest steps.
pub const FAILURES_TTL: u64 = DAYS.ttl;

/// One width of step. Every attempt is added to a step of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tier {
    pub prefix: &'static str,
    pub seconds: u64,
    /// A little longer than the longest window that it serves.
    pub ttl: u64,
    /// The wider the step, the larger its rows grow.
    pub shards: u64,
}

pub const FIVE_MINUTES: Tier = Tier { prefix: "monitor/v2/step/", seconds: 300, ttl: 7 * HOUR, shards: 16 };
pub const HOURS: Tier = Tier { prefix: "monitor/v2/hour/", seconds: HOUR, ttl: 26 * HOUR, shards: 20 };
pub const SIX_HOURS: Tier = Tier { prefix: "monitor/v2/six-hours/", seconds: 6 * HOUR, ttl: 8 * DAY, shards: 24 };
pub const DAYS: Tier = Tier { prefix: "monitor/v2/day/", seconds: DAY, ttl: 31 * DAY, shards: 32 };
/// Only the counts have these, and only for the charts of the last hour. An earlier release adds nothing to them.
pub const MINUTES: Tier = Tier { prefix: "monitor/v2/minute/", seconds: 60, ttl: HOUR + 600, shards: 16 };
pub const COUNT_TIERS: [Tier; 5] = [MINUTES, FIVE_MINUTES, HOURS, SIX_HOURS, DAYS];
/// Narrowest first.
pub const TIERS: [Tier; 4] = [FIVE_MINUTES, HOURS, SIX_HOURS, DAYS];

impl Tier {
    /// The start of the step that holds `epoch_seconds`.
    pub fn step(self, epoch_seconds: u64) -> u64 {
        epoch_seconds - epoch_seconds % self.seconds
    }

    /// What every key of the step that holds `epoch_seconds` begins with.
    pub fn step_prefix(self, epoch_seconds: u64) -> String {
        format!("{}{:010}/", self.prefix, self.step(epoch_seconds))
    }
}

/// The keys that one table of rows is spread over: the totals, or one step.
pub struct Shards {
    prefix: String,
    pub count: u64,
    pub ttl: Option<u64>,
}

impl Shards {
    pub fn of_totals() -> Self {
        Self { prefix: TOTALS.to_owned(), count: TOTAL_SHARDS, ttl: None }
    }

    pub fn of_step(tier: Tier, epoch_seconds: u64) -> Self {
        Self { prefix: tier.step_prefix(epoch_seconds), count: tier.shards, ttl: Some(tier.ttl) }
    }

    pub fn number_of(&self, series: &Series) -> u64 {
        stable_hash(&[&series.connection, &series.queue, &series.class]) % self.count
    }

    pub fn key(&self, number: u64) -> String {
        format!("{}{number:02}", self.prefix)
    }

    pub fn keys(&self) -> impl Iterator<Item = String> {
        (0..self.count).map(|number| self.key(number))
    }
}

/// The number that follows `prefix` in `key`: a step or a shard.
pub fn number_after(prefix: &str, key: &str) -> Option<u64> {
    key.strip_prefix(prefix)?.split('/').next()?.parse().ok()
}

pub fn cursor(spool: &str) -> String {
    format!("{ROOT}cursor/{spool}")
}

/// In any format.
pub fn is_cursor(key: &str) -> bool {
    key.starts_with("monitor/") && key.split('/').nth(2) == Some("cursor")
}

pub fn inbox_part(step: u64, spool: &str, seq: u64, part: usize) -> String {
    format!("{INBOX}{step:010}/{spool}/{seq}.{part}")
}

pub fn failures(group: u64) -> String {
    format!("{FAILURES}{}", group % FAILURE_SHARDS)
}

pub fn recent_marks(job_id: &str) -> String {
    format!("{RECENT_MARKS}{}", stable_hash(&[job_id]) % FAILURE_SHARDS)
}

pub fn profile_inbox_part(step: u64, parcel: &str, part: usize) -> String {
    format!("{PROFILE_INBOX}{step:010}/{parcel}.{part}")
}

pub fn profile_shard(class: &str) -> u64 {
    stable_hash(&[class]) % PROFILE_SHARDS
}

pub fn profiles_of_tier(tier: Tier) -> String {
    tier.prefix.replacen(ROOT, PROFILES, 1)
}

pub fn profiles_of_step(tier: Tier, epoch_seconds: u64, shard: u64) -> String {
    format!("{}{:010}/{shard:02}", profiles_of_tier(tier), tier.step(epoch_seconds))
}

pub fn profiles_of_release(release: &str, shard: u64) -> String {
    format!("{RELEASE_PROFILES}{:016x}/{shard:02}", stable_hash(&[release]))
}

pub fn host(spool: &str) -> String {
    format!("{HOSTS}{spool}")
}

pub fn workers(spool: &str, part: usize) -> String {
    format!("{WORKERS}{spool}/{part}")
}

/// With the version, so that a key that is damaged twice keeps both values.
pub fn damaged(key: &str, version: u64) -> String {
    format!("{DAMAGED}{key}/{version}")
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
