//! Code objects load and run: variables, relocations, calls, stacks and LDS are where the code expects them.

use crate::kernels::check;
use crate::sandbox::Sandbox;

const CALLS_ELSEWHERE: &str = "declare void @elsewhere()
define amdgpu_kernel void @k() {
  call void @elsewhere()
  ret void
}
";

#[test]
fn variables_in_every_section_hold_their_initial_values() {
    check("tests/objects/globals.ll", "--grid 1 --arg i32[5]:-1", "arg 0: 5 5 30 9 0");
}

#[test]
fn a_kernel_receives_the_inputs_that_only_its_callee_reads() {
    check("tests/objects/calls.ll", "--kernel direct --grid 1,3 --arg i32[3]", "arg 0: 100 101 102");
}

#[test]
fn recursion_gets_a_dynamic_stack() {
    check("tests/objects/calls.ll", "--kernel recursive --grid 1 --arg i32[1] --arg i32:10", "arg 0: 55");
}

#[test]
fn a_function_is_called_through_a_table() {
    check("tests/objects/calls.ll", "--kernel indirect --grid 1 --arg i32[1] --arg i32:0", "arg 0: 42");
}

#[test]
fn shared_own_and_dynamic_lds_do_not_overlap() {
    check("tests/objects/lds.ll", "--kernel mixed --grid 1 --arg i32[3] --arg lds:4", "arg 0: 1 2 3");
}

#[test]
fn a_version_4_module_gets_that_versions_hidden_arguments() {
    check("tests/objects/version4.ll", "--grid 1 --global-offset 77 --arg i64[1]", "arg 0: 77");
    let newer = "compile k.ll --mcpu gfx1030 --code-object-version 5 -o out";
    Sandbox::with("tests/objects/version4.ll").fails(newer, 1, "is for code object version 4");
}

#[test]
fn an_undefined_function_is_refused_at_its_call_unless_a_linker_follows() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", CALLS_ELSEWHERE);
    sandbox.fails(
        "compile k.ll --mcpu gfx1030 -o out",
        1,
        "k.ll:3:3: the function 'elsewhere' is used but not defined",
    );
    sandbox.ok("compile k.ll --mcpu gfx1030 --emit obj -o out");
    assert!(sandbox.ok("llc k.ll -o -").contains(".amdhsa_uses_dynamic_stack 1"));
}

#[test]
fn unused_local_functions_are_dropped_with_what_they_call() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &CALLS_ELSEWHERE.replace("amdgpu_kernel", "internal"));
    assert!(!sandbox.ok("compile k.ll --mcpu gfx1030 -O0 -o -").contains("elsewhere"));
}

#[test]
fn the_header_names_the_version_the_chip_and_its_xnack_setting() {
    const ABI_VERSION: usize = 8;
    const FLAGS: usize = 48;
    let sandbox = Sandbox::new();
    for (flags, abi_version, elf_flags) in [
        ("--mcpu gfx1010", 4, 0x133u32),
        ("--mcpu gfx1010:xnack-", 4, 0x233),
        ("--mcpu gfx1010 --mattr +xnack", 4, 0x333),
        ("--mcpu gfx1100 --code-object-version 5", 3, 0x41),
    ] {
        sandbox.ok(&format!("compile k.ll {flags} -o out"));
        let bytes = sandbox.read("out");
        assert_eq!(
            (bytes[ABI_VERSION], &bytes[FLAGS..FLAGS + 4]),
            (abi_version, &elf_flags.to_le_bytes()[..]),
            "{flags}"
        );
    }
}

#[test]
fn variables_that_cannot_be_loaded_are_refused() {
    let sandbox = Sandbox::new();
    for (source, message) in [
        (
            "@big = addrspace(4) constant [4000000000 x i8] zeroinitializer",
            "'big' brings its section to 4000000000 bytes",
        ),
        (
            "@k.kd = addrspace(1) global i32 7\ndefine amdgpu_kernel void @k() { ret void }",
            "name of a kernel's descriptor",
        ),
        ("@l = addrspace(3) global i32 7", "'l' has an initialiser"),
        (
            "@l = addrspace(3) global i32 poison\n@p = addrspace(1) global ptr addrspace(3) @l",
            "holds the address of 'l'",
        ),
    ] {
        sandbox.write("k.ll", source);
        sandbox.fails("compile k.ll --mcpu gfx1030 -O0 -o out", 1, message);
    }
}
