//! The default policy: which rule chooses next, and where, if the study and the Ask name none.
//! `docs/rules.md` says what each part was measured to be worth.

use std::{cell::OnceCell, sync::Arc};

use super::{
    basin::{Basin, REACH},
    local::Local,
    model::Model,
};
use crate::{
    gp::Surrogate,
    knob,
    rank::highest,
    space::Region,
    study::{Rule, Study, Width},
};

pub struct Step<'a> {
    pub rule: Rule,
    /// Where to search, if not everywhere.
    pub region: Option<Region<'a>>,
    /// The model to apply the rule to, if not the study's own.
    pub local: Option<&'a Surrogate>,
}

impl Step<'_> {
    pub fn everywhere(rule: Rule) -> Self {
        Self { rule, region: None, local: None }
    }
}

pub struct Policy<'a> {
    study: &'a Study,
    /// Of the optimised objective.
    model: Option<&'a Model>,
    /// These are made at most once an Ask, and only if needed.
    basin: OnceCell<Option<Basin>>,
    local: OnceCell<Option<Local<'a>>>,
}

impl<'a> Policy<'a> {
    pub fn new(study: &'a Study, models: &'a [Arc<Model>]) -> Self {
        let is_optimised = |model: &&Model| Some(model.objective) == study.spec.optimised() && model.results() > 0;
        let model = models.iter().map(Arc::as_ref).find(is_optimised);
        Self { study, model, basin: OnceCell::new(), local: OnceCell::new() }
    }

    pub fn step(&self, turn: usize) -> Step<'_> {
        let Some(model) = self.model else { return Step::everywhere(Rule::Ivr) };
        // An improvement that is smaller than the noise is not worth chasing.
        let improve = Rule::Ei { xi: knob("xin", 1.0) * model.surrogate.next_noise.sqrt() };
        let has_reals = self.study.space().size().is_none();
        if !has_reals || model.is_flat || self.study.spec.genetic.is_some() {
            return Step::everywhere(improve);
        }
        let best = model.modelled.best(1)[0];
        let since = model.results() - 1 - model.modelled.indices[best];
        let code = |name, default| { let p = (knob(name, default) as u64).to_string(); p.as_bytes()[turn % p.len()] };
        let is_stale = self.basin(model).is_none_or(|basin| !basin.is_best);
        let kind = if is_stale { code("pats", 1131.0) } else if (since as f64) < knob("win", 3.0) { code("patw", 9.0) } else { code("pat", 31.0) };
        match kind {
            b'1' => self.refine(model).unwrap_or_else(|| self.follow(model, improve, since)),
            b'9' => self.follow(model, improve, since),
            b'2' => Step::everywhere(Rule::Rovr { samples: None, regularization: None }),
            b'5' => Step::everywhere(Rule::Lcb { width: Some(Width::Kappa(knob("kappa2", 3.0))) }),
            b'6' => Step::everywhere(Rule::MAX_UNC),
            _ => Step::everywhere(improve),
        }
    }

    /// The rule within a box around the best point, which widens as results fail to improve on it.
    fn follow(&self, model: &Model, rule: Rule, since: usize) -> Step<'_> {
        let gp = &model.surrogate.gp;
        let lengthscales = gp.kernel.lengthscales();
        let typical = (lengthscales.iter().map(|length| length.ln()).sum::<f64>() / lengthscales.len() as f64).exp();
        let reach = |position: usize| (knob("tr", 0.16) + knob("trs", 0.04) * (since % knob("trmod", 1000.0) as usize) as f64) * (lengthscales[position] / typical).powf(knob("trard", 0.3));
        let region = Region::whole(self.study.space()).near(gp.points().row(highest((-gp.fitted()).view())), reach);
        Step { rule, region: Some(region), local: None }
    }

    /// A greedy step on the model of the most promising basin.
    fn refine(&self, model: &Model) -> Option<Step<'_>> {
        let (basin, gp) = (self.basin(model)?, &model.surrogate.gp);
        let centre = if basin.is_best { gp.points().row(highest((-gp.fitted()).view())).to_owned() } else { basin.bottom.clone() };
        let local = self.local.get_or_init(|| Local::around(centre.view(), model, self.study.space())).as_ref()?;
        // A lesser basin's neighbours may include a better one, which must not draw the step away.
        let region = local.region.clone().near(centre.view(), |_| if basin.is_best { 1.0 } else { knob("reach", REACH) });
        let rule = Rule::Lcb { width: Some(Width::Kappa(knob("kappa", 0.5))) };
        Some(Step { rule, region: Some(region), local: Some(&local.surrogate) })
    }

    fn basin(&self, model: &Model) -> Option<&Basin> {
        self.basin.get_or_init(|| Basin::most_promising(model)).as_ref()
    }
}
