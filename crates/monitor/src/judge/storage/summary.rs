//! The last check's judgement in brief, so that a scrape can show it for the price of one key.

use std::collections::BTreeMap;

use queen_monitor_store::{Result, Store, Write};
use serde::{Deserialize, Serialize};

use crate::judge::examine::CHECK_STOPPED_SECONDS;
use crate::judge::{JudgedQueue, Judgement, Kind, Verdict};
use crate::model::patterns::QueueGroups;
use crate::read::prometheus::Page;
use crate::store::keys::ALERT_SUMMARY;

/// What one value has room for, beside the findings.
const MAX_QUEUE_BYTES: usize = 56_000;

/// Those in trouble first: a connection, a state and a cause, with the queues that have them.
type QueueStates = Vec<([String; 3], Vec<String>)>;

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub verdict: Verdict,
    /// How many of each kind and severity.
    pub findings: Vec<(String, String, u64)>,
    #[serde(default)]
    queues: QueueStates,
    /// Queues that there was no room for. `None` after a check by an earlier release, which notes none.
    #[serde(default)]
    queues_left_out: Option<u64>,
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
        let (queues, left_out) = queue_states(&judgement.queues);
        let summary =
            Self { verdict: judgement.verdict, findings, queues, queues_left_out: Some(left_out), age_seconds: None };
        Write::put(ALERT_SUMMARY, serde_json::to_string(&summary).expect("plain data"), Some(super::STATE_TTL))
    }

    /// In Prometheus's text format.
    pub fn metrics(&self, groups: &QueueGroups) -> String {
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
        let mut states = BTreeMap::new();
        for ([connection, state, cause], queues) in &self.queues {
            for queue in queues {
                // Of a group, the queue that is worst off stands for it.
                states.entry([connection.as_str(), groups.name_for(queue)]).or_insert([state.as_str(), cause]);
            }
        }
        page.gauge(
            "queen_queue_state",
            "1 for the queue's state and its cause, as the last check judged them.",
            ["connection", "queue", "state", "cause"],
            states.into_iter().map(|([connection, queue], [state, cause])| ([connection, queue, state, cause], 1)),
        );
        page.gauge(
            "queen_monitor_unlisted_queue_states",
            "Queues that queen_queue_state has no room for. Those in trouble go in first.",
            [],
            self.queues_left_out.map(|count| ([], count)),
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
            let findings = vec![(kind.name(), kind.severity().name(), 1)];
            Self { verdict: Verdict::Unknown, findings, queues: Vec::new(), queues_left_out: None, age_seconds }
        });
        Ok(Self { age_seconds, ..summary })
    }
}

/// With how many were left out.
fn queue_states(queues: &[JudgedQueue]) -> (QueueStates, u64) {
    // The broker refuses a NUL, and may count a space after each comma and colon.
    let kept = |name: &str| name.replace('\0', "\u{2400}");
    let size = |text: &String| serde_json::json!(text).to_string().len() + text.matches([',', ':']).count() + 4;
    let (mut states, mut bytes) = (QueueStates::new(), 0);
    for (listed, JudgedQueue { connection, queue, condition, .. }) in queues.iter().enumerate() {
        let key = [kept(connection), condition.state.clone(), condition.cause.clone().unwrap_or_default()];
        let (name, place) = (kept(queue), states.iter().position(|(own, _)| *own == key));
        bytes += size(&name) + if place.is_none() { key.iter().map(size).sum() } else { 0 };
        match place {
            _ if bytes > MAX_QUEUE_BYTES => return (states, (queues.len() - listed) as u64),
            Some(place) => states[place].1.push(name),
            None => states.push((key, vec![name])),
        }
    }
    (states, 0)
}
