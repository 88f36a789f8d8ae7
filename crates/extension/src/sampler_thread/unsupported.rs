//! Systems on which there is no sampler.

use std::io;

use queen_monitor_core::record::sampler::Memory;

pub(super) enum OwnMemory {}

impl OwnMemory {
    pub(super) fn open() -> io::Result<Self> {
        Err(io::Error::other("only 64-bit Linux has the call"))
    }
}

impl Memory for OwnMemory {
    fn read(&self, _: &[u64], _: &mut [u8]) -> io::Result<()> {
        match *self {}
    }
}

pub(super) fn wake_on_time() -> fn() {
    || ()
}
