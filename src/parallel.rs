//! Work shared between cores, with results that do not depend on how many there are.

use rayon::prelude::*;

/// Below about this many multiplications, waking another core costs more than it saves. Small jobs
/// thereby also never queue behind a large one.
const WORTH_SHARING: usize = 30_000_000;

/// Maps the items in order. `work` is a rough count of the multiplications that they take together.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: usize, job: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    if work < WORTH_SHARING || items.len() < 2 {
        items.into_iter().map(job).collect()
    } else {
        items.into_par_iter().map(job).collect()
    }
}
