//! HTTP calls, whatever client makes them. Curl's functions are wrapped at a worker's first attempt, so no web request
//! meets this. Only a handle's address, method and status are read.
//!
//! A transfer runs below these frames, and may end in a fatal error, so they hold nothing.

use std::sync::OnceLock;

use ext_php_rs::types::Zval;
use ext_php_rs::zend::ExecuteData;
use queen_monitor_core::record::Answer;

use crate::boundary::guarded;
use crate::engine::call::{self, Halt};
use crate::engine::native::{self, Native};
use crate::engine::zend::{self, Object};
use crate::process::with_recorder;

struct Curl {
    info: Native,
    exec: Native,
    add: Native,
    read: Native,
    remove: Native,
}

static CURL: OnceLock<Option<Curl>> = OnceLock::new();

pub(super) fn watch() {
    if !with_recorder(|recorder| recorder.wants_curl()) {
        return;
    }
    static WRAPPED: OnceLock<()> = OnceLock::new();
    let wrappers: [(_, super::Handler); _] = [
        ("curl_exec", exec),
        ("curl_multi_add_handle", add),
        ("curl_multi_info_read", read),
        ("curl_multi_remove_handle", remove),
    ];
    let find = || {
        let [exec, add, read, remove] = wrappers.map(|(name, _)| Native::named(name));
        Some(Curl { info: Native::named("curl_getinfo")?, exec: exec?, add: add?, read: read?, remove: remove? })
    };
    match CURL.get_or_init(find) {
        Some(_) => *WRAPPED.get_or_init(|| wrappers.into_iter().for_each(|(name, own)| native::replace(name, own))),
        None => with_recorder(|recorder| recorder.note_no_curl()),
    }
}

fn curl() -> &'static Curl {
    CURL.get().and_then(Option::as_ref).expect("it is set before any function is wrapped")
}

extern "C" fn exec(call: &mut ExecuteData, result: &mut Zval) {
    begin(call, call::argument(call, 0));
    curl().exec.run(call, result);
    end(call, call::argument(call, 0), Some(!result.is_string() && !zend::is_true(result)));
}

extern "C" fn add(call: &mut ExecuteData, result: &mut Zval) {
    curl().add.run(call, result);
    begin(call, call::argument(call, 1).filter(|_| zend::integer(result) == Some(0)));
}

extern "C" fn read(call: &mut ExecuteData, result: &mut Zval) {
    curl().read.run(call, result);
    if let Some(message) = zend::filled_array(result) {
        end(
            call,
            zend::find(message, b"handle"),
            Some(zend::find(message, b"result").and_then(zend::integer) != Some(0)),
        );
    }
}

/// For a client that never asks how a transfer ended.
extern "C" fn remove(call: &mut ExecuteData, result: &mut Zval) {
    end(call, call::argument(call, 1), None);
    curl().remove.run(call, result);
}

fn begin(call: &ExecuteData, handle: Option<&Zval>) {
    let handle = handle.filter(|_| with_recorder(|recorder| recorder.is_running()));
    with_info(call, handle, |handle, method, info| {
        let url = info(b"url").and_then(zend::bytes).unwrap_or_default();
        with_recorder(|recorder| recorder.begin_call(handle, method, url));
    });
}

fn end(call: &ExecuteData, handle: Option<&Zval>, has_failed: Option<bool>) {
    let is_open = |own: Object| with_recorder(|recorder| recorder.is_calling(own.handle()));
    with_info(call, handle.filter(|own| Object::of(own).is_some_and(is_open)), |handle, method, info| {
        let status = info(b"http_code").and_then(zend::integer).and_then(|code| code.try_into().ok()).unwrap_or(0);
        let was_redirected = info(b"redirect_count").and_then(zend::integer) > Some(0);
        let answer = Answer { method, status, was_redirected, has_failed: has_failed.unwrap_or(status == 0) };
        with_recorder(|recorder| recorder.end_call(handle, answer));
    });
}

/// `work` is given the handle's number, its method, and what `curl_getinfo()` says.
fn with_info(
    call: &ExecuteData,
    handle: Option<&Zval>,
    work: impl for<'a> FnOnce(i64, &[u8], &dyn Fn(&[u8]) -> Option<&'a Zval>),
) {
    let Some(object) = handle.and_then(Object::of).filter(|own| zend::name(own.class) == b"CurlHandle") else { return };
    let is_dying = guarded(|| {
        let info = curl().info.of(call, object);
        if let Some(info) = info.as_ref().ok().and_then(zend::filled_array) {
            let method = zend::find(info, b"effective_method").and_then(zend::bytes).unwrap_or_default();
            work(object.handle(), method, &|key| zend::find(info, key));
        }
        matches!(info, Err(Halt::Fatal))
    });
    if is_dying {
        call::go_on_dying();
    }
}
