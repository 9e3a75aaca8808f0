//! `asktell list`.

use super::{
    Error,
    client::{Api, Client},
    print,
};
use crate::api::v1;

#[derive(clap::Args)]
pub struct List {}

impl List {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let mut all = v1::ListStudiesResponse::default();
        loop {
            let request = v1::ListStudiesRequest { page_token: all.next_page_token, ..Default::default() };
            let page = client.call(request, Api::list_studies).await?;
            all.studies.extend(page.studies);
            all.next_page_token = page.next_page_token;
            if all.next_page_token.is_empty() {
                let header = ["study", "objectives", "trials", "budget"];
                return Ok(client.print(&all, || print::table(header, all.studies.iter().map(row)))?);
            }
        }
    }
}

fn row(study: &v1::Study) -> Vec<String> {
    let spec = study.spec.clone().unwrap_or_default();
    let aim =
        |objective: &v1::Objective| format!("{} {}", objective.goal().as_str_name().to_lowercase(), objective.name);
    let aims = spec.objectives.iter().map(aim).collect::<Vec<_>>().join(", ");
    vec![spec.name, aims, print::counts(study), spec.budget.map(|budget| budget.to_string()).unwrap_or_default()]
}
