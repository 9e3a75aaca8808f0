//! A PostgreSQL cluster that one test has to itself, so that it may stop it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use crate::harness::*;

pub struct Cluster {
    script: Child,
    control: String,
    pub store: Store,
}

impl Cluster {
    pub fn start() -> Option<Self> {
        postgres_url()?;
        // The cluster lasts until this process closes the pipe, however it ends.
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres"))
            .args(["sh", "-c", "printenv ASKTELL_TEST_POSTGRES ASKTELL_TEST_POSTGRES_CTL && cat"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(script.stdout.take().unwrap()).lines().map(Result::unwrap);
        let (url, control) = (lines.next().unwrap(), lines.next().unwrap());
        Some(Self { script, control, store: Store::schema_in(&url) })
    }

    /// As a power cut would, so that the next start has to recover.
    pub fn crash(&self) {
        self.control(&["stop", "--mode", "immediate"]);
    }

    pub fn recover(&self) {
        self.control(&["start"]);
    }

    fn control(&self, arguments: &[&str]) {
        assert!(Command::new(&self.control).args(arguments).status().unwrap().success());
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // This closes its input first.
        self.script.wait().unwrap();
    }
}
