//! An ask/tell Bayesian-optimisation server. `ARCHITECTURE.md` shows how the modules fit together.

pub mod acquisition;
pub mod api;
pub mod cli;
mod descent;
pub mod engine;
pub mod gp;
pub mod grpc;
pub mod invalid;
pub mod limits;
pub mod linalg;
mod parallel;
pub mod random;
mod rank;
pub mod search;
pub mod service;
pub mod space;
pub mod store;
pub mod study;
#[cfg(test)]
mod testing;

pub fn knob(name: &str, default: f64) -> f64 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        let text = std::env::var("KNOBS").unwrap_or_default();
        text.split(',').filter_map(|pair| pair.split_once('=')).map(|(k, v)| (k.into(), v.parse().unwrap())).collect()
    });
    KNOBS.iter().rev().find(|k| k.0 == name).map_or(default, |k| k.1)
}
