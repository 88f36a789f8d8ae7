//! A file that is saved whole, also on a full volume and under a small `ulimit -f`.
//!
//! A sender that cannot save its state can delete no journal, so without this a volume that fills would stay full.

use std::io::{self, ErrorKind};

use super::{Spool, UNFINISHED};

/// Holds nothing but room, which a save takes when the volume has none.
const RESERVE: &str = "reserve";
const MIN_RESERVE_BYTES: usize = 256 << 10;
/// A volume with this much free is not about to fill, and is spared the reserve.
const AMPLE_BYTES: u64 = 1 << 30;
/// Starts a file whose content is in pieces. Which of two sets holds them follows, then their number.
const IN_PIECES: &[u8] = b"pieces ";

pub fn load(spool: &dyn Spool, name: &str) -> io::Result<Vec<u8>> {
    let head = spool.read(name, 0, u64::MAX)?;
    let Some((set, count)) = pieces(&head) else { return Ok(head) };
    let mut content = Vec::new();
    for index in 0..count {
        match spool.read(&piece(name, set, index), 0, u64::MAX) {
            // What is left fails its checksum, and is handled as any other damage.
            Err(cause) if cause.kind() == ErrorKind::NotFound => break,
            read => content.extend(read?),
        }
    }
    Ok(content)
}

/// Gives `name` its new content all at once.
pub fn save(spool: &dyn Spool, name: &str, content: &[u8]) -> io::Result<()> {
    let room = spool.room();
    let file_bytes = usize::try_from(room.file_bytes).unwrap_or(usize::MAX).max(1);
    let before = match spool.read(name, 0, 32) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        head => pieces(&head?),
    };
    if content.len() <= file_bytes {
        replace(spool, name, content)?;
    } else {
        // The other set, so that a kill in between leaves the last content whole.
        let set = before.map_or(0, |(set, _)| set ^ 1);
        for (index, bytes) in content.chunks(file_bytes).enumerate() {
            replace(spool, &piece(name, set, index), bytes)?;
        }
        let count = content.len().div_ceil(file_bytes);
        replace(spool, name, &[IN_PIECES, format!("{set} {count}").as_bytes()].concat())?;
    }
    if let Some((set, count)) = before {
        let _ = (0..count).try_for_each(|index| spool.remove(&piece(name, set, index)));
    }
    if room.free_bytes < AMPLE_BYTES {
        let _ = keep_reserve(spool, (2 * content.len()).next_power_of_two().max(MIN_RESERVE_BYTES).min(file_bytes));
    }
    Ok(())
}

fn is_out_of_room(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
}

fn pieces(head: &[u8]) -> Option<(u8, usize)> {
    let (set, count) = str::from_utf8(head.strip_prefix(IN_PIECES)?).ok()?.split_once(' ')?;
    Some((set.parse().ok()?, count.parse().ok()?))
}

fn piece(name: &str, set: u8, index: usize) -> String {
    format!("{name}.{set}.{index}")
}

fn replace(spool: &dyn Spool, name: &str, content: &[u8]) -> io::Result<()> {
    match spool.replace(name, content) {
        // Written over rather than deleted, since any other process could take room that is freed.
        Err(cause) if is_out_of_room(&cause) => match spool.rename(RESERVE, &format!("{name}{UNFINISHED}")) {
            Ok(()) => spool.replace(name, content),
            Err(_) => Err(cause),
        },
        replaced => replaced,
    }
}

/// Takes as much of `bytes` as the volume has.
fn keep_reserve(spool: &dyn Spool, bytes: usize) -> io::Result<()> {
    if !spool.read(RESERVE, bytes as u64 - 1, 1).is_ok_and(|last| !last.is_empty()) {
        spool.create(RESERVE)?.write_at(&vec![0; bytes], 0)?;
    }
    Ok(())
}
