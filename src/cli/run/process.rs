//! A running command, with all the processes that it starts.

use std::{
    fs::File,
    io,
    path::PathBuf,
    process::{Command, ExitStatus, Stdio},
    time::Duration,
};

use tokio::{process::Child, time::timeout};

use super::output::Output;
use crate::cli::Error;

/// From SIGTERM to SIGKILL.
const GRACE: Duration = Duration::from_secs(5);
/// How long output may follow the command's exit, as from a `tee` that it started.
const LINGER: Duration = Duration::from_secs(2);

/// Dropping it kills whatever is left of it.
pub struct Process {
    child: Child,
    group: Option<u32>,
    stdout: Output,
    stderr: Output,
}

pub struct Finished {
    status: ExitStatus,
    stdout: Vec<String>,
    stderr: Vec<String>,
}

impl Process {
    /// `logs` is a path that lacks only its extension.
    pub fn start(command: Command, logs: Option<PathBuf>) -> Result<Self, Error> {
        let log = |extension: &str| {
            let path = logs.as_ref().map(|stem| stem.with_extension(extension));
            path.map(|path| File::create(&path).map_err(|error| Error::in_file(&path, error))).transpose()
        };
        let (out, err, program) = (log("out")?, log("err")?, command.get_program().to_owned());
        let mut command = tokio::process::Command::from(command);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn().map_err(|error| Error::Input(format!("cannot start {program:?}: {error}")))?;
        let (stdout, stderr) = (Output::follow(child.stdout.take(), out), Output::follow(child.stderr.take(), err));
        Ok(Self { group: child.id(), child, stdout, stderr })
    }

    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        self.child.wait().await
    }

    pub async fn finish(mut self, status: ExitStatus) -> Finished {
        let _ = timeout(LINGER, async { tokio::join!(self.stdout.end(), self.stderr.end()) }).await;
        Finished { status, stdout: self.stdout.last_lines(), stderr: self.stderr.last_lines() }
    }

    /// Its streams close once the processes that it started have ended too.
    pub async fn stop(mut self) {
        self.signal(false);
        let _ = timeout(GRACE, async { tokio::join!(self.child.wait(), self.stdout.end(), self.stderr.end()) }).await;
    }

    #[cfg(unix)]
    fn signal(&mut self, is_final: bool) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(group) = self.group.and_then(|id| Pid::from_raw(id.cast_signed())) {
            // It fails only if they have all ended.
            let _ = kill_process_group(group, if is_final { Signal::KILL } else { Signal::TERM });
        }
    }

    #[cfg(windows)]
    fn signal(&mut self, _is_final: bool) {
        let _ = self.group.map(|_| self.child.start_kill());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(true);
    }
}

impl Finished {
    /// Its last line of output, or how it failed.
    pub fn result(&self) -> Result<&str, String> {
        match self.status.code() {
            Some(0) => self.stdout.last().map(String::as_str).ok_or("printed no result".into()),
            Some(code) => Err(format!("exited with code {code}")),
            None => Err(format!("was ended by {}", self.status)),
        }
    }

    /// A line that says what went wrong, then the end of what it wrote.
    pub fn account(&self, why: &str) -> String {
        let quote = |stream: &str, lines: &[String]| -> String {
            lines.iter().map(|line| format!("\n{stream}: {line:.2000}")).collect()
        };
        format!("{why}{}{}", quote("stdout", &self.stdout), quote("stderr", &self.stderr))
    }
}

#[cfg(unix)]
pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into()
}

#[cfg(windows)]
pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}
