//! `asktell copy`.

use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering},
};

use super::*;

/// What it printed, or its complaint.
pub fn copy(from: &Store, to: &Store) -> Result<String, String> {
    let output = clean_command(BINARY).args(["copy", "--from", &from.location, "--to", &to.location]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn a_copy_in_any_direction_answers_and_goes_on_as_its_source_would() {
    for (from, to) in (0..Store::each().len()).flat_map(|from| Store::each().into_iter().map(move |to| (from, to))) {
        let source = Server::on(&Store::each()[from]);
        let (study, deleted) = (source.create(minimize(cube(2))), source.create(designed(1)));
        deleted.ask(4);
        deleted.call("DeleteStudy", json!({}));
        study.run(8, bowl);
        let (request, cursor) =
            (json!({"request_id": "r", "lease": "600s"}), watch(&study, &Value::Null).nth(15).unwrap().unwrap());
        let pending = study.call("Ask", request.clone())["trials"][0].take();
        assert!(copy(source.store(), &to).unwrap().starts_with("copied 1 study from"));

        let twin = through(&Server::on(&to), &study);
        assert_eq!(twin.server.studies(), source.studies());
        assert_eq!(twin.trials()[..8], study.trials()[..8]);
        let repeated = twin.call("Ask", request)["trials"][0].take();
        assert!(repeated["id"] == pending["id"] && repeated["expires_at"].is_string());
        assert_eq!(watch(&twin, &cursor["cursor"]).next().unwrap().unwrap()["trial"]["id"], pending["id"]);
        assert_eq!(points_of(&twin.ask(2)), points_of(&study.ask(2)));
        assert_eq!(twin.server.create(deleted.spec.clone()).ask_one()["id"], 5);
    }
}

#[test]
fn a_copy_of_a_busy_store_is_of_one_moment() {
    for store in Store::each() {
        let server = Server::on(&store);
        let (first, second) = (server.create(designed(1)), server.create(designed(1)));
        let is_done = AtomicBool::new(false);
        let copies = at_once(2, |index| {
            while index == 0 && !is_done.load(Ordering::Relaxed) {
                first.call("Ask", json!({"lease": "600s"}));
                second.call("Ask", json!({"lease": "600s"}));
            }
            let take =
                |_| Some((count(&second, "pending"), Store::sqlite())).filter(|(_, to)| copy(&store, to).is_ok());
            let copies: Vec<_> = (0..5 * index).map(take).collect();
            is_done.store(true, Ordering::Relaxed);
            copies
        });
        for (acknowledged, copied) in copies.concat().into_iter().map(Option::unwrap) {
            assert_eq!(
                copied.number("SELECT count(*) FROM events"),
                copied.number("SELECT sum(head + 1) FROM studies")
            );
            let server = Server::on(&copied);
            let [first, second] = [&first, &second].map(|study| count(&through(&server, study), "pending"));
            assert!(second >= acknowledged && [0.0, 1.0].contains(&(first - second)), "{first} and {second}");
            assert_eq!(copied.number("SELECT count(*) FROM leases") as f64, first + second);
        }
    }
}

#[test]
fn a_copy_overwrites_nothing_and_makes_nothing_of_a_missing_source() {
    let source = Server::on(&Store::sqlite()).create(designed(1)).server.store().clone();
    for target in Store::each() {
        let study = Server::on(&target).create(designed(2));
        let before = study.server.studies();
        study.server.kill();
        assert!(copy(&source, &target).unwrap_err().contains("has been used already"));
        study.server.restart();
        assert_eq!(study.server.studies(), before);
    }
    for missing in Store::each() {
        let target = Store::sqlite();
        copy(&missing, &target).unwrap_err();
        assert!(!fs::exists(&missing.location).unwrap() && !fs::exists(&target.location).unwrap());
    }
}

#[test]
fn a_store_in_the_first_format_is_copied_without_being_changed() {
    let (old, bytes) = (Store::sqlite(), include_bytes!("../stored/0.1.db"));
    fs::write(&old.location, bytes).unwrap();
    let copies = Store::each();
    copies.iter().for_each(|target| drop(copy(&old, target).unwrap()));
    assert!(fs::read(&old.location).unwrap() == bytes);
    let original = Study { server: Server::on(&old), spec: json!({"name": "coupling"}) };
    for server in copies.iter().map(Server::on) {
        assert_eq!(
            (server.studies(), through(&server, &original).trials()),
            (original.server.studies(), original.trials())
        );
        let asked = through(&server, &original).call("Ask", json!({}));
        assert_eq!(asked["trials"].list().len(), 1);
    }
}
