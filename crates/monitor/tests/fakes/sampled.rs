use std::sync::Arc;

use queen_monitor_core::model::machine::Machine;
use queen_monitor_core::record::Probes;
use queen_monitor_core::record::sampler::files::Files;
use queen_monitor_core::record::sampler::{Sampler, Watch};

use super::{Clock, Engine, FakeMachine, Host, MemorySpool, Worker};

/// A worker with its sampler, which takes 20 samples a second of the fake clock.
pub(crate) struct Sampled {
    pub(crate) worker: Worker,
    pub(crate) engine: Engine,
    pub(crate) sampler: Sampler<MemorySpool, FakeMachine, Engine>,
    clock: Clock,
    due_us: u64,
}

impl Sampled {
    pub(crate) fn on(host: &Host) -> Self {
        let (engine, watch) = (Engine::new(), Arc::<Watch>::default());
        let worker = host.probed_worker(
            Probes { watch: Some(watch.clone()), heap_bytes: Some(Box::new(|| 0)), ..Probes::default() },
            |_| {},
        );
        let files = Files::new(host.spool.clone(), worker.recorder.worker().id.clone(), String::new());
        let mut sampler = Sampler::new(files, host.machine.clone(), engine.reader(), watch, 20);
        let due_us = host.machine.uptime_us() + sampler.until_next().as_micros() as u64;
        Self { worker, engine, sampler, clock: host.clock.clone(), due_us }
    }

    pub(crate) fn spend(&mut self, time_us: u64, calls: &[&str]) {
        let until_us = self.clock.elapsed_us() + time_us;
        if self.due_us < until_us && !calls.is_empty() {
            self.engine.enter(calls);
        }
        while self.due_us < until_us {
            self.clock.pass_us(self.due_us - self.clock.elapsed_us());
            self.sampler.sample();
            self.due_us += self.sampler.until_next().as_micros() as u64;
        }
        self.clock.pass_us(until_us - self.clock.elapsed_us());
    }
}
