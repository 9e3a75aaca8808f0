//! Local search along steps, levels and options, one parameter at a time.

use ndarray::{ArrayView1, s};
use rand::seq::{IndexedRandom, index};

use super::{Admits, Search, Surface, Walker};
use crate::{random::Random, rank::ranking};

const MOST_ROUNDS: usize = 12;
/// Past these numbers, a round tries a random share of the moves.
const OPTIONS_TRIED: usize = 24;
const MOVES_TRIED: usize = 64;

impl Search<'_> {
    pub(super) fn move_on_grid(
        &self,
        surface: &dyn Surface,
        walkers: &mut [Walker],
        admits: Admits,
        random: &mut Random,
    ) {
        let mut moving: Vec<&mut Walker> = walkers.iter_mut().collect();
        for _ in 0..MOST_ROUNDS {
            let (mut coordinates, mut sheets, mut ends) = (Vec::new(), Vec::new(), vec![0]);
            for walker in &moving {
                for (position, coordinate) in self.moves(walker.point.view(), random).sample(random, MOVES_TRIED) {
                    let moved = |(at, own): (usize, &f64)| if at == *position { *coordinate } else { *own };
                    let moved = walker.point.iter().enumerate().map(moved).collect();
                    if let Some(neighbour) = self.compensated(moved, *position, random) {
                        coordinates.extend(neighbour);
                        sheets.push(walker.sheet);
                    }
                }
                ends.push(sheets.len());
            }
            if sheets.is_empty() {
                return;
            }
            let neighbours = self.region.space.rows(coordinates);
            let heights = surface.heights(&sheets, neighbours.view());
            let advance = |(walker, own): (&'_ mut Walker, &[usize])| {
                let ranked = ranking(heights.slice(s![own[0]..own[1]])).into_iter().map(|index| own[0] + index);
                let mut higher = ranked.take_while(|&index| heights[index] > walker.height);
                let best = higher.find(|&index| admits(neighbours.row(index)));
                best.inspect(|&best| (walker.point, walker.height) = (neighbours.row(best).to_owned(), heights[best]))
            };
            let mut owns = ends.windows(2);
            moving.retain_mut(|walker| owns.next().and_then(|own| advance((walker, own))).is_some());
        }
    }

    /// Where a move breaks a constraint, one other parameter gives way, as a mixture's components must.
    fn compensated(&self, mut point: Vec<f64>, moved: usize, random: &mut Random) -> Option<Vec<f64>> {
        let space = self.region.space;
        if space.admits(&point) {
            return Some(point);
        }
        let others: Vec<usize> = space.constrained().iter().copied().filter(|position| *position != moved).collect();
        let partner = *others.choose(random).filter(|_| space.constrained().contains(&moved))?;
        space.project(&mut point, &|position| position == partner);
        point[partner] = space.axes()[partner].snap(point[partner]);
        if space.admits(&point) { Some(point) } else { space.settle(point) }
    }

    /// Each move is a parameter's position and its new coordinate.
    fn moves(&self, point: ArrayView1<f64>, random: &mut Random) -> Vec<(usize, f64)> {
        let mut moves = Vec::new();
        for (position, axis) in self.region.space.axes().iter().enumerate() {
            let Some(count) = axis.count() else { continue };
            if axis.is_categorical() {
                let options = index::sample(random, count as usize, OPTIONS_TRIED.min(count as usize));
                moves.extend(options.into_iter().map(|option| (position, axis.coordinate_at(option as u64))));
            } else {
                let own = axis.index_at(point[position]);
                let steps = [own.wrapping_sub(1), own + 1].into_iter().filter(|index| *index < count);
                let inside = steps.map(|index| axis.coordinate_at(index)).filter(|at| self.region.spans(position, *at));
                moves.extend(inside.map(|coordinate| (position, coordinate)));
            }
        }
        moves.retain(|(position, coordinate)| point[*position] != *coordinate);
        moves
    }
}
