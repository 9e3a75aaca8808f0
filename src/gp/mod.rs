//! The Gaussian process: kernel, output warp, fitting, posterior and sample paths.
//!
//! Points are rows of coordinates, and lower values are better. Throughout, n is the number of results,
//! K their prior covariance with noise (n × n), k a point's covariances with them, and W the inverse of
//! K's Cholesky factor.

mod classifier;
mod factor;
mod fit;
mod frame;
mod kernel;
mod kernel_gradients;
mod lanes;
mod noise;
mod paths;
mod posterior;
mod prior_paths;
mod priors;
mod results;
mod surrogate;
#[cfg(test)]
pub mod tests;
mod warp;

pub use self::{
    classifier::Classifier,
    factor::Singular,
    frame::{Frame, Sites},
    paths::Paths,
    posterior::{Gp, Marginals},
    priors::Hyperparameters,
    results::Results,
    surrogate::{Assumptions, Surrogate},
    warp::{Spread, Warp},
};
