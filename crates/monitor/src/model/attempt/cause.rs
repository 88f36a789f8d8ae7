use minicbor::encode::{self, Write};
use minicbor::{Decode, Decoder, Encode, Encoder, decode};
use serde::{Deserialize, Serialize};

use crate::format::numbered_fields;
use crate::model::text::stable_hash;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    Exception,
    /// The job called `fail()` without an exception.
    Manual,
    /// Too many attempts, or past `retryUntil`: the real cause lies in the job's earlier attempts.
    Exhausted,
    Timeout,
    OutOfMemory,
    Fatal,
    Exit,
    Killed,
    /// Groups past the cap, taken together.
    #[default]
    Other,
    /// It was running when its host was last heard from. Never stored: the host may yet come back.
    Lost,
    /// By its number, which is kept.
    #[serde(skip)]
    OfALaterRelease(u32),
}

impl<C> Encode<C> for CauseKind {
    fn encode<W: Write>(&self, encoder: &mut Encoder<W>, _: &mut C) -> Result<(), encode::Error<W::Error>> {
        encoder.u32(self.number())?.ok()
    }
}

impl<C> Decode<'_, C> for CauseKind {
    fn decode(decoder: &mut Decoder, _: &mut C) -> Result<Self, decode::Error> {
        decoder
            .u32()
            .map(|number| Self::NUMBERED.get(number as usize).copied().unwrap_or(Self::OfALaterRelease(number)))
    }
}

impl CauseKind {
    /// A new kind goes at the end.
    const NUMBERED: [Self; 10] = [
        Self::Exception,
        Self::Manual,
        Self::Exhausted,
        Self::Timeout,
        Self::OutOfMemory,
        Self::Fatal,
        Self::Exit,
        Self::Killed,
        Self::Other,
        Self::Lost,
    ];

    pub fn number(self) -> u32 {
        match self {
            Self::OfALaterRelease(number) => number,
            known => Self::NUMBERED.iter().position(|own| *own == known).expect("every kind is listed") as u32,
        }
    }

    /// It came from outside, wherever the job then was.
    pub fn interrupts(self) -> bool {
        matches!(self, Self::Timeout | Self::Killed | Self::Lost)
    }

    /// PHP ended the process for it.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::OutOfMemory | Self::Fatal)
    }

    /// As a report may show it.
    pub fn known(self) -> Self {
        if matches!(self, Self::OfALaterRelease(_)) { Self::Other } else { self }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Exception => "exception",
            Self::Manual => "the job called fail()",
            Self::Exhausted => "attempted too many times",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out of memory",
            Self::Fatal => "fatal error",
            Self::Exit => "the job called exit()",
            Self::Killed => "the worker was killed",
            Self::Other | Self::OfALaterRelease(_) => "other causes",
            Self::Lost => "lost with its host",
        }
    }
}

/// Why an attempt went wrong. Any of the texts may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cause {
    pub kind: CauseKind,
    pub exception: String,
    /// `file:line`, from the application's root.
    pub place: String,
    pub message: String,
    /// Stands for the code at `place`, and stays the same when that moves to another line. 0 if it could not be read.
    pub site: u64,
    /// `file:line function`, innermost first.
    pub frames: Vec<String>,
    /// Of an exhausted job: it was its `retryUntil` that ran out, and not its tries.
    pub is_past_deadline: bool,
}
numbered_fields!(Cause { 0: kind, 1: exception, 2: place, 3: message, 4: site, 5: frames, 6: is_past_deadline });

impl Cause {
    /// The same for like failures of a class. Messages hold ids, and where memory or time ran out, or a kill came, is
    /// chance: neither makes a failure different.
    pub fn group_id(&self, class: &str) -> u64 {
        let place = match self.kind {
            CauseKind::Timeout | CauseKind::OutOfMemory | CauseKind::Killed => String::new(),
            _ if self.is_past_deadline => "retryUntil".to_owned(),
            _ if self.site != 0 => format!("{:016x}", self.site),
            _ => self.place.clone(),
        };
        stable_hash(&[class, &self.kind.number().to_string(), self.telling_exception(), &place])
    }

    /// All attempts of its group went wrong at the same line of code.
    pub fn has_one_place(&self) -> bool {
        matches!(self.kind, CauseKind::Exception | CauseKind::Manual | CauseKind::Fatal)
    }

    /// Laravel raises one for a timeout only on the last try.
    pub fn telling_exception(&self) -> &str {
        if self.kind == CauseKind::Timeout { "" } else { &self.exception }
    }

    /// For a person: the exception's class, or a few words.
    pub fn summary(&self) -> &str {
        match self.kind {
            CauseKind::Exception if !self.exception.is_empty() => &self.exception,
            CauseKind::Exhausted if self.is_past_deadline => "its retryUntil had passed",
            kind => kind.in_words(),
        }
    }
}
