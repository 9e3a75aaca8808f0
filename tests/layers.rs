//! Imports follow the arrows in `ARCHITECTURE.md`.

use std::{fs, path::Path};

/// The arrows: each folder of `src/` may use these, and whatever they may use.
const ARROWS: [(&str, &[&str]); 14] = [
    ("cli", &["grpc", "web"]),
    ("grpc", &["api", "service"]),
    ("web", &["sheet", "service"]),
    ("sheet", &["api"]),
    ("api", &["study"]),
    ("service", &["store", "engine"]),
    ("store", &["study"]),
    ("engine", &["acquisition"]),
    ("acquisition", &["gp", "search"]),
    ("gp", &["linalg", "study"]),
    ("search", &["space"]),
    ("study", &["space"]),
    ("linalg", &[]),
    ("space", &[]),
];
const ASYNCHRONOUS: [&str; 5] = ["cli", "grpc", "web", "service", "store"];

fn reaches(from: &str, to: &str) -> bool {
    from == to || ARROWS.iter().any(|(folder, next)| *folder == from && next.iter().any(|next| reaches(next, to)))
}

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The first name of each path that starts at `crate::`, within braces too.
fn imports(source: &str) -> Vec<String> {
    let mut names = Vec::new();
    for path in source.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, letter) in path.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            if depth == 0 {
                break;
            }
            starts.extend((depth == 1 && "{,".contains(letter)).then_some(at + 1));
        }
        let name = |start: usize| path[start..].trim_start().chars().take_while(char::is_ascii_lowercase).collect();
        names.extend(starts.into_iter().map(name));
    }
    names
}

#[test]
fn imports_follow_the_arrows_and_the_numerics_know_no_tokio() {
    assert_eq!(imports("use crate::{a::{b, c}, d};\ncrate::e::f"), ["", "a", "d", "e"]);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(
        fs::read_dir(&root).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count(),
        ARROWS.len()
    );
    for (folder, _) in &ARROWS {
        let source = source(&root.join(folder));
        for name in imports(&source) {
            assert!(reaches(folder, &name) || !reaches("cli", &name), "{folder} imports {name}");
        }
        assert!(ASYNCHRONOUS.contains(folder) || !source.contains("tokio"), "{folder} uses tokio");
    }
}
