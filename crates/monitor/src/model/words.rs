//! Figures and names for people: in findings, in a terminal and on the pages.

use crate::model::message::{Source, masked};
use crate::model::text::cut;

pub(crate) fn duration(seconds: u64) -> String {
    let (unit, name) = match seconds {
        0..120 => return format!("{seconds} s"),
        120..7200 => (60.0, "min"),
        7200..172_800 => (3600.0, "h"),
        _ => (86_400.0, "d"),
    };
    format!("{} {name}", short(seconds as f64 / unit))
}

pub fn milliseconds(milliseconds: f64) -> String {
    match milliseconds {
        ..999.5 => format!("{} ms", short(milliseconds)),
        ..10_000.0 => format!("{} s", short(milliseconds / 1000.0)),
        _ => duration((milliseconds / 1000.0).round() as u64),
    }
}

pub(crate) fn percent(percent: f64) -> String {
    format!("{}%", short(percent))
}

pub(crate) fn megabytes(bytes: u64) -> String {
    let megabytes = bytes as f64 / f64::from(1 << 20);
    if megabytes < 0.01 { format!("{megabytes:.3} MB") } else { format!("{} MB", short(megabytes)) }
}

pub fn bytes(bytes: u64) -> String {
    let (shift, name) = match bytes {
        ..0x10_0000 => (10, "KB"),
        0x10_0000..0x4000_0000 => (20, "MB"),
        _ => (30, "GB"),
    };
    format!("{} {name}", short(bytes as f64 / f64::from(1 << shift)))
}

/// Decimals only where they tell something.
pub fn short(figure: f64) -> String {
    match figure {
        ..1.0 => ((figure * 100.0).round() / 100.0).to_string(),
        ..10.0 => ((figure * 10.0).round() / 10.0).to_string(),
        _ => number(figure.round() as u64),
    }
}

pub(crate) fn number(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", self::number(number / 1000), number % 1000),
    }
}

/// `1 worker`, `2 workers`.
pub(crate) fn some(count: u64, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { ending })
}

/// Users' text, kept from adding a line of its own to a message.
pub(crate) fn line(text: &str) -> String {
    let parts = cut(text, 1000).split(char::is_control).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}

/// What a person typed for the record, as it may be kept.
pub(crate) fn remark(text: &str) -> String {
    line(&masked(text, Source::Any))
}

/// The first few of `names`, and how many more there are.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MAX_NAMED: usize = 10;
    let mut names = names.into_iter();
    let named = names.by_ref().take(MAX_NAMED).map(|name| line(name.as_ref())).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {} more", number(more as u64)),
    }
}

/// People paste commands into a shell, so a name is quoted where it needs it.
pub(crate) fn shell_word(name: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_.:/-".contains(character);
    match !name.is_empty() && name.chars().all(is_plain) {
        true => name.to_owned(),
        false => format!("'{}'", line(name).replace('\'', r"'\''")),
    }
}
