//! One run of `asktell serve`.

use std::{
    env,
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

/// A listening server, killed on drop.
#[derive(Debug)]
pub struct Process {
    child: Child,
    log: NamedTempFile,
    /// The first line of its standard output.
    pub greeting: String,
}

pub const BINARY: &str = env!("CARGO_BIN_EXE_asktell");

/// A command that none of the developer's own settings reach.
pub fn clean_command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("ASKTELL_")) {
        command.env_remove(name);
    }
    command.env("RUST_LOG", "warn").env("ASKTELL_LISTEN", "127.0.0.1:0");
    command
}

impl Process {
    /// Returns once the server listens. If it exits instead, the error is what it wrote to standard error.
    pub fn spawn(store: impl AsRef<OsStr>, flags: &[&str]) -> Result<Self, String> {
        Self::of(clean_command(BINARY).args(["serve", "--store"]).arg(store).args(flags))
    }

    /// Like `spawn`, for any command that becomes a server.
    pub fn of(command: &mut Command) -> Result<Self, String> {
        let log = NamedTempFile::new().unwrap();
        let child = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut process = Self { child, log, greeting: String::new() };
        BufReader::new(process.child.stdout.as_mut().unwrap()).read_line(&mut process.greeting).unwrap();
        if process.greeting.is_empty() {
            assert!(!process.wait().success(), "the server reported success without serving");
            return Err(process.log());
        }
        Ok(process)
    }

    pub fn address(&self) -> &str {
        let rest = self.greeting.strip_prefix("asktell is listening on ");
        rest.and_then(|rest| rest.split(' ').next()).unwrap_or_else(|| panic!("no address in {:?}", self.greeting))
    }

    pub fn id(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.id(), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// `kill -9`, and wait for the end.
    pub fn kill(&mut self) {
        // These fail only if the process has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn log(&self) -> String {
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
