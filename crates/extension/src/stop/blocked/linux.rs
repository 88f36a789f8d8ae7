//! The sockets that a thread waits on, as `/proc` tells them.

use std::ffi::{c_int, c_long};
use std::os::unix::fs::FileExt;
use std::{fs, mem};

const MAX_DESCRIPTORS: u64 = 1024;

#[cfg(target_arch = "x86_64")]
const POLLS: [c_long; 2] = [libc::SYS_ppoll, libc::SYS_poll];
#[cfg(target_arch = "x86_64")]
const SELECTS: [c_long; 2] = [libc::SYS_pselect6, libc::SYS_select];
#[cfg(not(target_arch = "x86_64"))]
const POLLS: [c_long; 1] = [libc::SYS_ppoll];
#[cfg(not(target_arch = "x86_64"))]
const SELECTS: [c_long; 1] = [libc::SYS_pselect6];

/// Each takes its descriptor first.
const OF_ONE: [c_long; 9] = [
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_recvfrom,
    libc::SYS_recvmsg,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_sendto,
    libc::SYS_sendmsg,
    libc::SYS_connect,
];

pub(super) struct Source(String);

impl Source {
    pub(super) fn of_this_thread() -> Self {
        // SAFETY: it has no preconditions.
        Self(format!("/proc/self/task/{}/syscall", unsafe { libc::syscall(libc::SYS_gettid) }))
    }

    /// None if that cannot be learnt.
    pub(super) fn sockets(&self) -> Option<Vec<c_int>> {
        let told = fs::read_to_string(&self.0).ok()?;
        let mut words = told.split_whitespace();
        // A thread that computes says `running`.
        let Ok(call) = words.next()?.parse::<c_long>() else { return Some(Vec::new()) };
        let arguments: Vec<_> =
            words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
        let descriptors = match arguments[..] {
            [list, count, ..] if POLLS.contains(&call) => {
                let list = memory(list, count.min(MAX_DESCRIPTORS) as usize * size_of::<libc::pollfd>())?;
                let each = list.as_chunks::<{ size_of::<libc::pollfd>() }>().0.iter();
                each.filter_map(|entry| entry.first_chunk().copied().map(c_int::from_ne_bytes)).collect()
            }
            [count, reading, writing, ..] if SELECTS.contains(&call) => {
                let count = count.min(MAX_DESCRIPTORS) as usize;
                let sets = [reading, writing].into_iter().filter(|set| *set != 0);
                let sets: Vec<_> = sets.map(|set| memory(set, count.div_ceil(8))).collect::<Option<_>>()?;
                let is_set = |at: &usize| sets.iter().any(|set| set[at / 8] & (1 << (at % 8)) != 0);
                (0..count).filter(is_set).map(|at| at as c_int).collect()
            }
            [descriptor, ..] if OF_ONE.contains(&call) => vec![descriptor as c_int],
            _ => Vec::new(),
        };
        // The list lay on the thread's stack, and is another's if the thread has moved on.
        let is_unmoved = fs::read_to_string(&self.0).ok()? == told;
        Some(descriptors.into_iter().filter(|descriptor| is_unmoved && is_a_connection(*descriptor)).collect())
    }
}

/// The kernel copies it, so an address that is no longer mapped is an error and no crash.
fn memory(address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    fs::File::open("/proc/self/mem").ok()?.read_exact_at(&mut bytes, address).ok().map(|()| bytes)
}

/// Not the worker's own output, which under systemd is a socket, nor a pair such as curl keeps to wake itself.
fn is_a_connection(descriptor: c_int) -> bool {
    // SAFETY: a zeroed address is valid, and the length says how much room there is.
    unsafe {
        let (mut peer, mut length): (libc::sockaddr_storage, _) =
            (mem::zeroed(), size_of::<libc::sockaddr_storage>() as libc::socklen_t);
        let is_connected = libc::getpeername(descriptor, (&raw mut peer).cast(), &mut length) == 0;
        let is_connecting = !is_connected && std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOTCONN);
        descriptor > libc::STDERR_FILENO
            && (is_connecting || is_connected && length as usize > size_of::<libc::sa_family_t>())
    }
}
