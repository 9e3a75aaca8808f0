//! A server with a store of its own, which outlives restarts.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tempfile::TempDir;
use tonic::Status;

use super::{Json, Process, Study, client::Client, message, to_json};

/// A handle for any number of threads. The last one to be dropped kills the server.
#[derive(Clone)]
pub struct Server(Arc<Shared>);

struct Shared {
    running: Mutex<(Process, Client)>,
    flags: &'static [&'static str],
    unnamed_studies: AtomicUsize,
    directory: TempDir,
}

const STORE: &str = "studies.db";

fn launch(directory: &TempDir, flags: &[&str]) -> (Process, Client) {
    let process = Process::spawn(&directory.path().join(STORE), flags).unwrap();
    let client = Client::connect(process.address());
    (process, client)
}

impl Server {
    pub fn start() -> Self {
        Self::with_flags(&[])
    }

    pub fn with_flags(flags: &'static [&'static str]) -> Self {
        let directory = TempDir::new().unwrap();
        let running = Mutex::new(launch(&directory, flags));
        Self(Arc::new(Shared { running, flags, unnamed_studies: AtomicUsize::new(0), directory }))
    }

    pub fn store(&self) -> PathBuf {
        self.0.directory.path().join(STORE)
    }

    /// `kill -9`.
    pub fn kill(&self) {
        self.0.running.lock().unwrap().0.kill();
    }

    /// `kill -9`, then start again on the same store.
    pub fn restart(&self) {
        self.kill();
        let running = launch(&self.0.directory, self.0.flags);
        *self.0.running.lock().unwrap() = running;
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
        let client = self.0.running.lock().unwrap().1.clone();
        client.send(method, request)
    }

    pub fn try_call(&self, method: &str, request: Value) -> Result<Value, Status> {
        self.send(method, message(method, request)).map(|reply| to_json(&reply))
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
