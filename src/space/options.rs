//! The options of a categorical parameter.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use ndarray::Array2;

use super::{descriptors::Descriptors, value::Value};
use crate::{
    invalid::{Invalid, choices, quoted, repeated, require},
    limits::{self, check_count, check_text},
};

#[derive(Debug, Clone)]
pub struct Options {
    known: Arc<Known>,
    /// The indices of those that may be suggested, in ascending order.
    open: Arc<[f64]>,
}

#[derive(Debug)]
struct Known {
    /// The declared options, then those that an earlier spec had.
    names: Vec<String>,
    indices: HashMap<String, usize>,
    /// By the bits of a number: the option that spells it, unless several do.
    numbers: HashMap<u64, Option<usize>>,
    descriptors: Option<Descriptors>,
}

impl Options {
    pub(super) fn new(
        declared: &[String],
        descriptors: &BTreeMap<String, Vec<f64>>,
        earlier: Option<&Self>,
    ) -> Result<Self, Invalid> {
        require!(!declared.is_empty(), "options", "is empty; list at least one");
        check_count("options", declared.len(), limits::OPTIONS)?;
        for option in declared {
            require!(!option.is_empty(), "options", "one is empty; give it a name, such as \"none\"");
            check_text("options", option, limits::TEXT_BYTES)?;
        }
        if let Some(option) = repeated(declared) {
            return Err(Invalid::new("options", format!("{} is listed twice; list it once", quoted(option))));
        }
        let (mut names, mut indices) = (Vec::new(), HashMap::new());
        for name in declared.iter().chain(earlier.into_iter().flat_map(|earlier| &earlier.known.names)) {
            if !indices.contains_key(name) {
                indices.insert(name.clone(), names.len());
                names.push(name.clone());
            }
        }
        let mut numbers = HashMap::new();
        for (index, number) in
            names.iter().enumerate().filter_map(|(index, name)| Some((index, name.parse::<f64>().ok()?)))
        {
            numbers.entry((number + 0.0).to_bits()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        let earlier = earlier.and_then(|earlier| earlier.known.descriptors.as_ref());
        let descriptors = Descriptors::new(descriptors, &names, declared.len(), earlier)?;
        let open = (0..declared.len()).map(|index| index as f64).collect();
        Ok(Self { known: Arc::new(Known { names, indices, numbers, descriptors }), open })
    }

    /// How many options a result may have, open or not.
    pub fn known(&self) -> usize {
        self.known.names.len()
    }

    /// A row for each known option: where it lies among the others, from -1 to 1 along each column.
    pub fn traits(&self) -> Option<&Arc<Array2<f64>>> {
        self.known.descriptors.as_ref().map(|descriptors| &descriptors.traits)
    }

    pub(super) fn open(&self) -> &[f64] {
        &self.open
    }

    pub(super) fn only(&self, open: Arc<[f64]>) -> Self {
        Self { known: self.known.clone(), open }
    }

    pub(super) fn name(&self, index: f64) -> &str {
        &self.known.names[index as usize]
    }

    /// A number stands for the option that spells it: 3 for "3", or else for a lone "3.0".
    pub(super) fn read(&self, written: &Value) -> Result<f64, String> {
        let Known { names, indices, numbers, .. } = &*self.known;
        let index = match written {
            Value::Text(text) => indices.get(text).copied(),
            Value::Number(number) => {
                indices.get(&number.to_string()).copied().or_else(|| *numbers.get(&(number + 0.0).to_bits())?)
            }
        };
        let open = || choices(self.open.iter().map(|index| &names[*index as usize]));
        index.map(|index| index as f64).ok_or_else(|| format!("{written} is not an option; use one of {}", open()))
    }
}
