//! The bytes of a stored event: MessagePack with named fields, then a checksum, so that damage is never
//! misread as a result.

use serde::{Serialize, de::DeserializeOwned};

pub fn encode(event: &impl Serialize) -> Vec<u8> {
    let mut body = rmp_serde::to_vec_named(event).expect("events are plain data, and a Vec takes any write");
    body.extend(crc32fast::hash(&body).to_le_bytes());
    body
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, String> {
    match body.split_last_chunk() {
        Some((content, checksum)) if crc32fast::hash(content).to_le_bytes() == *checksum => {
            rmp_serde::from_slice(content).map_err(|error| error.to_string())
        }
        _ => Err("its checksum does not match".into()),
    }
}

/// The checksum that a body ends with.
pub fn seal(body: &[u8]) -> i64 {
    body.last_chunk().map_or(0, |checksum| u32::from_le_bytes(*checksum).into())
}
