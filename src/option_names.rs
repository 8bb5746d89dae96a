//! Sets options from text, for bindings and configuration files.

use std::time::Duration;

use crate::{Denormals, Emit, Error, Level, Options};

const LEVELS: &[(&str, Level)] = &[("0", Level::O0), ("1", Level::O1), ("2", Level::O2), ("3", Level::O3)];
const FORMS: &[(&str, Emit)] = &[
    ("hsaco", Emit::CodeObject),
    ("obj", Emit::Relocatable),
    ("asm", Emit::Assembly),
    ("ir", Emit::Ir),
    ("dot", Emit::Graph),
];
const DENORMAL_MODES: &[(&str, Denormals)] = &[("keep", Denormals::Keep), ("flush", Denormals::Flush)];
const SWITCH: &[(&str, bool)] = &[("false", false), ("true", true), ("0", false), ("1", true)];

impl Options {
    /// Sets the field of this name.
    ///
    /// | name | value |
    /// |---|---|
    /// | `chip`, `fallback_chip`, `features`, `entry_point` | as in the field |
    /// | `level` | `0` to `3` |
    /// | `emit` | `hsaco`, `obj`, `asm`, `ir` or `dot` |
    /// | `denormals_f32`, `denormals_f16_f64` | `keep` or `flush` |
    /// | `wave_size`, `code_object_version`, `max_vgprs`, `max_sgprs`, `min_waves`, `threads` | a number |
    /// | `time_limit`, `memory_limit` | seconds; bytes |
    /// | `verify`, `robust_buffer_access`, `finite_only`, `unsafe_math`, `approximate_sqrt` | `true`, `false`, `1`, `0` |
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let setting = Setting { name, value };
        match name {
            "chip" => self.chip = Some(value.into()),
            "fallback_chip" => self.fallback_chip = Some(value.into()),
            "features" => self.features = value.into(),
            "entry_point" => self.entry_point = Some(value.into()),
            "robust_buffer_access" => self.robust_buffer_access = setting.choice(SWITCH)?,
            "level" => self.level = setting.choice(LEVELS)?,
            "emit" => self.emit = setting.choice(FORMS)?,
            "denormals_f32" => self.denormals_f32 = Some(setting.choice(DENORMAL_MODES)?),
            "denormals_f16_f64" => self.denormals_f16_f64 = Some(setting.choice(DENORMAL_MODES)?),
            "wave_size" => self.wave_size = Some(setting.number()?),
            "code_object_version" => self.code_object_version = Some(setting.number()?),
            "max_vgprs" => self.max_vgprs = Some(setting.number()?),
            "max_sgprs" => self.max_sgprs = Some(setting.number()?),
            "min_waves" => self.min_waves = Some(setting.number()?),
            "threads" => self.threads = setting.number()?,
            "time_limit" => self.time_limit = Some(setting.seconds()?),
            "memory_limit" => self.memory_limit = Some(setting.number()?),
            "verify" => self.verify = setting.choice(SWITCH)?,
            "finite_only" => self.finite_only = setting.choice(SWITCH)?,
            "unsafe_math" => self.unsafe_math = setting.choice(SWITCH)?,
            "approximate_sqrt" => self.approximate_sqrt = setting.choice(SWITCH)?,
            _ => return Err(Error::options(format!("there is no option named '{name}'"))),
        }
        Ok(())
    }
}

struct Setting<'a> {
    name: &'a str,
    value: &'a str,
}

impl Setting<'_> {
    fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let names = || choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
        let chosen = choices.iter().find(|(name, _)| *name == self.value);
        chosen.map(|&(_, meaning)| meaning).ok_or_else(|| self.refusal(&format!("one of {}", names())))
    }

    fn number<T: std::str::FromStr>(&self) -> Result<T, Error> {
        self.value.parse().map_err(|_| self.refusal("a whole number"))
    }

    fn seconds(&self) -> Result<Duration, Error> {
        let duration = self.value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        duration.ok_or_else(|| self.refusal("a number of seconds"))
    }

    fn refusal(&self, wanted: &str) -> Error {
        Error::options(format!("the option '{}' takes {wanted}, not '{}'", self.name, self.value))
    }
}
