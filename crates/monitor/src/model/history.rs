//! Which attempts the history keeps, where, and for how long.

use queen_monitor_store::sql::DatabaseConfig;
use serde::Deserialize;

use crate::model::application::Identity;
use crate::model::attempt::Attempt;
use crate::model::patterns::Pattern;
use crate::model::text::stable_hash;

#[derive(Clone, Deserialize)]
pub struct HistorySettings {
    pub database: DatabaseConfig,
    /// Set where other applications may use the same database.
    #[serde(default)]
    pub identity: Option<Identity>,
    pub success_days: u64,
    /// For every attempt that did not simply succeed, and those that followed one.
    pub failure_days: u64,
    pub max_bytes: u64,
    /// The first whose pattern matches a class decides.
    #[serde(default)]
    pub sampling: Vec<Sampling>,
}

#[derive(Clone, Deserialize)]
pub struct Sampling {
    /// With or without its namespace.
    pub class: Pattern,
    /// Of its plain successes.
    pub percent: f64,
}

impl HistorySettings {
    /// Whether every host writes to the same one.
    pub fn is_shared(&self) -> bool {
        !matches!(self.database, DatabaseConfig::Sqlite { .. })
    }

    /// If the attempt is left out, the percentage of its kind that is kept.
    pub fn leaves_out(&self, attempt: &Attempt) -> Option<f64> {
        let Attempt { started, .. } = attempt;
        let (class, short) = (started.series.class.as_str(), started.series.class.rsplit('\\').next()?);
        let rule = self.sampling.iter().find(|rule| rule.class.matches(class) || rule.class.matches(short))?;
        let draw = stable_hash(&[&started.job_id, &started.wall_us.to_string()]) % 1_000_003;
        (attempt.is_plain_success() && attempt.ended.story.is_none() && draw as f64 >= rule.percent * 10_000.03)
            .then_some(rule.percent)
    }
}
