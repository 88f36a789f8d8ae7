//! The requests about the applications that share a store or a history, and about the tables that those need.

use std::time::Duration;

use queen_monitor_store::{DatabaseStore, StoreConfig};
use serde::Serialize;

use super::Reader;
use crate::store::applications::{self, Change, Line};
use crate::store::history::History;
use crate::{Error, Result};

/// For one statement.
const TIMEOUT: Duration = Duration::from_secs(3);

/// A list is empty where the place is this application's alone, such as a file in its own folder.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Applications {
    pub(super) store: Vec<Line>,
    pub(super) history: Vec<Line>,
    /// Why the history's list could not be read.
    history_fault: Option<String>,
    /// Whether the change that was asked for made a difference.
    changed: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Tables {
    /// Each can be run again.
    statements: Vec<String>,
    /// Why it is not known whether this application needs history tables of its own besides.
    fault: Option<String>,
}

impl Reader {
    pub(super) fn applications(&mut self, change: Option<&Change>) -> Result<Applications> {
        let own = self.settings.identity.as_ref();
        let mut store = own.map(|own| self.settings.store.open_for_reader().map(|store| (store, own))).transpose()?;
        let mut list_store =
            || store.as_mut().map(|(store, own)| applications::read(&mut **store).map(|read| read.0.lines(own)));
        let mut answer = Applications {
            store: list_store().transpose()?.unwrap_or_default(),
            history: Vec::new(),
            history_fault: None,
            changed: false,
        };
        match self.history_applications(None) {
            Ok((lines, _)) => answer.history = lines,
            // Half a change would leave the numbers and the history with different applications.
            Err(error) if change.is_some() => return Err(error),
            Err(error) => answer.history_fault = Some(error.to_string()),
        }
        let Some(change) = change else { return Ok(answer) };

        if let Change::Take(id) | Change::Join(id) = change
            && answer.store.iter().chain(&answer.history).all(|line| line.id != *id)
        {
            return Err(Error::Invalid(format!("No application has the id \"{id}\". queen:applications lists them.")));
        }
        if let Some((store, own)) = &mut store {
            answer.changed = applications::change(&mut **store, change, own)?;
            answer.store = applications::read(&mut **store)?.0.lines(own);
        }
        let (history, changed) = self.history_applications(Some(change))?;
        self.store = None;
        Ok(Applications { history, changed: changed || answer.changed, ..answer })
    }

    pub(super) fn tables(&self) -> Result<Tables> {
        let mut tables = Tables { statements: Vec::new(), fault: None };
        let mut all = match &self.settings.store {
            StoreConfig::Database(server) => DatabaseStore::new(server)?.definition(),
            _ => Vec::new(),
        };
        if let Some(settings) = self.settings.history.as_ref().filter(|history| history.is_shared()) {
            let mut history = History::new(settings, TIMEOUT)?;
            all.extend(history.definition()?);
            match history.own_definition() {
                Ok(own) => all.extend(own),
                Err(error) => tables.fault = Some(error.to_string()),
            }
        }
        for statement in all {
            if !tables.statements.contains(&statement) {
                tables.statements.push(statement);
            }
        }
        Ok(tables)
    }

    fn history_applications(&self, change: Option<&Change>) -> Result<(Vec<Line>, bool)> {
        let settings = self.settings.history.as_ref();
        let Some((settings, own)) = settings.and_then(|settings| Some((settings, settings.identity.as_ref()?))) else {
            return Ok(Default::default());
        };
        let mut history = History::new(settings, TIMEOUT)?;
        let changed = change.map(|change| history.change_space(change)).transpose()?.unwrap_or(false);
        Ok((history.register()?.lines(own), changed))
    }
}
