//! Whatever the memory holds, the stack reader ends, never panics, and keeps to its bounds.
#![no_main]

mod edits;
#[path = "../../crates/monitor/tests/fakes/engine.rs"]
#[allow(dead_code, reason = "the tests use more of it")]
mod engine;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let engine = engine::Engine::new();
    let mut reader = engine.reader();
    engine.enter(&["app/A.php:7 A::run", "app/B.php:9 B::{closure}", "app/C.php:1 ", "PDO::query"]);
    let whole = engine.0.take();
    for memory in [whole.clone(), edits::edited(&whole, input), input.to_vec()] {
        engine.0.replace(memory);
        let frames = reader.calls().and_then(|calls| reader.frames(&calls)).unwrap_or_default();
        assert!(frames.len() <= 257);
        for frame in frames {
            assert!(frame.file.len() <= 255 && frame.function.len() <= 512);
            assert!(!(frame.file + &frame.function).contains(char::is_control));
        }
    }
});
