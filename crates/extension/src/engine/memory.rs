//! Reads this process's own memory by a system call, which gives an error where a pointer would give a segfault.

use std::io;
use std::mem::offset_of;

use ext_php_rs::ffi::{self, zend_class_entry, zend_execute_data, zend_op, zend_op_array, zend_string};
use queen_monitor_core::record::sampler::{Layout, Memory};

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

pub(crate) struct OwnMemory {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pid: libc::pid_t,
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
impl OwnMemory {
    pub(crate) fn open() -> io::Result<Self> {
        let memory = Self { pid: std::process::id() as libc::pid_t };
        // SAFETY: it only asks.
        let is_filtered = unsafe { libc::prctl(libc::PR_GET_SECCOMP) } == libc::SECCOMP_MODE_FILTER as libc::c_int;
        match is_filtered && !child_survives_a_read() {
            true => Err(io::Error::other("a seccomp filter ends any process that tries")),
            false => Ok(memory),
        }
    }
}

/// A filter may answer the call by killing the process, as systemd's do by default. So a copy tries it first.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn child_survives_a_read() -> bool {
    // SAFETY: a bare clone runs no fork handler, and with no exit signal the application never hears of it. The copy
    // makes only system calls, and has memory of its own.
    unsafe {
        let child = libc::syscall(libc::SYS_clone, 0, 0, 0, 0, 0) as libc::pid_t;
        if child == 0 {
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            libc::signal(libc::SIGSYS, libc::SIG_DFL);
            libc::process_vm_readv(libc::getpid(), std::ptr::null(), 0, std::ptr::null(), 0, 0);
            libc::_exit(0);
        }
        let mut status = -1;
        while child > 0
            && libc::waitpid(child, &mut status, libc::__WALL) < 0
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
        status == 0
    }
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
impl Memory for OwnMemory {
    fn read(&self, addresses: &[u64], into: &mut [u8]) -> io::Result<()> {
        let iov_len = into.len() / addresses.len().max(1);
        let from: Vec<_> = addresses.iter().map(|at| libc::iovec { iov_base: *at as *mut _, iov_len }).collect();
        let to = libc::iovec { iov_base: into.as_mut_ptr().cast(), iov_len: into.len() };
        // SAFETY: only `into` is written to, and the kernel checks every address that is read.
        match unsafe { libc::process_vm_readv(self.pid, &to, 1, from.as_ptr(), from.len() as _, 0) } {
            -1 => Err(io::Error::last_os_error()),
            read if read as usize == into.len() => Ok(()),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
impl OwnMemory {
    pub(crate) fn open() -> io::Result<Self> {
        Err(io::Error::other("only 64-bit Linux has the call"))
    }
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
impl Memory for OwnMemory {
    fn read(&self, _: &[u64], _: &mut [u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
