//! `asktell ask`.

use std::io;

use super::{
    Error,
    client::{Api, Client, new_request_id},
    input::{self, Pair},
    print,
};
use crate::{
    api::v1::{self, ask_response::Shortfall, parameter::Kind},
    invalid::{choices, quoted},
    sheet::{self, Names},
};

#[derive(clap::Args)]
pub struct Ask {
    study: String,
    /// How many trials [default: 1, or a generation of a genetic study]
    #[arg(long, short = 'n', value_name = "N")]
    count: Option<u32>,
    /// Write a sheet to fill in and import
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Start the sheet with a byte-order mark, which Excel needs for letters beyond ASCII
    #[arg(long, requires = "csv")]
    bom: bool,
    /// Show what would be suggested, without creating trials
    #[arg(long)]
    preview: bool,
    /// Choose this parameter once for all the trials
    #[arg(long, value_name = "NAME")]
    shared: Vec<String>,
    #[command(flatten)]
    order: Order,
    /// Repeating a command with the same id returns the same trials
    #[arg(long, value_name = "ID")]
    request_id: Option<String>,
}

/// What `ask` and `run` may say about the trials that they want.
#[derive(clap::Args)]
pub struct Order {
    /// Pin a parameter; the others are optimised given it
    #[arg(long, value_name = "NAME=VALUE", value_parser = input::pair)]
    fixed: Vec<Pair>,
    /// Keep a parameter to a range or to some values: temp=40..80, solvent=DMF,THF
    #[arg(long, value_name = "NAME=VALUES", value_parser = input::pair)]
    narrow: Vec<Pair>,
    /// The acquisition rule: ei, or 'lcb: {kappa: 3}' [default: the study's]
    #[arg(long, value_parser = input::rule)]
    rule: Option<v1::Acquisition>,
    /// How long a trial stays pending without a tell or a renewal [default: the study's, or else 5m for run]
    #[arg(long, value_name = "TIME", value_parser = input::lease)]
    lease: Option<prost_types::Duration>,
    /// A name to record on the trials [default for run: HOST-PID]
    #[arg(long, value_name = "NAME")]
    worker: Option<String>,
}

impl Ask {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let (spec, id) = (client.spec(&self.study).await?, self.request_id.unwrap_or_else(new_request_id));
        let (count, shared, preview) = (self.count, self.shared, self.preview);
        let request = v1::AskRequest { count, shared, preview, request_id: id.clone(), ..self.order.request(&spec)? };
        let reply = client.call(request, Api::ask).await.map_err(|error| error.repeatable_by(&id))?;
        print::warnings(&reply.warnings);
        let printed = if self.csv {
            super::export::csv_output(self.bom).and_then(|out| sheet::write_form(out, &spec, &reply.trials))
        } else if client.json || !reply.trials.is_empty() {
            client.print(&reply, || table(&spec, &reply.trials))
        } else {
            Ok(())
        };
        printed.map_err(|error| Error::from(error).repeatable_by(&id))?;
        match shortfall(reply.shortfall()) {
            Some(reason) if reply.trials.is_empty() => return Err(reason),
            Some(reason) => print::warn(format!("only {}: {reason}", print::count(reply.trials.len(), "trial"))),
            None => {}
        }
        Ok(())
    }
}

pub fn shortfall(shortfall: Shortfall) -> Option<Error> {
    match shortfall {
        Shortfall::Unspecified => None,
        Shortfall::BudgetReached => Some(Error::Finished("the budget is spent")),
        Shortfall::SpaceExhausted => Some(Error::Finished("every point has been tried")),
        Shortfall::WaitingForPending => Some(Error::Waiting("pending trials hold the rest of the budget or space")),
    }
}

impl Order {
    pub fn request(self, spec: &v1::StudySpec) -> Result<v1::AskRequest, Error> {
        Ok(v1::AskRequest {
            study: spec.name.clone(),
            fixed: input::values(self.fixed)?,
            narrow: self.narrow.into_iter().map(|pair| narrowed(spec, pair)).collect::<Result<_, _>>()?,
            acquisition: self.rule,
            lease: self.lease,
            worker: self.worker.unwrap_or_default(),
            ..Default::default()
        })
    }
}

fn narrowed(spec: &v1::StudySpec, (name, text): Pair) -> Result<v1::Parameter, Error> {
    let wrong = |problem: String| Error::Usage(format!("--narrow {name}: {problem}"));
    let number = |text: &str| text.trim().parse().map_err(|_| wrong(format!("{} is not a number", quoted(text))));
    let declared = spec.parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
        wrong(format!("is not a parameter; use {}", choices(spec.parameters.iter().map(|parameter| &parameter.name))))
    })?;
    let kind = match (&declared.kind, text.split_once("..")) {
        (Some(Kind::Categorical(_)), _) => {
            // As one row of CSV, so that an option with a comma can stand in quotes.
            let row = csv::ReaderBuilder::new().trim(csv::Trim::All).from_reader(text.as_bytes()).headers().cloned();
            let options = row.map_err(io::Error::from)?.iter().map(String::from).collect();
            Kind::Categorical(v1::parameter::Categorical { options, ..Default::default() })
        }
        (_, Some((min, max))) => {
            Kind::Real(v1::parameter::Real { min: Some(number(min)?), max: Some(number(max)?), ..Default::default() })
        }
        (_, None) => {
            let values = text.split(',').map(number).collect::<Result<_, _>>()?;
            Kind::Discrete(v1::parameter::Discrete { values, log: false })
        }
    };
    Ok(v1::Parameter { name, kind: Some(kind), ..Default::default() })
}

fn table(spec: &v1::StudySpec, trials: &[v1::Trial]) -> String {
    let names = Names::of(spec);
    let mut header = vec!["trial".to_owned()];
    header.extend(names.parameters().map(|column| column.name().into()));
    header.extend(names.metrics().map(|column| format!("expected {}", column.name())));
    let row = |trial: &v1::Trial| {
        let id = if trial.id == 0 { String::new() } else { trial.id.to_string() };
        let expected = names.metrics().map(|column| print::belief(trial.predicted.get(column.name())));
        [id].into_iter().chain(print::point(spec, &trial.parameters)).chain(expected).collect()
    };
    print::table(header, trials.iter().map(row))
}
