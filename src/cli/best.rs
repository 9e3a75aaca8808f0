//! `asktell best`.

use super::{
    Error,
    client::{Api, Client},
    print,
};
use crate::{
    api::v1::{self, best_response::Rated},
    sheet::Names,
};

#[derive(clap::Args)]
pub struct Best {
    study: String,
}

impl Best {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let spec = client.spec(&self.study).await?;
        let reply = client.call(v1::BestRequest { study: self.study }, Api::best).await?;
        print::warnings(&reply.warnings);
        Ok(client.print(&reply, || text(&spec, &reply))?)
    }
}

fn text(spec: &v1::StudySpec, best: &v1::BestResponse) -> String {
    let parts = [
        Some(match best.observed.as_slice() {
            [] => "No trial qualifies yet.".into(),
            trials => format!("As measured:\n{}", print::trials(spec, trials)),
        }),
        rated("As the model rates the trials:", spec, &best.recommended),
        rated("The model's optimum, tried or not:", spec, best.predicted.as_slice()),
        best.expected_gain
            .map(|gain| format!("One more experiment is expected to gain {}.", print::figure(Some(gain)))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn rated(title: &str, spec: &v1::StudySpec, points: &[Rated]) -> Option<String> {
    let names = Names::of(spec);
    let header = ["trial"].into_iter().chain(names.declared().iter().map(|column| column.name()));
    let row = |rated: &Rated| {
        let id = rated.trial.map(|id| id.to_string()).unwrap_or_default();
        let beliefs = names.metrics().map(|column| print::belief(rated.metrics.get(column.name())));
        [id].into_iter().chain(print::point(spec, &rated.parameters)).chain(beliefs).collect()
    };
    (!points.is_empty()).then(|| format!("{title}\n{}", print::table(header, points.iter().map(row))))
}
