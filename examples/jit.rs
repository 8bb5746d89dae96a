//! A JIT in miniature: builds a kernel that raises numbers to a power, specialises it for each of a few exponents,
//! and runs every variant in the emulator.

use std::error::Error;
use std::time::Duration;

use comber::builder::{Axis, Compare, KernelBuilder, Type};
use comber::emulator::{Argument, CodeObject, Launch};
use comber::{Compiler, Module, Options};

/// `data[i]` becomes `data[i]` to the power `exponent`.
fn build_power() -> Result<Module, comber::Error> {
    let mut kernel = KernelBuilder::new("power", &[("data", Type::GLOBAL_POINTER), ("exponent", Type::U32)]);
    let (data, exponent, index) = (kernel.argument(0), kernel.argument(1), kernel.global_id(Axis::X));
    let (zero, one) = (kernel.constant(Type::U32, 0), kernel.constant(Type::U32, 1));
    let base = kernel.load(Type::U32, data, index);
    let (product, done) = (kernel.variable(one), kernel.variable(zero));
    kernel.while_loop(
        |kernel| {
            let done = kernel.get(done);
            kernel.compare(Compare::Less, done, exponent)
        },
        |kernel| {
            let (old_product, old_done) = (kernel.get(product), kernel.get(done));
            let (new_product, new_done) = (kernel.mul(old_product, base), kernel.add(old_done, one));
            kernel.set(product, new_product);
            kernel.set(done, new_done);
        },
    );
    let result = kernel.get(product);
    kernel.store(data, index, result);
    kernel.finish()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.chip = Some("gfx1100".into());
    options.time_limit = Some(Duration::from_secs(5));
    let (mut compiler, module) = (Compiler::new(options)?, build_power()?);

    for exponent in [1u32, 2, 5] {
        let output = compiler.compile_module(&module, &[("exponent", exponent.into())])?;
        let kernel = &output.kernels[0];

        // A real JIT hands `output.bytes` to `hipModuleLoadData` here.
        let data = [1u32, 2, 3, 4].into_iter().flat_map(u32::to_le_bytes).collect();
        let mut arguments = [Argument::Buffer(data), Argument::Value(vec![0; 4])];
        CodeObject::load(&output.bytes)?.run(&kernel.name, &Launch::new([4, 1, 1], [4, 1, 1]), &mut arguments)?;

        let [Argument::Buffer(data), _] = &arguments else { unreachable!("a buffer stays one") };
        let powers: Vec<_> = data.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        println!("exponent {exponent}: {powers:?} in {} instructions and {} VGPRs", kernel.instructions, kernel.vgprs);
    }
    Ok(())
}
