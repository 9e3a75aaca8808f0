//! A TCP load balancer on loopback that loses replies.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy},
    net::{TcpListener, TcpStream},
    task::JoinHandle,
};

use crate::harness::*;

/// The chance that something which a server sends is lost, and its connection with it.
const LOSS: f64 = 0.02;

pub struct Balancer {
    pub address: String,
    /// `None` for a server that is down, whose port may be anyone's by now.
    pub backends: Arc<Mutex<Vec<Option<String>>>>,
    pub losses: Arc<AtomicUsize>,
    accepting: JoinHandle<()>,
}

impl Balancer {
    pub async fn start(backends: Vec<Option<String>>, seed: u64) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (backends, losses) = (Arc::new(Mutex::new(backends)), Arc::new(AtomicUsize::new(0)));
        let (address, shared) = (listener.local_addr().unwrap().to_string(), (backends.clone(), losses.clone()));
        let accepting = tokio::spawn(async move {
            let mut random = Random(seed);
            loop {
                let (client, _) = listener.accept().await.unwrap();
                if let Some(backend) = random.pick(&shared.0.lock().unwrap()) {
                    tokio::spawn(relay(client, backend, Random(random.below(usize::MAX) as u64), shared.1.clone()));
                }
            }
        });
        Self { address, backends, losses, accepting }
    }
}

impl Drop for Balancer {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

async fn relay(
    client: TcpStream,
    backend: String,
    mut random: Random,
    losses: Arc<AtomicUsize>,
) -> std::io::Result<()> {
    let server = TcpStream::connect(backend).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((mut from_client, mut to_client), (mut from_server, mut to_server)) =
        (client.into_split(), server.into_split());
    let replies = async {
        let mut buffer = vec![0; 1 << 14];
        while let length @ 1.. = from_server.read(&mut buffer).await? {
            if random.uniform() < LOSS {
                losses.fetch_add(1, Ordering::Relaxed);
                break;
            }
            to_client.write_all(&buffer[..length]).await?;
        }
        Ok(())
    };
    tokio::select! {
        ended = copy(&mut from_client, &mut to_server) => ended.map(drop),
        ended = replies => ended,
    }
}
