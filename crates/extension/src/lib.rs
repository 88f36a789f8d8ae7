//! The `queen_monitor` PHP extension: the only crate that knows PHP, and the only one with unsafe code.
//!
//! `php-stubs/queen_monitor.php` documents what is exported here.

mod boundary;
mod dispatch;
mod engine;
mod flush_thread;
mod fork;
mod listener;
mod mapped_window;
mod process;
mod sampler_thread;
mod signals;
mod stop;

use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};
use ext_php_rs::zend::ModuleEntry;
use ext_php_rs::{info_table_end, info_table_row, info_table_start};
use queen_monitor_core::inspect::waiting::Sifting;
use queen_monitor_core::model::attempt::queue_name;
use queen_monitor_core::model::message::{Source, masked, masked_html, masked_json};
use queen_monitor_core::model::times::duration;
use queen_monitor_core::model::words;
use queen_monitor_core::record::payload::Payload;
use queen_monitor_core::record::trace;

use crate::boundary::guarded;
use crate::engine::backtrace;
use crate::engine::zend::{self, Object};
use crate::process::{with_process, with_recorder};

/// The Laravel package works only beside its own number. It rises in each release that changes a native function, a
/// request or an answer.
const INTERFACE: i64 = 6;

#[php_function]
fn queen_monitor_configure(settings: BinarySlice<u8>) -> Option<String> {
    fork::watch();
    with_process(|process| process.configure(&settings).err())
}

#[php_function]
fn queen_monitor_worker_started(options: BinarySlice<u8>) {
    with_process(|process| process.start_working(serde_json::from_slice(&options).unwrap_or_default()));
}

#[php_function]
fn queen_monitor_worker_paused(paused: bool) {
    with_recorder(|recorder| recorder.pause(paused));
}

#[php_function]
fn queen_monitor_stop_reason(reason: BinarySlice<u8>, status: i64) {
    with_recorder(|recorder| recorder.expect_stop(&String::from_utf8_lossy(&reason), status));
}

#[php_function]
fn queen_monitor_worker_stopping(exiting: bool) -> bool {
    with_process(|process| process.stop_working(exiting))
}

#[php_function]
fn queen_monitor_pack_stack(exception: &Zval) -> Binary<u8> {
    let exception = Object::of(exception).filter(|object| zend::is_throwable(object.class));
    guarded(|| trace::pack(&exception.map(backtrace::thrown).unwrap_or_default().frames)).into()
}

#[php_function]
fn queen_monitor_lock_owner() -> Option<String> {
    with_recorder(|recorder| recorder.lock_owner())
}

#[php_function]
fn queen_monitor_last_attempt() -> Option<String> {
    with_process(|process| process.last_attempt())
}

#[php_function]
fn queen_monitor_poll() -> Option<String> {
    with_process(|process| process.poll())
}

#[php_function]
fn queen_monitor_ask(request: BinarySlice<u8>) -> Vec<String> {
    with_process(|process| match process.answer(&request) {
        Ok(answer) => vec!["ok".to_owned(), answer],
        Err(error) => {
            let fault = error.diagnosis();
            vec![error.kind().to_owned(), fault.cause, fault.cure]
        }
    })
}

#[php_function]
fn queen_monitor_sift(payloads: &ZendHashTable, sifting: &str) -> Option<Vec<i64>> {
    let sifting = match sifting {
        "choose" => Sifting::Choose,
        "chosen" => Sifting::Chosen,
        _ => Sifting::Match,
    };
    let payloads = zend::values(payloads).map(|payload| zend::bytes(payload).unwrap_or_default());
    with_process(|process| Some(process.reader()?.sift(payloads, sifting)?.into_iter().map(|at| at as i64).collect()))
}

#[php_function]
fn queen_monitor_first_due_ms(payload: BinarySlice<u8>) -> Option<i64> {
    guarded(|| Payload::read(&payload).first_due_ms()?.try_into().ok())
}

#[php_function]
fn queen_monitor_queue_name(queue: BinarySlice<u8>, suffix: &str) -> Binary<u8> {
    guarded(|| queue_name(&queue, suffix).into_owned()).into()
}

#[php_function]
fn queen_monitor_seconds(text: BinarySlice<u8>, unit: i64, may_be_off: bool) -> Option<f64> {
    guarded(|| {
        let text = String::from_utf8_lossy(&text);
        if may_be_off && duration::is_off(&text) { Some(0.0) } else { duration::seconds(&text, unit.try_into().ok()) }
    })
}

#[php_function]
fn queen_monitor_figure(figure: f64, unit: &str) -> String {
    guarded(|| match unit {
        "milliseconds" => words::milliseconds(figure),
        "bytes" => words::bytes(figure as u64),
        _ => words::short(figure),
    })
}

/// After a panic it gives nothing, rather than the text as it was.
#[php_function]
fn queen_monitor_mask(text: BinarySlice<u8>, kind: &str) -> String {
    let text = String::from_utf8_lossy(&text);
    guarded(|| match kind {
        "json" => masked_json(&text),
        "html" => masked_html(&text),
        "setting" => masked(&text, Source::Setting).into_owned(),
        "message" => masked(&text, Source::Message).into_owned(),
        _ => masked(&text, Source::Any).into_owned(),
    })
}

extern "C" fn start(kind: i32, module: i32) -> i32 {
    if listener::register().is_ok() { engine::start(kind, module) } else { -1 }
}

/// Later than request shutdown, during which other extensions can still run PHP code.
extern "C" fn after_request() -> i32 {
    guarded(dispatch::forget_classes);
    guarded(listener::forget_classes);
    guarded(stop::interrupt::forget);
    0
}

extern "C" fn request_shutdown(_type: i32, _module: i32) -> i32 {
    with_process(process::Process::end_request);
    0
}

extern "C" fn info(_module: *mut ModuleEntry) {
    info_table_start!();
    info_table_row!("Queen Monitor", "enabled");
    info_table_row!("Version", env!("CARGO_PKG_VERSION"));
    info_table_end!();
}

#[php_module]
pub fn get_module(module: ModuleBuilder) -> ModuleBuilder {
    boundary::silence_panics();
    dispatch::register(module)
        .constant(("QUEEN_MONITOR_INTERFACE", INTERFACE, &[]))
        .function(wrap_function!(queen_monitor_configure))
        .function(wrap_function!(queen_monitor_worker_started))
        .function(wrap_function!(queen_monitor_worker_paused))
        .function(wrap_function!(queen_monitor_stop_reason))
        .function(wrap_function!(queen_monitor_worker_stopping))
        .function(wrap_function!(queen_monitor_pack_stack))
        .function(wrap_function!(queen_monitor_lock_owner))
        .function(wrap_function!(queen_monitor_last_attempt))
        .function(wrap_function!(queen_monitor_poll))
        .function(wrap_function!(queen_monitor_ask))
        .function(wrap_function!(queen_monitor_sift))
        .function(wrap_function!(queen_monitor_first_due_ms))
        .function(wrap_function!(queen_monitor_queue_name))
        .function(wrap_function!(queen_monitor_seconds))
        .function(wrap_function!(queen_monitor_figure))
        .function(wrap_function!(queen_monitor_mask))
        .startup_function(start)
        .request_shutdown_function(request_shutdown)
        .post_deactivate_function(after_request)
        .info_function(info)
}
