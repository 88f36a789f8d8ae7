//! Why a worker stopped.

use crate::format::{UnknownFields, numbered_fields};
use crate::model::leak::Leak;
use crate::model::worker::{Limits, Worker, WorkerOptions};

/// The exit statuses of Laravel's worker.
const EXIT_ERROR: i64 = 1;
const EXIT_MEMORY_LIMIT: i64 = 12;

/// A journal's header holds its number, and the store its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StopReason {
    /// What a journal says until its process gives another reason.
    Killed = 0,
    Memory,
    MaxJobs,
    MaxTime,
    RestartSignal,
    TimedOut,
    LostConnection,
    FatalError,
    Exited,
    Interrupted,
    Empty,
    Unknown,
}

impl StopReason {
    /// By number. The names that Laravel has are spelled as it does.
    const ALL: [(Self, &str, &str); 12] = [
        (Self::Killed, "killed", "Killed"),
        (Self::Memory, "memory", "Passed --memory"),
        (Self::MaxJobs, "max_jobs", "Reached --max-jobs"),
        (Self::MaxTime, "max_time", "Reached --max-time"),
        (Self::RestartSignal, "restart_signal", "queue:restart"),
        (Self::TimedOut, "timed_out", "A job timed out"),
        (Self::LostConnection, "lost_connection", "Lost its connection"),
        (Self::FatalError, "fatal_error", "Fatal error"),
        (Self::Exited, "exited", "exit() or an uncaught exception"),
        (Self::Interrupted, "interrupted", "Told to stop by a signal"),
        (Self::Empty, "empty", "Its queues were empty"),
        (Self::Unknown, "unknown", "No reason given"),
    ];

    pub fn numbered(number: u8) -> Self {
        Self::ALL.get(usize::from(number)).map_or(Self::Unknown, |(reason, ..)| *reason)
    }

    pub fn named(name: &str) -> Self {
        let name = if name == "empty_for" { "empty" } else { name };
        Self::ALL.iter().find(|(_, own, _)| *own == name).map_or(Self::Unknown, |(reason, ..)| *reason)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub fn label(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    /// Somebody chose it, so it is no fault in itself.
    pub fn is_routine(self) -> bool {
        matches!(self, Self::MaxJobs | Self::MaxTime | Self::RestartSignal | Self::Interrupted | Self::Empty)
    }

    /// Whether the worker's last job may be why.
    pub fn follows_a_job(self) -> bool {
        matches!(self, Self::Memory | Self::TimedOut)
    }

    /// From Laravel's `WorkerStopping`. Older versions give only the exit status.
    pub(crate) fn given(name: &str, status: i64, worker: &Worker, uptime_seconds: u64) -> Self {
        let WorkerOptions { max_jobs, max_time, .. } = worker.options;
        match status {
            _ if !name.is_empty() => Self::named(name),
            EXIT_MEMORY_LIMIT => Self::Memory,
            EXIT_ERROR => Self::TimedOut,
            _ if max_jobs > 0 && worker.attempts >= max_jobs => Self::MaxJobs,
            // Laravel starts its own watch a little before ours.
            _ if max_time > 0 && uptime_seconds + 1 >= max_time => Self::MaxTime,
            _ => Self::Unknown,
        }
    }
}

/// One worker's end. Times are seconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stop {
    pub worker_id: String,
    pub host: String,
    pub pid: u32,
    pub connection: String,
    pub queues: Vec<String>,
    /// A [`StopReason`]'s name, or that of one that a later release has.
    pub reason: String,
    pub at: u64,
    pub uptime: u64,
    pub attempts: u64,
    pub memory: u64,
    pub release: String,
    /// Of the job that it died in, or that ended it. Empty if there was none.
    pub job_class: String,
    pub leak: Option<Leak>,
    /// Unknown where an earlier release noted the stop.
    pub limits: Option<Limits>,
    pub unknown: UnknownFields,
}
numbered_fields!(Stop {
    0: worker_id,
    1: host,
    2: pid,
    3: connection,
    4: queues,
    5: reason,
    6: at,
    7: uptime,
    8: attempts,
    9: memory,
    10: release,
    11: job_class,
    12: leak,
    13: limits;
    unknown
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_is_the_same_by_number_and_by_name() {
        for (reason, ..) in StopReason::ALL {
            assert_eq!((StopReason::numbered(reason as u8), StopReason::named(reason.name())), (reason, reason));
        }
    }

    #[test]
    fn where_laravel_gives_no_reason_it_is_worked_out_or_unknown() {
        let options = WorkerOptions { max_jobs: 10, max_time: 60, ..WorkerOptions::default() };
        for (name, status, attempts, uptime, expected) in [
            ("lost_connection", 0, 10, 60, StopReason::LostConnection),
            ("empty_for", 0, 0, 0, StopReason::Empty),
            ("of_a_later_laravel", 0, 0, 0, StopReason::Unknown),
            ("", 12, 10, 0, StopReason::Memory),
            ("", 1, 1, 0, StopReason::TimedOut),
            ("", 0, 10, 0, StopReason::MaxJobs),
            ("", 0, 9, 60, StopReason::MaxTime),
            ("", 0, 9, 30, StopReason::Unknown),
        ] {
            let worker = Worker { attempts, options: options.clone(), ..Worker::default() };
            assert_eq!(StopReason::given(name, status, &worker, uptime), expected);
        }
    }
}
