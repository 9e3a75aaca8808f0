//! One run of the farm, with its faults.

use std::sync::{Arc, atomic::Ordering};

use futures_util::future::join_all;

use super::{
    balancer::Balancer,
    checker::Record,
    worker::{Call, Progress, Worker},
};
use crate::farm::{cluster::Cluster, copying::copy, *};

#[derive(Clone, Copy)]
pub struct Plan {
    pub seed: u64,
    pub workers: usize,
    /// Of all studies together.
    pub budget: usize,
    pub kills: usize,
    /// PostgreSQL crashes with every so many kills.
    pub kills_per_crash: usize,
    pub sabotage: Option<Sabotage>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sabotage {
    ForgetIds,
    /// A server comes back on a backup.
    RollBack,
}

/// A study that the model drives, and one that the design does, which is the faster. Both are on grids that are
/// small enough for a replica that missed a trial to suggest its point again.
fn specs(budget: usize) -> [Value; 2] {
    [("modelled", budget / 4, 10), ("designed", budget - budget / 4, 1_000_000)].map(
        |(name, budget, initial_trials)| {
            let side = (4 * budget).isqrt() as i64;
            minimize([integer("x0", 1, side), integer("x1", 1, side)])
                .with(json!({"name": name, "budget": budget, "initial_trials": initial_trials, "lease": "1.5s"}))
        },
    )
}

impl Plan {
    pub fn run(self, cluster: Option<&Cluster>) -> Vec<Record> {
        let (start, store) = (Instant::now(), cluster.map_or_else(Store::sqlite, |cluster| cluster.store.clone()));
        let servers: Vec<_> = (0..if cluster.is_some() { 3 } else { 1 }).map(|_| Server::on(&store)).collect();
        let studies = specs(self.budget).map(|spec| servers[0].create(spec));
        let balancer =
            block_on(Balancer::start(servers.iter().map(|server| Some(server.address())).collect(), self.seed));
        let progress = Arc::new(Progress::default());
        let hire = |index: usize| {
            let (name, client) = (format!("w{index}"), Client::connect(&balancer.address));
            let (random, forgets_ids) =
                (Random(self.seed << 32 | index as u64), self.sabotage == Some(Sabotage::ForgetIds));
            let worker = Worker { name, client, random, progress: progress.clone(), forgets_ids, calls: Vec::new() };
            worker.run(studies[index % 2].spec["name"].text())
        };
        let workers: Vec<_> = (0..self.workers).map(hire).collect();
        let calls = std::thread::scope(|scope| {
            scope.spawn(|| self.wreak_havoc(&servers, cluster, &balancer, &progress));
            block_on(join_all(workers)).concat()
        });
        let [repeats, losses] = [&progress.repeats, &balancer.losses].map(|count| count.load(Ordering::Relaxed));
        assert!(repeats > 0 && losses > 0);
        println!(
            "{} server(s), seed {}: {} workers, {} calls answered, {repeats} repeated, {losses} replies lost, {} kills, {} \
             crashes of PostgreSQL, {:.0?}",
            servers.len(),
            self.seed,
            self.workers,
            calls.len(),
            self.kills,
            cluster.map_or(0, |_| self.kills / self.kills_per_crash),
            start.elapsed()
        );
        // What the checker sees must come from the store, and from no server's memory.
        servers.iter().for_each(Server::kill);
        servers[0].restart();
        let own_calls =
            |study: &Study| calls.iter().filter(|call| call.request["study"] == study.spec["name"]).cloned().collect();
        studies.iter().map(|study| record(study, own_calls(study))).collect()
    }

    /// The faults are spread over the work, not over time, so that each meets calls in flight on any machine.
    fn wreak_havoc(self, servers: &[Server], cluster: Option<&Cluster>, balancer: &Balancer, progress: &Progress) {
        let (mut random, backup) = (Random(self.seed), Store::sqlite());
        for kill in 1..=self.kills {
            eventually("the work goes on", || {
                progress.results.load(Ordering::Relaxed) >= self.budget * kill / (self.kills + 2)
            });
            let victim = random.below(servers.len());
            balancer.backends.lock().unwrap()[victim] = None;
            servers[victim].kill();
            if let Some(cluster) = cluster.filter(|_| kill % self.kills_per_crash == 0) {
                cluster.crash();
                cluster.recover();
            }
            let store = servers[victim].store();
            match (self.sabotage, kill) {
                (Some(Sabotage::RollBack), 1) => drop(copy(store, &backup).unwrap()),
                (Some(Sabotage::RollBack), 2) => {
                    store.execute("PRAGMA wal_checkpoint(TRUNCATE)");
                    std::fs::copy(&backup.location, &store.location).unwrap();
                }
                _ => {}
            }
            servers[victim].restart();
            balancer.backends.lock().unwrap()[victim] = Some(servers[victim].address());
        }
    }
}

fn record(study: &Study, calls: Vec<Call>) -> Record {
    let trials = study.trials();
    // One more trial marks the end of the history.
    let last = study.import([(at(&[0.5, 0.5]), 0.0)])["trials"][0].take();
    let changes = watch(study, &Value::Null).map(|change| change.unwrap()["trial"].take());
    Record {
        budget: study.spec["budget"].num() as usize,
        calls,
        trials,
        changes: changes.take_while(|trial| trial["id"] != last).collect(),
    }
}
