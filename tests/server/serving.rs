//! Starting up, reflection and health.

use std::fs;

use prost::Message;
use prost_reflect::DescriptorPool;
use prost_types::FileDescriptorProto;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use tempfile::TempDir;
use tonic_reflection::pb::v1::{ServerReflectionResponse, server_reflection_response::MessageResponse};

use crate::harness::*;

const REFLECTION: [&str; 2] = [
    "grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
    "grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
];

#[test]
fn the_server_says_where_it_listens_and_stores() {
    let directory = TempDir::new().unwrap();
    let store = directory.path().join("my studies?.db");
    let process = Process::spawn(&store, &[]).unwrap();
    let port: u16 = process.address().strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
    let expected = format!("asktell is listening on 127.0.0.1:{port} and storing studies in {}\n", store.display());
    assert_eq!(process.greeting, expected);
    assert!(port != 0 && store.is_file());
}

#[test]
fn a_second_server_on_one_file_refuses_to_start() {
    let study = Server::on(&Store::sqlite()).create(minimize(cube(1)));
    let complaint = Process::spawn(&study.server.store().location, &[]).unwrap_err();
    assert!(complaint.contains("studies.db"), "{complaint}");

    let trials = study.run(2, bowl);
    study.server.restart();
    assert_eq!(study.trials(), trials);
}

#[test]
fn a_file_that_is_not_a_store_is_refused_untouched() {
    let directory = TempDir::new().unwrap();
    let (table, database) = (directory.path().join("results.csv"), directory.path().join("inventory.db"));
    fs::write(&table, "temperature,yield\n60,71.5\n".repeat(100)).unwrap();
    block_on(async {
        let options = SqliteConnectOptions::new().filename(&database).create_if_missing(true);
        let mut connection = options.connect().await.unwrap();
        sqlx::query("CREATE TABLE bottles (name TEXT)").execute(&mut connection).await.unwrap();
        connection.close().await.unwrap();
    });

    for file in [table, database] {
        let before = fs::read(&file).unwrap();
        let complaint = Process::spawn(&file, &[]).unwrap_err();
        assert!(complaint.contains(file.to_str().unwrap()), "{complaint}");
        assert!(fs::read(&file).unwrap() == before, "{} was changed", file.display());
    }
}

#[test]
fn the_health_service_reports_serving() {
    let server = Server::start();
    for service in ["", "asktell.v1.Optimizer"] {
        assert_eq!(server.call("grpc.health.v1.Health/Check", json!({"service": service}))["status"], "SERVING");
    }
}

#[test]
fn both_versions_of_reflection_list_the_services() {
    let server = Server::start();
    for method in REFLECTION {
        let reply = server.call(method, json!({"list_services": ""}));
        let names = column(reply["list_services_response"]["service"].list(), "name");
        assert!(names.contains(&json!("asktell.v1.Optimizer")), "{reply}");
        assert!(names.contains(&json!("grpc.health.v1.Health")), "{reply}");
    }
}

/// Adds the file that `request` finds to the pool, after the files that it imports.
fn fetch(server: &Server, method: &str, request: Value, pool: &mut DescriptorPool) {
    let reply = server.send(method, message(method, request)).unwrap();
    // The two versions are the same on the wire.
    let reply = reply.transcode_to::<ServerReflectionResponse>().unwrap().message_response;
    let Some(MessageResponse::FileDescriptorResponse(files)) = reply else { panic!("{reply:?}") };
    let file = FileDescriptorProto::decode(&files.file_descriptor_proto[0][..]).unwrap();
    for import in &file.dependency {
        fetch(server, method, json!({"file_by_filename": import}), pool);
    }
    pool.add_file_descriptor_proto(file).unwrap();
}

#[test]
fn both_versions_of_reflection_give_the_whole_api_with_its_comments() {
    let server = Server::start();
    for method in REFLECTION {
        let mut pool = DescriptorPool::new();
        fetch(&server, method, json!({"file_containing_symbol": "asktell.v1.Optimizer"}), &mut pool);
        let service = pool.get_service_by_name("asktell.v1.Optimizer").unwrap();
        assert!(service.methods().any(|method| method.name() == "Ask"));
        for file in pool.files().filter(|file| file.package_name() == "asktell.v1") {
            let locations = &file.file_descriptor_proto().source_code_info.as_ref().unwrap().location;
            assert!(locations.iter().any(|location| !location.leading_comments().is_empty()), "{}", file.name());
        }
    }
}
