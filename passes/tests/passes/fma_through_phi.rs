//! `instcombine` merges additions that feed a phi, and `codegenprepare` puts them back beside their products.

use crate::harness::transform;
use crate::outline::outline;

const CASE: &str = include_str!("../../../tests/cases/fma-through-phi.ll");

/// A diamond on `ty` whose arms define `%l` and `%r`, with `%p` their phi and `tail` defining `%s` from it.
fn diamond(ty: &str, left: &str, right: &str, tail: &str) -> String {
    let body = format!(
        "define T @f(i1 %c, T %a, T %b, T %t) {{
        entry:
          br i1 %c, label %left, label %right
        left:
          {left}
          br label %join
        right:
          {right}
          br label %join
        join:
          %p = phi T [ %l, %left ], [ %r, %right ]
          {tail}
          ret T %s
        }}"
    );
    body.replace('T', ty).replace(';', "\n")
}

const LEFT: &str = "%l = fmul contract T %a, %b";
const RIGHT: &str = "%r = fmul contract T %t, %t";
const ADD: &str = "%s = fadd contract T %p, %a";

fn prepared(source: &str) -> String {
    outline(&transform("codegenprepare", source), "f")
}

#[test]
fn the_merged_form_is_canonical_and_is_undone_late() {
    let merged = transform("instcombine", CASE);
    for text in [transform("codegenprepare", CASE), transform("instcombine,codegenprepare", CASE)] {
        for name in ["adds_in_branches", "add_after_join"] {
            assert_eq!(
                outline(&merged, name),
                "start: br from_lds: load fmul br from_memory: load fmul br join: phi fadd ret"
            );
            assert_eq!(
                outline(&text, name),
                "start: br from_lds: load fmul fadd br from_memory: load fmul fadd br join: phi ret"
            );
        }
    }
}

#[test]
fn every_type_with_an_fma_and_both_sides_of_a_subtraction() {
    for ty in ["half", "float", "double", "<2 x half>", "<4 x float>"] {
        for (opcode, operands) in [("fadd", "%p, %a"), ("fsub", "%p, %a"), ("fsub", "%a, %p")] {
            let source = diamond(ty, LEFT, RIGHT, &format!("%s = {opcode} contract T {operands}"));
            assert_eq!(
                prepared(&source),
                format!("entry: br left: fmul {opcode} br right: fmul {opcode} br join: phi ret")
            );
        }
    }
}

#[test]
fn an_edge_without_a_product_gets_a_plain_addition_or_none() {
    let source = diamond("float", LEFT, "%r = fdiv float %a, %t", ADD);
    assert_eq!(prepared(&source), "entry: br left: fmul fadd br right: fdiv fadd br join: phi ret");
    let zero = diamond("float", LEFT, "", ADD).replace("%r,", "-0.0,");
    assert_eq!(prepared(&zero), "entry: br left: fmul fadd br right: br join: phi ret");
    assert_eq!(prepared(&zero.replace("-0.0", "0.0")), "entry: br left: fmul fadd br right: fadd br join: phi ret");
}

#[test]
fn a_freeze_or_a_negation_of_the_phi_moves_with_the_addition() {
    for wrapper in ["freeze", "fneg"] {
        let source = diamond("float", LEFT, RIGHT, &format!("%w = {wrapper} T %p; %s = fadd contract T %w, %a"));
        assert_eq!(
            prepared(&source),
            format!("entry: br left: fmul {wrapper} fadd br right: fmul {wrapper} fadd br join: phi ret")
        );
    }
}

#[test]
fn nothing_moves_without_contract_a_gain_or_an_available_addend() {
    let plain = |it: &str| it.replace("contract ", "");
    for source in [
        diamond("float", LEFT, RIGHT, &plain(ADD)),
        diamond("float", &plain(LEFT), &plain(RIGHT), ADD),
        diamond("bfloat", LEFT, RIGHT, ADD),
        diamond("float", LEFT, RIGHT, "%late = fdiv T %a, %b; %s = fadd contract T %p, %late"),
        diamond("float", LEFT, RIGHT, "%u = fadd contract T %p, %a; %s = fdiv T %u, %p"),
    ] {
        assert!(prepared(&source).starts_with("entry: br left: fmul br right: fmul br join: phi"), "{source}");
    }
}

#[test]
fn nested_phis_split_down_to_their_products() {
    let source = "define float @f(i1 %c, i1 %d, float %a, float %b, float %t) {
        entry:
          br i1 %c, label %outer, label %third
        outer:
          br i1 %d, label %first, label %second
        first:
          %x = fmul contract float %a, %a
          br label %inner
        second:
          %y = fmul contract float %b, %b
          br label %inner
        inner:
          %p = phi float [ %x, %first ], [ %y, %second ]
          br label %join
        third:
          %z = fmul contract float %a, %b
          br label %join
        join:
          %q = phi float [ %p, %inner ], [ %z, %third ]
          %s = fadd contract float %t, %q
          ret float %s
        }";
    assert_eq!(
        prepared(source),
        "entry: br outer: br first: fmul fadd br second: fmul fadd br inner: phi br third: fmul fadd br join: phi ret"
    );
}

#[test]
fn a_product_carried_around_a_loop_meets_its_sum() {
    let source = "define float @f(float %a, float %b) {
        entry:
          %first = fmul contract float %a, %b
          br label %loop
        loop:
          %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
          %total = phi float [ %b, %entry ], [ %sum, %loop ]
          %term = phi float [ %first, %entry ], [ %product, %loop ]
          %sum = fadd contract float %total, %term
          %next = add i32 %turn, 1
          %weight = uitofp i32 %next to float
          %product = fmul contract float %weight, %a
          %again = icmp ult i32 %next, 5
          br i1 %again, label %loop, label %done
        done:
          ret float %sum
        }";
    assert_eq!(prepared(source), "entry: fmul fadd br loop: phi phi add uitofp fmul icmp fadd br done: ret");
}

#[test]
fn a_product_sinks_to_its_addition_but_not_into_a_loop() {
    let source = |target: &str| {
        format!(
            "define float @f(float %a, float %b) {{
            entry:
              %product = fmul contract float %a, %b
              br label %body
            body:
              %sum = fadd contract float %product, %a
              br i1 false, label %{target}, label %done
            done:
              ret float %sum
            }}"
        )
    };
    assert_eq!(prepared(&source("done")), "entry: br body: fmul fadd br done: ret");
    assert_eq!(prepared(&source("body")), "entry: fmul br body: fadd br done: ret");
}
