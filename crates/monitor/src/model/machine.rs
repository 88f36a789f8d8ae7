//! The clocks and the dice, passed in so that the simulation can play them.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::fs::MetadataExt;
use std::time::SystemTime;

use rustix::time::{ClockId, clock_gettime};

pub trait Machine {
    /// Microseconds since 1970. It only places an attempt in a step: it never decides whether one is counted.
    fn wall_us(&self) -> u64;

    /// Microseconds since boot. Every process of a host agrees on it, and it never steps back.
    fn uptime_us(&self) -> u64;

    fn random(&self) -> u64;

    /// Tells apart the containers of a host, in which one pid is different processes.
    fn pid_space(&self) -> Option<u64> {
        None
    }

    /// The bytes that a process of this pid space has in memory, where the system tells.
    fn resident_bytes(&self, _pid: u32) -> Option<u64> {
        None
    }

    /// The text of one of the application's source files.
    fn source(&self, _path: &str) -> Option<String> {
        None
    }

    /// A name that no other journal, spool or parcel has.
    fn new_id(&self) -> String {
        format!("{:016x}", self.random())
    }
}

pub struct ThisMachine;

const MAX_SOURCE_BYTES: u64 = 1 << 20;

#[cfg(target_os = "linux")]
const SINCE_BOOT: ClockId = ClockId::Boottime;
#[cfg(not(target_os = "linux"))]
const SINCE_BOOT: ClockId = ClockId::Monotonic;

impl Machine for ThisMachine {
    fn wall_us(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_micros() as u64)
    }

    fn uptime_us(&self) -> u64 {
        let now = clock_gettime(SINCE_BOOT);
        now.tv_sec as u64 * 1_000_000 + now.tv_nsec as u64 / 1000
    }

    fn pid_space(&self) -> Option<u64> {
        Some(fs::metadata("/proc/self/ns/pid").ok()?.ino())
    }

    fn resident_bytes(&self, pid: u32) -> Option<u64> {
        let pages = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?.split(' ').nth(1)?.parse::<u64>().ok()?;
        Some(pages * rustix::param::page_size() as u64)
    }

    fn source(&self, path: &str) -> Option<String> {
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= MAX_SOURCE_BYTES)?;
        Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
    }

    /// Asks the kernel each time: a generator's state would be copied into every forked child.
    fn random(&self) -> u64 {
        getrandom::u64().unwrap_or_else(|_| RandomState::new().hash_one((std::process::id(), self.uptime_us())))
    }
}
