//! Studies that have grown large, and more of them than memory holds.

use prost::Message;

use super::*;

#[test]
fn a_round_works_after_100_results_and_after_100_000() {
    let study = Study::start(minimize(cube(8)));
    let points = spread(100_000, 8);
    for [from, to] in [[0, 100], [100, 1_000], [1_000, 10_000], [10_000, 100_000]] {
        study.import_from(&points[from..to], bowl);
        assert_ne!(study.run(1, bowl)[0]["chosen_by"], "initial");
    }
    study.server.restart();
    study.assert_counts(json!({"completed": 100_004}));
}

#[test]
fn a_log_longer_than_one_reading_is_folded_whole() {
    let study = Study::start(designed(1));
    let trials = at_once(50, |_| study.run(21, bowl)).concat();
    study.server.restart();
    let stored = study.trials();
    assert!(stored.len() == 1_050 && trials.iter().all(|trial| stored[trial["id"].num() as usize - 1] == *trial));
}

#[test]
fn under_a_tiny_memory_budget_studies_that_take_turns_suggest_the_same() {
    let run = |memory: &str| {
        let server = Server::with_flags(&["--memory-mib", memory]);
        let studies: Vec<_> = (0..6).map(|seed| server.create(minimize(cube(3)).with(json!({"seed": seed})))).collect();
        studies.iter().for_each(|study| study.import_from(&spread(60, 3), bowl));
        let points: Vec<_> = studies.iter().cycle().take(18).map(|study| points_of(&study.run(1, bowl))).collect();
        (points, metric(&server, "asktell_loaded_studies").unwrap())
    };
    let ((roomy, all), (cramped, few)) = (run("1024"), run("1"));
    assert!(all == 6.0 && few < all, "{few} of {all} stayed in memory");
    assert_eq!(cramped, roomy);
}

#[test]
fn more_than_one_message_holds_is_listed_and_watched_whole() {
    let study = Study::start(designed(20));
    let round = || {
        let request = json!({"study": study.spec["name"]});
        let asked = study.server.send("Ask", message("Ask", request.clone())).unwrap();
        let result = request.with(json!({"trial": to_json(&asked)["trials"][0]["id"], "metrics": {"y": 1}}));
        asked.encoded_len() + study.server.send("Tell", message("Tell", result)).unwrap().encoded_len()
    };
    let bytes_at_first = round();
    spread(30_000, 20).chunks(5_000).for_each(|points| study.import_from(points, bowl));

    let pages = study.trial_pages(json!({"page_size": 30_000}));
    assert!(pages.len() > 1 && pages.iter().flatten().map(|trial| trial["id"].num() as u32).eq(1..=30_001));
    // The first trial was asked, then told.
    let watched = watch(&study, &Value::Null).skip(1).take(30_001).map(|change| change.unwrap()["trial"].take());
    assert!(watched.eq(pages.into_iter().flatten()));
    // Ids and times vary a little in length.
    assert!(round() <= bytes_at_first + 16);
}

#[test]
fn an_update_cannot_leave_a_spec_that_no_reply_holds() {
    let options: Vec<_> = (0..900).map(|index| format!("{index:04000}")).collect();
    let study =
        Study::start(minimize([json!({"name": "sequence", "categorical": {"options": options}}), integer("n", 0, 9)]));
    let forbidden: Vec<_> = options[..300].iter().map(|option| json!({"sequence": option, "n": 0})).collect();
    let update = json!({"spec": {"forbidden": forbidden}, "update_mask": "forbidden"});
    assert_refused(study.try_call("UpdateStudy", update), Code::InvalidArgument, "4 MiB");
    assert_eq!(study.server.studies()[0]["revision"], 1);
}
