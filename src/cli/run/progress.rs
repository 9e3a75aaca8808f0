//! A report of each run that ends and, on a terminal, a bar.

use std::{
    cell::{Cell, RefCell},
    fmt::Display,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    api::v1::{TellResponse, Warning, trial::State},
    cli::{Error, print},
};

pub struct Progress {
    bar: ProgressBar,
    as_json: bool,
    infeasible: Cell<u64>,
    abandoned: Cell<u64>,
    /// Why the last Ask fell short.
    shortfall: RefCell<String>,
    has_waited: Cell<bool>,
}

impl Progress {
    pub fn new(results: Option<u32>, as_json: bool) -> Self {
        let (bar, template) = match results {
            Some(results) => (ProgressBar::new(results.into()), "{bar:30} {pos}/{len} in {elapsed}, {eta} left; {msg}"),
            None => (ProgressBar::no_length(), "{spinner} {pos} in {elapsed}; {msg}"),
        };
        bar.set_style(ProgressStyle::with_template(template).expect("both templates are well formed"));
        bar.enable_steady_tick(Duration::from_millis(250));
        Self {
            bar,
            as_json,
            infeasible: Cell::default(),
            abandoned: Cell::default(),
            shortfall: RefCell::default(),
            has_waited: Cell::default(),
        }
    }

    pub fn show(&self, running: usize, is_waiting: bool) {
        let message = format!("{running} running, {} abandoned", self.abandoned.get());
        self.bar.set_message(message);
        let reason = self.shortfall.borrow();
        if is_waiting && running == 0 && !self.has_waited.replace(true) {
            self.bar.suspend(|| print::aside(format!("waiting: {reason}")));
        }
    }

    pub fn explain(&self, shortfall: Option<&Error>) {
        self.shortfall.replace(shortfall.map(Error::to_string).unwrap_or_default());
    }

    pub fn record(&self, reply: &TellResponse) {
        let Some(trial) = &reply.trial else { return };
        self.infeasible.update(|count| count + u64::from(trial.state() == State::Infeasible));
        self.abandoned.update(|count| count + u64::from(trial.state() == State::Abandoned));
        self.bar.inc((trial.state() != State::Abandoned).into());
        self.bar.update(|bar| bar.len().into_iter().for_each(|length| bar.set_len(length.max(bar.pos()))));
        let why = trial.note.lines().filter(|_| trial.state() != State::Completed);
        let text = || why.fold(print::summary(trial), |text, line| format!("{text}\n  {}", print::printable(line)));
        let line = if self.as_json { print::json(trial).map(|json| json.to_string()) } else { Ok(text()) };
        // The work goes on even if nobody reads about it.
        let _ = self.bar.suspend(|| print::line(line?));
        self.warn_of(reply.warnings.iter().filter(|warning| warning.code != "not_finite"));
    }

    pub fn warn_of<'a>(&self, warnings: impl IntoIterator<Item = &'a Warning>) {
        warnings.into_iter().for_each(|warning| self.warn(&warning.message));
    }

    pub fn warn(&self, text: impl Display) {
        self.bar.suspend(|| print::warn(text));
    }

    pub fn finish(&self) {
        let (infeasible, abandoned) = (self.infeasible.get(), self.abandoned.get());
        let completed = self.bar.position() - infeasible;
        self.bar.finish_and_clear();
        let tally = format!(
            "{completed} completed, {infeasible} infeasible, {abandoned} abandoned; {}",
            self.shortfall.borrow()
        );
        print::aside(tally.trim_end_matches("; "));
    }
}
