//! Who may do what.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// In rising order of rights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Read,
    Full,
}

/// It keeps digests, so that no token can be printed, and comparing one does not give its length away.
#[derive(Default)]
pub struct Access {
    digests: Vec<(Role, [u8; 32])>,
    is_tls: bool,
}

impl Access {
    /// With no tokens, anyone may do anything.
    pub fn new(tokens: impl IntoIterator<Item = (Role, String)>, is_tls: bool) -> Self {
        Self { digests: tokens.into_iter().map(|(role, token)| (role, Sha256::digest(token).into())).collect(), is_tls }
    }

    pub fn is_open(&self) -> bool {
        self.digests.is_empty()
    }

    /// Whether callers reach the server over TLS.
    pub fn is_tls(&self) -> bool {
        self.is_tls
    }

    pub fn role(&self, token: Option<&str>) -> Option<Role> {
        if self.is_open() {
            return Some(Role::Full);
        }
        let given = Sha256::digest(token?);
        self.digests.iter().filter(|(_, digest)| given.ct_eq(digest).into()).map(|(role, _)| *role).max()
    }
}
