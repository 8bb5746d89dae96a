//! Target IDs: a chip's name, then the settings that code for it requires of the machine, as in `gfx90a:xnack-`.

use std::fmt;

use comber_core::{Error, Module, Result};

use crate::target::{CHIPS, Chip, Features};

/// A name that is further than this from every chip's gets no suggestion.
const MOST_TYPING_ERRORS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetId {
    pub chip: &'static Chip,
    /// Here and in `xnack`, `None` is for code that runs either way.
    pub sramecc: Option<bool>,
    pub xnack: Option<bool>,
}

impl TargetId {
    /// The settings that some chips have, in the order in which an ID lists them.
    pub const SETTINGS: [(&str, Features); 2] = [("sramecc", Features::SRAMECC), ("xnack", Features::XNACK)];

    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        let chip = Chip::by_name(name).ok_or_else(|| unknown_chip(name))?;
        let mut values = [None; 2];
        for setting in parts {
            let is_named = |&(name, feature): &(&str, Features)| {
                setting.strip_suffix(['+', '-']) == Some(name) && chip.features.contains(feature)
            };
            let index = Self::SETTINGS.iter().position(is_named);
            let index = index.ok_or_else(|| format!("{name} has no setting '{setting}'"))?;
            if values[index].replace(setting.ends_with('+')).is_some() {
                return Err(format!("'{text}' sets {} twice", Self::SETTINGS[index].0));
            }
        }
        let [sramecc, xnack] = values;
        Ok(Self { chip, sramecc, xnack })
    }

    /// The chip that the functions' `target-cpu` attributes name, if any does.
    pub fn of_module(module: &Module) -> Result<Option<Self>> {
        let mut found: Option<Self> = None;
        for function in &module.functions {
            let name = module.globals.declaration_of(function).attributes.target_attribute("target-cpu");
            let Some(name) = name.filter(|name| !matches!(*name, "" | "generic" | "generic-hsa")) else { continue };
            let position = module.globals[function.id].position;
            let id = Self::parse(name).map_err(|message| Error::new(position, message))?;
            if let Some(earlier) = found.replace(id).filter(|&earlier| earlier != id) {
                return Err(Error::new(
                    position,
                    format!("this function is for {id}, and an earlier one for {earlier}"),
                ));
            }
        }
        Ok(found)
    }

    /// Takes from a list of features the settings that the chip has and the ID leaves open.
    pub(super) fn completed_by(self, features: super::FeatureChoices) -> Self {
        let if_present = |value: Option<bool>, feature| value.filter(|_| self.chip.features.contains(feature));
        Self {
            chip: self.chip,
            sramecc: self.sramecc.or(if_present(features.sramecc, Features::SRAMECC)),
            xnack: self.xnack.or(if_present(features.xnack, Features::XNACK)),
        }
    }
}

impl fmt::Display for TargetId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.chip.name)?;
        for ((name, _), value) in Self::SETTINGS.into_iter().zip([self.sramecc, self.xnack]) {
            value.map_or(Ok(()), |is_on| write!(out, ":{name}{}", if is_on { '+' } else { '-' }))?;
        }
        Ok(())
    }
}

fn unknown_chip(name: &str) -> String {
    let lowercase = name.to_ascii_lowercase();
    let distances = CHIPS.iter().map(|chip| (typing_errors(lowercase.as_bytes(), chip.name.as_bytes()), chip.name));
    let nearest = distances.min_by_key(|&(errors, _)| errors).filter(|&(errors, _)| errors <= MOST_TYPING_ERRORS);
    let suggestion = nearest.map(|(_, chip)| format!("the nearest name is '{chip}', and ")).unwrap_or_default();
    format!("the chip '{name}' is not supported; {suggestion}`comber targets` lists those that are")
}

/// How many bytes must be added, dropped, changed or exchanged with a neighbour to make `meant` of `typed`.
fn typing_errors(typed: &[u8], meant: &[u8]) -> usize {
    // The distances from the last three prefixes of `typed` to each prefix of `meant`, the latest first.
    let mut rows: [Vec<usize>; 3] = std::array::from_fn(|_| (0..=meant.len()).collect());
    for (row, &byte) in typed.iter().enumerate() {
        rows.rotate_right(1);
        rows[0][0] = row + 1;
        for (column, &wanted) in meant.iter().enumerate() {
            let changed = rows[1][column] + usize::from(byte != wanted);
            let is_exchange = row > 0 && column > 0 && (typed[row - 1], byte) == (wanted, meant[column - 1]);
            let exchanged = if is_exchange { rows[2][column - 1] + 1 } else { changed };
            rows[0][column + 1] = changed.min(exchanged).min(rows[0][column] + 1).min(rows[1][column + 1] + 1);
        }
    }
    rows[0][meant.len()]
}
