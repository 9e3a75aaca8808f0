//! What the tests share: a server, a study on it, and words for specs, points and replies.

mod client;
mod json;
mod points;
mod process;
mod random;
mod refusals;
mod server;
mod specs;
mod store;
mod study;

pub use serde_json::{Value, json};
pub use tonic::Code;

pub use self::{
    client::{Client, block_on, message, spawn, to_json},
    json::*,
    points::*,
    process::{BINARY, Process, clean_command},
    random::Random,
    refusals::*,
    server::Server,
    specs::*,
    store::{Store, postgres_url, skip},
    study::Study,
};
