//! Tokens and TLS, from flags and the environment.

use std::{net::SocketAddr, path::PathBuf};

use clap::builder::BoolishValueParser;
use tokio_rustls::TlsAcceptor;

use crate::{
    cli::token,
    grpc::{self, TlsError},
    service::{Access, Role},
};

#[derive(clap::Args)]
#[command(next_help_heading = "Access")]
pub struct Security {
    /// A file with the token that allows everything [default: the value of ASKTELL_TOKEN]
    #[arg(long, value_name = "PATH", env = "ASKTELL_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// A file with a token that allows only reading [default: the value of ASKTELL_READ_TOKEN]
    #[arg(long, value_name = "PATH", env = "ASKTELL_READ_TOKEN_FILE")]
    read_token_file: Option<PathBuf>,
    /// Listen beyond loopback without a token
    #[arg(long, env = "ASKTELL_NO_AUTH", value_parser = BoolishValueParser::new())]
    no_auth: bool,
    /// A PEM file with the certificate and its chain, which turns TLS on
    #[arg(long, value_name = "PATH", env = "ASKTELL_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// A PEM file with the certificate's private key
    #[arg(long, value_name = "PATH", env = "ASKTELL_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "anyone who can reach {0} could change or delete every study; set ASKTELL_TOKEN or --token-file, or give \
         --no-auth if the network is trusted"
    )]
    Unguarded(SocketAddr),
    #[error("--no-auth contradicts the token that is set; leave out one of the two")]
    Contradiction,
    #[error("a read-only token needs a different, full one beside it; set ASKTELL_TOKEN or --token-file")]
    ReadTokenAlone,
    #[error(transparent)]
    Token(#[from] token::Error),
    #[error(transparent)]
    Tls(#[from] TlsError),
}

impl Security {
    pub fn prepare(&self, address: SocketAddr) -> Result<(Access, Option<TlsAcceptor>), Error> {
        let full = token::read(self.token_file.as_deref(), "--token-file", "ASKTELL_TOKEN")?;
        let read = token::read(self.read_token_file.as_deref(), "--read-token-file", "ASKTELL_READ_TOKEN")?;
        let files = self.tls_cert.as_ref().zip(self.tls_key.as_ref());
        let tls = files.map(|(certificate, key)| grpc::load_tls(certificate, key)).transpose()?;
        if read.is_some() && (full.is_none() || full == read) {
            return Err(Error::ReadTokenAlone);
        }
        match (full.is_some(), self.no_auth) {
            (true, true) => return Err(Error::Contradiction),
            _ if address.ip().to_canonical().is_loopback() => {}
            (false, false) => return Err(Error::Unguarded(address)),
            (false, true) => tracing::warn!("anyone who can reach {address} can read and change every study"),
            (true, false) if tls.is_none() => {
                tracing::warn!("without --tls-cert, tokens cross the network in the clear")
            }
            (true, false) => {}
        }
        let tokens =
            [(Role::Full, full), (Role::Read, read)].into_iter().filter_map(|(role, token)| Some((role, token?)));
        Ok((Access::new(tokens), tls))
    }
}
