//! Asking, telling and correcting by hand.

use super::*;

const ASK: &str = "/studies/s/ask";
const TELL: &str = "/studies/s/tell";

#[test]
fn a_form_sent_twice_at_once_asks_once() {
    let (study, visitor) = start(minimize(cube(2)));
    let ask = |page: &Page| {
        let fields = [("request", page.field("request")), ("count", "3"), ("fixed.x0", "0.25"), ("fixed.x1", "")];
        visitor.post(ASK, &fields).redirect().to_string()
    };
    let page = view(&visitor, "/run");
    std::thread::scope(|scope| [(); 4].map(|()| drop(scope.spawn(|| ask(&page)))));
    study.assert_counts(json!({"pending": 3}));
    assert!(study.trials().iter().all(|trial| trial["parameters"]["x0"] == 0.25 && trial["worker"] == "by hand"));
    ask(&view(&visitor, "/run"));
    study.assert_counts(json!({"pending": 6}));
}

#[test]
fn a_short_or_refused_ask_says_why() {
    let (study, visitor) = start(minimize(cube(1)).with(json!({"budget": 2})));
    let refused = visitor.post(ASK, &[("request", "a"), ("count", "2.5")]);
    assert_eq!(refused.refuses(422, "is not a whole number").field("count"), "2.5");
    visitor.post(ASK, &[("count", "1")]).refuses(422, "request");
    visitor.post(ASK, &[("request", "a"), ("count", "5")]).says("You got 2 experiments. Pending trials hold");
    study.trials().iter().for_each(|trial| drop(study.tell(trial, 1.0)));
    visitor.post(ASK, &[("request", "b")]).says("You got 0 experiments. The study's budget is spent.");
}

#[test]
fn a_plate_is_saved_whole_or_not_at_all() {
    let (study, visitor) = start(minimize(cube(1)));
    study.ask(4);
    let plate = |y| {
        [
            ("request", "a"),
            ("1.metrics.y", "1.5"),
            ("2.metrics.y", " "),
            ("3.state", "failed"),
            ("3.note", "tar"),
            ("4.metrics.y", y),
        ]
    };
    let refused = visitor.post(TELL, &plate("12,5"));
    refused.refuses(422, "Trial 4, y: \"12,5\" is not a number");
    assert_eq!(["1.metrics.y", "3.note", "4.metrics.y"].map(|name| refused.field(name)), ["1.5", "tar", "12,5"]);
    assert!(refused.body.contains("value=\"failed\" selected"));
    assert_eq!(refused.field_at_fault(), Some("4.metrics.y"));
    study.assert_counts(json!({"pending": 4}));

    for _reload in 0..2 {
        visitor.get(visitor.post(TELL, &plate("12.5")).redirect()).says("Saved trial 1 , trial 3 , trial 4");
    }
    let trials = study.trials();
    assert_eq!(column(&trials, "state"), ["COMPLETED", "PENDING", "INFEASIBLE", "COMPLETED"]);
    assert_eq!((trials[3]["metrics"]["y"].num(), trials[2]["note"].text()), (12.5, "tar"));
    visitor.post(TELL, &[("request", "b"), ("2.metrics.y", "")]).refuses(422, "at least one row");
}

#[test]
fn a_result_that_arrived_meanwhile_is_kept_and_so_is_the_one_typed() {
    let (study, visitor) = start(minimize(cube(1)));
    study.tell(&study.ask_one(), 1.0);
    for (path, field) in [(TELL, "1.metrics.y"), ("/studies/s/trials/1", "metrics.y")] {
        let page = visitor.post(path, &[("request", "a"), (field, "2")]);
        assert_eq!(page.refuses(409, "y: 1.0 was recorded meanwhile").field(field), "2");
    }
    assert_eq!(study.best()["metrics"]["y"], 1.0);
}

#[test]
fn an_earlier_result_is_added_once_and_its_form_cannot_be_reused_unawares() {
    let (study, visitor) = start(minimize(cube(1)));
    let add = |request, y| {
        let fields = [("request", request), ("parameters.x0", "3"), ("metrics.y", y), ("errors.y", "0.1")];
        visitor.post("/studies/s/trials/new", &fields)
    };
    for _reload in 0..2 {
        visitor.get(add("a", "4").redirect()).says("trial 1 lies outside the bounds");
    }
    let refused = add("a", "5");
    refused.refuses(409, "saved once already");
    study.assert_counts(json!({"completed": 1}));
    add(refused.field("request"), "5").redirect();
    assert_eq!(column(&study.trials(), "errors"), [json!({"y": 0.1}), json!({"y": 0.1})]);
}

