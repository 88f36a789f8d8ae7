//! Where this build of PHP keeps what the sampler reads.

use std::mem::offset_of;

use ext_php_rs::ffi::{self, zend_class_entry, zend_execute_data, zend_op, zend_op_array, zend_string};
use queen_monitor_core::record::sampler::Layout;

/// Call it on PHP's thread: under thread safety each has globals of its own.
pub(crate) fn layout() -> Layout {
    Layout {
        // SAFETY: the executor's globals always exist, and only an address is taken.
        innermost: unsafe { &raw const (*ffi::ext_php_rs_executor_globals()).current_execute_data } as u64,
        call_instruction: offset_of!(zend_execute_data, opline),
        call_function: offset_of!(zend_execute_data, func),
        call_caller: offset_of!(zend_execute_data, prev_execute_data),
        function_flags: offset_of!(zend_op_array, fn_flags),
        function_name: offset_of!(zend_op_array, function_name),
        function_class: offset_of!(zend_op_array, scope),
        function_file: offset_of!(zend_op_array, filename),
        function_first_line: offset_of!(zend_op_array, line_start),
        function_instructions: offset_of!(zend_op_array, opcodes),
        function_instruction_count: offset_of!(zend_op_array, last),
        function_bytes: size_of::<zend_op_array>(),
        native_function_bytes: size_of::<ffi::zend_internal_function>(),
        instruction_bytes: size_of::<zend_op>(),
        instruction_line: offset_of!(zend_op, lineno),
        class_name: offset_of!(zend_class_entry, name),
        text_type: offset_of!(zend_string, gc.u),
        text_length: offset_of!(zend_string, len),
        text_bytes: offset_of!(zend_string, val),
    }
}
