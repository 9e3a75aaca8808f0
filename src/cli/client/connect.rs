//! The server's address, TLS and the token.

use std::{env, path::PathBuf, time::Duration};

use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    service::{Interceptor, interceptor::InterceptedService},
    transport::{Certificate, Channel, ClientTlsConfig, Endpoint},
};

use super::retry::root_cause;
use crate::{
    api::v1::optimizer_client::OptimizerClient,
    cli::{Error, input, token},
    limits,
};

pub type Api = OptimizerClient<InterceptedService<Channel, Bearer>>;

#[derive(clap::Args)]
#[command(next_help_heading = "Connection")]
pub struct Server {
    /// HOST:PORT, or https://HOST:PORT for TLS
    #[arg(long = "server", env = "ASKTELL_SERVER", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    pub address: String,
    /// A file that holds the token [default: the value of ASKTELL_TOKEN]
    #[arg(long, env = "ASKTELL_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Use TLS, and trust these PEM certificates instead of the system's
    #[arg(long, env = "ASKTELL_CA_FILE", value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// How long to repeat a call during an outage [default: 5s, or 1h once run or watch has started]
    #[arg(long, env = "ASKTELL_RETRY_FOR", value_name = "TIME", value_parser = input::duration)]
    pub retry_for: Option<Duration>,
}

impl Server {
    /// The connection is made by the first call, and again whenever it breaks.
    pub fn connect(&self) -> Result<Api, Error> {
        let endpoint = self.endpoint()?.connect_timeout(Duration::from_secs(10));
        // An Ask may compute for long, so calls have no deadline. Pings find out a server that is gone.
        let channel = endpoint.http2_keep_alive_interval(Duration::from_secs(30)).connect_lazy();
        let api = OptimizerClient::with_interceptor(channel, self.bearer()?);
        // One trial's notes and metrics can take a page past the usual size.
        Ok(api.max_decoding_message_size(limits::REQUEST_BYTES))
    }

    fn endpoint(&self) -> Result<Endpoint, Error> {
        let usual = if self.ca_file.is_some() { "https" } else { "http" };
        let (scheme, place) = self.address.trim().split_once("://").unwrap_or((usual, self.address.trim()));
        let malformed = || Error::Usage("--server: is not an address; write HOST:PORT or https://HOST:PORT".into());
        let endpoint = Endpoint::from_shared(format!("{scheme}://{place}")).map_err(|_| malformed())?;
        let tls = match (scheme, &self.ca_file) {
            _ if place.contains('@') => return Err(malformed()),
            ("http", None) => return Ok(endpoint),
            ("http", Some(_)) => {
                return Err(Error::Usage("--ca-file: is for TLS, so write https:// in --server".into()));
            }
            ("https", None) => ClientTlsConfig::new().with_native_roots(),
            ("https", Some(path)) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(input::text(path)?)),
            _ => return Err(malformed()),
        };
        endpoint.tls_config(tls).map_err(|error| Error::Input(format!("cannot set up TLS: {}", root_cause(&error))))
    }

    fn bearer(&self) -> Result<Bearer, Error> {
        // To a client, an empty variable is as good as none.
        let is_given = self.token_file.is_some() || env::var_os("ASKTELL_TOKEN").is_some_and(|value| !value.is_empty());
        let read = is_given.then(|| token::read(self.token_file.as_deref(), "--token-file", "ASKTELL_TOKEN"));
        let Some(token) = read.transpose().map_err(|error| Error::Input(error.to_string()))?.flatten() else {
            return Ok(Bearer(None));
        };
        let mut header: AsciiMetadataValue = format!("Bearer {token}").parse().expect("a token is printable ASCII");
        header.set_sensitive(true);
        Ok(Bearer(Some(header)))
    }
}

#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}
