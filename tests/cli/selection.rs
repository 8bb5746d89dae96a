//! What the IR interpreter cannot judge, against known values: inline assembly, buffers, matrix
//! products and the memory model.

use crate::sandbox::Sandbox;

const CHIPS: [&str; 3] = ["gfx1010", "gfx1030", "gfx1100"];

/// A sandbox whose `k.ll` is a kernel on one buffer `%p`, with `%id` and `%own`, the address of its lane's dword.
/// What follows a line of dashes in the body goes after the kernel.
pub fn kernel(body: &str) -> Sandbox {
    let (body, rest) = body.split_once("---\n").unwrap_or((body, ""));
    let sandbox = Sandbox::new();
    let head = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %own = getelementptr i32, ptr addrspace(1) %p, i32 %id";
    sandbox.write("k.ll", &format!("{head}\n{body}\nret void\n}}\n{rest}"));
    sandbox
}

pub fn run(sandbox: &Sandbox, chip: &str, wave: u32, lanes: u32, buffer: &str) -> String {
    sandbox.ok(&format!("compile k.ll --mcpu {chip} --wave {wave} --verify -o k.hsaco"));
    let printed = sandbox.ok(&format!("run k.hsaco --grid {lanes} --block {lanes} --arg {buffer}"));
    printed.trim_start_matches("arg 0: ").trim_end().into()
}

pub fn assert_everywhere(body: &str, buffer: &str, expected: &str) {
    let sandbox = kernel(body);
    for (chip, wave) in CHIPS.into_iter().flat_map(|chip| [(chip, 32), (chip, 64)]) {
        assert_eq!(run(&sandbox, chip, wave, 4, buffer), expected, "{chip}, wave{wave}");
    }
}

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
        %result = call i32 asm "v_add_nc_u32 $0 1<<$2 $1", "=v,v,n"(i32 %x, i32 4)
        store i32 %result, ptr addrspace(1) %own"#;
    assert_everywhere(body, "i32[]:0,0,0,0,1,2,3,4", "17 18 19 20 1 2 3 4");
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
fn buffer_operations_keep_to_their_bounds() {
    // The resource covers three dwords, so the fourth lane reads zero and its atomic is dropped.
    let body = "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 12, i32 822243328)
        %at = shl i32 %id, 2
        %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %at, i32 0, i32 0)
        %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x, ptr addrspace(8) %r, i32 %at, i32 0, i32 0)
        %sum = add i32 %x, %old
        %beyond = getelementptr i32, ptr addrspace(1) %own, i32 4
        store i32 %sum, ptr addrspace(1) %beyond";
    assert_everywhere(body, "i32[]:1,2,3,4,9,9,9,9", "2 4 6 4 2 4 6 0");
}

#[test]
fn a_matrix_product_adds_sixteen_terms() {
    let sandbox = kernel(
        "%d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> splat (half 2.0), <16 x half> splat (half 3.0), <8 x float> splat (float 1.0))
        %last = extractelement <8 x float> %d, i32 7
        store float %last, ptr addrspace(1) %own",
    );
    assert_eq!(run(&sandbox, "gfx1100", 32, 32, "f32[32]"), ["97"; 32].join(" "));
    sandbox.fails("compile k.ll --mcpu gfx1030 -o k.hsaco", 1, "gfx1030 has no matrix instructions");
}

#[test]
fn memory_keeps_its_value_where_a_stored_vector_ends_undefined() {
    let body = "%v = insertelement <2 x i32> poison, i32 7, i32 0
        store <2 x i32> %v, ptr addrspace(1) %p";
    assert_everywhere(body, "i32[]:1,2", "7 2");
}

/// The instructions of the kernel whose mnemonics contain one of `wanted`.
fn instructions(body: &str, wanted: &[&str]) -> Vec<String> {
    let assembly = kernel(body).ok("llc -mcpu=gfx1030 k.ll -o -");
    let is_wanted = |line: &&str| line.split(' ').next().is_some_and(|op| wanted.iter().any(|it| op.contains(it)));
    assembly.lines().map(str::trim).filter(is_wanted).map(String::from).collect()
}

