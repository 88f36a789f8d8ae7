//! Reads the arrays that `getTrace()` and `debug_backtrace()` give. It never looks at an argument.

use ext_php_rs::types::{ZendHashTable, Zval};
use queen_monitor_core::record::trace::Call;

use super::zend;

pub(crate) fn calls(backtrace: &ZendHashTable) -> impl Iterator<Item = Call<'_>> {
    zend::values(backtrace).filter_map(Zval::array).map(|call| {
        let text = |key: &[u8]| zend::find(call, key).and_then(zend::bytes).unwrap_or_default();
        let line = zend::find(call, b"line").and_then(|line| line.long()?.try_into().ok()).unwrap_or(0);
        Call { file: text(b"file"), line, class: text(b"class"), function: text(b"function") }
    })
}
