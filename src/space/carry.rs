//! Carries points over to the space of a changed spec, with no value lost or read otherwise.

use super::{Combination, Point, Space};
use crate::invalid::{Invalid, quoted, require};

pub struct Carry<'a> {
    from: &'a Space,
    to: &'a Space,
    /// For each of the new space's parameters.
    sources: Vec<Source>,
}

enum Source {
    /// Its position in the old space.
    Kept(usize),
    Backfilled(f64),
}

impl<'a> Carry<'a> {
    /// A study with no points to carry may change in any way.
    pub fn new(from: &'a Space, to: &'a Space, backfill: &Combination, has_points: bool) -> Result<Self, Invalid> {
        let field = |name: &str| format!("spec.parameters[{}]", quoted(name));
        for name in backfill.keys() {
            to.position(name).map_err(|error| error.within("backfill"))?;
            require!(from.position(name).is_err(), format!("backfill.{name}"), "is not a new parameter; leave it out");
        }
        if let Some(name) = from.names().iter().find(|name| has_points && to.position(name).is_err()) {
            let problem =
                "cannot be removed, since the results depend on it; keep it, with one discrete value or option";
            return Err(Invalid::new(field(name), problem));
        }
        let source = |(name, axis): (&String, &super::Axis)| match (from.position(name), backfill.get(name)) {
            (Ok(position), _) if from.axes[position].is_categorical() != axis.is_categorical() => {
                Err(Invalid::new(field(name), "cannot change between numeric and categorical; add a new parameter"))
            }
            (Ok(position), _) => Ok(Source::Kept(position)),
            (Err(_), Some(value)) => axis
                .read(value)
                .map(Source::Backfilled)
                .map_err(|problem| Invalid::new(format!("backfill.{name}"), problem)),
            (Err(_), None) => {
                Err(Invalid::new(format!("backfill.{name}"), "is missing; give the value that it had so far"))
            }
        };
        let sources = to.names().iter().zip(&to.axes).filter(|_| has_points).map(source).collect::<Result<_, _>>()?;
        Ok(Self { from, to, sources })
    }

    pub fn point(&self, point: &Point) -> Result<Point, Invalid> {
        let value = |(position, source): (usize, &Source)| match *source {
            Source::Backfilled(value) => Ok(value),
            Source::Kept(old) => {
                self.to.axes[position].read(&self.from.axes[old].write(point[old])).map_err(|problem| {
                    let field = format!("spec.parameters[{}]", quoted(&self.to.names[position]));
                    Invalid::new(field, format!("must take the values that were run so far, but {problem}"))
                })
            }
        };
        self.sources.iter().enumerate().map(value).collect()
    }
}
