//! What the sampler asks of the kernel.

use std::{io, mem, ptr};

use queen_monitor_core::record::sampler::Memory;

/// The least that the kernel grants, and about what one sample takes.
const SLICE_NS: u64 = 100_000;

/// Reads this process's memory by a system call, which gives an error where a pointer would give a segfault.
pub(super) struct OwnMemory {
    pid: libc::pid_t,
}

impl OwnMemory {
    pub(super) fn open() -> io::Result<Self> {
        // SAFETY: it reads nothing and writes nothing.
        let read_nothing = || _ = unsafe { libc::process_vm_readv(libc::getpid(), ptr::null(), 0, ptr::null(), 0, 0) };
        match is_survived(read_nothing) {
            true => Ok(Self { pid: std::process::id() as libc::pid_t }),
            false => Err(io::Error::other("a seccomp filter ends any process that tries")),
        }
    }
}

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

/// What the sampler's thread calls first. A thread that wakes on a job's core waits for the job's slice to end, so
/// it would see too much of what follows computing. From Linux 6.12 one that asks for short slices runs at once.
pub(super) fn wake_on_time() -> fn() {
    if is_survived(shorten_slices) { shorten_slices } else { || () }
}

fn shorten_slices() {
    let size = size_of::<libc::sched_attr>();
    // SAFETY: the structure is plain numbers, of the size that is given, and only this thread is changed.
    unsafe {
        let mut own: libc::sched_attr = mem::zeroed();
        let is_known = libc::syscall(libc::SYS_sched_getattr, 0, &raw mut own, size, 0) == 0;
        if is_known && own.sched_policy == libc::SCHED_OTHER as u32 {
            own.sched_runtime = SLICE_NS;
            libc::syscall(libc::SYS_sched_setattr, 0, &raw const own, 0);
        }
    }
}

/// A seccomp filter may answer a call by killing the process, as systemd's do by default. So a copy tries it first.
fn is_survived(system_calls: fn()) -> bool {
    // SAFETY: a bare clone runs no fork handler, and with no exit signal the application never hears of it. The copy
    // makes only system calls, and has memory of its own.
    unsafe {
        if libc::prctl(libc::PR_GET_SECCOMP) != libc::SECCOMP_MODE_FILTER as libc::c_int {
            return true;
        }
        let child = libc::syscall(libc::SYS_clone, 0, 0, 0, 0, 0) as libc::pid_t;
        if child == 0 {
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            libc::signal(libc::SIGSYS, libc::SIG_DFL);
            system_calls();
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
