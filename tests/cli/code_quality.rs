//! Code that must be as lean as LLVM's, and still right.

use crate::kernels::{assert_everywhere, instructions, kernel, run};
use crate::sandbox::Sandbox;

const TARGETS: [(&str, u32); 3] = [("gfx1030", 32), ("gfx1100", 32), ("gfx942", 64)];

fn assembly(sandbox: &Sandbox, chip: &str) -> String {
    sandbox.ok(&format!("compile k.ll --mcpu {chip} --emit asm -o -"))
}

/// A call to a function that holds `live` values at once, and adds them up.
fn callee_holding(live: usize) -> Sandbox {
    let loads: String = (0..live).map(|at| format!("%x{at} = load volatile i32, ptr addrspace(1) %p\n")).collect();
    let use_again =
        |at: usize| format!("store volatile i32 %x{at}, ptr addrspace(1) %p\n%s{} = add i32 %s{at}, %x{at}\n", at + 1);
    let sums: String = (0..live).map(use_again).collect();
    kernel(&format!(
        "%sum = call i32 @f(ptr addrspace(1) %own, i32 %id)\nstore i32 %sum, ptr addrspace(1) %own\n---
        define internal i32 @f(ptr addrspace(1) %p, i32 %s0) noinline {{\n{loads}{sums}ret i32 %s{live}\n}}"
    ))
}

#[test]
fn a_callee_takes_no_scratch_while_the_registers_that_it_need_not_save_suffice() {
    for (live, fits) in [(60, true), (100, false)] {
        let sandbox = callee_holding(live);
        for (chip, wave) in TARGETS {
            assert_eq!(run(&sandbox, chip, wave, 2, "i32[]:1,2"), format!("{live} {}", 2 * live + 1), "{chip}");
            assert!(!fits || sandbox.figure(&format!("--mcpu {chip}"), "scratch_bytes") == [0], "{chip}");
        }
    }
}

#[test]
fn long_division_is_skipped_for_short_operands() {
    let sandbox = kernel(
        "%pair = load <2 x i64>, ptr addrspace(1) %p
        %a = extractelement <2 x i64> %pair, i32 0
        %b = extractelement <2 x i64> %pair, i32 1
        %quotient = sdiv i64 %a, %b
        %remainder = srem i64 %a, %b
        %first = insertelement <2 x i64> poison, i64 %quotient, i32 0
        %both = insertelement <2 x i64> %first, i64 %remainder, i32 1
        store <2 x i64> %both, ptr addrspace(1) %p",
    );
    for (chip, wave) in TARGETS {
        for (a, b) in [(-100i64, 7i64), (4294967295, 2), (4294967296, 3), (5, 4294967296), (-(1 << 60), 1 << 33)] {
            let printed = run(&sandbox, chip, wave, 1, &format!("i64[]:{a},{b}"));
            assert_eq!(printed, format!("{} {}", a / b, a % b), "{chip}");
        }
        let executed = |operands: &str| {
            sandbox.ok(&format!("run k.hsaco --grid 1 --block 1 --arg i64[]:{operands} --stats run.json"));
            let statistics: serde_json::Value = serde_json::from_slice(&sandbox.read("run.json")).unwrap();
            statistics["instructions"].as_u64().unwrap()
        };
        assert!(2 * executed("-100,7") < executed("4294967296,3"), "{chip}");
        assert_eq!(assembly(&sandbox, chip).matches("v_rcp").count(), 2, "one short and one long, on {chip}");
    }
}

#[test]
fn lds_is_read_as_widely_as_its_place_allows() {
    for (first, is_wide, sum) in [(4, true, 22), (1, false, 10)] {
        let sandbox = kernel(&format!(
            "%slot = getelementptr i32, ptr addrspace(3) @shared, i32 %id
            store i32 %id, ptr addrspace(3) %slot
            fence syncscope(\"workgroup\") release
            call void @llvm.amdgcn.s.barrier()
            fence syncscope(\"workgroup\") acquire
            %at = getelementptr i32, ptr addrspace(3) @shared, i32 {first}
            %four = load <4 x i32>, ptr addrspace(3) %at, align 4
            %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %four)
            store i32 %sum, ptr addrspace(1) %p\n---
            @shared = internal addrspace(3) global [8 x i32] poison, align 4"
        ));
        for (chip, wave) in TARGETS {
            assert_eq!(run(&sandbox, chip, wave, 8, "i32[1]"), sum.to_string(), "{chip}");
            assert_eq!(assembly(&sandbox, chip).contains("_b128 v["), is_wide, "{chip}");
        }
    }
}

#[test]
fn only_an_approximate_division_by_a_root_takes_the_reciprocal_root() {
    for (flags, is_fused) in [("afn", true), ("arcp contract", false)] {
        let sandbox = kernel(&format!(
            "%x = load float, ptr addrspace(1) %own
            %root = call float @llvm.sqrt.f32(float %x)
            %quotient = fdiv {flags} float 3.0, %root
            store float %quotient, ptr addrspace(1) %own"
        ));
        let operands = [4.0, 0.0, -0.0, f32::INFINITY, f32::from_bits(2)];
        let words = |numbers: [f32; 5], gap: &str| numbers.map(|it| it.to_bits().to_string()).join(gap);
        for (chip, wave) in TARGETS {
            let printed = run(&sandbox, chip, wave, 5, &format!("u32[]:{}", words(operands, ",")));
            assert_eq!(printed, words(operands.map(|it| 3.0 / it.sqrt()), " "), "{chip}");
            assert_eq!(assembly(&sandbox, chip).contains("v_rsq_f32"), is_fused, "{chip}");
        }
    }
}

#[test]
fn the_addresses_of_many_tables_are_not_all_held_at_once() {
    let table = |n| format!("@table{n} = internal addrspace(4) constant [4 x i32] [i32 {n}, i32 1, i32 2, i32 3]\n");
    let read = |n| {
        format!(
            "%cell{n} = getelementptr i32, ptr addrspace(4) @table{n}, i32 %id
            %value{n} = load i32, ptr addrspace(4) %cell{n}
            %sum{n} = add i32 %sum{}, %value{n}\n",
            n - 1
        )
    };
    let [tables, reads]: [String; 2] = [(1..=100).map(table).collect(), (1..=100).map(read).collect()];
    let body = format!("%sum0 = add i32 0, 0\n{reads}store i32 %sum100, ptr addrspace(1) %own\n---\n{tables}");
    assert_everywhere(&body, "i32[4]", "5050 100 200 300");
    assert_eq!(instructions(&body, &["writelane"]), [""; 0]);
}
