//! What an access may leave in memory, and the cache bits, invalidations and waits that order it.

use crate::kernels::{assert_everywhere, instructions};
use crate::sandbox::Sandbox;

#[test]
fn memory_keeps_its_value_where_a_stored_vector_ends_undefined() {
    let body = "%v = insertelement <2 x i32> poison, i32 7, i32 0
        store <2 x i32> %v, ptr addrspace(1) %p";
    assert_everywhere(body, "i32[]:1,2", "7 2");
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

/// The sequences are those of the memory model in LLVM's user guide.
#[test]
fn an_atomic_update_writes_back_and_invalidates_the_caches_of_its_scope() {
    let sandbox = Sandbox::new();
    for (chip, scope, expected) in [
        ("gfx900", "workgroup", "atomic"),
        ("gfx900", "agent", "atomic; buffer_wbinvl1_vol"),
        ("gfx90a", "", "buffer_wbl2; atomic; buffer_invl2; buffer_wbinvl1_vol"),
        ("gfx942", "agent", "buffer_wbl2 sc1; atomic; buffer_inv sc1"),
        ("gfx942", "", "buffer_wbl2 sc0 sc1; atomic sc1; buffer_inv sc0 sc1"),
        ("gfx1200", "workgroup", "atomic scope:SCOPE_SE; global_inv scope:SCOPE_SE"),
        ("gfx1200", "", "global_wb scope:SCOPE_SYS; atomic scope:SCOPE_SYS; global_inv scope:SCOPE_SYS"),
    ] {
        let kernel = format!(
            r#"define amdgpu_kernel void @k(ptr addrspace(1) %p) {{
                %old = atomicrmw xchg ptr addrspace(1) %p, i32 1 syncscope("{scope}") acq_rel
                ret void
            }}"#
        );
        sandbox.write("k.ll", &kernel);
        let assembly = sandbox.ok(&format!("llc -mcpu={chip} k.ll -o -"));
        let accesses =
            assembly.lines().map(str::trim).filter(|it| it.starts_with("global_") || it.starts_with("buffer_"));
        let without_operands =
            |line: &str| line.rsplit_once(']').map_or(line.into(), |(_, bits)| format!("atomic{bits}"));
        assert_eq!(accesses.map(without_operands).collect::<Vec<_>>().join("; "), expected, "{chip}, {scope}");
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
