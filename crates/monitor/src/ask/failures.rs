//! The failures report, narrowed as the Failures page asks.

use super::Reader;
use crate::Result;
use crate::judge::causes;
use crate::read::{failures, history};

impl Reader {
    pub(super) fn failures(
        &mut self,
        query: failures::Query,
        [class, search]: [Option<String>; 2],
        now: u64,
    ) -> Result<failures::Report> {
        let mut report = self.with_whole_history(|store, history| causes::report(store, history, query, now))?;
        if let Some(class) = class {
            report.keep_class(&class);
        }
        if let Some(search) = search {
            // Most searches are decided without the history.
            let (keeps_messages, mut opened) = (self.settings.failure_messages, None);
            report.keep_matches(&search, keeps_messages, &mut |query| {
                let history = match &mut opened {
                    Some(history) => history,
                    none => none.insert(self.caught_up_history()?.0),
                };
                history::read(history, query, now)
            });
        }
        Ok(report.cut())
    }
}
