//! Whether failed jobs are kept, and looked at.

use super::setup::OldFailedJobs;
use super::{Finding, Level};
use crate::model::words::number;

pub(super) fn check(old: &OldFailedJobs) -> Finding {
    match (&old.missing_table, old.count) {
        (Some(table), _) => Level::Warning.of("failed_jobs_table", "Failed jobs are lost").says(
            format!("The table {table} does not exist, so a failed job cannot be retried."),
            "Run php artisan make:queue-failed-table if there is no such migration, then php artisan migrate.",
        ),
        (None, 0) => Level::Ok.of("old_failed_jobs", "No failed job is over a week old"),
        (None, count) => Level::Warning.of("old_failed_jobs", "Some failed jobs are over a week old").says(
            format!("{} failed over 7 days ago, the oldest on {}.", number(count), old.oldest),
            "Read them with php artisan queen:failed --until=7d, and retry those that matter. Then this deletes the rest \
             for good, and can be scheduled: php artisan queue:prune-failed --hours=168",
        ),
    }
}
