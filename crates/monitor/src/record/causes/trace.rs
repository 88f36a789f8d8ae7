//! From one of PHP's backtraces to frames, which hold no argument.

use crate::model::stack::{Frame, OUR_PREFIX};

pub const MAX_CALLS: usize = 200;

/// An entry of one of PHP's backtraces. What it lacks is empty.
#[derive(Clone, Copy, Default)]
pub struct Call<'a> {
    pub file: &'a [u8],
    pub line: u32,
    pub class: &'a [u8],
    pub function: &'a [u8],
}

/// Innermost first. Calls that were made by our own code, or by PHP itself, are left out.
pub fn frames<'a>(calls: impl Iterator<Item = Call<'a>>) -> Vec<Frame> {
    let calls: Vec<_> = calls.take(MAX_CALLS).chain([Call::default()]).collect();
    // PHP gives each call with the place that it was made from, which lies in the function of the next.
    let frames = calls
        .array_windows()
        .filter(|[call, within]| !call.file.is_empty() && !within.class.starts_with(OUR_PREFIX.as_bytes()));
    let frames = frames.map(|[call, within]| {
        let joint: &[u8] = if within.class.is_empty() { b"" } else { b"::" };
        Frame {
            file: text(call.file.to_vec()),
            line: call.line,
            function: text([within.class, joint, within.function].concat()),
        }
    });
    frames.collect()
}

/// For PHP to hold on to.
pub fn pack(frames: &[Frame]) -> Vec<u8> {
    minicbor::to_vec(frames).expect("plain data")
}

/// Innermost first. Empty for bytes that [`pack`] did not make.
pub fn unpack(packed: &[u8]) -> Vec<Frame> {
    minicbor::decode(packed).unwrap_or_default()
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|fault| String::from_utf8_lossy(fault.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_is_named_by_the_function_that_it_lies_in() {
        let call = |file: &'static [u8], line, class: &'static [u8], function: &'static [u8]| Call {
            file,
            line,
            class,
            function,
        };
        let calls = [
            call(b"/app/J\xf6b.php", 7, b"", b""),
            call(b"", 0, b"Job", b"handle"),
            call(b"/ours/Watch.php", 3, b"", b"array_map"),
            call(b"/app/helpers.php", 9, b"QueenMonitor\\Watch", b"pass"),
            call(b"/artisan", 1, b"", b"run"),
        ];

        let frames = unpack(&pack(&frames(calls.into_iter())));

        let places: Vec<_> = frames.iter().map(|frame| (frame.place(), &frame.function[..])).collect();
        let expected = [("/app/J\u{fffd}b.php:7", "Job::handle"), ("/app/helpers.php:9", "run"), ("/artisan:1", "")];
        assert_eq!(places, expected.map(|(place, function)| (place.to_owned(), function)));
        assert_eq!(unpack(b"\x9b\xff\xff\xff\xff\xff\xff\xff\xff"), []);
    }
}
