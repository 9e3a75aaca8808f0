//! Random streams. All randomness comes from a study's seed and a position in its history.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// What a stream is for, so that two uses of one seed never share numbers.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Opening,
    Ask,
    Read,
    /// For a point of the opening design that the space does not allow.
    StandIn,
}

pub fn stream(seed: u32, purpose: Purpose, position: u64) -> Random {
    let key: u64 = Random::seed_from_u64(u64::from(seed) << 8 | purpose as u64).random();
    Random::seed_from_u64(key ^ position)
}

/// An independent stream, for work that may run on another thread.
pub fn fork(random: &mut Random) -> Random {
    Random::seed_from_u64(random.random())
}

pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}
