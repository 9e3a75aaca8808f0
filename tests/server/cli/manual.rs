//! The manual's commands and the Rust example, as they are written.

use std::{path::Path, process::Command};

use super::*;

#[allow(dead_code, reason = "its main reads the command line")]
#[path = "../../../examples/client.rs"]
mod example;

#[test]
fn the_manuals_commands_work_in_order() {
    let blocks = include_str!("../../../docs/cli.md").split("```sh\n").skip(1);
    let script: String = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    let server = Server::start();
    let shell = Shell::at(&server.address());
    let binaries = Path::new(env!("CARGO_BIN_EXE_asktell")).parent().unwrap();
    let mut sh = Command::new("sh");
    sh.args(["-ec", &script]).current_dir(&shell.folder).env_clear().envs(shell.env.clone());
    let output = sh.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap())).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(shell.read("all.csv").lines().count() > 10);
}

#[test]
fn the_rust_example_finds_its_optimum() {
    let server = Server::start();
    let temp = block_on(example::optimise(format!("http://{}", server.address()))).unwrap();
    assert!((temp - 75.0).abs() < 10.0, "{temp}");
    assert_eq!(server.studies()[0]["counts"]["completed"], 12);
}
