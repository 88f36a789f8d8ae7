use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::ops::AddAssign;

use minicbor::{Decode, Encode};

use crate::format::numbered_fields;
use crate::model::stack::Frame;

/// Hosts may sample at different rates, so a sample carries the time that it stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub struct Weight {
    #[n(0)]
    pub samples: u64,
    #[n(1)]
    pub time_us: u64,
}

impl AddAssign for Weight {
    fn add_assign(&mut self, more: Self) {
        self.samples = self.samples.saturating_add(more.samples);
        self.time_us = self.time_us.saturating_add(more.time_us);
    }
}

/// Distinct stacks with their weights. Each is outermost first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stacks {
    frames: Vec<Frame>,
    /// By the positions of their frames.
    weights: BTreeMap<Vec<u32>, Weight>,
}
numbered_fields!(Stacks { 0: frames, 1: weights });

impl Stacks {
    /// Takes the samples of stacks for which there was no room.
    pub const SMALLER: &str = "(smaller stacks)";
    /// Stands for the frames between the worker and the application's first.
    pub const FRAMEWORK: &str = "(framework)";

    pub fn iter(&self) -> impl Iterator<Item = (Vec<&Frame>, Weight)> {
        let frames = |path: &[u32]| path.iter().filter_map(|at| self.frames.get(*at as usize)).collect();
        self.weights.iter().map(move |(path, weight)| (frames(path), *weight))
    }

    pub fn count(&self) -> usize {
        self.weights.len()
    }

    pub fn total(&self) -> Weight {
        let mut total = Weight::default();
        self.weights.values().for_each(|weight| total += *weight);
        total
    }

    pub fn merge(&mut self, other: &Self) {
        self.extend(other.iter());
    }

    pub fn extend<'a>(&mut self, stacks: impl IntoIterator<Item = (impl IntoIterator<Item = &'a Frame>, Weight)>) {
        let mut stacks = stacks.into_iter().peekable();
        if stacks.peek().is_none() {
            return;
        }
        let known = mem::take(&mut self.frames);
        let (mut positions, mut added): (HashMap<_, _>, _) = (known.iter().zip(0..).collect(), Vec::new());
        for (stack, weight) in stacks {
            let position = |frame: &'a Frame| {
                *positions.entry(frame).or_insert_with(|| {
                    added.push(frame.clone());
                    (known.len() + added.len() - 1) as u32
                })
            };
            *self.weights.entry(stack.into_iter().map(position).collect()).or_default() += weight;
        }
        self.frames = known;
        self.frames.append(&mut added);
    }

    /// Makes the lightest third coarser, and keeps every sample. A stack first loses the inner frames of the
    /// framework, and only then its name.
    pub fn coarsen(&mut self) {
        let before = mem::take(self);
        let (framework, smaller) = (Frame::named(Self::FRAMEWORK), Frame::named(Self::SMALLER));
        let mut stacks: Vec<_> = before.iter().collect();
        stacks.sort_by_key(|(stack, weight)| (stack[..] != [&smaller], weight.time_us));
        let light =
            stacks.len().div_ceil(3) + usize::from(stacks.first().is_some_and(|(own, _)| own[..] == [&smaller]));
        for (stack, _) in stacks.iter_mut().take(light) {
            let folded = fold_framework(stack, &framework);
            *stack = if folded.len() < stack.len() { folded } else { vec![&smaller] };
        }
        self.extend(stacks);
    }
}

/// Keeps the application's frames, what each of them called, and the innermost. `mark` stands for those before them.
pub fn fold_framework<'a>(stack: &[&'a Frame], mark: &'a Frame) -> Vec<&'a Frame> {
    let kept = stack.iter().enumerate().filter_map(|(depth, frame)| match depth {
        _ if frame.is_own() || depth + 1 == stack.len() || frame.function == Frame::CUT => Some(*frame),
        0 => Some(mark),
        _ => stack[depth - 1].is_own().then_some(*frame),
    });
    kept.collect()
}
