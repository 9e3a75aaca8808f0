//! Estimates the memory that decoding a request would take, from its bytes. Two bytes on the wire can be two hundred
//! in memory, and the service's limits are only checked after decoding.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::{
    invalid::{Invalid, require},
    limits,
};

/// A string's allocation, or a list's place for a string, `Value` or `Struct`.
const ITEM: usize = 32;
/// A list's place for any other message.
const MESSAGE: usize = 256;
/// A map grows by a node for about every eight entries.
const NODE: usize = 640;
const ENTRIES_PER_NODE: usize = 8;
/// Far past the limit of any list but the few long ones, so that a near miss gets the service's own, better, refusal.
const LONGEST_LIST: usize = 10 * limits::OPTIONS;
const DEEPEST: usize = 32;

/// Refuses a request that would take more than `most` bytes. What is malformed is left for the decoder to refuse.
pub fn weigh(bytes: &[u8], kind: &MessageDescriptor, most: usize) -> Result<usize, Invalid> {
    // The bytes themselves are held twice.
    let mut scale = Scale { weight: 2 * bytes.len(), most };
    scale.add(bytes, kind, 0).map(|()| scale.weight)
}

struct Scale {
    weight: usize,
    most: usize,
}

impl Scale {
    fn add(&mut self, mut bytes: &[u8], kind: &MessageDescriptor, depth: usize) -> Result<(), Invalid> {
        require!(depth < DEEPEST, "request", "nests values in values; give numbers and strings");
        let mut entries = 0;
        while let Some((number, content)) = next_field(&mut bytes) {
            let Some(field) = kind.get_field(number) else { continue };
            let of = field.kind();
            if field.is_list() || field.is_map() {
                self.weight += place(&field, &of, entries);
                // A packed list of integers has one byte without the high bit for each.
                entries +=
                    if of == Kind::Uint32 { content.iter().filter(|byte| **byte < 0x80).count().max(1) } else { 1 };
                let limit = longest(kind, &field);
                require!(entries <= limit, field.name(), "has too many entries; give at most {limit}");
            }
            match of {
                Kind::Message(inner) => self.add(content, &inner, depth + 1)?,
                Kind::String => self.weight += ITEM + content.len(),
                _ => self.weight += content.len(),
            }
            let most = self.most >> 20;
            require!(
                self.weight <= self.most,
                "request",
                "would take over {most} MiB of memory; split it into several calls"
            );
        }
        Ok(())
    }
}

/// What a list or map that has so many entries grows by for one more.
fn place(field: &FieldDescriptor, of: &Kind, entries: usize) -> usize {
    match of {
        _ if field.is_map() => usize::from(entries.is_multiple_of(ENTRIES_PER_NODE)) * NODE,
        Kind::Message(message) if !["Value", "Struct"].contains(&message.name()) => MESSAGE,
        _ => ITEM,
    }
}

fn longest(message: &MessageDescriptor, field: &FieldDescriptor) -> usize {
    match (message.name(), field.name()) {
        ("TellBatchRequest", "results") | ("RenewRequest", "trials") => limits::RESULTS_PER_BATCH,
        ("AddCandidatesRequest", "points") => limits::POOL,
        ("PredictRequest", "points") => limits::POINTS_PER_PREDICT,
        _ => LONGEST_LIST,
    }
}

/// A field's number, and its content if that has a length.
fn next_field<'a>(bytes: &mut &'a [u8]) -> Option<(u32, &'a [u8])> {
    let (number, wire) = decode_key(bytes).ok()?;
    if wire != WireType::LengthDelimited {
        return skip_field(wire, number, bytes, DecodeContext::default()).ok().map(|()| (number, &[][..]));
    }
    let length = usize::try_from(decode_varint(bytes).ok()?).ok()?;
    Some((number, bytes.split_off(..length)?))
}
