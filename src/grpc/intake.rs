//! Receives requests within a bound on memory. A large one is weighed before it is decoded.

use axum::{body::Body, extract::Request};
use futures_util::TryStreamExt;
use prost_reflect::MessageDescriptor;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    task::block_in_place,
};
use tonic::Status;

use super::weight::weigh;
use crate::{invalid::Invalid, limits, service::Error};

/// A message follows a byte of flags and four of length.
const PREFIX: usize = 5;
/// Requests below this size are bounded well enough by the service's queues.
const SMALL: usize = 16 << 10;

/// Both count KiB.
pub struct Intake {
    arriving: Semaphore,
    decoded: Semaphore,
    memory: usize,
}

/// A request's share of the memory.
pub type Room<'a> = Option<[SemaphorePermit<'a>; 2]>;

impl Intake {
    pub fn new(memory: usize) -> Self {
        let memory = memory.clamp(4 * limits::REQUEST_BYTES, 64 * limits::REQUEST_BYTES);
        Self {
            arriving: Semaphore::new(kib(memory / 4) as usize),
            decoded: Semaphore::new(kib(memory) as usize),
            memory,
        }
    }

    pub async fn receive(&self, request: Request, kind: &MessageDescriptor) -> Result<(Request, Room<'_>), Status> {
        let (head, body) = request.into_parts();
        let mut chunks = body.into_data_stream().map_err(|error| Status::cancelled(error.to_string()));
        let mut bytes = Vec::new();
        let mut read_up_to = async |bytes: &mut Vec<u8>, length: usize| {
            bytes.reserve_exact(length.saturating_sub(bytes.len()));
            while bytes.len() < length {
                let chunk = chunks.try_next().await?;
                bytes.extend_from_slice(&chunk.ok_or_else(|| refusal("ends too soon; send one whole gRPC message"))?);
            }
            Ok::<_, Status>(())
        };
        read_up_to(&mut bytes, PREFIX).await?;
        let length = u32::from_be_bytes([bytes[1], bytes[2], bytes[3], bytes[4]]) as usize;
        if length > limits::REQUEST_BYTES {
            return Err(refusal(&format!(
                "is larger than {} MiB; split it into several calls",
                limits::REQUEST_BYTES >> 20
            )));
        }
        // One that waited here would fill its connection's window, and block those that are being read.
        let arriving = (length >= SMALL).then(|| self.arriving.try_acquire_many(kib(length)));
        let arriving = arriving.transpose().map_err(|_| Error::Overloaded)?;
        read_up_to(&mut bytes, PREFIX + length).await?;
        // A body that is dropped before its end resets the stream, which some clients take for a failure.
        if bytes.len() > PREFIX + length || chunks.try_next().await?.is_some_and(|more| !more.is_empty()) {
            return Err(refusal("is followed by another; send one message"));
        }
        let mut room = None;
        if let Some(arriving) = arriving {
            let weight = block_in_place(|| weigh(&bytes[PREFIX..], kind, self.memory)).map_err(Error::from)?;
            room = self.decoded.acquire_many(kib(weight)).await.ok().map(|decoded| [arriving, decoded]);
        }
        Ok((Request::from_parts(head, Body::from(bytes)), room))
    }
}

fn kib(bytes: usize) -> u32 {
    (bytes >> 10) as u32
}

fn refusal(problem: &str) -> Status {
    Error::from(Invalid::new("request", problem)).into()
}
