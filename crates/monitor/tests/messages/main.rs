//! What is done to an exception's text before it is kept.

mod likeness;
mod secrets;
