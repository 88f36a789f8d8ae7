//! The last check's judgement in brief, so that a scrape can show it for the price of one key.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store, Write};
use serde::{Deserialize, Serialize};

use crate::judge::examine::CHECK_STOPPED_SECONDS;
use crate::judge::{Judgement, Kind, Verdict};
use crate::read::prometheus::Page;
use crate::store::keys::ALERT_SUMMARY;

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    /// How many of each kind and severity.
    pub findings: Vec<(String, String, u64)>,
    /// `None` if no check is on record.
    #[serde(skip)]
    pub age_seconds: Option<u64>,
}

impl Summary {
    pub(crate) fn write(judgement: &Judgement) -> Write {
        let mut counts = BTreeMap::<_, u64>::new();
        for finding in &judgement.findings {
            *counts.entry((finding.kind.clone(), finding.severity.name())).or_default() += 1;
        }
        let findings = counts.into_iter().map(|((kind, severity), count)| (kind, severity, count)).collect();
        let summary = Self { verdict: judgement.verdict, findings, age_seconds: None };
        Write::put(ALERT_SUMMARY, serde_json::to_string(&summary).expect("plain data"), Some(super::STATE_TTL))
    }

    /// In Prometheus's text format.
    pub fn metrics(&self) -> String {
        let mut page = Page::default();
        let verdicts =
            [("healthy", Verdict::Healthy), ("attention", Verdict::Attention), ("unknown", Verdict::Unknown)];
        page.gauge(
            "queen_monitor_verdict",
            "1 for the last check's verdict. It is unknown unless a check has run in the last 15 minutes.",
            ["verdict"],
            verdicts.map(|(name, verdict)| ([name], (verdict == self.verdict).into())),
        );
        page.gauge(
            "queen_monitor_findings",
            "What the last check found.",
            ["kind", "severity"],
            self.findings.iter().map(|(kind, severity, count)| ([kind.as_str(), severity], *count)),
        );
        page.gauge(
            "queen_monitor_last_check_age_seconds",
            "Time since queen:check last ran on any host.",
            [],
            self.age_seconds.map(|age| ([], age)),
        );
        page.into_text()
    }

    /// Unknown, unless a check has run lately.
    pub fn read(store: &mut dyn Store) -> Result<Self> {
        let entry = store.get_one(ALERT_SUMMARY)?;
        let age_seconds = entry.as_ref().map(|entry| entry.age_ms / 1000);
        let recent = entry.filter(|_| age_seconds <= Some(CHECK_STOPPED_SECONDS));
        let summary = recent.and_then(|entry| serde_json::from_str(&entry.value).ok()).unwrap_or_else(|| {
            let kind = if age_seconds.is_some() { Kind::CheckStopped } else { Kind::CheckNotRun };
            Self { verdict: Verdict::Unknown, findings: vec![(kind.name(), kind.severity().name(), 1)], age_seconds }
        });
        Ok(Self { age_seconds, ..summary })
    }
}
