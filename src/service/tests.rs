//! What no input can bring about in the real binary: numerics that panic, or that stop at a known moment.

use std::{
    assert_matches,
    sync::{Arc, Barrier},
};

use futures_util::FutureExt;
use tempfile::TempDir;
use tokio::task::{spawn, spawn_blocking};

use super::{Error, Resources, Service, ask::Suggest};
use crate::{
    engine::Engine,
    space::{Kind, Parameter, Value},
    store::{Location, Store},
    study::{Ask, Goal, Objective, Report, RequestKey, Spec, Told},
};

async fn service(suggest: Suggest, studies: &[&str]) -> (Arc<Service>, TempDir) {
    let folder = TempDir::new().unwrap();
    let store = Store::open(&Location::Sqlite(folder.path().join("studies.db")), 4).await.unwrap();
    let mut service = Service::new(store, &Resources { cores: 1, memory: 1 << 30, queue: 100 });
    Arc::get_mut(&mut service).unwrap().suggest = suggest;
    for name in studies {
        let x = Parameter {
            name: "x".into(),
            kind: Kind::Discrete { values: (0..100).map(f64::from).collect(), log: false },
            unit: String::new(),
        };
        let y = Objective { name: "y".into(), goal: Goal::Minimize, target: None, reference: None, noise_sd: None };
        service
            .create(Spec {
                name: (*name).into(),
                parameters: vec![x],
                objectives: vec![y],
                budget: Some(10),
                ..Spec::default()
            })
            .await
            .unwrap();
    }
    (service, folder)
}

fn ask(count: u32) -> Ask {
    Ask { count: Some(count), ..Ask::default() }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_in_the_numerics_fails_that_call_alone() {
    let suggest: Suggest = |engine, study, order, count, is_wanted| {
        // From a worker thread, as in a parallel search.
        rayon::join(|| (), || assert!(count != 3, "unlucky"));
        Engine::suggest(engine, study, order, count, is_wanted)
    };
    let (service, _folder) = service(suggest, &["a", "b"]).await;
    // More often than there are places to compute in, so that a place which was not given back would show.
    for round in 1..=6 {
        let (failed, other) = tokio::join!(service.ask("a", ask(3)), service.ask("b", ask(1)));
        assert_matches!(failed.err(), Some(Error::Internal(cause)) if cause.contains("unlucky"));
        assert_eq!(*other.unwrap().receipt.trials, [round]);
        assert_eq!(*service.ask("a", ask(1)).await.unwrap().receipt.trials, [round]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_ask_that_is_cancelled_between_its_computation_and_its_commit_leaves_no_trial() {
    static PAUSE: Barrier = Barrier::new(2);
    let suggest: Suggest = |engine, study, order, count, is_wanted| {
        let proposal = Engine::suggest(engine, study, order, count, is_wanted);
        if count == 5 {
            PAUSE.wait();
            PAUSE.wait();
        }
        proposal
    };
    let (service, _folder) = service(suggest, &["a"]).await;
    let request = Some(RequestKey { id: "once".into(), digest: 0 });
    let (asker, cancelled) = (service.clone(), Ask { request: request.clone(), ..ask(5) });
    let asking = spawn(async move { asker.ask("a", cancelled).await });
    spawn_blocking(|| PAUSE.wait()).await.unwrap();

    let number = |name: &str| [(name.into(), Some(Value::Number(0.5)))].into();
    let report = Report { parameters: number("x"), metrics: number("y"), ..Report::default() };
    service.tell("a", Told::One(report), None).await.unwrap();
    asking.abort();
    assert!(asking.await.is_err());
    spawn_blocking(|| PAUSE.wait()).await.unwrap();
    assert_eq!(*service.ask("a", Ask { request, ..ask(1) }).await.unwrap().receipt.trials, [2]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_last_of_the_budget_goes_to_the_next_in_the_batch_if_the_first_gives_up() {
    static PAUSE: Barrier = Barrier::new(2);
    let suggest: Suggest = |engine, study, order, count, is_wanted| {
        PAUSE.wait();
        PAUSE.wait();
        Engine::suggest(engine, study, order, count, is_wanted)
    };
    let (service, _folder) = service(suggest, &["a"]).await;
    let step = async || drop(spawn_blocking(|| PAUSE.wait()).await);
    let queued = || {
        let mut asking = Box::pin(service.ask("a", ask(5)));
        assert!((&mut asking).now_or_never().is_none());
        asking
    };
    let _first_half = queued();
    step().await;
    let (impatient, patient) = (queued(), queued());
    step().await;
    step().await;
    drop(impatient);
    step().await;
    assert_eq!(*patient.await.unwrap().receipt.trials, [6, 7, 8, 9, 10]);
}
