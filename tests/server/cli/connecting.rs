//! Outages, tokens and TLS.

use super::*;

#[test]
fn an_outage_has_its_own_exit_code() {
    let study = Study::start(reaction());
    let relay = Relay::to(&study.server);
    let shell = Shell::at(&relay.address);
    shell.run("show other").exits(1, "none named");
    relay.point_at(None);
    shell.run("show s --retry-for 0.2").exits(3, "cannot reach the server");
    shell.run("show s --retry-for 0 --json").exits(3, r#""error":"outage""#);
    shell.ok(&format!("--server {} show s", study.server.address()));
    shell.run(&format!("show s --server ftp://{}", relay.address)).exits(2, "is not an address");
}

#[test]
fn a_change_whose_reply_is_lost_takes_effect_once() {
    let study = Study::start(reaction());
    let relay = Relay::to(&study.server);
    let shell = Shell::at(&relay.address);
    for line in ["ask s --worker marker", "tell s new temp=30 solvent=DMF y=1 --note marker"] {
        relay.lose_reply_with("marker");
        shell.ok(line);
        assert!(relay.has_lost_it());
    }
    relay.lose_reply_with("outside_bounds");
    shell.import("s", "temp,solvent,y\n500,DMF,2").says("1 new trial of past data");
    assert!(relay.has_lost_it());
    assert_eq!(study.trials().len(), 3);

    relay.lose_reply_with("marker");
    let line = "tell s new temp=40 solvent=DMF y=1 --note marker --retry-for 0";
    let advice = shell.run(line).exits(3, "--request-id").err;
    shell.ok(&format!("{line} {}", advice.split_once("add ").unwrap().1));
    assert_eq!(study.trials().len(), 4);
}

#[test]
fn watch_shows_each_change_once_across_a_restart() {
    let study = Study::start(reaction());
    let relay = Relay::to(&study.server);
    let shell = Shell::at(&relay.address);
    let trial = study.ask_one();
    let watch = shell.spawn("watch s --json", &[]);
    wait_until(|| watch.out().lines().count() == 1);
    relay.point_at(None);
    study.server.restart();
    study.tell(&trial, 1.0);
    relay.point_at(Some(&study.server));
    wait_until(|| watch.out().contains("COMPLETED"));
    shell.ok("delete s --yes");
    let changes = watch.end().exits(1, "").out;
    let states: Vec<Value> =
        changes.lines().map(|line| line.parse::<Value>().unwrap()["trial"]["state"].take()).collect();
    assert_eq!(states, ["PENDING", "COMPLETED"]);
}

const TOKEN: &str = "a-full-token-for-this-test";
const READ_TOKEN: &str = "a-read-token-for-this-test";

#[test]
fn the_token_comes_from_the_environment_or_a_file_and_is_never_shown() {
    let server = Server::with_env(&[], &[("ASKTELL_TOKEN", TOKEN), ("ASKTELL_READ_TOKEN", READ_TOKEN)]);
    server.create(reaction());
    let mut shell = Shell::at(&server.address());
    shell.run("show s").exits(1, "ASKTELL_TOKEN");
    shell.env.push(("ASKTELL_TOKEN", READ_TOKEN.into()));
    shell.ok("show s");
    shell.run("ask s --json").exits(1, "denied");
    shell.write("token", format!("{TOKEN}\r\n"));
    shell.ok("ask s --token-file token");
    assert!(!shell.ok("ask --help").contains(READ_TOKEN));
    assert!(!shell.run(&format!("ask s --token-file {TOKEN}")).exits(1, "--token-file").err.contains(TOKEN));
    shell.env.extend(["ASKTELL_READ_TOKEN", "ASKTELL_STORE"].map(|name| (name, READ_TOKEN.into())));
    shell.spawn("run s --trials 1 --token-file token -- sh -c", &["env > env; echo 1"]).end().exits(0, "");
    assert!(shell.read("env").contains("ASKTELL_TRIAL=2") && !shell.read("env").contains(READ_TOKEN));
}

#[test]
fn tls_trusts_only_the_given_certificate() {
    let issue = || rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (own, other, mut shell) = (issue(), issue(), Shell::at(""));
    shell.write("cert.pem", own.cert.pem());
    shell.write("key.pem", own.signing_key.serialize_pem());
    shell.write("other.pem", other.cert.pem());
    let [cert, key, store] = ["cert.pem", "key.pem", "studies.db"].map(|name| shell.folder.path().join(name));
    let flags = ["--tls-cert", cert.to_str().unwrap(), "--tls-key", key.to_str().unwrap()];
    let server = Process::spawn(&store, &flags).unwrap();
    shell.env = vec![("ASKTELL_SERVER", format!("https://{}", server.address())), ("ASKTELL_RETRY_FOR", "0".into())];
    shell.ok("list --ca-file cert.pem");
    shell.ok(&format!("list --ca-file cert.pem --server {}", server.address()));
    shell.run("list --ca-file other.pem").exits(3, "certificate");
    shell.run(&format!("list --server {}", server.address())).exits(3, "https://");
    shell.run(&format!("list --ca-file cert.pem --server http://{}", server.address())).exits(2, "--ca-file");
}
