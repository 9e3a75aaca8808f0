//! What the views show.

use super::*;

fn grid(side: usize) -> Vec<Value> {
    let at = |step: usize| step as f64 / (side - 1) as f64;
    (0..side * side).map(|index| json!({"x0": at(index / side), "x1": at(index % side)})).collect()
}

#[test]
fn a_new_study_says_what_to_do_next() {
    let server = Server::start();
    let visitor = Visitor::new(&server);
    visitor.get("/").says("No studies yet");
    let study = server.create(minimize(cube(2)).with(json!({"name": "s"})));
    for rest in ["", "/trials", "/workers", "/panels/map", "/panels/accuracy"] {
        view(&visitor, rest).says("Ask for experiments");
    }
    let trial = study.ask_one();
    view(&visitor, "").says("Enter the pending results");
    study.tell(&trial, 4.0);
    view(&visitor, "/panels/best").says("With only 1 result, this is a first guess. Run more experiments");
    visitor.get("/studies/s/trials/2").refuses(404, "no trial 2");
    visitor.get("/studies/t").refuses(404, "no study named t");
}

#[test]
fn the_list_is_paged_and_each_row_follows_its_study() {
    let (study, visitor) = start(maximize(cube(1)).with(json!({"budget": 9})));
    (10..40)
        .for_each(|number| drop(study.server.create(minimize(cube(1)).with(json!({"name": format!("a{number}")})))));
    let first = visitor.get("/");
    let second = visitor.get(&format!("/?after={}", first.between("/?after=", "\"")[0]));
    assert_eq!([&first, &second].map(|page| page.between("<tr data-panel", ">").len()), [25, 6]);

    let seen = visitor.with("if-none-match", view(&visitor, "/panels/standing").header("etag"));
    assert_eq!(seen.get("/studies/s/panels/standing").status, 304);
    study.ask(4).iter().zip([1.5, 7.25, 3.0]).for_each(|(trial, y)| drop(study.tell(trial, y)));
    view(&seen, "/panels/standing").says("3 completed · budget 9 1 7.25 y");
}

#[test]
fn progress_and_the_front_count_only_trials_within_the_limits() {
    let objectives = [objective("y", "MINIMIZE"), objective("z", "MAXIMIZE")];
    let (study, visitor) =
        start(minimize(cube(1)).with(json!({"objectives": objectives, "limits": [{"metric": "w", "max": 1}]})));
    let trials = study.ask(6);
    for (trial, [y, z, w]) in trials.iter().zip([[5, 9, 0], [6, 1, 0], [1, 20, 2], [3, 2, 0], [4, 5, 1]]) {
        study.call("Tell", json!({"trial": trial["id"], "metrics": {"y": y, "z": z, "w": w}}));
    }
    study.close(&trials[5], "INFEASIBLE");
    let progress = view(&visitor, "/panels/progress");
    assert_eq!(["best", "hollow", "failed"].map(|class| progress.marked(class)), [vec![1, 4], vec![3], vec![6]]);
    view(&visitor, "/panels/summary").says("Best y 3 trial 4 Best z 9 trial 1");
    let mut front = view(&visitor, "/panels/best").says("Pareto front").marked("best");
    front.sort_unstable();
    assert_eq!(front, [1, 4, 5]);
}

#[test]
fn the_model_is_shown_as_the_api_gives_it() {
    let (study, visitor) = start(minimize(cube(2)));
    study.import_from(&grid(5), bowl);
    let best = study.call("Best", json!({}))["recommended"][0].take();
    let page = view(&visitor, "/panels/best");
    page.says(&format!("Best tried trial {}", best["trial"]));
    let belief = &best["metrics"]["y"];
    let shown = page.between("<strong>", "<")[0].parse().unwrap();
    assert_near(shown, belief["estimate"].num(), (belief["high"].num() - belief["low"].num()) / 10.0, "the estimate");

    let importance = study.call("Diagnose", json!({}))["metrics"]["y"]["importance"].take();
    let effects = view(&visitor, "/panels/effects");
    assert_eq!(effects.between("<meter value=\"", "\""), ["x0", "x1"].map(|name| importance[name].num().to_string()));
    assert_eq!(effects.between("<polygon", ">").len(), 2);

    // The cells run row by row from the bottom left. The bowl is highest in the last, and lowest at x0 = 0.3.
    let map = view(&visitor, "/panels/map?x=x0&y=x1");
    let green = |cell: &&str| u8::from_str_radix(&cell.split("fill=\"#").nth(1).unwrap()[2..4], 16).unwrap();
    let greens: Vec<u8> = map.between("<rect", ">").iter().take(41 * 41).map(green).collect();
    assert!(greens[12] < 10 && greens[12] < greens[0] && greens[0] < greens[40] && greens[41 * 41 - 1] > 225);
    assert_eq!((map.marked("result").len(), map.marked("star")), (25, vec![best["trial"].num() as u32]));

    study.call("Amend", json!({"trial": 13, "metrics": {"y": 6.5}}));
    assert_eq!(view(&visitor, "/panels/accuracy").marked("surprising"), [13]);
    view(&visitor, "/panels/effects").says("trial 13 is far from");
}

