//! The doctor's request. It is answered whatever state the spool and the store are in.

use serde::Serialize;

use super::Reader;
use crate::Result;
use crate::doctor::{self, Figures, Finding, Readings, Setup};
use crate::read::health::{self, StoreHealth};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct DoctorReport {
    findings: Vec<Finding>,
}

impl Reader {
    pub(super) fn doctor(&mut self, setup: &Setup, now: u64) -> DoctorReport {
        let is_configured = setup.store_fault_kind.as_deref() != Some("settings");
        let readings = is_configured.then(|| self.readings(setup, now));
        DoctorReport { findings: doctor::examine(setup, readings.as_ref(), now) }
    }

    fn readings(&mut self, setup: &Setup, now: u64) -> Readings {
        let figures = match &setup.store_fault {
            Some(fault) => Err(fault.clone()),
            None => self.doctors_figures(now).map_err(|error| error.diagnosis()),
        };
        // A store that has just failed to answer is not waited for again.
        let store = (setup.store_fault_kind.as_deref() != Some("unreachable")).then(|| self.store());
        let store = store.and_then(Result::ok).map_or_else(StoreHealth::default, health::of_store);
        Readings { spool: health::of_spool(&self.spool, &self.settings), store, figures }
    }

    fn doctors_figures(&mut self, now: u64) -> Result<Figures> {
        let (listed, settings) = (self.applications(None)?, self.settings.clone());
        let applications = listed.store.into_iter().chain(listed.history).collect();
        Ok(Figures::read(self.store()?, &settings, applications, now)?)
    }
}
