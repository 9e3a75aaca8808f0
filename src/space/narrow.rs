//! A part of the space, for one Ask: pinned values, tighter ranges, fewer options.

use std::sync::Arc;

use super::{Axis, Bounds, Kind, Parameter, Space, Value, Written, range::Range};
use crate::invalid::{Invalid, repeated, require};

impl Space {
    /// The axes that are left by an Ask's `narrow` and `fixed`, by position.
    pub fn narrowing(&self, narrow: &[Parameter], fixed: &Written) -> Result<Vec<(usize, Axis)>, Invalid> {
        if let Some(name) = repeated(narrow.iter().map(|parameter| &parameter.name)) {
            return Err(Invalid::new(format!("narrow[{name:?}]"), "is listed twice; list it once"));
        }
        let mut axes = Vec::new();
        for parameter in narrow {
            let position = self.position(&parameter.name).map_err(|error| error.within("narrow"))?;
            let axis = self.axes[position].within(parameter);
            axes.push((position, axis.map_err(|problem| Invalid::new(parameter.field("narrow"), problem))?));
        }
        for (name, value) in fixed {
            let (position, field) =
                (self.position(name).map_err(|error| error.within("fixed"))?, format!("fixed.{name}"));
            let Some(value) = value else { return Err(Invalid::new(field, "is null; give a value, or leave it out")) };
            let narrowed = axes.iter().position(|(at, _)| *at == position).map(|index| axes.remove(index).1);
            let axis = narrowed.as_ref().unwrap_or(&self.axes[position]).of([value.clone()]);
            axes.push((position, axis.map_err(|problem| Invalid::new(field, problem))?));
        }
        let field = if fixed.is_empty() { "narrow" } else { "fixed" };
        let is_left = axes.is_empty() || !self.narrowed(&axes).is_empty();
        require!(is_left, field, "leaves no point that obeys the constraints and is not forbidden; loosen it");
        Ok(axes)
    }

    /// The space with these axes in place of its own.
    #[must_use]
    pub fn narrowed(&self, tighter: &[(usize, Axis)]) -> Self {
        if let Some(pool) = self.pool() {
            return self.narrowed_pool(pool, tighter);
        }
        let mut axes = self.axes.clone();
        tighter.iter().for_each(|(position, axis)| axes[*position] = axis.clone());
        self.with(axes, None)
    }
}

impl Axis {
    /// Only these values, in ascending order. There must be at least one.
    #[must_use]
    pub fn only(&self, values: Arc<[f64]>) -> Self {
        match self {
            Self::Options(options) => Self::Options(options.only(values)),
            Self::Continuous(range) | Self::Stepped(range, _) | Self::Levels(range, _) => {
                Self::Levels(range.narrowed(values[0], values[values.len() - 1]), values)
            }
        }
    }

    fn within(&self, tighter: &Parameter) -> Result<Self, String> {
        match (&tighter.kind, self.range()) {
            (Kind::Categorical { options, .. }, None) => self.of(options.iter().cloned().map(Value::Text)),
            (Kind::Discrete { values, .. }, Some(_)) => self.of(values.iter().copied().map(Value::Number)),
            (Kind::Real(bounds) | Kind::Integer(bounds), Some(range)) => self.between(*range, *bounds, tighter),
            (_, None) => Err("is categorical; list the options that are left".into()),
            (_, Some(_)) => Err("is numeric; give bounds, or discrete values".into()),
        }
    }

    fn of(&self, written: impl IntoIterator<Item = Value>) -> Result<Self, String> {
        let mut values = written.into_iter().map(|value| self.allowed(&value)).collect::<Result<Vec<_>, _>>()?;
        values.sort_by(f64::total_cmp);
        values.dedup();
        if values.is_empty() { Err("leaves no value; list at least one".into()) } else { Ok(self.only(values.into())) }
    }

    fn allowed(&self, written: &Value) -> Result<f64, String> {
        let value = self.read(written)?;
        self.as_suggested(value).ok_or_else(|| {
            let nearest = self.write(self.decode(self.encode(value)));
            let (low, high) = self.ends();
            let bounds = if self.is_categorical() { String::new() } else { format!(" from {low:?} to {high:?},") };
            format!(
                "{written} is not a value that may be suggested; use one{bounds} such as {nearest}, or see UpdateStudy"
            )
        })
    }

    fn between(
        &self,
        range: Range,
        Bounds { min, max, step, .. }: Bounds,
        tighter: &Parameter,
    ) -> Result<Self, String> {
        if !(self.within_bounds(min) && self.within_bounds(max) && min <= max) {
            return Err(format!(
                "must have min <= max, from {:?} to {:?}; UpdateStudy widens them",
                range.min, range.max
            ));
        }
        let (min, max) = (min.clamp(range.min, range.max), max.clamp(range.min, range.max));
        let has_fractions =
            self.count().is_none_or(|count| (0..count.min(2)).any(|index| self.value_at(index).fract() != 0.0));
        let has_own_grid = step.is_some()
            || (matches!(tighter.kind, Kind::Integer(_)) && (has_fractions || matches!(self, Self::Levels(..))));
        let own = || tighter.axis(None).map_err(|error| error.to_string());
        let axis = match self {
            _ if min == max => return self.of([Value::Number(min)]),
            Self::Levels(_, levels) if has_own_grid => {
                let own = own()?;
                return self.of(levels
                    .iter()
                    .filter(|level| own.as_suggested(**level).is_some())
                    .copied()
                    .map(Value::Number));
            }
            _ if has_own_grid => {
                let own = own()?;
                (0..2).try_for_each(|index| self.allowed(&Value::Number(own.value_at(index))).map(drop))?;
                own
            }
            _ => self.clone(),
        };
        let indices = if axis.count().is_some() { axis.indices_between(min, max) } else { 0..1 };
        let (first, last) = (indices.start, indices.end.saturating_sub(1));
        match &axis {
            _ if indices.is_empty() => Err("holds none of the parameter's values; widen it".into()),
            Self::Levels(_, levels) => Ok(self.only(levels[first as usize..=last as usize].into())),
            Self::Stepped(_, grid) => {
                Ok(Self::Stepped(range.narrowed(grid.value(first), grid.value(last)), grid.window(first, last)))
            }
            _ => Ok(Self::Continuous(range.narrowed(min, max))),
        }
    }
}
