//! Laravel raises no event between deleting a job that has failed and calling its `failed()`, and after a fatal error
//! PHP may have no memory left to ask. So the error's own stack tells whether it came from there.

use crate::model::stack::Frame;

const PROCESS: &str = r"Illuminate\Queue\Worker::process";
const FAILED: &str = r"Illuminate\Queue\Jobs\Job::failed";
const SYNC: &str = r"Illuminate\Queue\SyncQueue::";

/// Whether it is the worker's own job that is being failed, and not one that it ran through the `sync` driver. A stack
/// that was cut before the worker's call does not show that.
pub(in crate::record) fn is_in_failed(frames: &[Frame]) -> bool {
    let depth = frames.iter().position(|frame| frame.function == PROCESS).unwrap_or(0);
    let inwards = frames[..depth].iter().rev().map(|frame| frame.function.as_str());
    inwards.take_while(|function| !function.starts_with(SYNC)).any(|function| function == FAILED)
}
