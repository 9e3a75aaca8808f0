//! The generated messages, and their passage to and from the domain's types.

mod paging;
mod replies;
mod requests;
mod rule;
mod spec;
mod values;

pub use self::{
    paging::{list_studies, list_trials, page_size},
    replies::{ask_reply, best_reply, predict_reply, study, tell_batch_reply, tell_reply, trial},
    requests::{read_ask, read_predict, read_spec, read_tell, read_tell_batch},
};

/// Generated from `proto/`: the messages, a client and the server's trait.
#[allow(clippy::all)]
pub mod v1 {
    tonic::include_proto!("asktell.v1");
}

/// The API's `FileDescriptorSet`, with its comments.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");
