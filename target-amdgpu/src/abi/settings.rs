//! What the caller chooses for a whole module: the chip, its features, and caps that override the attributes.

use comber_core::{Globals, Module};

use super::{Platform, TargetId, shader};
use crate::target::{Chip, Features, Target, WaveSize};

const DEFAULT_CODE_OBJECT_VERSION: u32 = 6;

/// The features that choose a mode. The chip table, not a feature list, says which instructions exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FeatureChoices {
    pub wave: Option<WaveSize>,
    pub cu_mode: Option<bool>,
    pub sramecc: Option<bool>,
    pub xnack: Option<bool>,
}

impl FeatureChoices {
    /// Reads a list such as `+cumode,-xnack`, in which later entries win.
    pub fn parse(list: &str) -> Self {
        let mut choices = Self::default();
        // Entries are short, and a search of a string costs more to start than a loop over their bytes.
        for entry in list.as_bytes().split(|&byte| byte == b',') {
            let (name, is_on) = match entry {
                [b'-', name @ ..] => (name, false),
                [b'+', name @ ..] | name => (name, true),
            };
            match (name, is_on) {
                (b"wavefrontsize32", true) => choices.wave = Some(WaveSize::Wave32),
                (b"wavefrontsize64", true) => choices.wave = Some(WaveSize::Wave64),
                (b"wavefrontsize64", false) => choices.wave = Some(WaveSize::Wave32),
                (b"cumode", _) => choices.cu_mode = Some(is_on),
                (b"sramecc", _) => choices.sramecc = Some(is_on),
                (b"xnack", _) => choices.xnack = Some(is_on),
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
            sramecc: self.sramecc.or(weaker.sramecc),
            xnack: self.xnack.or(weaker.xnack),
        }
    }

    /// A chip without work-group processors has one mode, whatever is chosen.
    pub fn target(self, chip: &'static Chip) -> Target {
        if !chip.features.contains(Features::WAVE32) {
            return Target { chip, wave: WaveSize::Wave64, cu_mode: true };
        }
        Target { chip, wave: self.wave.unwrap_or(WaveSize::Wave32), cu_mode: self.cu_mode.unwrap_or(false) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub target: TargetId,
    /// Override each function's `target-features`.
    pub features: FeatureChoices,
    /// Overrides the module's triple.
    pub platform: Option<Platform>,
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
            platform: None,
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

    /// Adds the symbols that the module's code may come to need of its driver. Call it before compiling shaders.
    pub fn declare_driver_symbols(&self, module: &mut Module) {
        if Platform::of_module(module, self.platform) == Platform::Bare {
            shader::declare_scratch_symbols(&mut module.globals);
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
