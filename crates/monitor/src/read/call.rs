//! Where a running job is, for a person.

use serde::Serialize;

use crate::model::stack::{Frame, LastSeen};
use crate::model::words;

/// The call that a running job is in. It is given only when two samples agree on it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Call {
    function: String,
    /// The application's innermost frame, if that is another.
    caller: Option<String>,
    place: Option<String>,
    /// Every sample of this time found it there. A loop that repeats one call looks the same.
    seconds: u64,
    /// It is a function of PHP or of an extension.
    #[serde(skip)]
    pub(crate) is_native: bool,
    /// All of that, as the end of a sentence: "in usleep, called from ...".
    pub in_words: String,
}

impl Call {
    pub(super) fn of(seen: &LastSeen) -> Option<Self> {
        let innermost = seen.frames.first().filter(|_| seen.at_us > seen.since_us)?;
        let (own, seconds) = (seen.own_frame(), (seen.at_us - seen.since_us) / 1_000_000);
        let caller = own.filter(|own| *own != innermost).map(|own| own.label().to_owned());
        let (function, place) = (innermost.label().to_owned(), own.map(Frame::place));
        let in_words = format!(
            "in {function}{}{}{}",
            caller.as_ref().map(|caller| format!(", called from {caller}")).unwrap_or_default(),
            place.as_ref().map(|place| format!(" ({place})")).unwrap_or_default(),
            if seconds > 0 { format!(", for {}", words::duration(seconds)) } else { String::new() }
        );
        Some(Self {
            function,
            caller,
            place,
            seconds,
            is_native: seen.is_in_native_call(),
            in_words: words::line(&in_words),
        })
    }
}
