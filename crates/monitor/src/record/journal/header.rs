//! A journal's first bytes. Its fields are changed in place, which needs no free space.

use crate::format::FORMAT;
use crate::model::stop::StopReason;

const MAGIC: &[u8] = b"QMJ";

/// 1 while the owner holds records that it could not write.
pub(super) const BEHIND_AT: u64 = 4;
/// Why the owner left the file: a [`StopReason`]'s number, or [`NO_STOP`].
pub(super) const CLOSING_AT: u64 = 5;
/// The sender's field: the offset up to which attempts may have been sent.
pub(super) const TAKEN_AT: u64 = 6;
/// While the owner is behind: how many attempts it holds that have not begun in this file.
pub(super) const UNWRITTEN_AT: u64 = 10;
pub(super) const LENGTH: u64 = 14;

/// The owner went on in another journal, or was only ever to take one job.
pub(super) const NO_STOP: u8 = u8::MAX;

pub(super) enum Header {
    /// `unwritten` is set while the owner is behind.
    Known {
        unwritten: Option<u64>,
        stop: Option<StopReason>,
        taken: u64,
    },
    Newer(u8),
    Damaged,
}

impl Header {
    pub(super) fn fresh() -> Vec<u8> {
        let mut bytes = [MAGIC, &[FORMAT]].concat();
        bytes.resize(LENGTH as usize, 0);
        bytes
    }

    pub(super) fn parse(bytes: &[u8]) -> Self {
        match bytes.strip_prefix(MAGIC).unwrap_or_default() {
            [number, ..] if *number > FORMAT => Self::Newer(*number),
            [FORMAT, behind, closing, rest @ ..] => match rest.as_chunks().0 {
                [taken, unwritten, ..] => Self::Known {
                    unwritten: (*behind != 0).then(|| u32::from_le_bytes(*unwritten).into()),
                    stop: (*closing != NO_STOP).then(|| StopReason::numbered(*closing)),
                    taken: u32::from_le_bytes(*taken).into(),
                },
                _ => Self::Damaged,
            },
            _ => Self::Damaged,
        }
    }
}

/// For a journal whose owner is gone without a word of why.
pub(crate) fn header_without_stop(is_behind: bool) -> Vec<u8> {
    let mut bytes = Header::fresh();
    (bytes[BEHIND_AT as usize], bytes[CLOSING_AT as usize]) = (is_behind.into(), NO_STOP);
    bytes
}
