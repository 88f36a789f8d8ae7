//! A host in memory, with a real database for its history.

use std::time::Duration;

use queen_monitor_core::Result;
use queen_monitor_core::model::history::HistorySettings;
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::publish::history::deliver;
use queen_monitor_core::read::history;
use queen_monitor_core::store::history::History;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fakes::{DAY, EPOCH, Host, Job};

pub(crate) struct Site {
    pub(crate) host: Host,
    _folder: Option<TempDir>,
}

impl Site {
    pub(crate) fn sqlite() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::new(&json!({"driver": "sqlite", "path": folder.path().join("history.sqlite")}), Some(folder))
    }

    pub(crate) fn postgres() -> Self {
        Self::on_server("postgres", "POSTGRES_PORT", ["postgres", "postgres"])
    }

    pub(crate) fn mariadb() -> Self {
        Self::on_server("mysql", "MARIADB_PORT", ["test", "root"])
    }

    fn on_server(dialect: &str, variable: &str, [database, username]: [&str; 2]) -> Self {
        let port = std::env::var(variable).expect("run `export $(bin/services start)` first");
        let server = json!({
            "driver": "server",
            "name": "main",
            "dialect": dialect,
            "hosts": ["127.0.0.1"],
            "port": port.parse::<u16>().unwrap(),
            "database": database,
            "username": username,
            "prefix": format!("t{}_", ThisMachine.new_id()),
        });
        Self::new(&server, None)
    }

    /// The database prunes by its own clock, so the host's starts 100 days before the true time.
    fn new(database: &Value, folder: Option<TempDir>) -> Self {
        let mut host = Host::new();
        host.clock.pass(ThisMachine.wall_us() / 1_000_000 - EPOCH - 100 * DAY);
        let settings = json!({"database": database, "success_days": 365, "failure_days": 365, "max_bytes": 1 << 30});
        host.settings.history = serde_json::from_value(settings).unwrap();
        Self { host, _folder: folder }
    }

    pub(crate) fn settings(&mut self) -> &mut HistorySettings {
        self.host.settings.history.as_mut().unwrap()
    }

    pub(crate) fn history(&mut self) -> History {
        History::new(self.settings(), Duration::from_secs(60)).unwrap()
    }

    pub(crate) fn run(&mut self, jobs: &[Job]) {
        let mut worker = self.host.worker();
        jobs.iter().for_each(|job| worker.run(*job, 1));
    }

    /// As `job-0`, `job-1` and so on.
    pub(crate) fn run_many(&mut self, job: Job, numbers: std::ops::Range<usize>) {
        let mut worker = self.host.worker();
        numbers.for_each(|n| worker.run(Job { id: &format!("job-{n}"), ..job }, 1));
    }

    pub(crate) fn deliver(&mut self) -> Result<()> {
        self.host.refresh();
        let mut history = self.history();
        deliver(&self.host.spool, &mut history, &self.host.machine, &|| true)
    }

    pub(crate) fn ask(&mut self, query: Value) -> Result<Value> {
        self.deliver()?;
        let mut query: history::Query = serde_json::from_value(query).unwrap();
        query.tag_keys = self.host.settings.tag_keys.clone();
        let mut history = self.history();
        history.find_tables()?;
        Ok(json!(history::read(&mut history, &query, self.host.clock.now())?))
    }

    /// The job ids on all pages, newest first.
    pub(crate) fn found(&mut self, mut query: Value) -> Vec<String> {
        let mut ids = Vec::new();
        loop {
            let mut page = self.ask(query.clone()).unwrap();
            let attempts = page["attempts"].as_array().unwrap();
            ids.extend(attempts.iter().map(|attempt| attempt["job_id"].as_str().unwrap().to_owned()));
            query["before"] = page["next"].take();
            if query["before"].is_null() {
                return ids;
            }
        }
    }
}
