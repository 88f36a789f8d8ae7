//! The doctor: what is wrong with the installation, the workers and the queues, and how to cure it.
//!
//! Each file is one check. It is a pure function of the [`Setup`], which Laravel gathers, and the [`Readings`].

mod alerting;
mod applications;
mod failed_jobs;
mod finding;
mod history;
mod judged;
mod long_jobs;
mod readings;
mod redis_eviction;
mod restart_signal;
mod settings;
mod setup;
mod storage;
mod workers;

pub use finding::{Finding, Level};
pub use readings::{Figures, Readings};
pub use setup::Setup;

/// `readings` is `None` if the settings are such that no store can be opened. `now` is in seconds since 1970.
pub fn examine(setup: &Setup, readings: Option<&Readings>, now: u64) -> Vec<Finding> {
    let figures = readings.and_then(|readings| readings.figures.as_ref().ok());
    let mut found = settings::check(setup);
    found.extend(storage::check(setup, readings));
    found.extend(history::check(setup));
    found.extend(figures.and_then(|figures| applications::check(setup, figures)));
    found.extend(setup.redis_servers.iter().map(redis_eviction::check));
    found.push(alerting::schedule(setup, now));
    found.extend(alerting::routes(setup));
    found.extend(figures.iter().flat_map(|figures| workers::check(setup, &figures.workers)));
    found.extend(restart_signal::check(setup, figures));
    found.extend(figures.iter().flat_map(|figures| long_jobs::check(setup, figures)));
    found.extend(judged::check(&setup.findings));
    found.extend(setup.failed_jobs.as_ref().map(failed_jobs::check));
    found
}
