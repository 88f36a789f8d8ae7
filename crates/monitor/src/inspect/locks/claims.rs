//! What the payloads in a queue say of unique locks. A queue is passed through here a page at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::key::{self, Key};
use crate::inspect::queued::QueuedJob;
use crate::inspect::serialized::Value;
use crate::record::payload::Payload;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Query {
    /// From [`super::search`].
    pub job_names: BTreeSet<String>,
    pub jobs: Vec<QueuedJob>,
}

/// A job that may hold a lock, or that a worker has taken.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "LockClaim"))]
pub struct Claim {
    /// What the key of its lock would call it. Unset if no lock is held under any of its names.
    pub job_name: Option<String>,
    pub class: String,
    /// Empty for a waiting job that names no lock, so that all those of a class make the same claim.
    pub job_id: String,
    /// The owner that its dispatch stamped, which is empty if that took no lock.
    pub stamped_owner: Option<String>,
    /// These two are from Laravel's context, if they are of a lock of its class.
    pub key: Option<String>,
    pub owner: Option<String>,
    /// Another job dispatched it, so its context may be that job's.
    pub has_parent: bool,
    pub is_reserved: bool,
    pub attempts: u32,
    pub retried_ms: Option<u64>,
    pub timeout: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LockClaims {
    pub claims: Vec<Claim>,
}

pub fn read(query: &Query) -> LockClaims {
    LockClaims { claims: query.jobs.iter().flat_map(|job| claims_of(job, &query.job_names)).collect() }
}

fn claims_of(job: &QueuedJob, wanted: &BTreeSet<String>) -> Vec<Claim> {
    let members: Json = serde_json::from_str(&job.payload).unwrap_or_default();
    let shown = members["displayName"].as_str().unwrap_or_default();
    let (command, hash) = (members["data"]["commandName"].as_str().unwrap_or_default(), key::hash(shown));
    let names = BTreeSet::from([command, shown.split(':').next().unwrap_or_default(), &hash]);
    let mut matched: Vec<_> = names.iter().filter(|name| wanted.contains(**name)).map(|name| Some(*name)).collect();
    if matched.is_empty() && job.is_reserved {
        matched.push(None);
    }

    let claim = |job_name: Option<&str>| {
        let payload = Payload::read(job.payload.as_bytes());
        let class = payload.class(&mut Vec::new()).into_owned();
        let of_class = Claim { job_name: job_name.map(str::to_owned), class, ..Claim::default() };
        // Every job that is dispatched from inside a unique one inherits the name of that one's lock.
        let is_own = |key: &String| Key::parse(key).is_some_and(|key| names.contains(key.job_name));
        let key = hidden(&members, "laravel_unique_job_key").filter(is_own);
        let stamped_owner = members["queenLock"].as_str().map(str::to_owned);
        if key.is_none() && stamped_owner.is_none() && !job.is_reserved {
            return of_class;
        }
        Claim {
            job_id: payload.job_id().into_owned(),
            stamped_owner,
            owner: key.as_ref().and(hidden(&members, "laravel_unique_job_lock_owner")),
            key,
            has_parent: payload.parent_id().is_some(),
            is_reserved: job.is_reserved,
            attempts: job.attempts.or(members["attempts"].as_u64().map(|attempts| attempts as u32)).unwrap_or(0),
            retried_ms: payload.retried_at_ms,
            timeout: payload.timeout.unwrap_or(0),
            ..of_class
        }
    };
    matched.into_iter().map(claim).collect()
}

/// A text among the hidden values of Laravel's context, unless it is empty.
fn hidden(members: &Json, name: &str) -> Option<String> {
    match Value::parse(members["illuminate:log:context"]["hidden"][name].as_str()?.as_bytes()) {
        Ok(Value::Text(text)) if !text.is_empty() => Some(String::from_utf8_lossy(text).into_owned()),
        _ => None,
    }
}
