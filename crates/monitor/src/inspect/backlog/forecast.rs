//! The one model behind the time to drain and the workers needed. Work is a fluid, measured in a worker's seconds, and
//! each worker gives its time to the first of its queues that has any.

use std::collections::BTreeMap;

/// When more than this share of what is finished arrives, the difference is within the error of the two.
const LEVEL: f64 = 0.97;
const NONE: f64 = 1e-9;
const MAX_WORKERS: u64 = 1 << 20;

/// What one queue asks of workers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    /// The seconds of work that wait.
    pub(crate) waiting: f64,
    /// Those that arrive each second.
    pub(crate) arriving: f64,
}

/// Workers with the same queues.
#[derive(Clone)]
pub(crate) struct Pool {
    pub(crate) workers: f64,
    /// Places in the loads, in order of priority.
    pub(crate) queues: Vec<usize>,
}

/// The first load is that of the queue in question.
#[derive(Clone)]
pub(crate) struct Forecast {
    pub(crate) loads: Vec<Load>,
    pub(crate) pools: Vec<Pool>,
}

impl Forecast {
    /// `None` if it never does. Between two moments at which a queue runs empty, every rate is constant.
    pub(crate) fn drain_seconds(&self) -> Option<u64> {
        let (mut loads, mut elapsed) = (self.loads.clone(), 0.0);
        for _ in 0..4 * loads.len() {
            let fall = |(load, served): (&Load, f64)| match served - load.arriving {
                fall if fall > 0.0 && load.arriving > LEVEL * served => 0.0,
                fall => fall,
            };
            let falls: Vec<_> = loads.iter().zip(self.served(&loads)).map(fall).collect();
            let falling = loads.iter().zip(&falls).filter(|(load, fall)| load.waiting > NONE && **fall > NONE);
            let step = falling.map(|(load, fall)| load.waiting / fall).reduce(f64::min)?;
            for (load, fall) in loads.iter_mut().zip(falls) {
                let left = load.waiting - fall * step;
                load.waiting = if left > NONE * load.waiting.max(1.0) { left } else { 0.0 };
            }
            elapsed += step;
            if loads[0].waiting == 0.0 {
                return Some(elapsed.ceil() as u64);
            }
        }
        None
    }

    /// How many workers serve the queue.
    pub(crate) fn workers(&self) -> u64 {
        self.pools.iter().filter(|pool| pool.queues.contains(&0)).map(|pool| pool.workers).sum::<f64>() as u64
    }

    /// The fewest that drain it in time, so no more than it has exactly when those do. Further ones serve only it.
    pub(crate) fn workers_needed(&self, within_seconds: u64) -> Option<u64> {
        let is_enough = |workers| self.with(workers).drain_seconds().is_some_and(|seconds| seconds <= within_seconds);
        let (mut too_few, mut enough) = match self.workers() {
            present if is_enough(present) => (0, present),
            present => (present, is_enough(MAX_WORKERS).then_some(MAX_WORKERS)?),
        };
        while enough > too_few + 1 {
            let middle = too_few.midpoint(enough);
            *(if is_enough(middle) { &mut enough } else { &mut too_few }) = middle;
        }
        Some(enough)
    }

    fn with(&self, workers: u64) -> Self {
        let (mut changed, present) = (self.clone(), self.workers());
        match workers.checked_sub(present) {
            Some(more) => changed.pools.push(Pool { workers: more as f64, queues: vec![0] }),
            None => (changed.pools.iter_mut().filter(|pool| pool.queues.contains(&0)))
                .for_each(|pool| pool.workers *= workers as f64 / present as f64),
        }
        changed
    }

    /// How many workers each queue keeps busy. Pools that reach a queue at the same rank share it by their size.
    fn served(&self, loads: &[Load]) -> Vec<f64> {
        let mut served = vec![0.0; loads.len()];
        let mut spare: Vec<_> = self.pools.iter().map(|pool| pool.workers).collect();
        for rank in 0..self.pools.iter().map(|pool| pool.queues.len()).max().unwrap_or(0) {
            let mut offers = BTreeMap::<usize, Vec<usize>>::new();
            for (at, pool) in self.pools.iter().enumerate().filter(|(at, _)| spare[*at] > NONE) {
                pool.queues.get(rank).into_iter().for_each(|queue| offers.entry(*queue).or_default().push(at));
            }
            for (queue, pools) in offers {
                let (offered, load) = (pools.iter().map(|at| spare[*at]).sum::<f64>(), loads[queue]);
                let taken = if load.waiting > NONE { offered } else { offered.min(load.arriving - served[queue]) };
                served[queue] += taken;
                pools.into_iter().for_each(|at| spare[at] *= 1.0 - taken / offered);
            }
        }
        served
    }
}
