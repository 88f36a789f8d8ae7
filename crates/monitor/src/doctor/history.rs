//! Whether attempts can be found afterwards.

use super::{Finding, Level, Setup};
use crate::model::words::bytes;

const MAX_QUOTED: usize = 3;

pub(super) fn check(setup: &Setup) -> Vec<Finding> {
    let Some(history) = &setup.history else {
        let unreadable = |fault| Level::Error.of("history", "The history cannot be read").because(fault);
        return setup.history_fault.iter().map(unreadable).collect();
    };
    let level = if history.is_writable { Level::Warning } else { Level::Error };
    let mut found = vec![match history.missing.len().min(MAX_QUOTED) {
        0 => Level::Ok
            .of("history", "The history can be read")
            .says(format!("{}, with about {}.", history.place, bytes(history.bytes)), ""),
        quoted => level.of("history", "Attempts are missing from the history").says(
            history.missing[..quoted].join(" "),
            "Look for Queen Monitor's lines in that host's log, and see that it reaches the database and has room on \
             its disk.",
        ),
    }];
    if history.is_of_one_host {
        found.push(Level::Advice.of("history_of_one_host", "Search covers this host alone").says(
            format!("The counts are shared through {}, but each host keeps a history of its own.", setup.store_driver),
            "If workers run on other hosts, set QUEEN_MONITOR_DATABASE_CONNECTION to a PostgreSQL or MySQL connection.",
        ));
    }
    found
}
