//! Makes the first release's spool one of today's, which is then sent like any other that its workers have left.

use std::{fs, io};

use queen_monitor_store::{Commit, Store, Write};
use serde_json::{Value, json};

use super::ROOT;
use super::layout::{self, Numbered, Parcel, Record, State};
use crate::Result;
use crate::format::frame;
use crate::model::Settings;
use crate::model::machine::{Machine, ThisMachine};
use crate::model::tags::TagKeys;
use crate::record::journal;
use crate::record::spool::{DiskSpool, Origin, STATE, Spool, saved};
use crate::store::{keys, packed};

/// Followed by a byte that is set while the owner holds records that it could not write.
const JOURNAL_MAGIC: &[u8] = b"QMJ\x01";

/// Imports the spool that lies beside `own`, once its last worker has gone. Until then that worker sends it.
pub fn run(own: &DiskSpool, store: &mut dyn Store, settings: &Settings) -> Result<()> {
    let (old, claimed) = (own.with_ending(""), own.with_ending(".import"));
    let turn_of = |spool: &DiskSpool| match spool.path().is_dir() {
        true => Ok(spool.take_turn().map_err(|cause| spool.error(cause))?.filter(|_| !spool.has_living_worker())),
        false => Result::Ok(None),
    };
    // Under another name no earlier release finds it, and so none sends what is being converted.
    if !claimed.path().is_dir()
        && let Some(_turn) = turn_of(&old)?
    {
        fs::rename(old.path(), claimed.path()).map_err(|cause| old.error(cause))?;
    }
    let Some(_turn) = turn_of(&claimed)? else { return Ok(()) };
    convert(&claimed, store, &settings.tag_keys)?;
    let origin = Origin { is_taken_over: true, ..Origin::of(settings) };
    let handed_over =
        origin.write(&claimed).and_then(|()| fs::rename(claimed.path(), own.sibling(ThisMachine.random())));
    handed_over.map_err(|cause| claimed.error(cause))
}

/// Rewrites each file in place. The state goes last, since it says how much of each journal has been counted.
///
/// A state that is missing or damaged is left for the sender, which knows what to do about that.
pub fn convert(spool: &dyn Spool, store: &mut dyn Store, tag_keys: &TagKeys) -> Result<()> {
    let state: Option<State> = match saved::load(spool, STATE) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(spool.error(cause)),
        loaded => loaded.ok().and_then(|bytes| layout::from_bytes(&bytes)),
    };
    let read_up_to = |name: &str| state.as_ref().and_then(|state| Some(state.0.3.get(name)?.0.0)).unwrap_or(0);
    let files = spool.list().map_err(|cause| spool.error(cause))?;
    for (name, _) in files.iter().filter(|(name, _)| name.ends_with(journal::EXTENSION)) {
        convert_journal(spool, name, read_up_to(name), tag_keys).map_err(|cause| spool.error(cause))?;
    }

    let Some(mut state) = state else { return Ok(()) };
    let Numbered((id, _, cursor, bookmarks, _, sealed, ..)) = &mut state;
    for Numbered((offset, _, running)) in bookmarks.values_mut() {
        *offset = 0;
        running.iter_mut().for_each(|Numbered((.., tags))| *tags = tag_keys.of_payload(tags, false).into());
    }
    let cursor = cursor.take();
    *sealed = sealed.take().map(|parcel| unless_accepted(parcel, id, cursor, store)).transpose()?.flatten();
    saved::save(spool, STATE, &packed::to_bytes(&state)).map_err(|cause| spool.error(cause))
}

/// Keeps the records from `offset` on. What cannot be read is copied, and so is still found to be damaged or cut short.
fn convert_journal(spool: &dyn Spool, name: &str, offset: u64, tag_keys: &TagKeys) -> io::Result<()> {
    let old = spool.read(name, 0, u64::MAX)?;
    let Some([is_behind, records @ ..]) = old.strip_prefix(JOURNAL_MAGIC) else { return Ok(()) };
    let mut rest = old.get(offset as usize..).filter(|_| offset > 0).unwrap_or(records);
    let mut new = journal::header_without_stop(*is_behind != 0);
    while let Some((mut record, after)) =
        frame::split(rest).and_then(|(body, after)| Some((postcard::from_bytes(body).ok()?, after)))
    {
        if let Record::Start(Numbered((.., tags))) = &mut record {
            tags.0 = tag_keys.of_payload(&tags.0, false).into();
        }
        frame::append(&record, &mut new);
        rest = after;
    }
    spool.replace(name, &[&new, rest].concat())
}

/// The parcel as today's, unless the store has it already. `known` is the cursor's version that its sender last saw.
fn unless_accepted(
    mut parcel: Parcel,
    spool: &str,
    known: Option<u64>,
    store: &mut dyn Store,
) -> Result<Option<Parcel>> {
    let Numbered((id, _, _, parts, records)) = &mut parcel;
    let key = format!("{ROOT}cursor/{spool}");
    loop {
        let cursor = store.get_one(&key)?;
        let accepted = cursor.as_ref().and_then(|cursor| cursor.value.parse::<Value>().ok());
        if accepted.is_some_and(|accepted| accepted["batch"] == **id) {
            return Ok(None);
        }
        // Its last send may still be on its way, and fails its guard once the cursor has moved.
        let moved = Write::put(&key, json!({"seq": 0, "batch": ""}).to_string(), Some(keys::CURSOR_TTL)).guarded(known);
        let moved = (cursor.map(|cursor| cursor.version) == known).then_some(moved);
        // These replace whole values, so they can go twice. Sent now, they leave room for parts that have grown.
        let records = records.iter().map(|(key, value, ttl)| Write::put(key, value, Some(*ttl)));
        let writes: Vec<_> = moved.into_iter().chain(records).collect();
        if writes.is_empty() || matches!(store.commit(&writes, &[])?, Commit::Applied { .. }) {
            break;
        }
    }
    records.clear();
    let convert = |(step, part): (u64, String)| match layout::inbox_items(&part) {
        Some(items) => packed::runs(items).iter().map(|part| (step, packed::to_value(part))).collect(),
        None => vec![(step, part)],
    };
    *parts = parts.drain(..).flat_map(convert).collect();
    Ok(Some(parcel))
}
