//! A user at a shell, in a folder of their own.

use std::{
    fs::{self, File},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::{NamedTempFile, TempDir};

use crate::harness::*;

pub struct Shell {
    pub folder: TempDir,
    pub env: Vec<(&'static str, String)>,
    /// Words before the binary, such as `nohup`.
    pub launcher: Vec<&'static str>,
}

/// The study `s` of most tests.
pub fn reaction() -> Value {
    let temp = real("temp", 20.0, 120.0).with(json!({"unit": "°C"}));
    maximize([temp, categorical("solvent", &["DMF", "THF"])]).with(json!({"name": "s", "initial_trials": 1000}))
}

pub fn start(spec: Value) -> (Study, Shell) {
    let study = Study::start(spec);
    let shell = Shell::at(&study.server.address());
    (study, shell)
}

/// Each trial's point and metrics, in one object.
pub fn contents(study: &Study) -> Value {
    study.trials().iter().map(|trial| trial["parameters"].clone().with(trial["metrics"].clone())).collect()
}

pub fn fields(study: &Study, field: &str) -> Value {
    study.trials().iter().map(|trial| trial[field].clone()).collect()
}

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Shell {
    pub fn at(address: &str) -> Self {
        Self { folder: TempDir::new().unwrap(), env: vec![("ASKTELL_SERVER", address.into())], launcher: Vec::new() }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), content).unwrap();
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// The words of `line`, then `more` as they are.
    pub fn spawn(&self, line: &str, more: &[&str]) -> Running {
        let (out, err) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        let mut words = self.launcher.iter().copied().chain([env!("CARGO_BIN_EXE_asktell")]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(line.split_whitespace()).args(more).current_dir(&self.folder);
        command.env_clear().env("PATH", std::env::var("PATH").unwrap()).envs(self.env.clone());
        command.stdin(File::open(self.folder.path().join("stdin")).map_or(Stdio::null(), Stdio::from));
        let child = command.stdout(out.reopen().unwrap()).stderr(err.reopen().unwrap()).spawn().unwrap();
        Running { child, out, err }
    }

    pub fn run(&self, line: &str) -> Ran {
        self.spawn(line, &[]).end()
    }

    /// Returns its standard output.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).exits(0, "").out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Imports this text as data.csv. `arguments` start with the study.
    pub fn import(&self, arguments: &str, content: impl AsRef<[u8]>) -> Ran {
        self.write("data.csv", content);
        self.run(&format!("import {arguments} data.csv"))
    }
}

/// Stopped on drop.
pub struct Running {
    child: Child,
    out: NamedTempFile,
    err: NamedTempFile,
}

impl Running {
    pub fn out(&self) -> String {
        fs::read_to_string(&self.out).unwrap()
    }

    pub fn err(&self) -> String {
        fs::read_to_string(&self.err).unwrap()
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn end(mut self) -> Ran {
        wait_until(|| self.child.try_wait().unwrap().is_some());
        Ran { code: self.child.wait().unwrap().code(), out: self.out(), err: self.err() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // After a failed test. SIGKILL would leave a worker's runs behind.
        if let Ok(None) = self.child.try_wait() {
            self.signal(Signal::TERM);
            let _ = self.child.wait();
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// With this code, and these words on standard error.
    #[track_caller]
    pub fn exits(self, code: i32, words: &str) -> Self {
        assert!(self.code == Some(code) && self.err.contains(words), "wanted {code} and {words:?}, got {self:#?}");
        self
    }

    /// Succeeded, with just this line.
    #[track_caller]
    pub fn says(self, line: &str) {
        assert_eq!(self.exits(0, "").out.trim_end(), line);
    }
}
