//! One run of `asktell serve`.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use tempfile::NamedTempFile;

/// A listening server, killed on drop.
#[derive(Debug)]
pub struct Process {
    child: Child,
    log: NamedTempFile,
    /// The first line of its standard output.
    pub greeting: String,
}

impl Process {
    /// Returns once the server listens. If it exits instead, the error is what it wrote to standard error.
    pub fn spawn(store: &Path, flags: &[&str]) -> Result<Self, String> {
        let log = NamedTempFile::new().unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_asktell"))
            .args(["serve", "--listen", "127.0.0.1:0", "--store"])
            .arg(store)
            .args(flags)
            .env("RUST_LOG", "warn")
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let mut process = Self { child, log, greeting: String::new() };
        BufReader::new(process.child.stdout.as_mut().unwrap()).read_line(&mut process.greeting).unwrap();
        if process.greeting.is_empty() {
            assert!(!process.child.wait().unwrap().success(), "the server reported success without serving");
            return Err(process.log());
        }
        Ok(process)
    }

    pub fn address(&self) -> &str {
        let rest = self.greeting.strip_prefix("asktell is listening on ");
        rest.and_then(|rest| rest.split(' ').next()).unwrap_or_else(|| panic!("no address in {:?}", self.greeting))
    }

    /// `kill -9`, and wait for the end.
    pub fn kill(&mut self) {
        // These fail only if the process has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let log = self.log();
        if std::thread::panicking() {
            eprint!("{log}");
        } else {
            assert!(!log.contains("panicked"), "the server panicked:\n{log}");
        }
    }
}
