//! The command to run, with a trial's values in place of `{NAME}`. No shell reads them.

use std::{ffi::OsString, process::Command};

use crate::{
    api::v1::{StudySpec, Trial},
    cli::{Error, print},
    invalid::choices,
};

/// These may hold a token or a database's password, and simulations tend to log their environment.
const SECRETS: [&str; 5] = ["ASKTELL_TOKEN", "ASKTELL_READ_TOKEN", "ASKTELL_STORE", "ASKTELL_FROM", "ASKTELL_TO"];

#[derive(PartialEq)]
enum Piece {
    Text(OsString),
    Parameter(String),
    Trial,
}

/// The pieces of each word.
pub struct Template(Vec<Vec<Piece>>);

impl Template {
    pub fn new(words: &[OsString], spec: &StudySpec) -> Result<Self, Error> {
        let names: Vec<&String> = spec.parameters.iter().map(|parameter| &parameter.name).collect();
        let split =
            |word: &OsString| word.to_str().map_or(Ok(vec![Piece::Text(word.clone())]), |word| pieces(word, &names));
        let words: Vec<Vec<Piece>> = words.iter().map(split).collect::<Result<_, _>>()?;
        let is_used = |name: &&String| words.iter().flatten().any(|piece| *piece == Piece::Parameter(name.to_string()));
        let unused: Vec<&String> = names.iter().copied().filter(|name| !is_used(name)).collect();
        if !unused.is_empty() {
            print::warn(format!("the command gets {} only through ASKTELL_PARAMETERS", choices(unused)));
        }
        Ok(Self(words))
    }

    pub fn command(&self, spec: &StudySpec, trial: &Trial) -> Result<Command, Error> {
        if trial.parameters.as_ref().is_some_and(|point| point.fields.len() > spec.parameters.len()) {
            return Err(Error::Input(
                "the study has gained a parameter; start again with a command that uses it".into(),
            ));
        }
        let fill = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Parameter(name) => print::value(&trial.parameters, name).into(),
            Piece::Trial => trial.id.to_string().into(),
        };
        let mut words = self.0.iter().map(|pieces| pieces.iter().map(fill).collect::<OsString>());
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).env("ASKTELL_STUDY", &spec.name).env("ASKTELL_TRIAL", trial.id.to_string());
        command.env("ASKTELL_PARAMETERS", print::json(trial)?["parameters"].to_string());
        SECRETS.iter().for_each(|name| _ = command.env_remove(name));
        Ok(command)
    }
}

/// Braces around anything but a name are text, as in JSON. So are `${HOME}`, and `{{name}}`, which gives `{name}`.
fn pieces(mut word: &str, names: &[&String]) -> Result<Vec<Piece>, Error> {
    let is_parameter = |inside: &str| names.iter().any(|name| *name == inside);
    let is_name = |inside: &str| {
        let is_plain = inside.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
        is_parameter(inside) || (is_plain && inside.starts_with(char::is_alphabetic))
    };
    let mut pieces = Vec::new();
    while let Some((before, after)) = word.split_once('{') {
        pieces.push(Piece::Text(before.into()));
        let doubled = after.strip_prefix('{').and_then(|after| after.split_once("}}"));
        let (piece, rest) = match (doubled.filter(|(inside, _)| is_name(inside)), after.split_once('}')) {
            (Some((inside, rest)), _) => (Piece::Text(format!("{{{inside}}}").into()), rest),
            _ if before.ends_with('$') => (Piece::Text("{".into()), after),
            (_, Some((inside, rest))) if is_parameter(inside) => (Piece::Parameter(inside.into()), rest),
            (_, Some(("trial", rest))) => (Piece::Trial, rest),
            (_, Some((inside, _))) if is_name(inside) => {
                let known = choices(names.iter().copied());
                let cure = format!("use {known} or \"trial\", or write {{{{{inside}}}}} for the text itself");
                return Err(Error::Usage(format!("{{{inside}}} is not a parameter; {cure}")));
            }
            _ => (Piece::Text("{".into()), after),
        };
        pieces.push(piece);
        word = rest;
    }
    pieces.push(Piece::Text(word.into()));
    Ok(pieces)
}
