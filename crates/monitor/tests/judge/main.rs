//! The judge, on figures that the real recorder, outbox and fold have made.

#[path = "../fakes/mod.rs"]
mod fakes;

mod backlogs;
mod batches;
mod calm;
mod class_states;
mod classes;
mod drain;
mod emptied;
mod failovers;
mod first_release;
mod keeping;
mod kinds;
mod one_incident;
mod ordinary;
mod queue_cures;
mod queue_drill;
mod releases;
mod repeats;
mod rules;
mod schedule;
mod sight;
mod simulation;

use fakes::shop;
