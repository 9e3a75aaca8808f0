//! Requests that are far past a limit are refused before they take memory.
#![cfg(target_os = "linux")]

use std::fs;

use asktell::limits::REQUEST_BYTES;
use axum::body::Body;
use hyper_util::{client::legacy, rt::TokioExecutor};
use prost::encoding::bytes::encode;
use rustix::process::{Resource, Rlimit, prlimit};
use tonic::{Status, codegen::http::Request};

use super::*;

const MIB: usize = 1 << 20;

/// A length-delimited field, written directly, since this process could not hold such messages either.
fn field(number: u32, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(number, &content.to_vec(), &mut bytes);
    bytes
}

/// Enough copies of an entry to pass the cap if they were decoded.
fn flood(entry: &[u8]) -> Vec<u8> {
    entry.repeat(32 * MIB / entry.len())
}

fn send(server: &Server, method: &str, message: &[u8]) -> Outcome {
    let body = [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat();
    let request = Request::post(format!("http://{}/asktell.v1.Optimizer/{method}", server.address()));
    let request = request.header("content-type", "application/grpc").body(Body::from(body)).unwrap();
    let reply = block_on(legacy::Client::builder(TokioExecutor::new()).http2_only(true).build_http().request(request));
    Status::from_header_map(reply.unwrap().headers()).map_or(Ok(Value::Null), Err)
}

fn capped_server() -> Server {
    let server = Server::with_flags(&["--memory-mib", "256", "--threads", "2"]);
    let cap = Some(512 * MIB as u64);
    prlimit(Some(server.process().id()), Resource::Data, Rlimit { current: cap, maximum: cap }).unwrap();
    server
}

#[track_caller]
fn assert_within_budget(server: &Server) {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process().id())).unwrap();
    let peak: usize = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    assert!(peak << 10 < 256 * MIB, "the peak was {peak} KiB");
    server.create(designed(1)).run(1, bowl);
}

#[test]
fn a_flood_of_entries_in_any_list_is_refused_under_a_memory_cap() {
    let server = capped_server();
    let empties = |number| flood(&field(number, &[]));
    let tiny_struct = field(1, &field(1, b"x"));
    let nested = (0..20).fold(vec![0; 20_000], |inner, _| field(6, &field(1, &inner)));
    for (method, message, word) in [
        ("TellBatch", empties(2), "results: has too many entries; give at most 250000"),
        ("AddCandidates", empties(2), "points: has too many entries; give at most 1000000"),
        ("Predict", empties(2), "points: has too many entries; give at most 10000"),
        ("Renew", field(2, &flood(&[1])), "trials"),
        ("Ask", empties(8), "shared"),
        ("Ask", empties(10), "narrow"),
        ("Tell", empties(8), "labels"),
        ("Tell", field(3, &empties(1)), "entries"),
        ("CreateStudy", field(1, &empties(2)), "parameters"),
        ("CreateStudy", field(1, &empties(3)), "objectives"),
        ("CreateStudy", field(1, &empties(4)), "constraints"),
        ("CreateStudy", field(1, &empties(5)), "forbidden"),
        ("CreateStudy", field(1, &empties(7)), "limits"),
        ("UpdateStudy", field(2, &field(2, &field(5, &empties(1)))), "options"),
        // Within each list's own limit, but not together.
        ("CreateStudy", field(1, &flood(&field(2, &field(5, &field(1, &[]).repeat(10_000))))), "memory"),
        ("AddCandidates", field(2, &tiny_struct).repeat(1_000_000), "memory"),
        ("Tell", field(3, &field(1, &field(2, &nested))), "nests"),
        ("Tell", field(7, &vec![b'n'; REQUEST_BYTES]), "64 MiB"),
    ] {
        assert_refused(send(&server, method, &message), Code::InvalidArgument, word);
    }
    assert_within_budget(&server);
}

#[test]
fn large_requests_that_come_at_once_are_refused_beyond_the_room_for_them() {
    let (server, message) = (capped_server(), field(2, &[]).repeat(10 * MIB));
    let codes = at_once(24, |_| send(&server, "TellBatch", &message).unwrap_err().code());
    assert!(codes.iter().all(|code| [Code::InvalidArgument, Code::ResourceExhausted].contains(code)), "{codes:?}");
    assert_within_budget(&server);
}
