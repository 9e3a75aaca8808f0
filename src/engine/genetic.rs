//! The genetic source of candidates: the best completed trials breed, and a rule ranks their offspring.

use ndarray::{Array2, ArrayView1};
use rand::RngExt;

use super::ground::Ground;
use crate::{random::Random, rank::top, space::Space, study::Spec};

/// The genetic settings, with the defaults filled in.
pub struct Breeder {
    population: usize,
    crossover: f64,
    blend: f64,
    mutation: f64,
    evaluated: f64,
}

impl Breeder {
    pub fn of(spec: &Spec) -> Option<Self> {
        let settings = spec.genetic?;
        Some(Self {
            population: settings.population.map_or(4 * spec.parameters.len(), |size| size as usize),
            crossover: settings.crossover_probability.unwrap_or(0.7),
            blend: settings.blend_alpha.unwrap_or(0.4),
            mutation: settings.mutation_probability.unwrap_or(0.3),
            evaluated: settings.evaluation_ratio.unwrap_or(0.2),
        })
    }

    /// How many of a generation's offspring are handed out.
    pub fn share(&self) -> usize {
        // 0.29 * 100 is just below 29 in doubles.
        ((self.evaluated * self.population as f64 + 1e-9) as usize).max(1)
    }

    /// One generation, as many as the population holds. There is none before the first result.
    pub fn offspring(&self, ground: &Ground, random: &mut Random) -> Option<Array2<f64>> {
        let (study, space) = (ground.study, ground.space);
        let parents = match &ground.standing {
            Some(standing) => standing.ranked.clone(),
            None => {
                let model = *ground.models.aimed(&study.spec).first()?;
                let results = study.results(model.measure);
                let merits = results.iter().map(|result| -model.sign * result.value);
                space.encode(top(merits, self.population).iter().map(|index| &results[*index].point))
            }
        };
        parents.first()?;
        let parent = |rank: usize| parents.row(rank % parents.nrows());
        let pairs =
            (0..self.population).step_by(2).map(|rank| self.mate(space, parent(rank), parent(rank + 1), random));
        Some(
            space.rows(
                pairs.flatten().take(self.population).filter_map(|child| space.settle(child)).flatten().collect(),
            ),
        )
    }

    /// Two children that mirror each other about the parents' midpoint, until mutation and the bounds part them.
    fn mate(
        &self,
        space: &Space,
        first: ArrayView1<f64>,
        second: ArrayView1<f64>,
        random: &mut Random,
    ) -> [Vec<f64>; 2] {
        let crosses = random.random_bool(self.crossover);
        let mut children = [Vec::new(), Vec::new()];
        for ((axis, &a), &b) in space.axes().iter().zip(&first).zip(&second) {
            let toward = match (crosses, axis.is_categorical()) {
                (false, _) => 0.0,
                (true, true) => f64::from(random.random_bool(0.5)),
                (true, false) => random.random_range(-self.blend..=1.0 + self.blend),
            };
            for (child, gene) in children.iter_mut().zip([a + toward * (b - a), b + toward * (a - b)]) {
                child.push(if random.random_bool(self.mutation) {
                    axis.quantile(random.random())
                } else {
                    axis.snap(gene)
                });
            }
        }
        children
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::{
        space::examples::{space, unit},
        testing::{assert_close, random},
    };

    fn first_genes(crossover: f64, mutation: f64) -> Vec<[f64; 2]> {
        let breeder = Breeder { population: 2, crossover, blend: 0.5, mutation, evaluated: 1.0 };
        let (space, mut random) = (space([unit(None)]), random(1));
        (0..4000)
            .map(|_| breeder.mate(&space, array![0.4].view(), array![0.6].view(), &mut random).map(|child| child[0]))
            .collect()
    }

    #[test]
    fn children_mirror_each_other_across_the_widened_span_of_their_parents() {
        let pairs = first_genes(1.0, 0.0);
        pairs.iter().for_each(|[a, b]| assert_close(a + b, 1.0, 1e-12));
        assert_close(pairs.iter().map(|pair| pair[0]).fold(1.0, f64::min), 0.3, 1e-3);
        assert_close(pairs.iter().map(|pair| pair[0]).fold(0.0, f64::max), 0.7, 1e-3);
    }

    #[test]
    fn crossover_and_mutation_happen_as_often_as_set() {
        let copies = first_genes(0.7, 0.3).iter().filter(|pair| pair[0] == 0.4).count();
        assert_close(copies as f64 / 4000.0, 0.3 * 0.7, 0.02);
    }
}
