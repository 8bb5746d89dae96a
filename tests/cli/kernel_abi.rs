//! What a kernel asks of the runtime: its inputs, hidden arguments, LDS, registers and stack.

use std::fmt::Write;

use crate::sandbox::Sandbox;

fn with_source(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", source);
    sandbox
}

/// A callable function that writes to an LDS array of its own, and a kernel that calls it.
fn lds_user(name: &str, bytes: u32) -> String {
    format!(
        "@{name}.lds = internal addrspace(3) global [{bytes} x i8] poison
define internal void @{name}.write() noinline {{
  store volatile i8 1, ptr addrspace(3) @{name}.lds
  ret void
}}
define amdgpu_kernel void @{name}() {{
  call void @{name}.write()
  ret void
}}
"
    )
}

/// Statements that keep 100 values live at once, and then store their sum through `%data`.
fn high_pressure() -> String {
    let mut body = String::from("  %s0 = add i32 0, 0\n");
    (0..100).for_each(|index| writeln!(body, "  %v{index} = load volatile i32, ptr addrspace(1) %data").unwrap());
    for index in 0..100 {
        writeln!(body, "  store volatile i32 %v{index}, ptr addrspace(1) %data").unwrap();
        writeln!(body, "  %s{} = add i32 %s{index}, %v{index}", index + 1).unwrap();
    }
    body + "  store i32 %s100, ptr addrspace(1) %data\n  ret void\n"
}

#[test]
fn only_the_optimiser_takes_away_unused_inputs() {
    let sandbox = Sandbox::with("examples/saxpy.ll");
    for (command, keeps_them) in [("compile -O2 --emit asm", false), ("compile -O0 --emit asm", true), ("llc", true)] {
        let assembly = sandbox.ok(&format!("{command} k.ll --mcpu=gfx1030 -o -"));
        for input in
            ["dispatch_ptr 1", "workgroup_id_z 1", "workitem_id 2", "hidden_hostcall_buffer", "hidden_queue_ptr"]
        {
            assert_eq!(assembly.contains(input), keeps_them, "{command}: {input}");
        }
        assert!(assembly.contains("hidden_group_size_x"), "{command}");
    }
}

#[test]
fn a_hidden_argument_is_requested_if_it_is_read_or_its_address_escapes() {
    let assembly = |stored: &str| {
        let source = format!(
            "declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %hidden, i64 96
  %heap = load ptr addrspace(4), ptr addrspace(4) %slot
  store ptr addrspace(4) {stored}, ptr addrspace(1) %out
  ret void
}}"
        );
        with_source(&source).ok("compile k.ll --mcpu gfx1100 --emit asm -o -")
    };
    let (read, escaped) = (assembly("%heap"), assembly("%slot"));
    assert!(read.contains("hidden_heap_v1") && !read.contains("hidden_hostcall_buffer"));
    assert!(escaped.contains("hidden_heap_v1") && escaped.contains("hidden_hostcall_buffer"));
}

#[test]
fn kernels_that_reach_different_variables_do_not_pay_for_each_others() {
    let sandbox = with_source(&(lds_user("first", 40_000) + &lds_user("second", 50_000)));
    assert_eq!(sandbox.figure("--mcpu gfx1030", "lds_bytes"), [40_000, 50_000]);
}

#[test]
fn too_much_lds_is_refused_with_the_numbers() {
    let message = "the kernel 'k' needs 65537 bytes of LDS; the limit is 65536";
    with_source(&lds_user("k", 65_537)).fails("compile k.ll --mcpu gfx1030 -o out", 1, message);
}

#[test]
fn too_much_stack_is_refused_with_the_limit() {
    let frame = "  %a = alloca [200000 x i8], addrspace(5)\n  %p = getelementptr i8, ptr addrspace(5) %a, i32 %i\n  store volatile i8 0, ptr addrspace(5) %p\n";
    let source = format!(
        "define void @f(i32 %i) {{\n{frame}  ret void\n}}\ndefine amdgpu_kernel void @k(i32 %i) {{\n{frame}  call void @f(i32 %i)\n  ret void\n}}"
    );
    with_source(&source).fails("llc k.ll -o out", 1, "bytes of private memory for each lane; the limit is 262112");
}

#[test]
fn register_caps_hold_and_the_result_stays_right() {
    let kernel = |attributes: &str| {
        format!("define amdgpu_kernel void @k(ptr addrspace(1) %data) {attributes} {{\n{}}}", high_pressure())
    };
    for (attributes, flags, cap) in [
        ("", "--max-vgprs 24", 24),
        ("", "--min-waves 16", 64),
        ("", "--mattr +cumode", 64),
        ("\"amdgpu-num-vgpr\"=\"48\"", "", 48),
        ("\"amdgpu-waves-per-eu\"=\"12\"", "", 80),
    ] {
        let sandbox = with_source(&kernel(attributes));
        let vgprs = sandbox.figure(&format!("--mcpu gfx1030 {flags}"), "vgprs")[0];
        assert!(vgprs <= cap, "{attributes} {flags}: {vgprs}");
        assert_eq!(sandbox.ok("run k.hsaco --grid 1 --arg i32[]:3"), "arg 0: 300\n");
    }
    assert!(with_source(&kernel("")).figure("--mcpu gfx1030", "vgprs")[0] >= 100);
}

#[test]
fn a_callee_stays_within_its_kernels_cap() {
    let sandbox = with_source(&format!(
        "define internal void @f(ptr addrspace(1) %data) noinline {{\n{}}}
define amdgpu_kernel void @k(ptr addrspace(1) %data) \"amdgpu-num-vgpr\"=\"56\" {{
  call void @f(ptr addrspace(1) %data)
  ret void
}}",
        high_pressure()
    ));
    assert!(sandbox.figure("--mcpu gfx1100", "vgprs")[0] <= 56);
    assert_eq!(sandbox.ok("run k.hsaco --grid 1 --arg i32[]:3"), "arg 0: 300\n");
}

#[test]
fn the_float_mode_option_changes_the_result() {
    let sandbox = Sandbox::with("examples/saxpy.ll");
    for (mode, bits) in [("keep", 2), ("flush", 0)] {
        sandbox.ok(&format!("compile k.ll --mcpu gfx1030 --denormals-f32 {mode} -o out"));
        let printed = sandbox.ok("run out --grid 1 --arg f32:2 --arg u32[]:1 --arg u32[]:0 --arg i32:1");
        assert!(printed.ends_with(&format!("arg 2: {bits}\n")), "{mode}: {printed}");
    }
}

#[test]
fn contradictory_attributes_are_refused() {
    let call = "define amdgpu_kernel void @k() \"target-cpu\"=\"gfx1030\" {\n  call void @f()\n  ret void\n}\n";
    for (attribute, message) in [
        ("\"target-features\"=\"+wavefrontsize64\"", "'k' is for wave32, but calls 'f', which is for wave64"),
        ("\"target-cpu\"=\"gfx1100\"", "this function is for gfx1100, and an earlier one for gfx1030"),
        ("\"amdgpu-waves-per-eu\"=\"many\"", "\"amdgpu-waves-per-eu\" cannot be \"many\""),
    ] {
        with_source(&format!("{call}define void @f() {attribute} {{\n  ret void\n}}")).fails(
            "llc -O0 k.ll",
            1,
            message,
        );
    }
}
