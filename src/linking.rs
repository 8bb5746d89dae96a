//! Links the device libraries of the options, and works out the constants that configure ROCm's.

use comber_core::{DenormalMode, Module, Result};
use comber_target_amdgpu::abi::{FeatureChoices, Settings};

use crate::error::catch_panic;
use crate::{Error, Library, Options};

/// The libraries of one compiler. Each is opened once, and keeps every definition that has been read from it.
pub struct Libraries(Vec<comber_formats::Library>);

impl Libraries {
    pub fn open(libraries: &[Library]) -> std::result::Result<Self, Error> {
        let open = |Library { name, bytes }: &Library| {
            let located = |error| Error::in_source(error, name, bytes);
            catch_panic(name, || comber_formats::Library::open(name, bytes.clone()).map_err(located))
        };
        libraries.iter().map(open).collect::<std::result::Result<_, _>>().map(Self)
    }

    pub fn link(&mut self, module: &mut Module, settings: &Settings, options: &Options) -> Result<()> {
        let controls = controls(module, settings, options);
        comber_formats::link(module, &mut self.0, &controls)
    }
}

fn controls(module: &Module, settings: &Settings, options: &Options) -> Vec<(&'static str, u64)> {
    let mut attributes = module.functions.iter().map(|function| &module.globals.declaration_of(function).attributes);
    let flushes = attributes.all(|attributes| attributes.denormals_f32 == DenormalMode::Flush);
    let mut controls = vec![
        ("__oclc_ISA_version", isa_version(settings.target.chip.name)),
        ("__oclc_ABI_version", 100 * u64::from(settings.code_object_version(&module.globals))),
        ("__oclc_daz_opt", flushes.into()),
        ("__oclc_finite_only_opt", options.finite_only.into()),
        ("__oclc_unsafe_math_opt", options.unsafe_math.into()),
        ("__oclc_correctly_rounded_sqrt32", (!options.approximate_sqrt).into()),
    ];
    // No one value suits kernels of both sizes, so for those these stay undefined.
    if let Some(lanes) = common_wave_size(module, settings) {
        controls.push(("__oclc_wavefrontsize64", (lanes == 64).into()));
        controls.push(("__oclc_wavefrontsize_log2", lanes.ilog2().into()));
    }
    controls
}

fn common_wave_size(module: &Module, settings: &Settings) -> Option<u32> {
    let lanes = |features: FeatureChoices| features.target(settings.target.chip).wave.lanes();
    let common = lanes(settings.module_features(module));
    let mut kernels = module.functions.iter().filter(|function| module.globals.is_kernel(function.id));
    let agrees = |kernel| {
        let own = module.globals.declaration_of(kernel).attributes.target_attribute("target-features");
        lanes(settings.features.or(FeatureChoices::parse(own.unwrap_or_default()))) == common
    };
    kernels.all(agrees).then_some(common)
}

/// The major version in thousands, the minor one in hundreds, and the stepping. A family counts as its first member.
fn isa_version(chip: &str) -> u64 {
    let number = |digits: &str, radix| u64::from_str_radix(digits, radix).unwrap_or(0);
    let digits = chip.trim_start_matches("gfx");
    let (major, minor, stepping) = match digits.strip_suffix("-generic") {
        Some(family) => family.split_once('-').map_or((family, "", ""), |(major, minor)| (major, minor, "")),
        None => {
            let (major, rest) = digits.split_at(digits.len() - 2);
            (major, &rest[..1], &rest[1..])
        }
    };
    1000 * number(major, 10) + 100 * number(minor, 16) + number(stepping, 16)
}

#[cfg(test)]
mod tests {
    #[test]
    fn isa_versions_are_those_of_the_device_library() {
        let chips = ["gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1151", "gfx10-3-generic", "gfx12-generic"];
        assert_eq!(chips.map(super::isa_version), [9000, 9010, 9402, 10300, 11501, 10300, 12000]);
    }
}
