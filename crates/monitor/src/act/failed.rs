//! Laravel's failed jobs: what each row is, whether a filter takes it, and which failure group it belongs to.

mod thrown;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::thrown::{Masks, Thrown};
use super::queued::Ends;
use crate::model::Settings;
use crate::model::attempt::{Attempt, CauseKind};
use crate::model::message::HIDDEN;
use crate::read::failures::Report;
use crate::read::failures::lines::GroupLine;
use crate::read::history::is_class;

#[derive(Deserialize)]
pub struct Query {
    pub rows: Vec<Row>,
    /// With or without its namespace.
    pub class: Option<String>,
    /// A part of the class or the message of its exception, or of one that led to it. Literal, in any case.
    pub message: Option<String>,
    pub group: Option<String>,
    /// How many of the first matches are to be shown. The others get only their class.
    #[serde(default)]
    pub shown: usize,
}

#[derive(Deserialize)]
pub struct Row {
    #[serde(flatten)]
    pub ends: Ends,
    /// As PHP prints one. It may be left out if nothing is asked of it.
    #[serde(default)]
    pub exception: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedMatches {
    pub matches: Vec<FailedLine>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FailedLine {
    /// Its place among the rows that were given.
    pub row: usize,
    pub job_id: String,
    pub class: String,
    pub is_damaged: bool,
    pub exception: Option<String>,
    pub message: Option<String>,
    /// The id of its failure group.
    pub group: Option<String>,
}

/// Where groups are looked up.
pub trait Records {
    /// The attempts in which these jobs failed, oldest first, as far as the history has them.
    fn failures_of(&mut self, job_ids: &[&str]) -> crate::Result<Vec<Attempt<'static>>>;

    fn groups(&mut self) -> crate::Result<Report>;
}

pub fn matching(query: &Query, settings: &Settings, records: &mut dyn Records) -> crate::Result<FailedMatches> {
    let (mut masks, sought) = (Masks::new(&settings.base_path), query.message.as_deref().map(plain));
    let mut matches = Vec::new();
    for (row, Row { ends, exception }) in query.rows.iter().enumerate() {
        let job = ends.job();
        if query.class.as_ref().is_none_or(|typed| is_class(&job.class, typed))
            && sought.as_ref().is_none_or(|sought| says(exception, sought, &mut masks))
        {
            let (job_id, class, is_damaged) = (job.id, job.class, job.is_damaged);
            matches.push(FailedLine { row, job_id, class, is_damaged, ..Default::default() });
        }
    }
    if let Some(group) = &query.group {
        find_groups(&mut matches, &query.rows, records)?;
        matches.retain(|line| line.group.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(group.trim())));
    }
    let shown = query.shown.min(matches.len());
    // The list is of use without its links, and most of all while the store is down.
    let _ = find_groups(&mut matches[..if query.group.is_none() { shown } else { 0 }], &query.rows, records);
    for line in &mut matches[..shown] {
        let last = Thrown::chain(&query.rows[line.row].exception).last();
        line.exception = last.as_ref().map(|thrown| thrown.class.to_owned());
        let message = last.filter(|_| settings.failure_messages).map(|thrown| masks.shown(thrown.message));
        line.message = message.filter(|message| !message.is_empty());
    }
    Ok(FailedMatches { matches })
}

/// Pages and terminals fold line breaks, so a message that was copied from one has none.
fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Only what may be shown is searched, or a filter could spell out a secret letter by letter.
fn says(exception: &str, sought: &str, masks: &mut Masks) -> bool {
    Thrown::chain(exception).any(|Thrown { class, message }| {
        let has = |message: &str| plain(&format!("{class}: {message}")).contains(sought);
        // Masking is slow, and can be spared for most of those that do not match.
        (sought.contains(HIDDEN) || has(&masks.relative(message))) && has(masks.searchable(message))
    })
}

fn find_groups(lines: &mut [FailedLine], rows: &[Row], records: &mut dyn Records) -> crate::Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    let attempts = records.failures_of(&lines.iter().map(|line| line.job_id.as_str()).collect::<Vec<_>>())?;
    let by_job: HashMap<_, _> = attempts.iter().map(|own| (own.started.job_id.as_str(), own.group_id())).collect();
    for line in lines.iter_mut().filter(|line| !line.job_id.is_empty()) {
        line.group = by_job.get(line.job_id.as_str()).copied().flatten().map(|id| format!("{id:016x}"));
    }
    if lines.iter().any(|line| line.group.is_none()) {
        let groups = records.groups()?.groups;
        for line in lines.iter_mut().filter(|line| line.group.is_none()) {
            line.group = likely_group(&line.class, &rows[line.row].exception, &groups).map(|group| group.id.clone());
        }
    }
    Ok(())
}

/// For a job that this history does not have: the group of its class and exception whose place is on its stack.
fn likely_group<'a>(class: &str, exception: &str, groups: &'a [GroupLine]) -> Option<&'a GroupLine> {
    let thrown = Thrown::chain(exception).last()?;
    let is_alike = |group: &&GroupLine| match group.cause {
        CauseKind::Timeout => thrown.class.ends_with("TimeoutExceededException"),
        _ => group.exception.as_deref() == Some(thrown.class),
    };
    let alike = groups.iter().filter(|group| group.class == class && group.total_failed > 0).filter(is_alike);
    let depth = |group: &GroupLine| match group.place.as_deref().and_then(|place| place.rsplit_once(':')) {
        Some((file, line)) if group.cause != CauseKind::Timeout => {
            let last = &exception[exception.rfind("\n\nNext ").unwrap_or(0)..];
            last.find(&format!("{file}:{line}\n")).or(last.find(&format!("{file}({line})")))
        }
        _ => Some(usize::MAX),
    };
    alike.filter_map(|group| Some((depth(group)?, group))).min_by_key(|(depth, _)| *depth).map(|(_, group)| group)
}
