//! One module, compiled with different constants and for different chips.

use comber::{Constant, ErrorKind, Level};

use crate::harness::{compiler, run};

const SOURCE: &[u8] = b"
@scale = external addrspace(4) constant float
@table = addrspace(4) externally_initialized global [2 x i32] zeroinitializer
@counter = addrspace(1) global i32 0
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %pick) {
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %pick
  %number = load i32, ptr addrspace(4) %entry
  %float = sitofp i32 %number to float
  %factor = load float, ptr addrspace(4) @scale
  %product = fmul float %float, %factor
  %result = fptosi float %product to i32
  store i32 %result, ptr addrspace(1) %out
  ret void
}";

fn table() -> Constant {
    [10u32, 20].into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>().into()
}

#[test]
fn globals_and_arguments_take_the_values_given() {
    let module = compiler(|_| {}).read("k.ll", SOURCE).unwrap();
    for (chip, level) in [("gfx1030", Level::O0), ("gfx1100", Level::O2)] {
        let mut compiler = compiler(|options| {
            (options.chip, options.level, options.verify) = (Some(chip.into()), level, true);
            options.constants = vec![("table".into(), table()), ("scale".into(), 2.into())];
        });
        let general = compiler.compile_module(&module, &[]).unwrap();
        let special = compiler.compile_module(&module, &[("scale", 1.5.into()), ("pick", 1.into())]).unwrap();
        assert_eq!([run(&general, 1, &[0], &[0]), run(&special, 1, &[0], &[0])], [[20], [30]]);
        assert_eq!(general.kernels[0].arguments, special.kernels[0].arguments);
        assert!(level == Level::O0 || special.kernels[0].instructions < general.kernels[0].instructions);
        assert_eq!(compiler.compile("k.ll", SOURCE).unwrap().bytes, general.bytes);
    }
}

#[test]
fn a_constant_that_cannot_be_set_is_refused_by_name() {
    let mut compiler = compiler(|_| {});
    let module = compiler.read("k.ll", SOURCE).unwrap();
    for (name, value, message) in [
        ("absent", Constant::from(1), "no constant global or kernel argument is named 'absent'"),
        ("counter", 1.into(), "'counter' can be written"),
        ("pick", 0.5.into(), "'pick' holds i32, and cannot be 0.5"),
        ("pick", (1i64 << 32).into(), "cannot be 4294967296"),
        ("table", 1.into(), "'table' holds 8 bytes"),
        ("out", 0.into(), "'out' is no number"),
    ] {
        let error = compiler.compile_module(&module, &[(name, value)]).unwrap_err();
        assert!(error.kind() == ErrorKind::Options && error.message().contains(message), "{error}");
    }
}
