//! The generated messages, and their passage to and from the domain's types.

mod insights;
mod paging;
mod parameter;
mod replies;
mod requests;
mod rule;
mod spec;
mod values;

use std::sync::LazyLock;

use prost_reflect::DescriptorPool;

pub use self::{
    insights::{best_reply, diagnose_reply, predict_reply},
    paging::{list_studies, list_trials, page, page_size},
    replies::{
        amend_reply, ask_reply, candidates_reply, get_trial_reply, preview_reply, study, tell_batch_reply, tell_reply,
        trial, update_reply,
    },
    requests::{
        check_spec_size, read_amend, read_ask, read_candidates, read_predict, read_spec, read_tell, read_tell_batch,
        read_update, request_key,
    },
    values::timestamp,
};

/// Generated from `proto/`: the messages, a client and the server's trait.
#[allow(clippy::all)]
pub mod v1 {
    tonic::include_proto!("asktell.v1");
}

/// The API's `FileDescriptorSet`, with its comments.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

pub static POOL: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(DESCRIPTORS).expect("the build compiled these descriptors"));
