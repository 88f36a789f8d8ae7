//! The `queen_monitor` PHP extension: the only crate that knows PHP, and the only one with unsafe code.
//!
//! `php-stubs/queen_monitor.php` documents what is exported here.

mod boundary;
mod engine;
mod flush_thread;
mod fork;
mod mapped_window;
mod process;
mod sampler_thread;
mod signals;
mod tags;

use ext_php_rs::binary::Binary;
use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;
use ext_php_rs::zend::ModuleEntry;
use ext_php_rs::{info_table_end, info_table_row, info_table_start};
use queen_monitor_core::model::attempt::{Ending, queue_name};
use queen_monitor_core::model::machine::{Machine, ThisMachine};
use queen_monitor_core::model::message::{Source, masked, masked_html, masked_json};
use queen_monitor_core::model::times::duration;
use queen_monitor_core::model::words;
use queen_monitor_core::record::payload::Payload;
use queen_monitor_core::record::{Detail, Pickup, Quoting, Thrown, trace};

use crate::boundary::guarded;
use crate::process::with_process;

/// The Laravel package works only beside its own number. It rises in each release that changes a native function, a
/// request or an answer.
const INTERFACE: i64 = 4;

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
fn queen_monitor_worker_idle(microseconds: i64) {
    with_process(|process| process.found_no_job(microseconds.max(0) as u64));
}

#[php_function]
fn queen_monitor_worker_paused(paused: bool) {
    with_process(|process| process.pause(paused));
}

#[php_function]
fn queen_monitor_stop_reason(reason: BinarySlice<u8>, status: i64) {
    with_process(|process| process.expect_stop(&String::from_utf8_lossy(&reason), status));
}

#[php_function]
fn queen_monitor_worker_stopping(exiting: bool) -> bool {
    with_process(|process| process.stop_working(exiting))
}

#[php_function]
fn queen_monitor_attempt_started(
    handle: i64,
    connection: BinarySlice<u8>,
    queue: BinarySlice<u8>,
    payload: BinarySlice<u8>,
    attempt: i64,
    available_at: i64,
) {
    let (attempt, available_at) =
        (attempt.clamp(0, u32::MAX.into()) as u32, (available_at > 0).then_some(available_at as u64));
    let pickup = Pickup { handle, connection: &connection, queue: &queue, payload: &payload, attempt, available_at };
    with_process(|process| process.start_attempt(&pickup));
}

#[php_function]
fn queen_monitor_pack_stack(backtrace: &ZendHashTable, hidden_folder: BinarySlice<u8>) -> Binary<u8> {
    guarded(|| trace::pack(engine::calls(backtrace), &hidden_folder)).into()
}

#[php_function]
fn queen_monitor_attempt_detail(
    handle: i64,
    stack: BinarySlice<u8>,
    reported_exception: BinarySlice<u8>,
    reported_message: BinarySlice<u8>,
    reported_stack: BinarySlice<u8>,
) {
    with_process(|process| {
        let reported = thrown(&reported_exception, &reported_message, &reported_stack);
        process.add_detail(handle, Detail { frames: trace::unpack(&stack), reported });
    });
}

#[php_function]
fn queen_monitor_attempt_threw(exception: BinarySlice<u8>, message: BinarySlice<u8>, stack: BinarySlice<u8>) {
    with_process(|process| process.note_thrown(thrown(&exception, &message, &stack)));
}

fn thrown(exception: &[u8], message: &[u8], stack: &[u8]) -> Option<Thrown> {
    let [exception, message] = [exception, message].map(|text| String::from_utf8_lossy(text).into_owned());
    (!exception.is_empty()).then(|| Thrown { exception, message, frames: trace::unpack(stack) })
}

#[php_function]
fn queen_monitor_query_ran(sql: BinarySlice<u8>, driver: BinarySlice<u8>, milliseconds: f64) {
    let (quoting, took_us) = (Quoting::of_driver(&driver), (milliseconds * 1000.0) as u64);
    with_process(|process| process.meter().map(|meter| meter.query(&sql, quoting, took_us)));
}

#[php_function]
fn queen_monitor_bus_passed() {
    with_process(process::Process::pass_the_bus);
}

#[php_function]
fn queen_monitor_http_sent() {
    with_process(|process| process.meter().map(|meter| meter.http_sent(ThisMachine.uptime_us())));
}

#[php_function]
fn queen_monitor_http_answered() {
    with_process(|process| process.meter().map(|meter| meter.http_answered(ThisMachine.uptime_us())));
}

#[php_function]
fn queen_monitor_running_job() -> Option<String> {
    with_process(|process| process.running_job())
}

#[php_function]
fn queen_monitor_lock_owner() -> Option<String> {
    with_process(|process| process.lock_owner())
}

#[php_function]
fn queen_monitor_attempt_ended(
    handle: i64,
    ending: i64,
    exception: BinarySlice<u8>,
    place: BinarySlice<u8>,
    message: BinarySlice<u8>,
) -> bool {
    with_process(|process| process.end_attempt(handle, Ending(ending), [&exception, &place, &message]))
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
    tags::register(module)
        .constant(("QUEEN_MONITOR_INTERFACE", INTERFACE, &[]))
        .function(wrap_function!(queen_monitor_configure))
        .function(wrap_function!(queen_monitor_worker_started))
        .function(wrap_function!(queen_monitor_worker_idle))
        .function(wrap_function!(queen_monitor_worker_paused))
        .function(wrap_function!(queen_monitor_stop_reason))
        .function(wrap_function!(queen_monitor_worker_stopping))
        .function(wrap_function!(queen_monitor_attempt_started))
        .function(wrap_function!(queen_monitor_pack_stack))
        .function(wrap_function!(queen_monitor_attempt_detail))
        .function(wrap_function!(queen_monitor_attempt_threw))
        .function(wrap_function!(queen_monitor_query_ran))
        .function(wrap_function!(queen_monitor_bus_passed))
        .function(wrap_function!(queen_monitor_http_sent))
        .function(wrap_function!(queen_monitor_http_answered))
        .function(wrap_function!(queen_monitor_running_job))
        .function(wrap_function!(queen_monitor_lock_owner))
        .function(wrap_function!(queen_monitor_attempt_ended))
        .function(wrap_function!(queen_monitor_last_attempt))
        .function(wrap_function!(queen_monitor_poll))
        .function(wrap_function!(queen_monitor_ask))
        .function(wrap_function!(queen_monitor_first_due_ms))
        .function(wrap_function!(queen_monitor_queue_name))
        .function(wrap_function!(queen_monitor_seconds))
        .function(wrap_function!(queen_monitor_figure))
        .function(wrap_function!(queen_monitor_mask))
        .startup_function(engine::start)
        .request_shutdown_function(request_shutdown)
        .info_function(info)
}
