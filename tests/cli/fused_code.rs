//! What the optimiser's rules for phis, selects and freezes come to in the assembly.

use crate::sandbox::{CHIPS, Sandbox};

/// The instructions of one function, without labels, directives and comments.
fn instructions<'a>(assembly: &'a str, function: &str) -> Vec<&'a str> {
    let label = format!("{function}:");
    let lines = assembly.lines().map(|line| line.split(';').next().unwrap_or(line).trim());
    let body = lines.skip_while(|&line| line != label).skip(1).take_while(|line| !line.starts_with(".size"));
    body.filter(|line| !line.is_empty() && !line.starts_with('.') && !line.ends_with(':')).collect()
}

fn count(assembly: &str, function: &str, prefix: &str) -> usize {
    instructions(assembly, function).iter().filter(|line| line.starts_with(prefix)).count()
}

/// The assembly of `k.ll` as it is, and after `instcombine`.
fn with_and_without_instcombine(sandbox: &Sandbox, chip: &str) -> [String; 2] {
    let llc = format!("llc -mtriple=amdgcn -mcpu={chip}");
    [sandbox.ok(&format!("{llc} k.ll -o -")), sandbox.pipe(&llc, &sandbox.ok("opt -passes=instcombine k.ll")).text()]
}

#[test]
fn each_branch_before_a_phi_has_its_own_fma() {
    let sandbox = Sandbox::with("tests/cases/fma-through-phi.ll");
    for assembly in CHIPS.into_iter().flat_map(|chip| with_and_without_instcombine(&sandbox, chip)) {
        for function in ["adds_in_branches", "add_after_join"] {
            let counts = ["v_fma_f64", "v_mul_f64", "v_add_f64"].map(|name| count(&assembly, function, name));
            assert_eq!(counts, [2, 0, 0], "{assembly}");
        }
    }
}

#[test]
fn nothing_fuses_without_contract() {
    let sandbox = Sandbox::new();
    for case in [include_str!("../cases/fma-through-phi.ll"), include_str!("../cases/fma-through-freeze.ll")] {
        sandbox.write("k.ll", &case.replace("contract ", ""));
        for assembly in with_and_without_instcombine(&sandbox, "gfx1030") {
            assert!(assembly.contains("v_mul_f") && !assembly.contains("v_fma"), "{assembly}");
        }
    }
}

#[test]
fn a_freeze_breaks_no_fma() {
    let expected = [
        "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)",
        "v_fma_f32 v0, v0, v1, 1.0",
        "v_cmp_lt_f32_e32 vcc_lo, 0, v0",
        "v_cndmask_b32_e64 v0, 0, 1, vcc_lo",
        "s_setpc_b64 s[30:31]",
    ];
    for assembly in with_and_without_instcombine(&Sandbox::with("tests/cases/fma-through-freeze.ll"), "gfx1010") {
        for function in ["frozen_condition", "frozen_product"] {
            assert_eq!(instructions(&assembly, function), expected);
        }
    }
}

#[test]
fn a_freeze_breaks_no_modifier_minimum_or_address() {
    let source = "define float @f(ptr addrspace(1) %p, float %x, i32 %a, i32 %b, i32 %c) {
          %at = getelementptr i8, ptr addrspace(1) %p, i64 64
          %at.seen = FREEZE ptr addrspace(1) %at TO ptr addrspace(1)
          %loaded = load float, ptr addrspace(1) %at.seen
          %size = call float @llvm.fabs.f32(float %x)
          %size.seen = FREEZE float %size TO float
          %low = call i32 @llvm.smin.i32(i32 %a, i32 %b)
          %low.seen = FREEZE i32 %low TO i32
          %lowest = call i32 @llvm.smin.i32(i32 %low.seen, i32 %c)
          store i32 %lowest, ptr addrspace(1) %p
          %r = fmul float %loaded, %size.seen
          ret float %r
        }";
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &source.replace("FREEZE", "bitcast").replace("TO", "to"));
    let plain = with_and_without_instcombine(&sandbox, "gfx1030");
    let frozen: Vec<_> =
        source.lines().map(|line| line.split(" TO ").next().unwrap().replace("FREEZE", "freeze")).collect();
    sandbox.write("k.ll", &frozen.join("\n"));
    for (frozen, plain) in with_and_without_instcombine(&sandbox, "gfx1030").iter().zip(&plain) {
        assert_eq!(instructions(frozen, "f"), instructions(plain, "f"));
        assert!(frozen.contains("offset:64") && frozen.contains("|v2|"), "{frozen}");
    }
}

#[test]
fn a_folded_select_merges_no_lane_masks() {
    let sandbox = Sandbox::with("tests/cases/select-through-phi.ll");
    let [unfolded, folded] = with_and_without_instcombine(&sandbox, "gfx1030");
    assert!(count(&folded, "folds", "s_") < count(&unfolded, "folds", "s_"), "{folded}\n{unfolded}");
    assert_eq!(instructions(&folded, "stays"), instructions(&unfolded, "stays"));
}

#[test]
fn sine_and_cosine_are_one_call() {
    let sandbox = Sandbox::with("tests/cases/sincos-after-phis.ll");
    let merged = sandbox.ok("opt -passes=amdgpu-simplifylib -amdgpu-prelink k.ll");
    assert_eq!(count(&sandbox.ok("llc k.ll -o -"), "orbit", "s_swappc_b64"), 2);
    assert_eq!(count(&sandbox.pipe("llc", &merged).text(), "orbit", "s_swappc_b64"), 1);
}
