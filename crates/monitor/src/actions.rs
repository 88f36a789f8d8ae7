//! The record of what people have done, and of the forms that they have sent.

pub mod audit;
pub mod forms;
