//! Requests about what a class does inside.

use serde::Deserialize;

use super::Reader;
use crate::Result;
use crate::read::Window;
use crate::read::profile::export::{Export, Format};
use crate::read::profile::{self, Query, Report};
use crate::store::profiles;

#[derive(Deserialize)]
pub struct ExportOrder {
    class: String,
    #[serde(default)]
    window: Window,
    format: Format,
}

impl Reader {
    pub(super) fn profile(&mut self, query: Query, now: u64) -> Result<Report> {
        profiles::fold::catch_up(self.store()?)?;
        Ok(profile::read(self.store()?, query, now)?)
    }

    pub(super) fn export_profile(&mut self, order: &ExportOrder, now: u64) -> Result<Export> {
        profiles::fold::catch_up(self.store()?)?;
        let (profile, _) = profile::merged(self.store()?, &order.class, order.window, now)?;
        Ok(Export::of(&profile.samples.stacks, order.format))
    }
}
