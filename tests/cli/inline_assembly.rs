//! Inline assembly, which the IR interpreter cannot judge, against known values.

use crate::kernels::{assert_everywhere, kernel};
use crate::sandbox::Sandbox;

#[test]
fn inline_assembly_takes_vector_scalar_tied_and_immediate_operands() {
    let body = r#"%x = load i32, ptr addrspace(1) %own
        %s = call i32 asm "s_lshl_b32 $0, $1, $2", "=s,s,n,~{scc}"(i32 5, i32 2)
        %sum = call i32 asm "v_add_nc_u32 $0, $1, $2", "=v,s,v"(i32 %s, i32 %x)
        %twice = call i32 asm "v_mov_b32 v1, $0\0Av_add_nc_u32 $0, v1, $0", "=v,0,~{v1}"(i32 %sum)
        %result = add i32 %twice, %sum
        store i32 %result, ptr addrspace(1) %own"#;
    assert_everywhere(body, "i32[]:1,2,3,4", "63 66 69 72");
}

#[test]
fn inline_assembly_may_compute_with_its_constants_and_be_loose_with_commas() {
    let body = r#"%x = call i32 asm sideeffect "global_load_dword $0 $1, off, offset:($2-1)*4+8\0As_waitcnt vmcnt(0)", "=&v,v,n"(ptr addrspace(1) %own, i32 3)
        %result = call i32 asm "v_add_nc_u32 $0 /* ; */ 1<<$2 $1 ; /*", "=v,v,n"(i32 %x, i32 4)
        store i32 %result, ptr addrspace(1) %own"#;
    assert_everywhere(body, "i32[]:0,0,0,0,1,2,3,4", "17 18 19 20 1 2 3 4");
}

#[test]
fn inline_assembly_may_name_registers_and_have_wide_outputs() {
    let body = r#"%x = load i32, ptr addrspace(1) %own
        %slots = alloca [64 x i32], addrspace(5)
        %slot = getelementptr i32, ptr addrspace(5) %slots, i32 %id
        store volatile i32 1000, ptr addrspace(5) %slot
        %sum = call i32 asm "v_mad_u32_u24 v0, v0, s1, v2", "={v0},0,{s1},{v2}"(i32 %x, i32 10, i32 %id)
        %all = call { i32, i64, i64 } asm "s_add_u32 $0, $0, ${4:n} ; twice as far\0As_mov_b64 $1, 3\0Av_lshlrev_b64 $2, 1, $5", "=s,=s,=v,0,i,v,~{scc}"(i32 300, i32 100, i64 20)
        %a = extractvalue { i32, i64, i64 } %all, 0
        %b = extractvalue { i32, i64, i64 } %all, 1
        %c = extractvalue { i32, i64, i64 } %all, 2
        %product = mul i64 %b, %c
        %low = trunc i64 %product to i32
        %kept = load volatile i32, ptr addrspace(5) %slot
        %first = add i32 %sum, %a
        %second = add i32 %first, %low
        %result = add i32 %second, %kept
        store i32 %result, ptr addrspace(1) %own"#;
    assert_everywhere(body, "i32[]:1,2,3,4", "1330 1341 1352 1363");
}

#[test]
fn inline_assembly_that_cannot_be_honoured_is_refused_with_its_place() {
    for (statement, reason) in [
        (r#""v_bogus v0", """#, "v_bogus"),
        (r#""s_branch 4", """#, "inline assembly"),
        (r#""s_nop $3", """#, "names no operand"),
    ] {
        let sandbox = kernel(&format!("call void asm sideeffect {statement}()"));
        sandbox.fails("compile k.ll --mcpu gfx1030 -o k.hsaco", 1, reason);
        sandbox.fails("compile k.ll --mcpu gfx1030 -o k.hsaco", 1, "k.ll:4:");
    }
}

#[test]
fn a_named_register_must_be_within_the_limit() {
    let naming = |register: &str, attribute: &str| {
        let sandbox = Sandbox::new();
        let statement = format!(r#"call void asm sideeffect "", "~{{{register}}}"()"#);
        sandbox.write("k.ll", &format!("define amdgpu_kernel void @k() {attribute} {{\n{statement}\nret void\n}}"));
        sandbox
    };
    let compile = "compile k.ll --mcpu gfx942 -o k.hsaco";
    naming("v127", "").ok(compile);
    naming("v250", r#""amdgpu-flat-work-group-size"="1,256""#).ok(compile);
    for message in ["k.ll:2:", "v128 needs 129 vector registers; this function's limit is 128"] {
        naming("v128", "").fails(compile, 1, message);
    }
    naming("s90", r#""amdgpu-num-sgpr"="48""#).fails(compile, 1, "s90 needs 91 scalar registers");
}

#[test]
fn a_clobbered_register_still_passes_arguments_and_results() {
    let body = r#"call void asm sideeffect "v_mov_b32 v1, 7", "~{v1}"()
        %x = load i32, ptr addrspace(1) %own
        %difference = call i32 @subtract(i32 %x, i32 %id)
        store i32 %difference, ptr addrspace(1) %own
        ---
        define i32 @subtract(i32 %a, i32 %b) noinline {
          %difference = sub i32 %a, %b
          call void asm sideeffect "v_mov_b32 v0, 7", "~{v0}"()
          ret i32 %difference
        }"#;
    assert_everywhere(body, "i32[]:9,9,9,9", "9 8 7 6");
}
