//! `instcombine` folds selects and other operations into the edges of a phi with constant inputs.

use crate::harness::transform;
use crate::outline::outline;

const CASE: &str = include_str!("../../../tests/cases/select-through-phi.ll");
const FOLDED: &str = "start: shufflevector br second: shufflevector br third: select br join: phi ret";

/// Three edges into `%join`, where `tail` defines `%r`. Only the edge from `%third` is its block's one way out.
fn three_edges(ty: &str, tail: &str) -> String {
    let source = format!(
        "define {ty} @f(i1 %p, i1 %q, i1 %given, i32 %x, i32 %y) {{
        start:
          br i1 %p, label %second, label %join
        second:
          br i1 %q, label %third, label %join
        third:
          br label %join
        join:
          {}
          ret {ty} %r
        }}",
        tail.replace(';', "\n"),
    );
    outline(&transform("instcombine", &source), "f")
}

#[test]
fn each_edge_gets_its_result_in_its_own_block() {
    let text = transform("instcombine", CASE);
    assert_eq!(outline(&text, "folds"), FOLDED);
    assert_eq!(outline(&text, "stays"), "start: br second: store br join: phi load select ret");
}

#[test]
fn two_masks_and_an_unknown_fold_for_any_element_type() {
    let folds = &CASE[..CASE.find("; %new is not").unwrap()];
    let pairs = folds
        .replace("<4 x", "<2 x")
        .replace("i1 1, i1 1, i1 0, i1 0", "i1 1, i1 0")
        .replace("i1 0, i1 1, i1 0, i1 1", "i1 0, i1 1");
    for element in ["i8", "i16", "half", "float", "i64", "double"] {
        for source in [folds, &pairs] {
            assert_eq!(
                outline(&transform("instcombine", &source.replace("i32", element)), "folds"),
                FOLDED,
                "{element}"
            );
        }
    }
}

#[test]
fn scalar_conditions_pick_an_operand_directly_or_through_a_comparison() {
    let direct =
        "%c = phi i1 [ true, %start ], [ false, %second ], [ %given, %third ]; %r = select i1 %c, i32 %x, i32 %y";
    assert_eq!(three_edges("i32", direct), "start: br second: br third: select br join: phi ret");
    let compared = "%n = phi i32 [ 1, %start ], [ 9, %second ], [ %x, %third ]; \
        %other = phi i32 [ 7, %start ], [ %x, %second ], [ 3, %third ]; \
        %c = icmp ult i32 %n, 5; %r = select i1 %c, i32 %y, i32 %other";
    assert_eq!(three_edges("i32", compared), "start: br second: br third: icmp select br join: phi ret");
}

#[test]
fn casts_comparisons_and_binary_operations_fold_too() {
    let phi = "%n = phi i32 [ 1, %start ], [ 9, %second ], [ %x, %third ]";
    for (ty, operation) in [("i64", "sext i32 %n to i64"), ("i1", "icmp slt i32 %n, 5"), ("i32", "mul i32 %n, 7")] {
        let opcode = operation.split(' ').next().unwrap();
        assert_eq!(
            three_edges(ty, &format!("{phi}; %r = {operation}")),
            format!("start: br second: br third: {opcode} br join: phi ret")
        );
    }
}

#[test]
fn two_unknowns_do_not_fold() {
    let tail = "%c = phi i1 [ true, %start ], [ %p, %second ], [ %given, %third ]; %r = select i1 %c, i32 %x, i32 %y";
    assert_eq!(three_edges("i32", tail), "start: br second: br third: br join: phi select ret");
}

#[test]
fn a_division_moves_only_where_it_ran_anyway() {
    let divided = |inputs: &str| three_edges("i32", &format!("%n = phi i32 {inputs}; %r = udiv i32 100, %n"));
    assert_eq!(
        divided("[ 5, %start ], [ 4, %second ], [ %x, %third ]"),
        "start: br second: br third: udiv br join: phi ret"
    );
    let stays = "start: br second: br third: br join: phi udiv ret";
    assert_eq!(divided("[ %x, %start ], [ 4, %second ], [ 5, %third ]"), stays);
    assert_eq!(divided("[ 0, %start ], [ 4, %second ], [ 5, %third ]"), stays);
}

#[test]
fn duplicate_edges_of_a_switch_get_one_value() {
    let source = "define <2 x i32> @f(i32 %key, <2 x i1> %given, <2 x i32> %a, <2 x i32> %b) {
        start:
          switch i32 %key, label %other [ i32 1, label %join
                                          i32 2, label %join ]
        other:
          br label %join
        join:
          %mask = phi <2 x i1> [ <i1 1, i1 0>, %start ], [ <i1 1, i1 0>, %start ], [ %given, %other ]
          %r = select <2 x i1> %mask, <2 x i32> %a, <2 x i32> %b
          ret <2 x i32> %r
        }";
    assert_eq!(
        outline(&transform("instcombine", source), "f"),
        "start: shufflevector switch other: select br join: phi ret"
    );
}

#[test]
fn nothing_circles_a_back_edge_or_moves_into_a_loop() {
    let source = "define i32 @f(i1 %p, i32 %x, i32 %y) {
        start:
          br i1 %p, label %loop, label %done
        loop:
          %i = phi i32 [ 0, %start ], [ %next, %loop ]
          %next = add i32 %i, 3
          %again = icmp ult i32 %next, 20
          br i1 %again, label %loop, label %done
        done:
          %n = phi i32 [ 2, %start ], [ %next, %loop ]
          %r = mul i32 %n, 7
          ret i32 %r
        }";
    let text = transform("instcombine,instcombine,instcombine", source);
    assert_eq!(outline(&text, "f"), "start: br loop: phi add icmp br done: phi mul ret");
}

#[test]
fn a_mask_that_stays_anyway_does_not_pay_for_many_shuffles() {
    let source = |last: &str| {
        let cases: String = (0..8).map(|edge| format!("i32 {edge}, label %edge{edge}\n")).collect();
        let blocks: String = (0..8).map(|edge| format!("edge{edge}:\n br label %join\n")).collect();
        let mask = |edge: u32| format!("[ <i1 {}, i1 {}>, %edge{edge} ], ", edge % 2, 1 - edge % 2);
        format!(
            "define <2 x i32> @f(i32 %key, <2 x i32> %a, <2 x i32> %b) {{
            start:
              switch i32 %key, label %join [ {cases} ]
            {blocks}
            join:
              %mask = phi <2 x i1> {} [ zeroinitializer, %start ]
              %blend = select <2 x i1> %mask, <2 x i32> %a, <2 x i32> %b
              %bits = zext <2 x i1> %mask to <2 x i32>
              ret <2 x i32> {last}
            }}",
            (0..8).map(mask).collect::<String>(),
        )
    };
    let shared = source("%r").replace("ret <", "%r = add <2 x i32> %blend, %bits\n ret <");
    assert!(!transform("instcombine", &shared).contains("shufflevector"));
    assert_eq!(transform("dce,instcombine", &source("%blend")).matches("shufflevector").count(), 8);
}
