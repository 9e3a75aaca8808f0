//! What a lab campaign needs: constraints, pools, plates, several metrics, failures, corrections and changes of plan.

mod amending;
mod bad_calls;
mod bad_specs;
mod calls;
mod combinations;
mod constraints;
mod descriptors;
mod diagnosing;
mod extremes;
mod failures;
mod measured_limits;
mod numerics;
mod objectives;
mod oracle;
mod pinning;
mod plateaus;
mod plates;
mod pools;
mod random_campaigns;
mod random_specs;
mod restarts;
mod updating;
mod words;
