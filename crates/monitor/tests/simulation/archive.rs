//! The history, in a real SQLite file, and what it should hold.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use queen_monitor_core::model::history::HistorySettings;
use queen_monitor_core::publish::history::deliver;
use queen_monitor_core::store::history::{History, Index, Selection};
use serde_json::json;
use tempfile::TempDir;

use crate::fakes::FakeMachine;
use crate::process::Process;

pub(crate) struct Archive {
    pub(crate) settings: HistorySettings,
    /// Each job has one attempt.
    job_ids: RefCell<BTreeSet<String>>,
    /// Open all along, so that the others need not make and remove SQLite's log each time.
    history: RefCell<History>,
    _folder: TempDir,
}

impl Archive {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = json!({"driver": "sqlite", "path": folder.path().join("history.sqlite")});
        let settings =
            json!({"database": database, "success_days": 36_500, "failure_days": 36_500, "max_bytes": 1 << 30});
        let settings = serde_json::from_value(settings).unwrap();
        let mut history = History::new(&settings, Duration::from_secs(60)).unwrap();
        history.coverage().unwrap();
        Self { settings, job_ids: RefCell::default(), history: history.into(), _folder: folder }
    }

    pub(crate) fn expect(&self, job_id: String) {
        self.job_ids.borrow_mut().insert(job_id);
    }

    pub(crate) fn deliver(&self, process: &Process, machine: &FakeMachine, may_go_on: &dyn Fn() -> bool) {
        let mut history = self.history.borrow().clone();
        let _ = deliver(process, &mut history, machine, may_go_on);
    }

    /// Gives how many attempts are stated to be missing.
    pub(crate) fn audit(&self, seed: u64) -> u64 {
        let (mut history, mut missing) = (self.history.borrow_mut(), self.job_ids.take());
        let ids = history.ids(Index::Time, 0..=i64::MAX, 10_000).unwrap();
        for (_, attempt) in history.attempts(&ids, &Selection::default()).unwrap() {
            let id = attempt.started.job_id;
            assert!(missing.remove(&id), "seed {seed}: job {id} is in the history twice");
        }
        let stated = history.coverage().unwrap().gaps.iter().map(|gap| gap.attempts).sum();
        assert_eq!(missing.len() as u64, stated, "seed {seed}: the history's gaps are not what it lacks");
        stated
    }
}
