//! A window of the journal in memory, and the SIGBUS handler that lets a worker survive its file being cut short.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize, compiler_fence, fence};
use std::{mem, ptr};

use queen_monitor_core::record::spool::{Copied, Window};

/// The address and length of the window that is being copied into. The address is 0 at other times.
static COPYING_AT: AtomicUsize = AtomicUsize::new(0);
static COPYING_LENGTH: AtomicUsize = AtomicUsize::new(0);
static HAS_FAULTED: AtomicBool = AtomicBool::new(false);
/// What the process did on SIGBUS before, and still does for any that is not ours.
static BEFORE: OnceLock<libc::sigaction> = OnceLock::new();

struct MappedWindow {
    start: *mut u8,
    length: usize,
}

pub(crate) fn map(file: &File, offset: u64, length: usize) -> Option<Box<dyn Window>> {
    is_guarded().then_some(())?;
    let (access, offset) = (libc::PROT_READ | libc::PROT_WRITE, offset.try_into().ok()?);
    // SAFETY: the kernel picks an address that nothing uses.
    let start = unsafe { libc::mmap(ptr::null_mut(), length, access, libc::MAP_SHARED, file.as_raw_fd(), offset) };
    (start != libc::MAP_FAILED).then_some(())?;
    // SAFETY: it is our own map. A child never uses it, and would keep the file's room taken once it is deleted.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::madvise(start, length, libc::MADV_DONTFORK)
    };
    Some(Box::new(MappedWindow { start: start.cast(), length }))
}

impl Window for MappedWindow {
    fn copy(&self, bytes: &[u8], at: usize) -> Copied {
        assert!(at + bytes.len() <= self.length);
        // Under thread safety another worker may be copying.
        if COPYING_AT.compare_exchange(0, self.start as usize, Acquire, Relaxed).is_err() {
            return Copied::NotNow;
        }
        COPYING_LENGTH.store(self.length, Relaxed);
        HAS_FAULTED.store(false, Relaxed);
        compiler_fence(SeqCst);
        // SAFETY: the bytes fit the window, which stays mapped even if its file is cut: see `on_bus_error`.
        unsafe {
            let to = self.start.add(at);
            match bytes.split_first_chunk() {
                Some((first, rest)) => {
                    ptr::copy_nonoverlapping(rest.as_ptr(), to.add(first.len()), rest.len());
                    fence(Release);
                    to.cast::<u64>().write_unaligned(u64::from_ne_bytes(*first));
                }
                None => ptr::copy_nonoverlapping(bytes.as_ptr(), to, bytes.len()),
            }
        }
        compiler_fence(SeqCst);
        let copied = if HAS_FAULTED.load(Relaxed) { Copied::PastTheEnd } else { Copied::Whole };
        COPYING_AT.store(0, Release);
        copied
    }
}

impl Drop for MappedWindow {
    fn drop(&mut self) {
        // SAFETY: it is our own map, and nothing points into it. A forked child leaks it and never comes here.
        unsafe { libc::munmap(self.start.cast(), self.length) };
    }
}

/// Installs the handler the first time. False while the application handles or blocks the signal itself.
fn is_guarded() -> bool {
    let handler = on_bus_error as extern "C" fn(_, _, _) as usize;
    // SAFETY: all zeros is a valid action and a valid set, and the library that holds the handler is never unloaded.
    unsafe {
        let (mut action, mut blocked): (libc::sigaction, libc::sigset_t) = mem::zeroed();
        BEFORE.get_or_init(|| {
            let mut before = mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART);
            libc::sigaction(libc::SIGBUS, &action, &mut before);
            before
        });
        libc::sigaction(libc::SIGBUS, ptr::null(), &mut action);
        libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &mut blocked);
        action.sa_sigaction == handler && libc::sigismember(&blocked, libc::SIGBUS) == 0
    }
}

/// Puts plain memory in the window's place, so that the copy ends and says that it failed.
extern "C" fn on_bus_error(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let (start, length) = (COPYING_AT.load(Relaxed), COPYING_LENGTH.load(Relaxed));
    // SAFETY: the kernel gives valid details, the window is ours to replace, and these calls are safe in a handler.
    unsafe {
        let is_fault = (*info).si_code > 0;
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED);
        if is_fault
            && start != 0
            && (start..start + length).contains(&((*info).si_addr() as usize))
            && libc::mmap(start as *mut _, length, access, kind, -1, 0) != libc::MAP_FAILED
        {
            return HAS_FAULTED.store(true, Relaxed);
        }
        match BEFORE.get().map_or((libc::SIG_DFL, 0), |before| (before.sa_sigaction, before.sa_flags)) {
            (libc::SIG_IGN, _) if !is_fault => {}
            (libc::SIG_DFL | libc::SIG_IGN, _) => {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            (theirs, flags) if flags & libc::SA_SIGINFO != 0 => {
                mem::transmute::<usize, extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void)>(theirs)(
                    signal, info, context,
                );
            }
            (theirs, _) => mem::transmute::<usize, extern "C" fn(c_int)>(theirs)(signal),
        }
    }
}
