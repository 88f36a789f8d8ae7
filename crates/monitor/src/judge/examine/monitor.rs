//! Whether the monitor itself can see, and can tell.

use queen_monitor_store::Diagnosis;

use crate::judge::facts::{Fault, ListingState};
use crate::judge::{Facts, Finding, Kind, Link, Rules, Severity, State};
use crate::model::words::{duration, line};

/// Three runs of a check that is scheduled every five minutes.
pub(crate) const CHECK_STOPPED_SECONDS: u64 = 900;

pub(super) fn findings(facts: &Facts, rules: &Rules, state: &State, now: u64) -> Vec<Finding> {
    let of_fault = |kind, title: &str, Fault { subject, message, cure }: &Fault| {
        Finding::new(kind, subject, format!("{} {title}", line(subject))).says(line(message), line(cure))
    };
    let gathered = &facts.gathered;
    let problems = gathered.configuration_errors.iter().chain(rules.problems());
    let mut findings: Vec<_> = problems.map(|fault| of_fault(Kind::Configuration, "is set wrongly", fault)).collect();
    findings.extend(gathered.unread.iter().map(|fault| {
        Finding { title: format!("Could not read: {}", line(&fault.subject)), ..of_fault(Kind::Unread, "", fault) }
            .gap()
    }));
    let misspelt = facts.current_figures().into_iter().flat_map(|figures| &figures.misspelt_rules);
    findings.extend(misspelt.map(|fault| of_fault(Kind::UnmatchedRule, "may be misspelt", fault)));
    findings.extend(no_workers(facts, rules));
    findings.extend(check(facts, state, now));
    findings.extend(facts.state_fault.as_ref().map(|Diagnosis { cause, cure }| {
        let meanwhile = "Meanwhile the copies in the cache and on disk serve, so an alert may be repeated.";
        Finding::new(Kind::AlertState, "alerts", "The record of alerts cannot be read")
            .says(format!("{cause}\n{meanwhile}"), cure)
    }));
    for finding in &mut findings {
        finding.link = Link::to("health");
    }
    findings.extend(listings(facts, rules));
    findings
}

fn no_workers(facts: &Facts, rules: &Rules) -> Option<Finding> {
    let figures = facts.current_figures()?;
    let start = "Start your workers, or one for the default queue: php artisan queue:work";
    Some(match figures.last_publish_age_seconds {
        _ if !figures.workers.is_empty() || facts.unseen().is_some() => return None,
        _ if !rules.config.counting => Finding::new(Kind::CountingOff, "workers", "Counting is off")
            .says(
                "Only the backlogs are known.",
                "Set QUEEN_JOB_METRICS=true, run config:cache again if you use it, and then: php artisan queue:restart",
            )
            .gap(),
        None => Finding::new(Kind::NoReports, "workers", "No worker has reported yet")
            .says(
                "A worker reports within 10 seconds of its start, if it has the extension.",
                format!("If yours began before Queen Monitor was installed: php artisan queue:restart\n{start}"),
            )
            .gap(),
        Some(_) => Finding::new(Kind::NoLiveWorker, "workers", "No worker is running")
            .says("Jobs dispatched now would wait.", start),
    })
}

fn check(facts: &Facts, state: &State, now: u64) -> Option<Finding> {
    // The scheduler skips its commands in maintenance mode.
    let even = if facts.gathered.maintenance == Some(true) { "->evenInMaintenanceMode()" } else { "" };
    let cure = format!(
        "See that cron runs php artisan schedule:run every minute, and that routes/console.php has: \
         Schedule::command('queen:check')->everyMinute(){even};"
    );
    let Some(checked_at) = state.checked_at else {
        // Its runs are on a record that cannot be read.
        if facts.figures.is_err() || facts.state_fault.is_some() {
            return None;
        }
        let finding = Finding::new(Kind::CheckNotRun, "queen:check", "queen:check has never run, so no alert is sent");
        return Some(finding.says("No run is on record.", cure));
    };
    let age = now.saturating_sub(checked_at);
    (age > CHECK_STOPPED_SECONDS).then(|| {
        Finding::new(Kind::CheckStopped, "queen:check", "queen:check has stopped running, so no alert is sent")
            .says(format!("It last ran {} ago.", duration(age)), cure)
    })
}

/// Where a driver can never list its queues, `waits` is the list. A listing that failed may hide a backlog now.
fn listings(facts: &Facts, rules: &Rules) -> impl Iterator<Item = Finding> {
    let is_down = |name: &str| facts.gathered.queues.iter().any(|own| own.connection == name && own.error.is_some());
    let lacking = facts.gathered.listings.iter().filter(|listing| match listing.state {
        ListingState::Unsupported => !rules.names_a_queue_of(&listing.connection),
        state => state != ListingState::Complete,
    });
    lacking.filter(move |listing| !is_down(&listing.connection)).map(|listing| {
        let title = format!("The list of queues on {} may be incomplete", line(&listing.connection));
        // Once `waits` has an entry, a queue that none covers has no threshold.
        let entries = format!("'{}:NAME' => 60, '*' => 60", line(&listing.connection));
        let cure = match listing.state {
            ListingState::Unsupported => format!("Name each of its queues under `waits` in your config: {entries}"),
            _ => format!(
                "This clears once a search has gone through. A queue that is named under `waits` is checked \
                 meanwhile: {entries}"
            ),
        };
        let mut finding = Finding::new(Kind::IncompleteList, &listing.connection, title)
            .says(line(listing.reason.as_deref().unwrap_or_default()), cure);
        finding.connection = Some(listing.connection.clone());
        match listing.state {
            ListingState::Unsupported => finding,
            _ => Finding { severity: Severity::Warning, ..finding.gap() },
        }
    })
}
