//! ListStudies and ListTrials.

use crate::harness::*;

fn sizes(pages: &[Vec<Value>]) -> Vec<usize> {
    pages.iter().map(Vec::len).collect()
}

#[test]
fn studies_are_paged_in_the_order_of_their_names() {
    let server = Server::start();
    assert!(server.studies().is_empty());
    for name in ["d", "b", "e", "a", "c"] {
        server.create(minimize(cube(1)).with(json!({"name": name})));
    }
    let pages = server.pages("ListStudies", json!({"page_size": 2}), "studies");
    assert_eq!(sizes(&pages), [2, 2, 1]);
    assert_eq!(column(&column(&pages.concat(), "spec"), "name"), ["a", "b", "c", "d", "e"]);
}

#[test]
fn a_listed_study_is_as_get_study_shows_it() {
    let study = Study::start(minimize(cube(1)));
    let trials = study.ask(10);
    for (trials, state) in [(&trials[..2], "INFEASIBLE"), (&trials[2..5], "ABANDONED")] {
        trials.iter().for_each(|trial| study.close(trial, state));
    }
    study.tell(&trials[5], 1.0);
    study.assert_counts(json!({"pending": 4, "completed": 1, "infeasible": 2, "abandoned": 3}));
    assert_eq!(study.server.studies(), [study.call("GetStudy", json!({}))["study"].take()]);
}

#[test]
fn pages_of_large_studies_fit_a_default_client() {
    let server = Server::start();
    let options: Vec<_> = (0..10_000).map(|i| format!("{i:060}")).collect();
    for _ in 0..8 {
        server.create(minimize([json!({"name": "ligand", "categorical": {"options": options}})]));
    }
    assert_eq!(server.studies().len(), 8);
}

#[test]
fn trials_are_filtered_by_state_and_worker() {
    let study = Study::start(minimize(cube(2)));
    for worker in ["ada", "bo", "ada", "bo", "ada", "ada"] {
        study.call("Ask", json!({"worker": worker}));
    }
    let trials = study.trials();
    study.tell(&trials[0], 1.0);
    study.close(&trials[1], "INFEASIBLE");
    study.close(&trials[4], "ABANDONED");

    for (filter, ids) in [
        (json!({}), vec![1, 2, 3, 4, 5, 6]),
        (json!({"state": "PENDING"}), vec![3, 4, 6]),
        (json!({"state": "COMPLETED"}), vec![1]),
        (json!({"state": "INFEASIBLE"}), vec![2]),
        (json!({"state": "ABANDONED"}), vec![5]),
        (json!({"worker": "bo"}), vec![2, 4]),
        (json!({"worker": "ada", "state": "PENDING"}), vec![3, 6]),
        (json!({"worker": "nobody"}), vec![]),
    ] {
        for page_size in [0, 1, 4] {
            let request = filter.clone().with(json!({"page_size": page_size}));
            assert_eq!(column(&study.trial_pages(request.clone()).concat(), "id"), ids, "{request}");
        }
    }
}

#[test]
fn closing_trials_between_pages_skips_none() {
    let study = Study::start(minimize(cube(1)));
    study.ask(4);
    let first = study.call("ListTrials", json!({"state": "PENDING", "page_size": 2}));
    first["trials"].list().iter().for_each(|trial| study.close(trial, "ABANDONED"));
    let rest = study.trial_pages(json!({"state": "PENDING", "page_token": first["next_page_token"]}));
    assert_eq!(column(&rest.concat(), "id"), [3, 4]);
}

#[test]
fn a_page_holds_1000_trials_by_default() {
    let study = Study::start(minimize(cube(1)));
    study.import_from(&spread(1001, 1), bowl);
    assert_eq!(sizes(&study.trial_pages(json!({}))), [1000, 1]);
}

#[test]
fn a_history_larger_than_one_message_comes_in_pages_that_fit() {
    let study = Study::start(minimize(cube(20)));
    for batch in spread(30_000, 20).chunks(5000) {
        study.import_from(batch, bowl);
    }
    let pages = study.trial_pages(json!({"page_size": 30_000}));
    assert!(pages.len() > 1);
    assert!(pages.iter().flatten().map(|trial| trial["id"].as_u64().unwrap()).eq(1..=30_000));

    let asked = study.call("Ask", json!({}));
    let told = study.call("Tell", json!({"trial": asked["trials"][0]["id"], "metrics": {"y": 1}}));
    for reply in [asked, told] {
        assert!(reply.to_string().len() < 2000, "{reply}");
    }
}
