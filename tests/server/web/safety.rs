//! Other sites, tokens, and users' text.

use prost::Message;

use super::*;

const FORMS: [&str; 5] = ["/new", "/studies/s/ask", "/studies/s/tell", "/studies/s/trials/1", "/studies/s/trials/new"];
const FIELDS: [(&str, &str); 4] = [("request", "a"), ("1.metrics.y", "1"), ("metrics.y", "1"), ("parameters.x0", "1")];

#[test]
fn another_site_can_neither_read_nor_change() {
    let (study, visitor) = start(minimize(cube(1)));
    study.ask_one();
    let rebound = visitor.with("host", "evil.example").with("origin", "http://evil.example");
    let strangers = [
        visitor.with("origin", "http://evil.example"),
        visitor.with("origin", "http://127.0.0.1:1"),
        visitor.with("origin", "null"),
        visitor.with("origin", "").with("sec-fetch-site", "same-site"),
        rebound.with("sec-fetch-site", "same-origin"),
        visitor.with("origin", "").with("host", "localhost.evil.example"),
    ];
    for stranger in &strangers {
        assert!(["/", "/studies/s/trials.csv"].iter().all(|path| stranger.get(path).status == 403));
        assert!(FORMS.iter().all(|path| stranger.post(path, &FIELDS).status == 403));
    }
    let linked = visitor.with("origin", "").with("sec-fetch-site", "cross-site").with("sec-fetch-dest", "document");
    assert_eq!((linked.get("/").status, linked.post(FORMS[1], &FIELDS).status), (200, 403));
    assert_eq!(visitor.with("origin", "").post(FORMS[1], &FIELDS).status, 403);
    for host in ["localhost:8080", "[::1]:8080", "192.0.2.1"] {
        assert_eq!(visitor.with("origin", "").with("host", host).get("/").status, 200);
    }
    study.assert_counts(json!({"pending": 1}));
}

#[test]
fn a_page_cannot_reach_grpc_through_the_shared_port() {
    let (study, visitor) = start(minimize(cube(1)));
    let request = message("DeleteStudy", json!({"study": "s"})).encode_to_vec();
    let frame = [vec![0, 0, 0, 0, request.len() as u8], request].concat();
    for kind in ["text/plain", "application/grpc"] {
        let page = visitor.with("content-type", kind).send("POST", "/asktell.v1.Optimizer/DeleteStudy", frame.clone());
        assert_eq!(page.status, 404);
    }
    assert_eq!(study.server.studies().len(), 1);
}

#[test]
fn every_response_carries_the_policy() {
    let (_study, visitor) = start(minimize(cube(1)));
    for path in ["/", "/live.js", "/studies/s/panels/summary", "/studies/none", "/nowhere"] {
        let page = visitor.get(path);
        let policy = page.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'"), "{path}");
        assert!(!policy.contains("unsafe") && page.header("x-content-type-options") == "nosniff", "{path}");
    }
}

#[test]
fn tokens_decide_who_reads_and_who_changes() {
    let server = Server::with_env(&[], &[("ASKTELL_TOKEN", "full;=+token"), ("ASKTELL_READ_TOKEN", "read-token")]);
    let study = server.create(minimize(cube(1)).with(json!({"name": "s"})));
    study.ask_one();
    let visitor = Visitor::new(&server).with("host", "lab.example").with("origin", "https://lab.example");
    let sign_in = |token, next| visitor.post("/sign-in", &[("token", token), ("next", next)]);
    let holding =
        |page: &Page| visitor.with("cookie", &format!("a=b; {}", page.header("set-cookie").split(';').next().unwrap()));

    for stranger in [visitor.clone(), visitor.with("cookie", "asktell-0=guess")] {
        for rest in VIEWS.iter().chain(&["/trials.csv"]) {
            stranger.get(&format!("/studies/s{rest}")).refuses(401, "Sign in");
        }
        assert!(stranger.get("/").status == 401 && FORMS.iter().all(|path| stranger.post(path, &FIELDS).status == 401));
    }
    assert_eq!(sign_in("guess", "/").refuses(401, "does not know this token").header("set-cookie"), "");

    let admitted = sign_in("read-token", "/studies/s/map");
    assert_eq!(admitted.redirect(), "/studies/s/map");
    assert!(admitted.header("set-cookie").ends_with("HttpOnly; SameSite=Lax; Secure"));
    let pass = admitted.header("set-cookie").split(['=', ';']).nth(1).unwrap().to_owned();
    let listed = server.client().with_token(Some(&pass)).try_call("ListStudies", json!({}));
    assert_eq!(listed.unwrap_err().code(), tonic::Code::Unauthenticated, "other ports of the host get the cookie too");
    let reader = holding(&admitted);
    assert!(!view(&reader, "/run").says("read-only").text().contains("Save results"));
    FORMS.iter().for_each(|path| _ = reader.post(path, &FIELDS).refuses(403, "read-only"));
    study.assert_counts(json!({"pending": 1}));

    let admitted = sign_in("full;=+token", "//evil.example");
    assert_eq!(admitted.redirect(), "/");
    assert_eq!(holding(&admitted).with("origin", "https://evil.example").post(FORMS[2], &FIELDS).status, 403);
    holding(&admitted).post(FORMS[2], &FIELDS).redirect();
    study.assert_counts(json!({"completed": 1}));
    assert!(holding(&admitted).post("/sign-out", &[]).header("set-cookie").contains("Max-Age=0"));
}

#[test]
fn names_and_notes_stay_text() {
    let marked = |what: &str| format!("\"><xss {what}>");
    let (amount, y, z) = (marked("amount"), marked("y"), marked("z"));
    let (study, visitor) = start(json!({
        "parameters": [
            real(&amount, 0.0, 1.0).with(json!({"unit": marked("unit")})),
            categorical(&marked("kind"), &[&marked("a"), &marked("b")]),
        ],
        "objectives": [objective(&y, "MINIMIZE"), objective(&z, "MAXIMIZE")],
        "labels": {marked("label"): marked("text")},
    }));
    let trials = study.call("Ask", json!({"count": 7, "worker": marked("worker")}));
    for trial in &trials["trials"].list()[..6] {
        let metrics = json!({&y: trial["parameters"][&amount], &z: trial["id"], marked("extra"): 1});
        study.call(
            "Tell",
            json!({"trial": trial["id"], "metrics": metrics, "note": marked("note"), "labels": {&y: &z}}),
        );
    }
    study.call("Amend", json!({"trial": 1, "metrics": {&z: 0}, "reason": marked("reason")}));
    let mut pages: Vec<Page> = VIEWS.iter().map(|rest| view(&visitor, rest)).collect();
    pages.push(visitor.post(FORMS[2], &[("request", &y), (&format!("7.metrics.{y}"), &z)]));
    pages.push(visitor.post("/new", &[("name", &y), ("parameters.0.values", "</textarea><xss>")]));
    pages.push(visitor.get("/studies/%3Cxss%3E"));
    for page in pages {
        assert!(!page.body.contains("<xss") && page.body.contains("&lt;xss"), "{}", page.body);
    }
}
