//! Hosts that fell silent while they had workers.

use crate::judge::{Figures, Finding, Kind, Link};
use crate::model::words::{duration, line, list, number, some};
use crate::read::fleet::SilentHost;

pub(super) fn findings(figures: &Figures) -> impl Iterator<Item = Finding> {
    figures.silent_hosts.iter().map(|SilentHost { host, workers, busy, silent_seconds, served }| {
        let message = format!(
            "Its last report came {} ago. It had {} then, {} in a job, for: {}.\nThey were killed, or the host is down \
             or cannot reach the store.",
            duration(*silent_seconds),
            some(*workers, "worker"),
            number(*busy),
            list(served.iter().map(|(connection, queue)| format!("{connection}:{queue}")))
        );
        let cure = "See whether its workers run, and start them if not. If it is gone for good, this clears an hour \
                    after that report.";
        let finding = Finding::new(Kind::SilentHost, host, format!("The host {} has stopped reporting", line(host)));
        finding.says(message, cure).linked(Link::to("workers"))
    })
}
