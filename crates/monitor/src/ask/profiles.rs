//! Requests about what a class does inside.

use serde::Deserialize;

use super::Reader;
use crate::Result;
use crate::judge::{self, Config};
use crate::model::closures;
use crate::model::profile::Stacks;
use crate::model::stack::Frame;
use crate::read::Period;
use crate::read::profile::export::{Export, Format};
use crate::read::profile::{self, Query, Report};
use crate::store::profiles;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct ExportOrder {
    class: String,
    #[serde(flatten)]
    period: Period,
    format: Format,
}

impl Reader {
    pub(super) fn profile(&mut self, query: Query, alerts: Config, now: u64) -> Result<Report> {
        profiles::fold::catch_up(self.store()?)?;
        let mut report = profile::read(self.store()?, query, now)?;
        if let Some(compared) = &mut report.releases {
            compared.condition = Some(judge::releases::condition(compared, &alerts.into(), now));
        }
        Ok(report)
    }

    pub(super) fn export_profile(&mut self, order: &ExportOrder, now: u64) -> Result<Export> {
        profiles::fold::catch_up(self.store()?)?;
        let (profile, _) = profile::merged(self.store()?, &order.class, &order.period, now)?;
        // An earlier release kept a closure's source as its file, and an export is not JSON that could be masked.
        let placed = |(stack, weight): (Vec<&Frame>, _)| {
            let mut stack: Vec<_> = stack.into_iter().cloned().collect();
            closures::place(&mut stack, "", "");
            (stack, weight)
        };
        let (placed, mut stacks): (Vec<_>, _) =
            (profile.samples.stacks.iter().map(placed).collect(), Stacks::default());
        stacks.extend(placed.iter().map(|(stack, weight)| (stack, *weight)));
        Ok(Export::of(&stacks, order.format))
    }
}
