//! The workers that stopped last, and why.

use crate::format::{self, UnknownFields, numbered_fields};
use crate::model::stop::{Stop, StopReason};
use crate::store::{keys, packed};

const MAX_STOPS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Stops {
    /// Oldest first.
    pub list: Vec<Stop>,
    /// The time of the latest that gave up its place.
    pub left_out_at: u64,
    unknown: UnknownFields,
}
numbered_fields!(Stops { 0: list, 1: left_out_at; unknown });

impl Stops {
    /// A worker stops once, though a journal that could not be deleted is finished again.
    pub fn add(&mut self, stop: Stop) {
        if self.list.iter().all(|known| known.worker_id != stop.worker_id) {
            self.list.insert(self.list.partition_point(|known| known.at <= stop.at), stop);
        }
        while self.list.len() > MAX_STOPS {
            self.leave_one_out();
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.left_out_at = self.left_out_at.max(other.left_out_at);
        other.list.into_iter().for_each(|stop| self.add(stop));
    }

    /// For a host whose clock is ahead.
    pub fn bring_back_to(&mut self, now: u64) {
        self.left_out_at = self.left_out_at.min(now);
        self.list.iter_mut().for_each(|stop| stop.at = stop.at.min(now));
    }

    pub fn forget_old(&mut self, now: u64) {
        self.list.retain(|stop| now.saturating_sub(stop.at) < keys::STOPS_TTL);
    }

    pub fn fit_one_value(&mut self) {
        while !self.list.is_empty() && format::size(self) > packed::VALUE_BUDGET {
            self.leave_one_out();
        }
    }

    /// Routine stops and faults each keep half the places, so that a flood of the one hides none of the other.
    fn leave_one_out(&mut self) {
        let is_routine = |stop: &Stop| StopReason::named(&stop.reason).is_routine();
        let most_are_routine = 2 * self.list.iter().filter(|stop| is_routine(stop)).count() > self.list.len();
        let oldest = self.list.iter().position(|stop| is_routine(stop) == most_are_routine).unwrap_or(0);
        self.left_out_at = self.left_out_at.max(self.list.remove(oldest).at);
    }
}
