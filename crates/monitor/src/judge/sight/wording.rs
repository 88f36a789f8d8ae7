//! What a look comes to, in words: the evidence, its cause and the cure.

use std::collections::{BTreeMap, BTreeSet};

use super::roll_call::{Answer, Outsider};
use super::traces::Trace;
use super::{Evidence, Look, Sight, Unseen, failed};
use crate::model::words::{duration, line, list};

const SHARE_A_STORE: &str =
    "Give every host the same store: set QUEEN_MONITOR_STORE to redis, or to database on PostgreSQL or MySQL.";
const LOAD_THE_EXTENSION: &str = "Load the extension in the PHP of every worker: php artisan queen:install";
const ASK_THE_DOCTOR: &str = "See that each host with workers reaches this same store: php artisan queen:doctor";
const RESTART: &str =
    "Then run php artisan queue:restart. This clears then, or 10 minutes after those workers' last trace.";
const RESTART_EVERYWHERE: &str = "Then run php artisan queue:restart on every host, since they share no cache. This \
                                  clears 10 minutes after those workers' last trace.";

pub(super) fn sight(look: &Look, outsiders: &[Outsider], evidence: &[Evidence], uncounted: u64) -> Sight {
    let (ledger, first_step) = (&look.latest().ledger, look.traces.window.first_step(look.now));
    let age = |at: u64| look.now.saturating_sub(at);
    let since = ledger.whole_since();
    Sight {
        unseen: unseen(look, outsiders, evidence),
        uncounted_failures: (uncounted > 0).then(|| {
            format!("{} among the failed jobs of this time went unrecorded.", failed::at_least(look, uncounted))
        }),
        emptied: ledger.emptied_at().filter(|at| *at >= first_step).map(|at| emptied(age(since.unwrap_or(at)))),
        counted_since: since
            .filter(|at| *at > first_step)
            .map(|at| format!("Counting began {} ago.", duration(age(at)))),
    }
}

pub(in crate::judge) fn emptied(counted_seconds: u64) -> String {
    format!("The store was emptied, so it has figures only for the last {}.", duration(counted_seconds))
}

pub(super) fn places<'a>(jobs: impl Iterator<Item = &'a Trace>) -> String {
    list(jobs.map(|job| format!("{}:{}", job.connection, job.queue)).collect::<BTreeSet<_>>())
}

fn unseen(look: &Look, outsiders: &[Outsider], evidence: &[Evidence]) -> Option<Unseen> {
    let named = outsiders.iter().filter(|outsider| outsider.is_at_work || !evidence.is_empty());
    let named: Vec<_> = named.map(|outsider| outsider.answer).collect();
    if named.is_empty() && evidence.is_empty() {
        return None;
    }
    let mut hosts = BTreeMap::<_, BTreeSet<_>>::new();
    for answer in &named {
        hosts.entry(fault(answer)).or_default().insert(&answer.host);
    }
    let mut lines: Vec<_> = evidence.iter().map(|evidence| evidence.sentence.clone()).collect();
    lines.extend(hosts.iter().map(|((fault, _), hosts)| format!("Workers on {} {fault}.", list(hosts))));
    let mut cures: Vec<_> = hosts.keys().map(|(_, cure)| *cure).collect::<BTreeSet<_>>().into_iter().collect();
    if named.is_empty() {
        let (guess, cure) = match look.vantage.is_shared() {
            true => ("use another store, or cannot reach this one", ASK_THE_DOCTOR),
            false => ("run on another host, while this store is a file on this one", SHARE_A_STORE),
        };
        lines.push(format!(
            "Such workers {guess}; or they lack the extension, or started before it was installed or upgraded."
        ));
        cures = vec![cure, LOAD_THE_EXTENSION];
    }
    lines.push("Their jobs and failures are in no figure here, and raise no alert here.".to_owned());
    cures.push(if look.traces.cache_is_local { RESTART_EVERYWHERE } else { RESTART });
    let queues = evidence.iter().flat_map(|evidence| &evidence.queues).chain(named.iter().flat_map(|own| &own.queues));
    Some(Unseen {
        title: "Work is done where Queen Monitor cannot see it".to_owned(),
        message: lines.join("\n"),
        cure: cures.join("\n"),
        queues: queues.cloned().collect(),
    })
}

fn fault(answer: &Answer) -> (String, &'static str) {
    match &answer.vantage {
        Some(vantage) if vantage.is_shared() => {
            (format!("count in a {} store, unlike this host", line(&vantage.store)), SHARE_A_STORE)
        }
        Some(_) => ("count in an SQLite file that this host does not read".to_owned(), SHARE_A_STORE),
        None if answer.has_extension => ("count nothing, because of their settings".to_owned(), ASK_THE_DOCTOR),
        None => ("run without the extension".to_owned(), LOAD_THE_EXTENSION),
    }
}
