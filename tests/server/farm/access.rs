//! Tokens, TLS, and keeping secrets out of logs.

use std::{assert_matches, fs, os::unix::fs::PermissionsExt};

use prost_reflect::DescriptorPool;
use tempfile::TempDir;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};

use super::*;

const FULL: &str = "full-0f3a9c";
const READ: &str = "read-77b1e2";
const TOKENS: [(&str, &str); 2] = [("ASKTELL_TOKEN", FULL), ("ASKTELL_READ_TOKEN", READ)];
const REFLECT: &str = "grpc.reflection.v1.ServerReflection/ServerReflectionInfo";

#[track_caller]
fn complaint(flags: &[&str], variables: &[(&str, &str)]) -> String {
    // No store can be made here, so a server that passes the guards stops too, before it listens.
    let mut command = clean_command(BINARY);
    command.arg("serve").args(flags).env("ASKTELL_STORE", "/dev/null/studies.db").envs(variables.iter().copied());
    Process::of(&mut command).unwrap_err()
}

#[test]
fn every_call_but_health_needs_a_token_and_every_change_the_full_one() {
    let server = Server::with_env(&[], &TOKENS);
    let code = |token, method: &str| {
        let request = if method == REFLECT { json!({"list_services": ""}) } else { json!({}) };
        server.client().with_token(token).try_call(method, request).map_or_else(|status| status.code(), |_| Code::Ok)
    };
    let pool = DescriptorPool::decode(asktell::api::DESCRIPTORS).unwrap();
    let service = pool.get_service_by_name("asktell.v1.Optimizer").unwrap();
    for method in service.methods().map(|method| method.name().to_owned()).chain([REFLECT.into()]) {
        for token in [None, Some("wrong"), Some(&FULL[1..]), Some(&FULL[..FULL.len() - 1]), Some("")] {
            assert_eq!(code(token, &method), Code::Unauthenticated, "{method} with {token:?}");
        }
        let allowed = code(Some(FULL), &method);
        assert_matches!(allowed, Code::Ok | Code::InvalidArgument, "{method}");
        let is_read = ["Get", "List", "Watch", "Best", "Predict", "Diagnose", REFLECT]
            .iter()
            .any(|start| method.starts_with(start));
        assert_eq!(code(Some(READ), &method), if is_read { allowed } else { Code::PermissionDenied }, "{method}");
    }
    assert_eq!(code(None, "grpc.health.v1.Health/Check"), Code::Ok);
    assert_eq!(get(&server, "/healthz", None).0, 200);
    assert_eq!(
        [None, Some("wrong"), Some(READ), Some(FULL)].map(|token| get(&server, "/metrics", token).0),
        [401, 401, 200, 200]
    );
}

#[test]
fn a_token_file_may_end_in_a_newline_and_wins_over_the_environment() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("token");
    fs::write(&file, "from-a-file\n").unwrap();
    let server = Server::with_env(&["--token-file", file.to_str().unwrap()], &TOKENS);
    assert_refused(server.try_call("ListStudies", json!({})), Code::Unauthenticated, "token");
    server.client().with_token(Some("from-a-file")).try_call("ListStudies", json!({})).unwrap();
}

#[test]
fn beyond_loopback_the_server_starts_only_with_a_token_or_by_express_wish() {
    for address in ["0.0.0.0:0", "[::]:0"] {
        assert!(complaint(&["--listen", address], &[]).contains("--no-auth"));
        assert!(complaint(&["--listen", address], &[("ASKTELL_NO_AUTH", "0")]).contains("--no-auth"));
        assert!(complaint(&["--listen", address, "--no-auth"], &[]).contains("cannot open the store"));
        assert!(complaint(&["--listen", address], &TOKENS).contains("cannot open the store"));
    }
}

#[test]
fn tokens_that_are_empty_missing_or_at_odds_stop_the_start() {
    for (flags, variables, word) in [
        (&[][..], &[("ASKTELL_TOKEN", "")][..], "ASKTELL_TOKEN must be"),
        (&[], &[("ASKTELL_TOKEN", "two words")], "ASKTELL_TOKEN must be"),
        (&[], &[("ASKTELL_READ_TOKEN", READ)], "full one"),
        (&[], &[("ASKTELL_TOKEN", FULL), ("ASKTELL_READ_TOKEN", FULL)], "different"),
        (&["--token-file", FULL], &[], "--token-file"),
        (&["--no-auth"], &TOKENS, "contradicts"),
    ] {
        let complaint = complaint(flags, variables);
        assert!(complaint.contains(word) && !complaint.contains(FULL) && !complaint.contains(READ), "{complaint}");
    }
}

