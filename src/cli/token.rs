//! Reads a token, for the server and its clients alike. No flag takes one, since other users can see command lines.

use std::{env, fs, io, path::Path};

use encoding_rs::UTF_8;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    // Without the path, which may be a token given by mistake.
    #[error("cannot read the file of {0}: {1}")]
    Unreadable(&'static str, io::Error),
    #[error("the token of {0} must be one word of printable ASCII; `openssl rand -hex 32` makes one")]
    Malformed(&'static str),
}

/// From the flag's file, or else the variable. An empty token is refused, since a script that lost its secret must
/// not start an open server.
pub fn read(file: Option<&Path>, flag: &'static str, variable: &'static str) -> Result<Option<String>, Error> {
    let (source, bytes) = match (file, env::var_os(variable)) {
        (Some(path), _) => (flag, fs::read(path).map_err(|cause| Error::Unreadable(flag, cause))?),
        (None, Some(value)) => (variable, value.into_encoded_bytes()),
        (None, None) => return Ok(None),
    };
    let token = UTF_8.decode(&bytes).0.trim().to_owned();
    let is_word = !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic());
    if is_word { Ok(Some(token)) } else { Err(Error::Malformed(source)) }
}
