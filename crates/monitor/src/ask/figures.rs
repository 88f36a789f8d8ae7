//! The requests that read the store's figures, or a Queen broker's.

use queen_monitor_store::queen::{BacklogProbe, BrokerConfig};

use super::Reader;
use super::answers::Pruned;
use crate::judge::Summary;
use crate::model::machine::{Machine, ThisMachine};
use crate::read::{jobs, prometheus, supervisors};
use crate::store::prune;
use crate::{Error, Result};

impl Reader {
    pub(super) fn jobs(&mut self, query: &jobs::Query, now: u64) -> Result<jobs::Report> {
        let groups = self.settings.queue_groups.clone();
        self.with_whole_history(|store, history| jobs::read_finely(store, history, query, &groups, now))
    }

    pub(super) fn metrics(&mut self, scrape: &prometheus::Scrape) -> Result<String> {
        let (groups, instances) = (self.settings.queue_groups.clone(), self.supervisors());
        let figures = prometheus::render(self.store()?, scrape, &groups, instances)?;
        Ok(figures + &Summary::read(self.store()?)?.metrics(&groups))
    }

    pub(super) fn prune(&mut self, filter: &prune::Filter, dry_run: bool) -> Result<Pruned> {
        if filter.is_empty() {
            return Err(Error::Invalid("Name a connection, a queue or a class to forget.".to_owned()));
        }
        Ok(prune::run(self.store()?, filter, dry_run)?.into())
    }

    pub(super) fn supervisors(&self) -> Option<queen_monitor_store::Result<Vec<supervisors::Instance>>> {
        Some(supervisors::read(self.settings.supervisor_status.as_ref()?, ThisMachine.wall_us() / 1_000_000))
    }

    pub(super) fn probe(&mut self, broker: &BrokerConfig, survey: Option<String>) -> Result<&mut BacklogProbe> {
        let kept = self.probe.take().filter(|(own, _)| own.is_some() && *own == survey);
        let probe = kept.map_or_else(|| BacklogProbe::new(broker), |(_, probe)| Ok(probe))?;
        Ok(&mut self.probe.insert((survey, probe)).1)
    }
}
