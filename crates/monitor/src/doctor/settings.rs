//! Settings that can be read, but leave nothing to count or to show.

use super::{Finding, Level, Setup};

pub(super) fn check(setup: &Setup) -> Vec<Finding> {
    let mut found = Vec::new();
    if let Some(reason) = &setup.why_not_counting {
        found.push(Level::Warning.of("counting_off", "Counting is turned off").says(
            format!("{reason}, so no attempt, failure or worker is recorded."),
            "Set QUEEN_JOB_METRICS=true, run config:cache again if you use it, and then: php artisan queue:restart",
        ));
    }
    if let Some((length, least)) = setup.token_lengths.filter(|(length, least)| length < least) {
        found.push(Level::Error.of("metrics_token", "The metrics endpoint has no usable token").says(
            format!(
                "QUEEN_METRICS_ENABLED is true, and QUEEN_METRICS_TOKEN has {length} of the {least} characters needed."
            ),
            "Set QUEEN_METRICS_TOKEN to the output of: openssl rand -hex 32",
        ));
    }
    if let Some((channel, false)) = &setup.log_channel {
        found.push(Level::Warning.of("log_channel", "The job log has no channel to write to").says(
            format!("QUEEN_MONITOR_LOG_CHANNEL is \"{channel}\", which config/logging.php does not define."),
            "Add that channel, or set QUEEN_MONITOR_LOG_CHANNEL to one that exists.",
        ));
    }
    let (connection, driver) = &setup.queue;
    if ["sync", "deferred", "background"].contains(&driver.as_str()) {
        found.push(Level::Warning.of("sync_driver", "Jobs do not go through a queue").says(
            format!(
                "The default connection, {connection}, has the {driver} driver. Its jobs reach no worker and are not \
                 counted."
            ),
            "Set QUEUE_CONNECTION to a real queue, such as database or redis, and start a worker.",
        ));
    }
    found
}
