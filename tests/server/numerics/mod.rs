//! Under a FixedPrior the server is a textbook Gaussian process, and is compared with one written here.

mod closed_forms;
mod picks;
pub mod problems;
mod sampled;
pub mod textbook;
