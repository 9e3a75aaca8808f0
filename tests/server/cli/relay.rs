//! One address for a server across its restarts, which can also lose its replies.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use parking_lot::Mutex;

use crate::harness::Server;

pub struct Relay {
    pub address: String,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// `None` during an outage.
    target: Mutex<Option<String>>,
    /// The next reply that holds these bytes is lost, with its connection.
    doomed: Mutex<Option<&'static [u8]>>,
    is_over: AtomicBool,
}

impl Relay {
    pub fn to(server: &Server) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { address: listener.local_addr().unwrap().to_string(), shared: Arc::default() };
        relay.point_at(Some(server));
        let shared = relay.shared.clone();
        thread::spawn(move || {
            for client in listener.incoming().take_while(|_| !shared.is_over.load(SeqCst)).flatten() {
                let shared = shared.clone();
                thread::spawn(move || shared.carry(client));
            }
        });
        relay
    }

    pub fn point_at(&self, server: Option<&Server>) {
        *self.shared.target.lock() = server.map(Server::address);
    }

    pub fn lose_reply_with(&self, text: &'static str) {
        *self.shared.doomed.lock() = Some(text.as_bytes());
    }

    pub fn has_lost_it(&self) -> bool {
        self.shared.doomed.lock().is_none()
    }
}

impl Shared {
    fn carry(&self, mut client: TcpStream) -> io::Result<()> {
        let mut server = TcpStream::connect(self.target.lock().clone().ok_or(io::ErrorKind::NotConnected)?)?;
        let (mut requests, mut upstream) = (client.try_clone()?, server.try_clone()?);
        thread::spawn(move || io::copy(&mut requests, &mut upstream).and(upstream.shutdown(Shutdown::Both)));
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = server.read(&mut buffer) {
            let reply = &buffer[..length];
            let is_lost =
                self.doomed.lock().take_if(|text| reply.windows(text.len()).any(|part| part == *text)).is_some();
            if is_lost || client.write_all(reply).is_err() {
                break;
            }
        }
        client.shutdown(Shutdown::Both)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.is_over.store(true, SeqCst);
        let _ = TcpStream::connect(&self.address);
    }
}
