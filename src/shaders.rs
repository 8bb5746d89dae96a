//! SPIR-V's way in. A shader's IR depends on the wave size and on its constants, so each variant is read anew.

use comber_formats::spirv::{self, Reflection, SpecValue};
use comber_target_amdgpu::target::{Extensions, Generation};

use crate::compilation::Compilation;
use crate::constants::standing_and_given;
use crate::module::Origin;
use crate::{Compiler, Constant, Error, Output};

impl Compiler {
    pub(crate) fn compile_shader(
        &mut self,
        origin: &Origin<'_>,
        constants: &[(&str, Constant)],
    ) -> Result<Output, Error> {
        let mut compilation = Compilation::start(self, origin);
        let (module, reflection) =
            compilation.timings.time("read", || compilation.compiler.read_shader(origin, constants))?;
        Ok(Output { reflection: Some(reflection), ..compilation.run_specialised(module)? })
    }

    fn read_shader(
        &self,
        origin: &Origin<'_>,
        constants: &[(&str, Constant)],
    ) -> Result<(comber_core::Module, Reflection), Error> {
        let wrong_options = |message: String| Error::options(format!("{}: {message}", origin.name));
        let chip = self.chip.or(self.fallback_chip).ok_or_else(|| wrong_options("no chip is named".into()))?.chip;
        let specialisation: Vec<_> = standing_and_given(&self.options.constants, constants)
            .map(|(name, value)| Ok((name, spec_value(name, value)?)))
            .collect::<Result<_, _>>()
            .map_err(wrong_options)?;
        let target = self.feature_choices().target(chip);
        let options = spirv::Options {
            entry_point: self.options.entry_point.as_deref(),
            specialisation: &specialisation,
            robust_buffers: self.options.robust_buffer_access,
            wave_size: target.wave.lanes(),
            has_dot_products: chip.extensions.contains(Extensions::DOT),
            has_cache_scopes: chip.generation >= Generation::Gfx12,
        };
        let (module, reflection) = spirv::read(&origin.source, &options).map_err(|error| origin.error(error))?;
        // As in Vulkan, an id that the shader lacks is no fault.
        let is_known =
            |key: &str| key.parse::<u32>().is_ok() || reflection.spec_constants.iter().any(|it| it.name == key);
        match specialisation.iter().find(|(key, _)| !is_known(key)) {
            Some((name, _)) => Err(wrong_options(format!("no specialisation constant is named '{name}'"))),
            None => Ok((module, reflection)),
        }
    }
}

fn spec_value(name: &str, constant: &Constant) -> Result<SpecValue, String> {
    Ok(match *constant {
        Constant::Integer(number) => SpecValue::Integer(number),
        Constant::Float(number) => SpecValue::Float(number),
        Constant::Bytes(ref bytes) if bytes.len() <= size_of::<u64>() => {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            SpecValue::Bits { bits, bytes: bytes.len() as u32 }
        }
        Constant::Bytes(_) => {
            return Err(format!("the constant '{name}' is a scalar, and cannot be {}", constant.describe()));
        }
    })
}
