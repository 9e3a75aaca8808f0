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
        self.highest(|digest| token.is_some_and(|token| Sha256::digest(token).ct_eq(digest).into()))
    }

    /// What a browser keeps in place of a token. It opens the dashboard alone, on any replica.
    pub fn pass(token: &str) -> String {
        pass_for(&Sha256::digest(token))
    }

    pub fn role_of_pass(&self, pass: Option<&str>) -> Option<Role> {
        self.highest(|digest| pass.is_some_and(|pass| pass.as_bytes().ct_eq(pass_for(digest).as_bytes()).into()))
    }

    fn highest(&self, is_given: impl Fn(&[u8]) -> bool) -> Option<Role> {
        let roles = self.digests.iter().filter(|(_, digest)| is_given(digest)).map(|(role, _)| *role);
        if self.is_open() { Some(Role::Full) } else { roles.max() }
    }
}

fn pass_for(digest: &[u8]) -> String {
    hex::encode(Sha256::new_with_prefix("dashboard").chain_update(digest).finalize())
}
