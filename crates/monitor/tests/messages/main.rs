//! What is done to text before it is kept or shown.

mod likeness;
mod output;
mod secrets;
mod tags;
