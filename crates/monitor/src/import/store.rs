//! Moves the first release's keys into today's. Each commit deletes what it has merged, since hosts of 0.2.0 add up
//! both formats. Only cursors are left to expire: a spool that is imported later needs its own.

use std::collections::BTreeMap;

use queen_monitor_store::{Entry, Result, Store, Write};

use super::{ROOT, alerts, layout};
use crate::model::attempt::Series;
use crate::model::patterns::QueueGroups;
use crate::model::text::stable_hash;
use crate::store::changes::Changes;
use crate::store::counts::{Retirement, Row, Table};
use crate::store::failures::{Groups, RecentMarks};
use crate::store::fold::Item;
use crate::store::keys::{self, DAYS, FIVE_MINUTES, HOURS, SIX_HOURS, Shards, Tier};
use crate::store::ledger::Ledger;
use crate::store::packed;

/// More than the shards of one step. With all that they become, they fit one commit.
const KEYS_PER_COMMIT: usize = 48;

#[derive(Clone, Copy)]
enum Family {
    Totals,
    /// With the tiers that they are added to.
    Steps(&'static [Tier]),
    /// Each value becomes a part of the inbox, which the next fold merges.
    Items(fn(&str) -> Option<Vec<Item>>),
    SetAside,
    Dropped,
}

/// The totals go first, or a scrape would see counters fall. Hosts of 0.2.0 read format 1 for as long as it has a
/// ledger or a lease, so those go last.
const FAMILIES: [(&str, Family); 13] = [
    ("total/", Family::Totals),
    ("inbox/", Family::Items(layout::inbox_items)),
    ("failures/", Family::Items(failure_items)),
    ("trail/", Family::Items(mark_items)),
    ("step/", Family::Steps(&[FIVE_MINUTES])),
    ("hour/", Family::Steps(&[HOURS])),
    ("six-hours/", Family::Steps(&[SIX_HOURS, DAYS])),
    ("damaged/", Family::SetAside),
    ("host/", Family::Dropped),
    ("workers/", Family::Dropped),
    ("scraped", Family::Dropped),
    ("ledger", Family::Items(ledger_items)),
    ("fold-lease", Family::Dropped),
];

/// Imports for as long as `may_go_on`, and says whether that was all. With nothing to import it makes one request.
pub fn run(store: &mut dyn Store, groups: &QueueGroups, may_go_on: &dyn Fn() -> bool) -> Result<bool> {
    if store.scan(ROOT, Some(&format!("{ROOT}cursor/~")), 1)?.entries.is_empty() {
        return Ok(true);
    }
    alerts::import(store)?;
    for (name, family) in FAMILIES {
        let prefix = format!("{ROOT}{name}");
        loop {
            let page = store.scan(&prefix, None, KEYS_PER_COMMIT)?;
            let step_of = |entry: &Entry| keys::number_after(&prefix, &entry.key);
            let is_one_commit = |a: &Entry, b: &Entry| !matches!(family, Family::Steps(_)) || step_of(a) == step_of(b);
            let Some(entries) = page.entries.chunk_by(is_one_commit).next() else { break };
            family.import(store, entries, step_of(&entries[0]), groups)?;
            if !may_go_on() {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

impl Family {
    /// One commit. If another host was quicker nothing is written, and the caller finds what is left.
    fn import(self, store: &mut dyn Store, entries: &[Entry], step: Option<u64>, groups: &QueueGroups) -> Result<()> {
        let (mut rows, mut writes) = (BTreeMap::<Series, Row>::new(), Vec::new());
        for entry in entries {
            let converted = match self {
                Self::Totals | Self::Steps(_) => layout::convert::<layout::Shard, Vec<(Series, Row)>>(&entry.value)
                    .map(|shard| {
                        shard.into_iter().for_each(|(series, row)| rows.entry(series).or_default().merge(&row))
                    }),
                Self::Items(convert) => convert(&entry.value).map(|items| writes.extend(inbox_parts(entry, items))),
                Self::SetAside => {
                    writes.push(Write::put(keys::damaged(&entry.key, entry.version), &entry.value, None));
                    Some(())
                }
                Self::Dropped => Some(()),
            };
            if converted.is_none() {
                let count = inbox_parts(entry, vec![Item::Ledger(Ledger { unreadable: 1, ..Ledger::default() })]);
                return store.commit(&[vec![delete(entry)], count, packed::set_aside(entry)].concat(), &[]).map(drop);
            }
            writes.push(delete(entry));
        }
        let tables = match self {
            Self::Totals => vec![Table::new(Shards::of_totals(), Some(Retirement::new(entries[0].read_at(), groups)))],
            Self::Steps(tiers) => {
                // A wide step begins long before its first attempt, so it speaks only once the narrower have expired.
                let narrower_ttl = keys::TIERS.iter().take_while(|tier| **tier != tiers[0]).last().map(|tier| tier.ttl);
                if step.is_some_and(|step| entries[0].read_at().saturating_sub(step) >= narrower_ttl.unwrap_or(0)) {
                    writes.extend(inbox_parts(&entries[0], vec![counting_since(step)]));
                }
                tiers.iter().map(|tier| Table::new(Shards::of_step(*tier, step.unwrap_or(0)), None)).collect()
            }
            _ => Vec::new(),
        };
        let mut changes = Changes::new(store, tables.iter().flat_map(|table| table.keys_of(rows.keys())))?;
        for mut table in tables {
            table.add_all(&rows, &mut changes)?;
            table.mark_as_scraped(&rows);
            table.write(&mut changes);
        }
        changes.commit(writes).map(drop)
    }
}

/// Guarded, or two hosts would each merge it (mutation `unguarded-import`).
pub(super) fn delete(entry: &Entry) -> Write {
    Write::delete(&entry.key).guarded(Some(entry.version))
}

/// Only rows belong to a step, and only inbox parts hold any. All else carries its own times.
fn inbox_parts(entry: &Entry, mut items: Vec<Item>) -> Vec<Write> {
    let step = keys::number_after(&format!("{ROOT}inbox/"), &entry.key);
    items.extend(step.map(|_| counting_since(step)));
    let step = step.unwrap_or(FIVE_MINUTES.step(entry.read_at()));
    let source = format!("import-{:016x}", stable_hash(&[&entry.key]));
    let key = |part| keys::inbox_part(step, &source, entry.version, part);
    packed::runs(items)
        .iter()
        .enumerate()
        .map(|(part, items)| Write::put(key(part), packed::to_value(items), None))
        .collect()
}

/// Format 1 does not say since when it has counted, but its oldest step does.
fn counting_since(step: Option<u64>) -> Item {
    Item::Ledger(Ledger { counting_since: step, ..Ledger::default() })
}

fn failure_items(value: &str) -> Option<Vec<Item>> {
    let groups: Groups = layout::convert::<layout::Groups, _>(value)?;
    Some(groups.into_groups().map(|group| Item::Failures(group.into())).collect())
}

fn mark_items(value: &str) -> Option<Vec<Item>> {
    Some(layout::convert::<layout::RecentMarks, RecentMarks>(value)?.into_marks().map(Item::Mark).collect())
}

fn ledger_items(value: &str) -> Option<Vec<Item>> {
    Some(vec![Item::Ledger(layout::convert::<layout::Ledger, _>(value)?)])
}
