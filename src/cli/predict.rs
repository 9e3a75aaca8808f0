//! `asktell predict`.

use std::path::PathBuf;

use prost_types::Struct;

use super::{
    Error,
    client::{Api, Client},
    input::{self, Pair, SheetOptions},
    print,
};
use crate::{api::v1, sheet::Names};

/// Points in one call: few enough for a reply that has every metric of the largest study.
const BATCH: usize = 500;

#[derive(clap::Args)]
pub struct Predict {
    study: String,
    /// One point
    #[arg(value_name = "NAME=VALUE", value_parser = input::pair, required_unless_present = "file")]
    point: Vec<Pair>,
    /// A sheet with a point in each row, or - for standard input
    #[arg(long, conflicts_with = "point")]
    file: Option<PathBuf>,
    /// Also score each point by this acquisition rule: ei, or 'lcb: {kappa: 3}'
    #[arg(long, value_parser = input::rule)]
    rule: Option<v1::Acquisition>,
    #[command(flatten)]
    options: SheetOptions,
}

impl Predict {
    pub async fn run(self, client: &Client) -> Result<(), Error> {
        let spec = client.spec(&self.study).await?;
        let predict = |points: &[Struct]| {
            let (study, acquisition) = (self.study.clone(), self.rule.clone());
            client.call(v1::PredictRequest { study, points: points.into(), acquisition }, Api::predict)
        };
        let (mut points, mut reply) = (Vec::from_iter(input::values(self.point)?), v1::PredictResponse::default());
        if let Some(path) = &self.file {
            let (sheet, rows);
            sheet = self.options.read(path, &spec)?;
            (rows, points) = sheet.points(&spec).map_err(|error| Error::in_file(path, error))?;
            for (rows, points) in rows.chunks(BATCH).zip(points.chunks(BATCH)) {
                reply.points.extend(predict(points).await.map_err(|error| error.traced(path, &sheet, rows))?.points);
            }
        } else {
            reply = predict(&points).await?;
        }
        Ok(client.print(&reply, || table(&spec, points, &reply))?)
    }
}

fn table(spec: &v1::StudySpec, points: Vec<Struct>, reply: &v1::PredictResponse) -> String {
    let names = Names::of(spec);
    let mut header: Vec<&str> = names.parameters().map(|column| column.name()).collect();
    header.extend(names.metrics().flat_map(|column| [column.name(), "95% interval"]).chain(["feasibility", "score"]));
    let row = |(point, found): (Struct, &v1::predict_response::Point)| {
        let mut row: Vec<String> = print::point(spec, &Some(point)).collect();
        for belief in names.metrics().map(|column| found.metrics.get(column.name())) {
            row.extend([print::belief(belief), print::interval(belief)]);
        }
        row.extend([found.feasibility, found.score].map(print::figure));
        row
    };
    print::table(header, points.into_iter().zip(&reply.points).map(row))
}
