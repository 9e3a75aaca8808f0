//! The API's messages as JSON.

use std::io;

use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::Value;

use crate::api::{POOL, v1};

/// A message that has a JSON form.
pub trait Described: Message {
    fn descriptor() -> MessageDescriptor;
}

macro_rules! described {
    ($($name:ident)+) => {$(
        impl Described for v1::$name {
            fn descriptor() -> MessageDescriptor {
                POOL.get_message_by_name(concat!("asktell.v1.", stringify!($name))).expect("the type was generated from it")
            }
        }
    )+};
}

described! {
    Acquisition AmendResponse AskResponse BestResponse CreateStudyResponse DeleteStudyResponse DiagnoseResponse
    GetStudyResponse GetTrialResponse ListStudiesResponse ListTrialsResponse PredictResponse RenewResponse StudySpec
    TellResponse Trial UpdateStudyResponse WatchResponse
}

/// Empty lists and maps are shown, so that a script can always loop over them.
pub fn json(reply: &impl Described) -> io::Result<Value> {
    with_options(reply, SerializeOptions::new().skip_default_fields(false))
}

/// Only what is set, as a person would write it.
pub fn terse_json(reply: &impl Described) -> io::Result<Value> {
    with_options(reply, SerializeOptions::new())
}

fn with_options<R: Described>(reply: &R, options: SerializeOptions) -> io::Result<Value> {
    let message = DynamicMessage::decode(R::descriptor(), reply.encode_to_vec().as_slice())?;
    let mut tree =
        message.serialize_with_options(serde_json::value::Serializer, &options.use_proto_field_name(true))?;
    drop_zero_fractions(&mut tree);
    Ok(tree)
}

/// An integer parameter must reach a script as 8, not 8.0.
fn drop_zero_fractions(tree: &mut Value) {
    match tree {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        _ => {
            if let Some(whole) = tree.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e16) {
                *tree = (whole as i64).into();
            }
        }
    }
}
