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
pub struct Access {
    digests: Vec<(Role, [u8; 32])>,
}

impl Access {
    /// With no tokens, anyone may do anything.
    pub fn new(tokens: impl IntoIterator<Item = (Role, String)>) -> Self {
        Self { digests: tokens.into_iter().map(|(role, token)| (role, Sha256::digest(token).into())).collect() }
    }

    pub fn is_open(&self) -> bool {
        self.digests.is_empty()
    }

    pub fn role(&self, token: Option<&str>) -> Option<Role> {
        if self.is_open() {
            return Some(Role::Full);
        }
        let given = Sha256::digest(token?);
        self.digests.iter().filter(|(_, digest)| given.ct_eq(digest).into()).map(|(role, _)| *role).max()
    }
}
