//! Black-box tests: each starts the real binary on a loopback socket and speaks JSON to it, as grpcurl does.

mod harness;

mod asking;
mod bad_calls;
mod bad_specs;
mod best;
mod cli;
mod durability;
mod farm;
mod genetic;
mod grids;
mod hard_data;
mod lab;
mod learning;
mod limits;
mod listing;
mod numerics;
mod random_studies;
mod reproducibility;
mod retries;
mod rules;
mod serving;
mod stored;
mod studies;
mod telling;
mod trust;
mod web;
