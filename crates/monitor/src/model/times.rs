//! The one grammar of typed times and durations. It is closed: what it does not list is refused, never guessed.

pub mod duration;
mod moment;
mod named;
mod pair;
mod range;
mod zone;

pub use range::Range;
pub use zone::Zone;

/// Stands in each refusal of a time that has not come yet.
pub(crate) const IN_THE_FUTURE: &str = "that is in the future";
/// Longer than any time, or any range that we print.
const MAX_BYTES: usize = 200;

/// In lower case with single spaces, without the quotes and unseen characters that come with pasted text.
fn cleaned(typed: &str) -> Option<String> {
    let is_unseen = |character: &char| matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}');
    let seen: String = typed.chars().filter(|character| !is_unseen(character)).collect();
    let spaced = seen.split_whitespace().collect::<Vec<_>>().join(" ").replace(['−', '‑'], "-");
    let text = spaced.trim_matches([' ', '"', '\'', '`', '“', '”', '„', '‘', '’', '«', '»']);
    (text.len() <= MAX_BYTES && !may_mean_months(text)).then(|| text.to_lowercase())
}

/// Many tools write months as `6M`. Only after hours, as in `1H30M`, is that surely minutes.
fn may_mean_months(text: &str) -> bool {
    let words = || text.split(|character: char| !character.is_alphabetic());
    words().any(|word| word == "M") && !words().any(|word| word.eq_ignore_ascii_case("h")) && !text.contains(".M")
}
