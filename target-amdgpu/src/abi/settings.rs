//! What the caller chooses for a whole module: the chip, its features, and caps that override the attributes.

use std::fmt;

use comber_core::{Error, Globals, Module, Result};

use crate::target::{CHIPS, Chip, Features, Target, WaveSize};

const DEFAULT_CODE_OBJECT_VERSION: u32 = 6;

/// A chip, and the setting that a code object for it requires of the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetId {
    pub chip: &'static Chip,
    /// `None` for code that runs either way.
    pub xnack: Option<bool>,
}

impl TargetId {
    /// Reads `gfx1010` or `gfx1010:xnack-`.
    pub fn parse(text: &str) -> std::result::Result<Self, String> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or_default();
        let chip = Chip::by_name(name).ok_or_else(|| {
            let known: Vec<_> = CHIPS.iter().map(|chip| chip.name).collect();
            format!("the chip '{name}' is not supported; the supported chips are {}", known.join(", "))
        })?;
        let mut id = Self { chip, xnack: None };
        for setting in parts {
            id.xnack = match setting {
                "xnack+" | "xnack-" if chip.features.contains(Features::XNACK) => Some(setting.ends_with('+')),
                _ => return Err(format!("{name} has no setting '{setting}'")),
            };
        }
        Ok(id)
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
}

impl fmt::Display for TargetId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.chip.name)?;
        out.write_str(self.xnack.map_or("", |is_on| if is_on { ":xnack+" } else { ":xnack-" }))
    }
}

/// The features that choose a mode. The chip table, not a feature list, says which instructions exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeatureChoices {
    pub wave: Option<WaveSize>,
    pub cu_mode: Option<bool>,
    pub xnack: Option<bool>,
}

impl FeatureChoices {
    /// Reads a list such as `+cumode,-xnack`, in which later entries win.
    pub fn parse(list: &str) -> Self {
        let mut choices = Self::default();
        for entry in list.split(',') {
            let is_on = !entry.starts_with('-');
            match (entry.strip_prefix(['+', '-']).unwrap_or(entry), is_on) {
                ("wavefrontsize32", true) => choices.wave = Some(WaveSize::Wave32),
                ("wavefrontsize64", true) => choices.wave = Some(WaveSize::Wave64),
                ("wavefrontsize64", false) => choices.wave = Some(WaveSize::Wave32),
                ("cumode", _) => choices.cu_mode = Some(is_on),
                ("xnack", _) => choices.xnack = Some(is_on),
                _ => {}
            }
        }
        choices
    }

    /// These choices, with those of `weaker` where these make none.
    pub fn or(self, weaker: Self) -> Self {
        Self {
            wave: self.wave.or(weaker.wave),
            cu_mode: self.cu_mode.or(weaker.cu_mode),
            xnack: self.xnack.or(weaker.xnack),
        }
    }

    pub fn target(self, chip: &'static Chip) -> Target {
        Target { chip, wave: self.wave.unwrap_or(WaveSize::Wave32), cu_mode: self.cu_mode.unwrap_or(false) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub target: TargetId,
    /// Override each function's `target-features`.
    pub features: FeatureChoices,
    /// Overrides the module's flag.
    pub code_object_version: Option<u32>,
    pub max_vgprs: Option<u32>,
    pub max_sgprs: Option<u32>,
    /// The waves that must fit on one SIMD.
    pub min_waves: Option<u32>,
    pub optimise: bool,
    /// Give kernels only the inputs that their code can read, not all that their attributes allow.
    pub infer_inputs: bool,
    pub verify: bool,
    /// Allow few registers and only long branches.
    pub force_slow_paths: bool,
}

impl Settings {
    /// What `llc -O2` does.
    pub fn new(target: TargetId) -> Self {
        Self {
            target,
            features: FeatureChoices::default(),
            code_object_version: None,
            max_vgprs: None,
            max_sgprs: None,
            min_waves: None,
            optimise: true,
            infer_inputs: false,
            verify: false,
            force_slow_paths: false,
        }
    }

    /// The version that the output will have, if it is one that can be written.
    pub fn code_object_version(&self, globals: &Globals) -> u32 {
        self.code_object_version.or(globals.code_object_version).unwrap_or(DEFAULT_CODE_OBJECT_VERSION)
    }

    /// The choices of the module's first kernel, or failing that its first function, under these settings.
    pub fn module_features(&self, module: &Module) -> FeatureChoices {
        let kernel = module.functions.iter().find(|function| module.globals.is_kernel(function.id));
        let attributes =
            kernel.or(module.functions.first()).map(|body| &module.globals.declaration_of(body).attributes);
        let list = attributes.and_then(|attributes| attributes.target_attribute("target-features"));
        self.features.or(FeatureChoices::parse(list.unwrap_or_default()))
    }
}
