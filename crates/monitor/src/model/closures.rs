//! A queued closure is compiled from a stream whose name is its whole source. PHP gives that name as its file.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::stack::Frame;
use crate::model::text::{cut, stable_hash};

pub(crate) const SCHEME: &str = "laravel-serializable-closure://";
/// In place of a source that a text quotes.
pub(crate) const UNPLACED: &str = "(closure)";
/// The stream puts an opening tag on a line before the source.
const FIRST_LINE: u32 = 2;
/// The sampler keeps no more of a file's name, and a closure must be called the same wherever it is seen.
const HASHED_BYTES: usize = 255;
/// Of a source, for the checksum that a dispatch gives. The sampler keeps a little more.
const SUMMED_BYTES: usize = 200;

/// What calls a job's own closure, and what lies between the two.
const HANDLERS: [&str; 2] =
    ["Illuminate\\Queue\\CallQueuedClosure::handle", "Illuminate\\Events\\InvokeQueuedClosure::handle"];
const GO_BETWEENS: [&str; 4] =
    ["Illuminate\\Container\\", "Laravel\\SerializableClosure\\", "call_user_func", "{closure:Illuminate\\Container\\"];

/// Replaces each source in a stack, innermost first. The first line of `written_at` is the `file:line` of the job's own
/// closure, and each further one the checksum and the place of a callback of its batch. Any other closure carries no
/// place, and is named by a hash.
pub(crate) fn place(stack: &mut [Frame], written_at: &str, root: &str) {
    let (own_place, callbacks) = written_at.split_once('\n').unwrap_or((written_at, ""));
    let own = own_source(stack).map(str::to_owned);
    for frame in stack.iter_mut().filter(|frame| frame.file.starts_with(SCHEME)) {
        let offset = frame.line.saturating_sub(FIRST_LINE);
        let place = if own.as_ref() == Some(&frame.file) { Some(own_place) } else { callback(&frame.file, callbacks) };
        (frame.file, frame.line) = match place.and_then(Frame::at) {
            Some(Frame { file, line, .. }) => {
                let root = if file.starts_with('/') { "" } else { root };
                (format!("{root}{file}"), line.saturating_add(offset))
            }
            None => {
                let hash = stable_hash(&[cut(&frame.file, HASHED_BYTES)]);
                (format!("{root}(closure {:06x})", hash >> 40), offset + 1)
            }
        };
    }
}

/// Two that begin alike cannot be told apart.
fn callback<'a>(file: &str, callbacks: &'a str) -> Option<&'a str> {
    let source = &file.as_bytes()[SCHEME.len()..];
    let checksum = format!("{:08x} ", crc32fast::hash(&source[..source.len().min(SUMMED_BYTES)]));
    let mut places = callbacks.lines().filter_map(|line| line.strip_prefix(&checksum));
    places.next().filter(|first| places.all(|place| place == *first))
}

fn own_source(stack: &[Frame]) -> Option<&str> {
    let handler = stack.iter().rposition(|frame| HANDLERS.contains(&frame.function.as_str()))?;
    let is_go_between = |frame: &&Frame| {
        !frame.file.starts_with(SCHEME) && GO_BETWEENS.iter().any(|start| frame.function.starts_with(start))
    };
    let called = stack[..handler].iter().rfind(|frame| !is_go_between(frame))?;
    called.file.starts_with(SCHEME).then_some(&called.file)
}

/// How much of a text that begins with [`SCHEME`] is the source: all before the last thing that PHP or a report puts
/// after a file's name, since the source could hold any of them.
pub(crate) fn source_length(text: &str) -> usize {
    static AFTER_FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r":\d+(?:$|\}\(\)|\), for | \S*\{closure\})|\(\d+\): | on line \d+").expect("tested")
    });
    let end = text[SCHEME.len()..].find(SCHEME).map_or(text.len(), |next| SCHEME.len() + next);
    AFTER_FILE.find_iter(&text[..end]).last().map_or(end, |after| after.start())
}