#[test]
fn a_correction_changes_only_what_was_edited() {
    let (study, visitor) = start(minimize(cube(1)));
    study.call("Tell", json!({"trial": study.ask_one()["id"], "metrics": {"y": 815, "mass": 1, "pH": 7}}));
    let correct = |page: &Page, edits: &[(&str, &str)]| {
        let inputs = page
            .between("<input ", ">")
            .into_iter()
            .map(|tag| tag.split("name=\"").nth(1).unwrap().split('"').next().unwrap());
        let fields: Vec<_> = inputs.map(|name| (name, page.field(name))).chain(edits.iter().copied()).collect();
        visitor.get(visitor.post("/studies/s/trials/1", &fields).redirect())
    };
    let left_open = view(&visitor, "/trials/1");
    study.call("Amend", json!({"trial": 1, "metrics": {"mass": 2}}));
    let page = correct(&left_open, &[("metrics.y", "81.5"), ("metrics.pH", ""), ("reason", "decimal point")]);
    page.says("it was pH 7, y 815. decimal point");
    let trial = study.trial(&json!(1));
    assert_eq!((&trial["metrics"], &trial["suggested"]), (&json!({"y": 81.5, "mass": 2}), &Value::Null));

    let page = correct(&page, &[("state", "abandoned")]);
    study.assert_counts(json!({"abandoned": 1}));
    correct(&page, &[("state", "")]);
    study.assert_counts(json!({"completed": 1}));
}

#[test]
fn a_plate_can_share_a_parameter_and_a_row_with_only_a_note_says_what_it_lacks() {
    let (study, visitor) = start(minimize(cube(2)));
    visitor.post(ASK, &[("request", "a"), ("count", "4"), ("shared.x0", "on")]).redirect();
    let points = points_of(&study.trials());
    assert!(points.len() == 4 && points.iter().all(|point| point["x0"] == points[0]["x0"]), "{points:?}");
    visitor.post(TELL, &[("request", "b"), ("1.note", "tar")]).refuses(422, "only a note");
}

#[test]
fn a_correction_never_overwrites_one_that_its_form_did_not_show() {
    let (study, visitor) = start(minimize(cube(1)));
    study.tell(&study.ask_one(), 815.0);
    let correct = |request, y| {
        let fields = [("request", request), ("corrects", "true"), ("was.metrics.y", "815"), ("metrics.y", y)];
        visitor.post("/studies/s/trials/1", &fields)
    };
    correct("first", "81.5").redirect();
    assert_eq!(correct("second", "8.15").refuses(409, "y: 81.5 was recorded meanwhile").field("metrics.y"), "8.15");
    study.call("Amend", json!({"trial": 1, "metrics": {"y": 82}}));
    correct("first", "81.5").redirect();
    assert_eq!(study.best()["metrics"]["y"], 82.0);
}

#[test]
fn a_refused_plate_keeps_a_column_that_the_study_has_dropped() {
    let (study, visitor) = start(minimize(cube(1)));
    study.ask_one();
    study.call(
        "UpdateStudy",
        json!({"update_mask": "objectives", "spec": {"objectives": [objective("z", "MINIMIZE")]}}),
    );
    let refused = visitor.post(TELL, &[("request", "a"), ("1.metrics.y", "1.5")]);
    assert_eq!(refused.refuses(422, "choose the outcome Failed or Not run").field("1.metrics.y"), "1.5");
}

#[test]
fn advice_speaks_of_the_form_and_not_of_the_api() {
    let (study, visitor) = start(minimize(cube(1)).with(json!({"limits": [{"metric": "pH", "max": 7}]})));
    study.ask(4);
    let rows = [("1.metrics.y", "nan"), ("2.metrics.y", "1"), ("3.metrics.y", "1"), ("4.metrics.y", "1")];
    let fields = [&rows[..], &[("request", "a"), ("3.state", "failed"), ("4.state", "abandoned")]].concat();
    let was = [("was.state", "failed"), ("was.metrics.y", "NaN")];
    let correction = [&was[..], &[("request", "b"), ("corrects", "true"), ("metrics.y", "inf")]].concat();
    let pages = [
        visitor.get(visitor.post(TELL, &fields).redirect()),
        visitor.post("/studies/s/trials/1", &correction),
        visitor.post("/studies/s/trials/new", &[("request", "c"), ("parameters.x0", "0"), ("metrics.y", "nan")]),
    ];
    for (page, advice) in pages.iter().zip(["the outcome Measured", "count as measured", "the outcome Failed"]) {
        page.says(advice);
        for word in ["Tell", "Amend", "null", "INFEASIBLE", "ABANDONED", "COMPLETED"] {
            assert!(!page.text().contains(word), "{}", page.text());
        }
    }
}

#[test]
fn an_option_of_two_lines_is_read_as_a_browser_sends_it() {
    let (study, visitor) = start(minimize([categorical("prompt", &["Be brief.\nBe kind.", "Help."])]));
    let fields = [("request", "a"), ("parameters.prompt", "Be brief.\r\nBe kind."), ("metrics.y", "1")];
    visitor.post("/studies/s/trials/new", &fields).redirect();
    assert_eq!(study.best()["parameters"]["prompt"], "Be brief.\nBe kind.");
}
