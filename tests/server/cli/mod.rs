//! The client commands, run as a user runs them, and checked through the API.

#![cfg(unix)]

mod commands;
mod connecting;
mod forms;
mod hints;
mod manual;
mod misreadings;
mod past_data;
mod relay;
mod run;
mod run_faults;
mod saved_sheets;
mod shell;
mod specs;
mod workbooks;

use self::{relay::Relay, shell::*};
use crate::harness::*;
