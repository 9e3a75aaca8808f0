//! Stores that are damaged, foreign or from the future.

use std::fs;

use super::*;

#[test]
fn one_damaged_study_is_named_and_stops_no_other() {
    for store in Store::each() {
        let server = Server::on(&store);
        let damages = [
            ("garbled", "UPDATE events SET body = 'garbage' WHERE position = 2 AND"),
            ("beheaded", "UPDATE events SET body = body || body WHERE position = 0 AND"),
            ("holed", "DELETE FROM events WHERE position = 2 AND"),
            ("cut-short", "DELETE FROM events WHERE position > 3 AND"),
        ];
        let [sound, damaged @ ..] = ["sound", "garbled", "beheaded", "holed", "cut-short"].map(|name| {
            let study = server.create(designed(1).with(json!({"name": name})));
            study.run(2, bowl);
            study.call("Ask", json!({"lease": "1s"}));
            study
        });
        server.kill();
        for (name, damage) in damages {
            store.execute(&format!("{damage} study = (SELECT id FROM studies WHERE name = '{name}')"));
        }
        server.restart();
        for (study, method) in
            damaged.iter().flat_map(|study| ["GetStudy", "Ask", "Watch"].map(|method| (study, method)))
        {
            assert_refused(study.try_call(method, json!({})), Code::DataLoss, study.spec["name"].text());
        }
        eventually("the sound study's lease runs out", || count(&sound, "expired") == 1.0);
        sound.run(1, bowl);
        assert_eq!(server.studies().len(), 5);
        damaged.iter().for_each(|study| drop(study.call("DeleteStudy", json!({}))));
        assert_eq!(server.studies().len(), 1);
    }
}

#[test]
fn a_store_of_a_newer_release_is_refused_untouched() {
    for store in Store::each() {
        Server::on(&store).create(designed(1));
        store.execute("UPDATE _sqlx_migrations SET version = 999 WHERE version = 2");
        let before = fs::read(&store.location).ok();
        let complaint = Process::spawn(&store.location, &[]).unwrap_err();
        assert!(complaint.contains("newer release"), "{complaint}");
        assert!(fs::read(&store.location).ok() == before);
        assert_eq!(store.number("SELECT count(*) FROM _sqlx_migrations WHERE version = 2"), 0);
    }
}

#[test]
fn another_programs_postgresql_tables_are_left_alone() {
    let Some(store) = Store::postgres() else { return };
    store.execute("CREATE TABLE studies (patient TEXT)");
    let complaint = Process::spawn(&store.location, &[]).unwrap_err();
    assert!(complaint.contains("some other program"), "{complaint}");
    assert_eq!(store.number("SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"), 1);
}

#[test]
fn studies_are_listed_alike_on_both_databases_with_todays_spec_and_without_loading() {
    for store in Store::each() {
        let server = Server::on(&store);
        let studies = ["B", "Z", "a-b", "a.c", "a_a", "ab"]
            .map(|name| server.create(designed(1).with(json!({"name": name, "pool": true}))));
        for budget in [5, 6, 6] {
            studies[1].call("UpdateStudy", json!({"spec": {"budget": budget}, "update_mask": "budget"}));
            studies[1].call("AddCandidates", json!({"points": spread(budget, 1)}));
        }
        let expected = studies.each_ref().map(|study| study.call("GetStudy", json!({}))["study"].take());
        assert_eq!([&expected[1]["revision"], &expected[1]["counts"]["candidates"]], [3, 6]);
        server.restart();
        assert_eq!(server.pages("ListStudies", json!({"page_size": 2}), "studies").concat(), expected);
        assert_eq!(metric(&server, "asktell_loaded_studies"), Some(0.0));
        assert_refused(
            server.try_call("ListStudies", json!({"page_token": "a\0"})),
            Code::InvalidArgument,
            "page_token",
        );
    }
}
