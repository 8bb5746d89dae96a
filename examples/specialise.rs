//! Compiles one SPIR-V shader for many values of its specialisation constants, and runs each variant.
//!
//!     cargo run --release --example specialise

use std::error::Error;
use std::time::Instant;

use comber::emulator::{Argument, CodeObject, Launch};
use comber::{Compiler, Options, Output};

const SAMPLES: u32 = 256;
const PEAK: usize = 100;

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.chip = Some("gfx1030".into());
    let mut compiler = Compiler::new(options)?;
    let blur = compiler.read("blur.spv", include_bytes!("blur.spv"))?;

    for group_size in [64, 256] {
        for radius in [1, 2, 4, 8] {
            let start = Instant::now();
            // A constant goes by its id or by its name.
            let variant = compiler.compile_module(&blur, &[("0", group_size.into()), ("RADIUS", radius.into())])?;
            let (time, instructions) = (start.elapsed(), variant.kernels[0].instructions);
            let peak = blur_a_spike(&variant)?;
            println!(
                "group {group_size:3}, radius {radius}: {instructions:3} instructions in {time:.1?}, peak {peak:.4}"
            );
        }
    }
    Ok(())
}

/// On a GPU, the same bytes go to `hipModuleLoadData`, and the same arguments to `hipModuleLaunchKernel`.
fn blur_a_spike(variant: &Output) -> Result<f32, Box<dyn Error>> {
    let shader = variant.reflection.as_ref().ok_or("SPIR-V comes with reflection")?;
    let spike: Vec<u8> = (0..SAMPLES as usize).flat_map(|index| f32::from(index == PEAK).to_le_bytes()).collect();
    let mut arguments =
        [Argument::Buffer(spike.clone()), Argument::Buffer(spike), Argument::Value(SAMPLES.to_le_bytes().into())];
    let launch = Launch::new([SAMPLES, 1, 1], shader.workgroup_size);
    CodeObject::load(&variant.bytes)?.run(&shader.entry_point, &launch, &mut arguments)?;
    let Argument::Buffer(blurred) = &arguments[1] else { return Err("a buffer stays one".into()) };
    Ok(f32::from_le_bytes(blurred.as_chunks().0[PEAK]))
}
