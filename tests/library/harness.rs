//! Compilers, inputs and launches for the tests.

use std::fmt::Write;

use comber::emulator::{Argument, CodeObject, Launch};
use comber::{Compiler, Options, Output};

pub const SAXPY: &[u8] = include_bytes!("../../examples/saxpy.ll");

pub fn compiler(choose: impl FnOnce(&mut Options)) -> Compiler {
    let mut options = Options::default();
    options.chip = Some("gfx1100".into());
    choose(&mut options);
    Compiler::new(options).unwrap()
}

/// Runs the first kernel in one work-group, on `buffer` and then `values`, and gives what becomes of the buffer.
pub fn run(output: &Output, items: u32, buffer: &[u32], values: &[u32]) -> Vec<u32> {
    let mut arguments = vec![Argument::Buffer(buffer.iter().flat_map(|word| word.to_le_bytes()).collect())];
    arguments.extend(values.iter().map(|value| Argument::Value(value.to_le_bytes().into())));
    let launch = Launch::new([items, 1, 1], [items, 1, 1]);
    CodeObject::load(&output.bytes).unwrap().run(&output.kernels[0].name, &launch, &mut arguments).unwrap();
    let Argument::Buffer(bytes) = &arguments[0] else { panic!("a buffer stays one") };
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Kernels that are each a chain of arithmetic which does not fold.
pub fn chains(kernels: usize, length: usize) -> Vec<u8> {
    let mut source = String::new();
    for kernel in 0..kernels {
        writeln!(source, "define amdgpu_kernel void @k{kernel}(ptr addrspace(1) %out, i32 %v0) {{").unwrap();
        for step in 0..length {
            writeln!(source, "%v{} = {} i32 %v{step}, %v{}", step + 1, ["mul", "add", "xor"][step % 3], step / 8 * 8)
                .unwrap();
        }
        writeln!(source, "store i32 %v{length}, ptr addrspace(1) %out\nret void\n}}").unwrap();
    }
    source.into_bytes()
}
