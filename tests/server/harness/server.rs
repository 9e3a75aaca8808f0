//! A server with a store of its own, which outlives restarts.

use std::{
    process::Command,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
};

use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::Status;

use super::{BINARY, Client, Json, Process, Store, Study, clean_command};

/// A handle for any number of threads. The last one to be dropped kills the server.
#[derive(Clone)]
pub struct Server(Arc<Shared>);

struct Shared {
    process: Mutex<Process>,
    client: Mutex<Client>,
    command: Mutex<Command>,
    unnamed_studies: AtomicUsize,
    store: Store,
}

/// The client carries the server's ASKTELL_TOKEN.
fn launch(command: &mut Command) -> (Process, Client) {
    let process = Process::of(command).unwrap();
    let token = command.get_envs().find(|(name, _)| *name == "ASKTELL_TOKEN").and_then(|(_, token)| token?.to_str());
    let client = Client::connect(process.address()).with_token(token);
    (process, client)
}

impl Server {
    pub fn start() -> Self {
        Self::with_flags(&[])
    }

    pub fn with_flags(flags: &[&str]) -> Self {
        Self::with_env(flags, &[])
    }

    pub fn with_env(flags: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = clean_command(BINARY);
        command.arg("serve").args(flags).envs(variables.iter().copied());
        Self::of(command, &Store::usual())
    }

    /// On PostgreSQL, each further server on one store is a replica.
    pub fn on(store: &Store) -> Self {
        let mut command = clean_command(BINARY);
        command.arg("serve");
        Self::of(command, store)
    }

    pub fn of(mut command: Command, store: &Store) -> Self {
        let (process, client) = launch(command.env("ASKTELL_STORE", &store.location));
        let (process, client, command) = (process.into(), client.into(), command.into());
        Self(Arc::new(Shared { process, client, command, unnamed_studies: AtomicUsize::new(0), store: store.clone() }))
    }

    pub fn store(&self) -> &Store {
        &self.0.store
    }

    pub fn process(&self) -> MutexGuard<'_, Process> {
        self.0.process.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn client(&self) -> Client {
        self.0.client.lock().unwrap().clone()
    }

    /// A restart changes it.
    pub fn address(&self) -> String {
        self.process().address().into()
    }

    /// `kill -9`.
    pub fn kill(&self) {
        self.process().kill();
    }

    /// `kill -9`, then start again on the same store.
    pub fn restart(&self) {
        self.kill();
        let (process, client) = launch(&mut self.0.command.lock().unwrap());
        *self.process() = process;
        *self.0.client.lock().unwrap() = client;
    }

    /// Creates a study, under a new name unless the spec has one.
    #[track_caller]
    pub fn create(&self, mut spec: Value) -> Study {
        if spec["name"].is_null() {
            spec["name"] = format!("study-{}", self.0.unnamed_studies.fetch_add(1, Ordering::Relaxed)).into();
        }
        self.call("CreateStudy", json!({"spec": spec}));
        Study { server: self.clone(), spec }
    }

    pub fn send(&self, method: &str, request: DynamicMessage) -> Result<DynamicMessage, Status> {
        self.client().send(method, request)
    }

    pub fn try_call(&self, method: &str, request: Value) -> Result<Value, Status> {
        self.client().try_call(method, request)
    }

    #[track_caller]
    pub fn call(&self, method: &str, request: Value) -> Value {
        match self.try_call(method, request) {
            Ok(reply) => reply,
            Err(status) => panic!("{method} failed with {:?}: {}", status.code(), status.message()),
        }
    }

    /// Follows the page tokens, and returns the list `field` of each page.
    #[track_caller]
    pub fn pages(&self, method: &str, mut request: Value, field: &str) -> Vec<Vec<Value>> {
        let mut pages = Vec::new();
        loop {
            let page = self.call(method, request.clone());
            pages.push(page[field].list().to_vec());
            if page["next_page_token"] == "" {
                return pages;
            }
            assert_ne!(request["page_token"], page["next_page_token"], "paging is stuck");
            request["page_token"] = page["next_page_token"].clone();
        }
    }

    pub fn studies(&self) -> Vec<Value> {
        self.pages("ListStudies", json!({}), "studies").concat()
    }
}
