//! One value of each shared parameter for a whole batch: the setting under which a batch is worth most.

use std::cmp::Ordering;

use super::{batch::Batch, gate::Gate, ground::Ground, opening, policy::Step, stage::Stage, usage::Usage};
use crate::{
    random::{Purpose, stream},
    space::{Axis, Space},
    study::Rule,
};

/// The settings that are compared are those of a free batch of this size and, if there are no more than this
/// many in all, every one.
const SCOUTS: usize = 6;
const FEW: u64 = 12;
/// A setting is judged by this many of the batch's points. Later ones add little.
const JUDGED: usize = 24;

/// The space with the shared parameters pinned, unless no point is left or the caller has given up.
pub fn pinned(
    ground: &Ground,
    shared: &[usize],
    rule: Option<&Rule>,
    count: usize,
    is_wanted: &dyn Fn() -> bool,
) -> Option<Space> {
    let usage = Usage::of(ground, shared).filter(|_| rule.is_none());
    let mut settings = settings(ground, shared, rule);
    settings.extend(usage.iter().flat_map(|usage| usage.untried(ground)));
    let settings = (0..settings.len()).filter(|at| !settings[..*at].contains(&settings[*at])).map(|at| &settings[at]);
    let judge = |values: &Vec<f64>| {
        let pin = |(position, value): (&usize, &f64)| (*position, ground.space.axes()[*position].only([*value].into()));
        let space = ground.space.narrowed(&shared.iter().zip(values).map(pin).collect::<Vec<(usize, Axis)>>());
        (merit(&Ground { space: &space, ..ground.clone() }, rule, count), values.clone(), space)
    };
    let mut judged: Vec<_> = settings.take_while(|_| is_wanted()).map(judge).collect();
    // Of equal settings, the first is the one that the opening design came to.
    judged.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal));
    let ((room, _), best, _) = judged.first()?;
    let other = usage
        .filter(|usage| usage.has_had_its_turn(best, count))
        .and_then(|usage| judged.iter().position(|(merit, values, _)| merit.0 == *room && usage.is_untried(values)));
    Some(judged.swap_remove(other.unwrap_or(0)).2)
}

fn settings(ground: &Ground, shared: &[usize], rule: Option<&Rule>) -> Vec<Vec<f64>> {
    let scouts = Batch::of(ground, rule, SCOUTS, &|| true).chosen;
    let mut settings: Vec<Vec<f64>> =
        scouts.iter().map(|(point, _)| shared.iter().map(|at| point[*at]).collect()).collect();
    let axes = || shared.iter().map(|position| &ground.space.axes()[*position]);
    let total = axes().try_fold(1_u64, |total, axis| total.checked_mul(axis.count()?)).filter(|total| *total <= FEW);
    for mut index in 0..total.unwrap_or(0) {
        let digit = |axis: &Axis| {
            let (count, own) = (axis.count().unwrap_or(1), index);
            index /= count;
            axis.decode(axis.coordinate_at(own % count))
        };
        settings.push(axes().map(digit).collect());
    }
    settings
}

/// How much of the batch the setting has room for, then the logarithm of what its first points are worth.
/// All settings are measured against the same incumbents.
fn merit(ground: &Ground, rule: Option<&Rule>, count: usize) -> (usize, f64) {
    let (study, mut gate) = (ground.study, Gate::new(ground.study, ground.space));
    let free = gate.last_free_points(count).filter(|_| !study.spec.repeats());
    let room = if ground.space.is_empty() { 0 } else { free.map_or(count, |free| free.nrows().min(count)) };
    // The scores of a rule that samples optima could not be compared between settings.
    let rule = match rule {
        Some(rule @ (Rule::MaxUnc { .. } | Rule::Ivr | Rule::Ei { .. } | Rule::Lcb { .. } | Rule::Mean)) => {
            rule.clone()
        }
        _ if study.spec.optimised().is_empty() => Rule::Ivr,
        _ => Rule::Ei { xi: 0.0 },
    };
    let stage = Stage::new(&Step::everywhere(rule), ground, count.min(JUDGED))
        .filter(|_| room > 0 && opening::remaining(study) < count);
    let mut random = stream(study.seed, Purpose::Ask, study.trial_count() as u64);
    let picks = stage
        .and_then(|stage| stage.choose(None, &mut gate, &mut random).ok())
        .map(|(picks, _)| picks)
        .unwrap_or_default();
    let most = picks.iter().fold(f64::MIN, |most, (_, gain)| most.max(*gain));
    (room, (most + picks.iter().map(|(_, gain)| (gain - most).exp()).sum::<f64>().ln()).max(f64::MIN))
}