#[test]
fn tls_serves_those_who_trust_the_certificate_and_no_plain_connection() {
    let folder = TempDir::new().unwrap();
    let pair = || rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let (ours, other) = (pair(), pair());
    let texts = [
        ("cert", ours.cert.pem()),
        ("key", ours.signing_key.serialize_pem()),
        ("other", other.signing_key.serialize_pem()),
    ];
    let [cert, key, other_key] = texts.map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    });
    let server = Server::with_flags(&["--tls-cert", &cert, "--tls-key", &key]);
    let trusting = |pem: String| {
        let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)).domain_name("localhost");
        let endpoint = Endpoint::from_shared(format!("https://{}", server.address())).unwrap().tls_config(tls).unwrap();
        Client::to(endpoint).try_call("ListStudies", json!({}))
    };
    trusting(ours.cert.pem()).unwrap();
    assert!(trusting(other.cert.pem()).is_err() && server.try_call("ListStudies", json!({})).is_err());

    assert!(complaint(&["--tls-cert", &cert, "--tls-key", &other_key], &[]).contains("a certificate and its key"));
    assert!(complaint(&["--tls-cert", &cert, "--tls-key", &cert], &[]).contains("--tls-key must"));
    assert!(complaint(&["--tls-cert", &cert], &[]).contains("--tls-key"));
}

#[test]
fn no_token_or_password_reaches_the_most_talkative_log() {
    for mut store in Store::each() {
        let password = url::Url::parse(&store.location).ok().map(|url| url.password().unwrap().to_owned());
        if !store.is_file() {
            store.location += "&sslpassword=unknown-5d41";
        }
        let mut command = clean_command(BINARY);
        command.arg("serve").envs(TOKENS).env("RUST_LOG", "trace");
        let server = Server::of(command, &store);
        server.create(designed(1)).run(1, bowl);
        let refusals =
            [READ, "guess-c4ca"].map(|token| server.client().with_token(Some(token)).try_call("Ask", json!({})));
        assert_eq!(get(&server, "/metrics", Some(READ)).0, 200);
        let process = server.process();
        let said = format!("{}{}{refusals:?}", process.greeting, process.log());
        assert!(said.contains("TRACE"));
        for secret in [FULL, READ, "guess-c4ca", "unknown-5d41"].into_iter().chain(password.as_deref()) {
            assert!(!said.contains(secret), "{secret} was shown");
        }
    }
}

#[test]
fn no_password_reaches_an_error_or_the_help() {
    // Something that is no database, and is this test's own.
    let server = Server::start();
    let at = server.address();
    let wrong = postgres_url().map(|url| format!("postgres://asktell:hunter2@{}", url.split_once('@').unwrap().1));
    let mistakes = [
        format!("postgres://me:hunter2@{at}/db?sslmode=bogus"),
        format!("postgres://{at}/db?password=hunter2&port=none"),
        format!("postgres://me:hunter2/x@{at}/db"),
        format!("postgres://me:1/hunter2@{at}/db"),
        format!("mysql://me:hunter2@{at}/db"),
        "postgres:/lab:hunter2@127.0.0.1/db".into(),
        "host=127.0.0.1 password=hunter2".into(),
    ];
    for store in mistakes.into_iter().chain(wrong) {
        let complaint = complaint(&["--store", &store], &[]);
        assert!(complaint.contains("store") && !complaint.contains("hunter2"), "{complaint}");
    }
    let help = clean_command(BINARY).args(["serve", "--help"]).env("ASKTELL_STORE", "hunter2").output().unwrap();
    assert!(help.status.success() && !String::from_utf8(help.stdout).unwrap().contains("hunter2"));
}

#[test]
fn a_new_store_and_its_journal_are_private_to_their_owner() {
    let study = Server::on(&Store::sqlite()).create(designed(1));
    for suffix in ["", "-wal", "-shm"] {
        let mode = fs::metadata(format!("{}{suffix}", study.server.store().location)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{suffix}");
    }
}
