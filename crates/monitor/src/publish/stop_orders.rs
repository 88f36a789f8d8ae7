//! Passes an order to stop a job on to the worker of this host that is running that very attempt.

use queen_monitor_store::Entry;

use super::state::State;
use crate::record::spool::Spool;
use crate::record::stopping::Order;
use crate::store::stop_orders::{self, StopOrder};

pub(super) fn hand_out(list: Option<&Entry>, state: &State, spool: &dyn Spool) {
    for StopOrder { job_id, started_us, by, kills } in stop_orders::among(list) {
        for bookmark in state.bookmarks.values() {
            if let Some(own) = bookmark.running.first().filter(|own| own.job_id == job_id && own.wall_us == started_us)
            {
                Order { started_us: own.uptime_us, by: by.clone(), kills }.give(spool, &bookmark.worker.id);
            }
        }
    }
}
