//! Whether a Redis that runs out of memory would drop jobs or counts.

use super::setup::RedisMemory;
use super::{Finding, Level};

const ID: &str = "redis_eviction";

pub(super) fn check(server: &RedisMemory) -> Finding {
    let (name, limit) = (&server.connection, server.max_memory);
    let Some(policy) = &server.policy else {
        return Level::Advice.of(ID, format!("The eviction policy of Redis connection {name} is unknown")).says(
            server.fault.as_deref().unwrap_or("INFO memory gave none."),
            "Check yourself that maxmemory-policy is noeviction.",
        );
    };
    let evidence = format!("maxmemory-policy is {policy}, and maxmemory is {limit}.");
    // Jobs and totals have no expiry; the store's other keys do.
    let jobs = (server.holds_jobs && policy.starts_with("allkeys")).then_some("queued jobs");
    let counts = (server.holds_store && policy != "noeviction").then_some("the monitor's counts");
    let at_risk: Vec<_> = jobs.into_iter().chain(counts).collect();
    if limit == 0 || at_risk.is_empty() {
        return Level::Ok
            .of(ID, format!("Redis connection {name} evicts nothing that matters here"))
            .says(evidence, "");
    }
    Level::Warning
        .of(ID, format!("Redis connection {name} may evict {}", at_risk.join(" and ")))
        .says(evidence, "Set maxmemory-policy to noeviction, and keep the cache on another server.")
}