#[test]
fn an_acquire_bypasses_and_invalidates_the_caches_of_its_scope() {
    for (scope, bits, invalidations) in [("wavefront", "", 0), ("workgroup", " glc", 1), ("agent", " glc dlc", 2)] {
        let body = format!(
            "%x = load atomic i32, ptr addrspace(1) %own syncscope(\"{scope}\") acquire, align 4
            store i32 %x, ptr addrspace(1) %p"
        );
        let found = instructions(&body, &["global_load", "_inv"]);
        assert!(found[0].ends_with(&format!("]{bits}")), "{scope}: {found:?}");
        assert_eq!(found.len(), 1 + invalidations, "{scope}: {found:?}");
    }
}

#[test]
fn a_load_after_an_acquire_avoids_the_scalar_cache() {
    let flag = "ptr addrspace(3) @flag";
    let fence = r#"fence syncscope("workgroup") acquire"#;
    for (before, is_scalar) in [
        (format!("%f = load atomic i32, {flag} acquire, align 4"), false),
        (format!("%f = atomicrmw add {flag}, i32 1 acquire"), false),
        (format!("%f = load atomic i32, {flag} monotonic, align 4\n{fence}"), false),
        (format!("%f = load volatile i32, {flag}\n{fence}"), false),
        (r#"fence syncscope("agent") acquire"#.into(), false),
        (format!("%f = atomicrmw add {flag}, i32 1 monotonic"), true),
        (format!("call void @llvm.amdgcn.s.barrier()\n{fence}"), true),
    ] {
        let body = format!(
            "{before}
            %x = load i32, ptr addrspace(1) %p
            store i32 %x, ptr addrspace(1) %own
            ---\n@flag = addrspace(3) global i32 poison"
        );
        assert_eq!(instructions(&body, &["global_load"]).is_empty(), is_scalar, "{before}");
    }
}

#[test]
fn a_store_waits_for_a_scalar_load_of_memory_that_it_may_overwrite() {
    let body = "%x = load i32, ptr addrspace(1) %p
        store i32 0, ptr addrspace(1) %own
        %far = getelementptr i32, ptr addrspace(1) %own, i32 64
        store i32 %x, ptr addrspace(1) %far";
    let found = instructions(body, &["s_load", "s_waitcnt", "global_store"]);
    let load = found.iter().rposition(|line| line.starts_with("s_load_dword ")).expect("a scalar load");
    assert_eq!(found[load + 1], "s_waitcnt lgkmcnt(0)", "{found:?}");
}

#[test]
fn no_immediate_is_added_to_a_buffer_offset_that_may_be_negative() {
    let body = "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 16, i32 822243328)
        %start = addrspacecast ptr addrspace(8) %r to ptr addrspace(7)
        %i = add i32 %id, -1
        %left = getelementptr i32, ptr addrspace(7) %start, i32 %i
        %x = load i32, ptr addrspace(7) %left
        %j = add i32 %id, 1
        %right = getelementptr i32, ptr addrspace(7) %start, i32 %j
        %y = load i32, ptr addrspace(7) %right
        %sum = add i32 %x, %y
        store i32 %sum, ptr addrspace(1) %own";
    let found = instructions(body, &["buffer_load"]);
    assert!(found.len() == 2 && !found[1].ends_with("offset:8"), "{found:?}");
    assert_everywhere(body, "i32[]:1,20,300,4000", "20 301 4020 300");
}

#[test]
fn a_scalar_buffer_load_stays_behind_its_guard() {
    let sandbox = Sandbox::new();
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %has, i32 %address) {
        entry:
          %c = icmp ne i32 %has, 0
          %buffer = insertelement <4 x i32> <i32 0, i32 0, i32 4096, i32 822173696>, i32 %address, i32 0
          br i1 %c, label %use, label %end
        use:
          %v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0)
          br label %end
        end:
          %r = phi i32 [%v, %use], [7, %entry]
          store i32 %r, ptr addrspace(1) %out
          ret void
        }";
    sandbox.write("k.ll", source);
    assert_eq!(sandbox.ok("run k.ll --grid 1 --arg i32[]:0 --arg i32:0 --arg i32:4096"), "arg 0: 7\n");
}
