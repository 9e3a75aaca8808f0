//! Where the time goes: the GP's two hot loops beside this CPU's matrix-product rate, and the parts of a round.
//!
//! `cargo bench --bench profile`

use std::{
    collections::BTreeMap,
    error::Error,
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use asktell::{
    gp::{Assumptions, Frame, Hyperparameters, Results, Spread},
    linalg::product,
    random::{Purpose, stream},
    service::{Resources, Service},
    space::{Bounds, Kind, Parameter, Region, Space, Value},
    store::{Location, Store},
    study::{Ask, Goal, KernelShape, Objective, Report, Spec, Told},
};
use ndarray::{Array2, Axis};

type Outcome = Result<(), Box<dyn Error>>;

/// Results × parameters.
const SIZES: [(usize, usize); 4] = [(30, 4), (100, 6), (300, 10), (1000, 10)];
const BLOCK: usize = 128;

fn main() -> Outcome {
    hot_loops()?;
    tokio::runtime::Runtime::new()?.block_on(rounds())
}

fn parameters(count: usize) -> Vec<Parameter> {
    let kind = Kind::Real(Bounds { min: 0.0, max: 1.0, log: false, step: None });
    (0..count).map(|index| Parameter { name: format!("x{index}"), kind: kind.clone(), unit: String::new() }).collect()
}

fn rippled_bowl(point: &[f64]) -> f64 {
    point.iter().map(|x| (x - 0.3).powi(2) + 0.05 * (17.0 * x).sin()).sum()
}

fn fastest<T>(job: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed().as_secs_f64()
    };
    (0..200).map(once).fold(f64::INFINITY, f64::min)
}

fn hot_loops() -> Outcome {
    let square = Array2::from_elem((512, 512), 0.5);
    let peak = 2.0 * 512_f64.powi(3) / fastest(|| product(square.view(), square.view()));
    println!("One core multiplies 512 × 512 matrices at {:.0} GFLOP/s.\n", peak / 1e9);
    println!("| size | kernel, ns a pair | share of that rate | posterior, µs a point | share of that rate |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (count, dimensions) in SIZES {
        let (space, mut random) = (Space::new(&parameters(dimensions), None)?, stream(0, Purpose::Read, 0));
        let region = Region::whole(&space);
        let (points, block) = (region.uniform(count, &mut random), region.uniform(BLOCK, &mut random));
        let values = points.map_axis(Axis(1), |point| rippled_bowl(&point.to_vec()));
        let (frame, spread) = (Arc::new(Frame::new(&region)), Spread::of(values.iter().copied()));
        let (sites, typical) = (frame.sites(points.view()), Hyperparameters::typical(&frame));
        let assumptions = Assumptions { frame, shape: KernelShape::Matern52, noise_sd: None, mean: 0.0 };
        let gp = assumptions
            .surrogate(
                &typical,
                spread,
                &Results { points, values, errors: vec![None; count], indices: (0..count).collect() },
                count,
            )?
            .gp;

        let pair = fastest(|| gp.kernel.between(block.view(), &sites, count)) / (BLOCK * count) as f64;
        let point = fastest(|| gp.marginals(block.view())) / BLOCK as f64;
        // Counted from `Kernel::terms`, with a division or a root as one operation.
        let per_pair = (14 * dimensions + 54) as f64;
        let per_point = count as f64 * (per_pair + count as f64 + 4.0);
        let [kernel, posterior] = [per_pair / pair, per_point / point].map(|rate| 100.0 * rate / peak);
        println!(
            "| {count} × {dimensions} | {:.1} | {kernel:.0}% | {:.2} | {posterior:.0}% |",
            pair * 1e9,
            point * 1e6
        );
    }
    Ok(())
}

/// Through the service, with a store on disk. A Predict of no points does the Ask's model update early.
async fn rounds() -> Outcome {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let store = Store::open(&Location::Sqlite(folder.path().join("studies.db")), 4).await?;
    let service = Service::new(store, &Resources { cores: 2, memory: usize::MAX, queue: 1 << 10 });
    println!("\n| size | fit or extend, ms | search and commit, ms | Tell, ms |\n| --- | ---: | ---: | ---: |");
    for (count, dimensions) in SIZES {
        let (mut spent, rounds) = ([Duration::ZERO; 3], (count as u32 / 10).max(20));
        const SEEDS: u32 = 5;
        for seed in 0..SEEDS {
            let name = format!("{count}-{seed}");
            create(&service, &name, seed, count, dimensions).await?;
            for round in 0..=rounds {
                let start = Instant::now();
                service.predict(&name, Vec::new(), None).await?;
                let modelled = Instant::now();
                let answer = service.ask(&name, Ask::default()).await?;
                let (asked, trial) = (Instant::now(), answer.study.trial(answer.receipt.trials[0])?);
                service.tell(&name, Told::One(Report { trial: Some(trial.id), ..report(&trial.point) }), None).await?;
                for (total, part) in spent.iter_mut().zip([modelled - start, asked - modelled, asked.elapsed()]) {
                    // The first round fits from nothing, which `latency.py` reports on its own.
                    *total += if round == 0 { Duration::ZERO } else { part };
                }
            }
        }
        let [model, search, tell] = spent.map(|total| (total / (SEEDS * rounds)).as_secs_f64() * 1e3);
        println!("| {count} × {dimensions} | {model:.2} | {search:.2} | {tell:.2} |");
    }
    Ok(())
}

async fn create(service: &Arc<Service>, name: &str, seed: u32, count: usize, dimensions: usize) -> Outcome {
    let objectives =
        vec![Objective { name: "y".into(), goal: Goal::Minimize, target: None, reference: None, noise_sd: None }];
    let spec =
        Spec { name: name.into(), parameters: parameters(dimensions), objectives, seed: Some(seed), ..Spec::default() };
    let study = service.create(spec).await?;
    let points = Region::whole(study.space()).uniform(count, &mut stream(seed, Purpose::Read, 0));
    let reports = points.rows().into_iter().map(|point| report(&point.to_vec())).collect();
    service.tell(name, Told::Batch(reports), None).await?;
    Ok(())
}

fn report(point: &[f64]) -> Report {
    let parameters =
        point.iter().enumerate().map(|(index, x)| (format!("x{index}"), Some(Value::Number(*x)))).collect();
    let metrics = BTreeMap::from([("y".into(), Some(Value::Number(rippled_bowl(point))))]);
    Report { parameters, metrics, ..Report::default() }
}
