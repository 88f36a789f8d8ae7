//! What every stage speaks of: attempts, workers, tags, the settings and the machine.

pub mod application;
pub mod attempt;
pub(crate) mod chance;
pub(crate) mod closures;
pub mod condition;
pub mod failover;
pub mod history;
pub mod leak;
pub mod lock_owner;
pub mod machine;
pub mod message;
pub(crate) mod origin;
pub mod patterns;
pub mod profile;
pub(crate) mod repeats;
pub mod settings;
pub mod stack;
pub mod stop;
pub mod story;
pub mod tags;
pub mod text;
pub mod times;
pub mod worker;

pub use settings::Settings;
pub mod words;
