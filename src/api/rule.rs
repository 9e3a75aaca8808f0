//! `Acquisition` and `Genetic`, to and from the domain.

use super::v1::{self, acquisition as rules, acquisition::Rule as Wire};
use crate::study::{Genetic, Rule, Width};

pub fn read_rule(acquisition: Option<v1::Acquisition>) -> Option<Rule> {
    Some(match acquisition?.rule? {
        Wire::MaxUnc(rules::MaxUnc { weights }) => Rule::MaxUnc { weights },
        Wire::Ei(rules::Ei { xi }) => Rule::Ei { xi },
        Wire::Lcb(rules::Lcb { width }) => Rule::Lcb {
            width: width.map(|width| match width {
                rules::lcb::Width::Kappa(kappa) => Width::Kappa(kappa),
                rules::lcb::Width::Delta(delta) => Width::Delta(delta),
            }),
        },
        Wire::Rovr(rules::Rovr { samples, regularization }) => Rule::Rovr { samples, regularization },
        Wire::Mean(_) => Rule::Mean,
        Wire::Thompson(_) => Rule::Thompson,
        Wire::Pims(_) => Rule::Pims,
        Wire::Mes(rules::Mes { samples }) => Rule::Mes { samples },
        Wire::Jes(rules::Jes { samples }) => Rule::Jes { samples },
        Wire::Ivr(_) => Rule::Ivr,
    })
}

impl From<&Rule> for v1::Acquisition {
    fn from(rule: &Rule) -> Self {
        let rule = match rule.clone() {
            Rule::MaxUnc { weights } => Wire::MaxUnc(rules::MaxUnc { weights }),
            Rule::Ei { xi } => Wire::Ei(rules::Ei { xi }),
            Rule::Lcb { width } => Wire::Lcb(rules::Lcb {
                width: width.map(|width| match width {
                    Width::Kappa(kappa) => rules::lcb::Width::Kappa(kappa),
                    Width::Delta(delta) => rules::lcb::Width::Delta(delta),
                }),
            }),
            Rule::Rovr { samples, regularization } => Wire::Rovr(rules::Rovr { samples, regularization }),
            Rule::Mean => Wire::Mean(rules::Mean {}),
            Rule::Thompson => Wire::Thompson(rules::Thompson {}),
            Rule::Pims => Wire::Pims(rules::Pims {}),
            Rule::Mes { samples } => Wire::Mes(rules::Mes { samples }),
            Rule::Jes { samples } => Wire::Jes(rules::Jes { samples }),
            Rule::Ivr => Wire::Ivr(rules::Ivr {}),
        };
        Self { rule: Some(rule) }
    }
}

impl From<v1::Genetic> for Genetic {
    fn from(wire: v1::Genetic) -> Self {
        let v1::Genetic { population, crossover_probability, blend_alpha, mutation_probability, evaluation_ratio } =
            wire;
        Self { population, crossover_probability, blend_alpha, mutation_probability, evaluation_ratio }
    }
}

impl From<Genetic> for v1::Genetic {
    fn from(genetic: Genetic) -> Self {
        let Genetic { population, crossover_probability, blend_alpha, mutation_probability, evaluation_ratio } =
            genetic;
        Self { population, crossover_probability, blend_alpha, mutation_probability, evaluation_ratio }
    }
}