#[test]
fn axes_bear_names_units_and_log_scales() {
    let dose = log_real("dose", 0.001, 10.0).with(json!({"unit": "mg"}));
    let (study, visitor) = start(minimize([dose, categorical("salt", &["NaCl", "KBr"])]));
    study.run(4, |point| point["dose"].num().ln());
    for rest in ["/panels/effects", "/panels/map"] {
        view(&visitor, rest).says("0.001 0.01 0.1 1 10").says("dose (mg), log scale").says("NaCl KBr");
    }
}

#[test]
fn the_table_sorts_filters_pages_and_downloads() {
    let (study, visitor) = start(minimize(cube(2)));
    study.import(grid(8).into_iter().zip((1..=64).map(|id| f64::from(id * 37 % 64))));
    study.close(&study.call("Ask", json!({"fixed": {"x0": 0.5, "x1": 0.5}}))["trials"][0], "INFEASIBLE");
    let ids = |query: &str| -> Vec<u32> {
        let page = view(&visitor, &format!("/trials?{query}"));
        page.between("<a href=\"/studies/s/trials/", "\"").iter().skip(1).map(|id| id.parse().unwrap()).collect()
    };
    assert_eq!(ids("page=0&sort=99"), Vec::from_iter((16..=65).rev()));
    let mut by_result = Vec::from_iter(1..=65);
    by_result.sort_by_key(|id| (*id == 65, id * 37 % 64));
    assert_eq!([ids("sort=2&order=ascending"), ids("sort=2&order=ascending&page=9")].concat(), by_result);
    assert_eq!(ids("state=failed"), [65]);

    let file = view(&visitor, "/trials.csv");
    assert_eq!(file.header("content-disposition"), "attachment; filename=\"s.csv\"");
    let mut table = csv::Reader::from_reader(file.body.as_bytes());
    let y = table.headers().unwrap().iter().position(|name| name == "y").unwrap();
    let results: Vec<String> = table.records().map(|row| row.unwrap()[y].into()).collect();
    assert_eq!((results.len(), results[1].as_str(), results[64].as_str()), (65, "10", ""));
}

#[test]
fn looking_changes_no_suggestion() {
    let suggestions = |is_watched: bool| {
        let (study, visitor) = start(minimize(cube(2)).with(json!({"initial_trials": 3})));
        for _ in 0..6 {
            study.run(1, bowl);
            VIEWS.iter().filter(|_| is_watched).for_each(|rest| drop(view(&visitor, rest)));
        }
        points_of(&study.trials())
    };
    assert_eq!(suggestions(true), suggestions(false));
}

#[test]
fn no_view_grows_with_the_study() {
    let (study, visitor) = start(minimize(cube(2)).with(json!({"initial_trials": 100_000})));
    study.import_from(&grid(140), bowl);
    study.ask(1_000);
    for rest in VIEWS {
        let bytes = view(&visitor, rest).body.len();
        assert!(bytes < 300_000, "{rest} takes {bytes} bytes");
    }
}

#[test]
fn odd_studies_open_in_every_view() {
    let many: Vec<String> = (0..600).map(|index| format!("ligand {index}")).collect();
    let many = categorical("x0", &many.iter().map(String::as_str).collect::<Vec<_>>());
    let mixture = json!({"constraints": [{"coefficients": {"x0": 1, "x1": 1, "x2": 1}, "min": 1, "max": 1}]});
    let cases = [
        (minimize(cube(1)), [7.0; 5]),
        (minimize([many, discrete("x1", &[5.0])]), [0.0, 1.0, 2.0, 3.0, 4.0]),
        (maximize([real("x0", -1e300, 1e300), log_real("x1", 1e-200, 1e200)]), [-1.7e308, 1.7e308, 0.0, 1e-300, 1.0]),
        (minimize(cube(3)).with(mixture), [1e-30, 2e-30, 3e-20, 1e-9, 5e-30]),
        (minimize(cube(13)).with(json!({"objectives": [objective("y", "LEARN")]})), [1.0, 2.0, 3.0, 2.0, 1.0]),
    ];
    for (spec, results) in cases {
        let (study, visitor) = start(spec);
        study.ask(5).iter().zip(results).for_each(|(trial, y)| drop(study.tell(trial, y)));
        for rest in VIEWS {
            assert!(!view(&visitor, rest).body.contains("NaN"), "{rest} of {}", study.spec["objectives"]);
        }
    }
}

#[test]
fn the_map_of_a_mixture_with_steps_has_no_false_gaps() {
    let parameters = ["x0", "x1", "x2", "x3"].map(|name| stepped(name, 0.0, 1.0, 0.05));
    let mixture = json!({"constraints": [{"coefficients": {"x0": 1, "x1": 1, "x2": 1}, "min": 1, "max": 1}]});
    let (study, visitor) = start(minimize(parameters).with(mixture));
    study.run(8, bowl);
    assert!(!view(&visitor, "/panels/map?x=x0&y=x3").text().contains("ruled out"));
    view(&visitor, "/panels/map?x=x0&y=x1").says("ruled out");
}
