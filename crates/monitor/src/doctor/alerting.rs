//! Whether an incident would reach anyone.

use super::{Finding, Level, Setup};
use crate::judge::Kind;
use crate::model::words::duration;

const SCHEDULE_IT: &str = "Add to routes/console.php: Schedule::command('queen:check')->everyMinute();";
const RUN_SCHEDULER: &str = "See that cron runs php artisan schedule:run every minute.";
const TRY_IT: &str = "then try: php artisan queen:check --test";

pub(super) fn schedule(setup: &Setup, now: u64) -> Finding {
    let last_run = match setup.checked_at {
        Some(at) => format!("It last ran {} ago.", duration(now.saturating_sub(at))),
        None => "No run is on record.".to_owned(),
    };
    let is_running = setup.checked_at.is_some() && !setup.has_finding(Kind::CheckStopped);
    // Its own cron entry or a Kubernetes CronJob may be running it.
    let unscheduled = if is_running { Level::Advice } else { Level::Warning };
    let stopped = Level::Warning.of("check_not_running", "queen:check is not running, so no alert is sent");
    match setup.is_scheduled {
        Some(false) => unscheduled.of("check_not_scheduled", "queen:check is not scheduled").says(
            format!("Laravel's schedule does not have it, and alerts come only from that command. {last_run}"),
            SCHEDULE_IT,
        ),
        _ if is_running => Level::Ok.of("check_not_running", "queen:check is running").says(last_run, ""),
        Some(true) => stopped.says(last_run, RUN_SCHEDULER),
        None => stopped.says(last_run, format!("{RUN_SCHEDULER} {SCHEDULE_IT}")),
    }
}

pub(super) fn routes(setup: &Setup) -> Option<Finding> {
    Some(match &setup.mailer {
        Some((mailer, transport)) if ["log", "array"].contains(&transport.as_str()) => {
            Level::Warning.of("alert_routes", "Alert mail is not delivered").says(
                format!("The default mailer, {mailer}, has the {transport} transport."),
                format!("Set MAIL_MAILER to a real mailer, {TRY_IT}"),
            )
        }
        _ if setup.routes.is_empty() => Level::Advice.of("alert_routes", "Alerts reach only event listeners").says(
            "Neither QUEEN_NOTIFY_MAIL nor QUEEN_NOTIFY_SLACK_WEBHOOK is set here, and no other route has an address.",
            format!("Set QUEEN_NOTIFY_MAIL or the webhook, {TRY_IT}"),
        ),
        _ if setup.has_wrong_route => return None,
        _ => {
            Level::Ok.of("alert_routes", "Alerts have a route").says(format!("By {}.", setup.routes.join(" and ")), "")
        }
    })
}
