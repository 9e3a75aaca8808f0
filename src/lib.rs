//! An ask/tell Bayesian-optimisation server. `ARCHITECTURE.md` shows how the modules fit together.

mod acquisition;
pub mod api;
pub mod cli;
mod descent;
pub mod engine;
pub mod gp;
mod grpc;
pub mod invalid;
pub mod limits;
pub mod linalg;
mod normal;
mod parallel;
mod pareto;
pub mod random;
mod rank;
mod search;
pub mod service;
mod sheet;
pub mod space;
pub mod store;
pub mod study;
#[cfg(test)]
mod testing;
mod web;
mod words;
