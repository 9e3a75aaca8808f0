//! `asktell diagnose`.

use super::{
    Error,
    client::{Api, Client},
    print::{self, figure},
};
use crate::{
    api::v1::{self, diagnose_response::Fit},
    words::percent,
};

#[derive(clap::Args)]
pub struct Diagnose {
    study: String,
}

impl Diagnose {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let reply = client.call(v1::DiagnoseRequest { study: self.study }, Api::diagnose).await?;
        Ok(client.print(&reply, || {
            let header =
                ["metric", "results", "noise sd", "variance explained", "inside 95% interval", "surprising trials"];
            let fits = print::table(header, reply.metrics.iter().map(row));
            [fits].into_iter().chain(reply.metrics.iter().filter_map(importance)).collect::<Vec<_>>().join("\n\n")
        })?)
    }
}

fn row((metric, fit): (&String, &Fit)) -> Vec<String> {
    let surprising = fit.surprising_trials.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let [explained, covered] = [fit.r_squared, fit.coverage].map(|share| share.map(percent).unwrap_or_default());
    vec![metric.clone(), fit.results.to_string(), figure(fit.noise_sd), explained, covered, surprising]
}

fn importance((metric, fit): (&String, &Fit)) -> Option<String> {
    let mut shares = Vec::from_iter(&fit.importance);
    shares.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let rows = shares.iter().map(|(name, share)| vec![name.to_string(), percent(**share)]);
    (!shares.is_empty()).then(|| print::table(["parameter", &format!("effect on {metric}")], rows))
}
