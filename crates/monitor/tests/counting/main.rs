//! The path from a payload to a report, one behaviour at a time, on a disk, store and clock in memory.

#[path = "../fakes/mod.rs"]
mod fakes;

mod applications;
mod caps;
mod causes;
mod damage;
mod disk;
mod failures;
mod hosts;
mod outcomes;
mod payloads;
mod places;
mod recovery;
mod stale;
mod stops;
mod waits;
mod windows;

use fakes::Job;

const JOB: Job = Job::of(r"App\Jobs\Import");
