//! What users type and the files that they name, read into the API's messages.

mod document;
mod fit;
mod outcome;
mod sheet;

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::Path,
    time::Duration,
};

use encoding_rs::UTF_8;
use prost_types::{NullValue, Struct, value::Kind};

pub use self::{
    document::{document, yaml},
    fit::fit,
    outcome::{Closing, Outcome},
    sheet::SheetOptions,
};
use super::Error;
use crate::{api::v1, invalid::quoted, sheet::decode};

/// Well above what one call can carry.
const LARGEST_FILE_MIB: u64 = 256;

/// `-` is standard input.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let (mut bytes, most) = (Vec::new(), LARGEST_FILE_MIB << 20);
    let mut read = |source: &mut dyn Read| source.take(most + 1).read_to_end(&mut bytes);
    let length = if path == Path::new("-") {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    if length.map_err(|error| Error::in_file(path, error))? as u64 > most {
        return Err(Error::in_file(path, format!("is larger than {LARGEST_FILE_MIB} MiB; split it")));
    }
    Ok(bytes)
}

pub fn text(path: &Path) -> Result<String, Error> {
    decode(&bytes(path)?, UTF_8).map(String::from).map_err(|error| Error::in_file(path, error))
}

pub type Pair = (String, String);

pub fn pair(text: &str) -> Result<Pair, String> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

/// Values go as text, which the server reads by each parameter's kind. An empty one is null.
pub fn values(pairs: impl IntoIterator<Item = Pair>) -> Result<Option<Struct>, Error> {
    let mut fields = BTreeMap::new();
    for (name, text) in pairs {
        let value =
            if text.is_empty() { Kind::NullValue(NullValue::NullValue.into()) } else { Kind::StringValue(text) };
        if fields.insert(name.clone(), value.into()).is_some() {
            return Err(Error::Usage(format!("{} is given twice; give it once", quoted(&name))));
        }
    }
    Ok((!fields.is_empty()).then_some(Struct { fields }))
}

/// "90s" or "1h 30m". A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.or_else(|| humantime::parse_duration(text).ok()).ok_or("write a time such as 90s, 10m or 2h".into())
}

pub fn lease(text: &str) -> Result<prost_types::Duration, String> {
    duration(text)?.try_into().map_err(|_| "is too long".into())
}

/// "ei", or "lcb: {kappa: 3}".
pub fn rule(text: &str) -> Result<v1::Acquisition, String> {
    fit(yaml(text)?)
}
