//! The flags that choose a variant of the input, which `compile` and `run` share.

use comber::{Constant, Options};

#[derive(clap::Args)]
pub struct ShaderFlags {
    /// Give a value to a SPIR-V specialisation constant, by id or name, or to a constant global or argument of LLVM IR
    #[arg(long = "spec", value_name = "ID=VALUE", value_parser = constant, help_heading = "Shaders")]
    constants: Vec<(String, Constant)>,
    /// The SPIR-V entry point; needed if there are several
    #[arg(long, value_name = "NAME", help_heading = "Shaders")]
    entry: Option<String>,
    /// Make loads beyond a shader's buffers give zeros, and stores there do nothing
    #[arg(long, help_heading = "Shaders")]
    robust_buffer_access: bool,
}

impl ShaderFlags {
    pub fn apply(&self, options: &mut Options) {
        options.constants.clone_from(&self.constants);
        options.entry_point.clone_from(&self.entry);
        options.robust_buffer_access = self.robust_buffer_access;
    }
}

fn constant(text: &str) -> Result<(String, Constant), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected ID=VALUE, as in 0=64")?;
    let integer = value.strip_prefix("0x").map_or_else(|| value.parse(), |digits| i128::from_str_radix(digits, 16));
    let constant = integer.map(Constant::Integer).ok();
    let constant = constant.or_else(|| value.parse::<bool>().ok().map(Constant::from));
    let constant = constant.or_else(|| value.parse().ok().map(Constant::Float));
    Ok((name.into(), constant.ok_or("the value must be a number, true or false")?))
}
