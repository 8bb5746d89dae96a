use crate::harness::{assert_counts, transform};

fn simplify(body: &str) -> String {
    let source = format!(
        "define i32 @f(i32 %x, i32 %y, i1 %c, i1 %d, ptr addrspace(1) %p) {{\nentry:\n{body}\n}}
        declare i32 @llvm.amdgcn.readfirstlane.i32(i32)"
    );
    transform("simplifycfg,dce", &source)
}

/// Each side defines its own result: `%l` or `%r`.
fn diamond(left: &str, right: &str) -> String {
    simplify(&format!(
        "br i1 %c, label %left, label %right
        left:\n{left}\n br label %join
        right:\n{right}\n br label %join
        join:
          %v = phi i32 [ %l, %left ], [ %r, %right ]
          ret i32 %v"
    ))
}

#[test]
fn cheap_sides_become_a_select() {
    assert_counts(&diamond("%l = add nsw i32 %x, 1", "%r = shl i32 %x, %y"), &[("br ", 0), ("select", 1)]);
}

#[test]
fn sides_that_may_trap_talk_to_other_lanes_or_cost_much_keep_their_branch() {
    for left in [
        "%l = udiv i32 %x, %y",
        "%l = load i32, ptr addrspace(1) %p",
        "%l = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)",
        "%wide = sitofp i32 %x to double\n %q = fdiv double 9.0, %wide\n %l = fptosi double %q to i32",
    ] {
        assert_counts(&diamond(left, "%r = add i32 %x, 1"), &[("br i1", 1), ("select", 0)]);
    }
}

#[test]
fn identical_beginnings_are_hoisted_unless_convergent() {
    let side = |name: &str, operation: &str| format!("%{name} = {operation}");
    for (operation, copies) in
        [("load i32, ptr addrspace(1) %p", 1), ("call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)", 2)]
    {
        assert_counts(&diamond(&side("l", operation), &side("r", operation)), &[(&operation[..8], copies)]);
    }
    assert_counts(&diamond("%l = add nsw i32 %x, %y", "%r = add nuw i32 %x, %y"), &[("add i32", 1)]);
}

#[test]
fn stores_to_one_place_are_sunk() {
    let side = |name: &str, value: &str, index: u32, kind: &str| {
        format!(
            "%{name} = xor i32 {value}, 5
            %{name}p = getelementptr i32, ptr addrspace(1) %p, i64 {index}
            store {kind} i32 %{name}, ptr addrspace(1) %{name}p"
        )
    };
    for (index, kind, stores) in [(1, "", 1), (2, "", 2), (1, "volatile", 2)] {
        assert_counts(&diamond(&side("l", "%x", 1, kind), &side("r", "%y", index, kind)), &[("store", stores)]);
    }
}

#[test]
fn conditions_with_a_shared_target_merge_in_every_polarity() {
    for first in ["label %second, label %shared", "label %shared, label %second"] {
        for second in ["label %other, label %shared", "label %shared, label %other"] {
            let text = simplify(&format!(
                "br i1 %c, {first}
                second:
                  br i1 %d, {second}
                other:
                  store i32 %x, ptr addrspace(1) %p
                  ret i32 0
                shared:
                  %v = phi i32 [ 1, %entry ], [ 2, %second ]
                  ret i32 %v"
            ));
            assert_counts(&text, &[("br i1", 1)]);
        }
    }
}

#[test]
fn a_constant_in_a_phi_threads_past_the_branch_on_it() {
    let text = simplify(
        "br i1 %c, label %work, label %join
        work:
          store i32 %x, ptr addrspace(1) %p
          br label %join
        join:
          %state = phi i32 [ 2, %entry ], [ 0, %work ]
          %carried = phi i32 [ %x, %entry ], [ %y, %work ]
          %is_early = icmp ne i32 %state, 0
          br i1 %is_early, label %end, label %rest
        rest:
          store volatile i32 %carried, ptr addrspace(1) %p
          br label %end
        end:
          ret i32 %carried",
    );
    assert_counts(&text, &[("br i1", 1), ("icmp", 0)]);
}

#[test]
fn constant_branches_and_dead_ends_leave_one_block() {
    let text = simplify(
        "br i1 true, label %next, label %spin
        spin:
          %n = phi i32 [ 0, %entry ], [ %m, %spin ]
          %m = add i32 %n, 1
          br i1 %d, label %spin, label %next
        next:
          %v = phi i32 [ %x, %entry ], [ %m, %spin ]
          br i1 %c, label %never, label %end
        never:
          unreachable
        end:
          ret i32 %v",
    );
    assert_counts(&text, &[("br ", 0), ("ret i32 %x", 1)]);
}

#[test]
fn a_switch_becomes_selects_only_if_its_cases_do_nothing() {
    for (work, switches) in [("", 0), ("store i32 %x, ptr addrspace(1) %p", 1)] {
        let text = simplify(&format!(
            "%key = and i32 %x, 7
            switch i32 %key, label %join [ i32 0, label %a  i32 1, label %b  i32 2, label %b  i32 3, label %join ]
            a:\n{work}\n br label %join
            b:
              br label %join
            join:
              %v = phi i32 [ 7, %entry ], [ 7, %entry ], [ %y, %a ], [ 9, %b ]
              ret i32 %v"
        ));
        assert_counts(&text, &[("switch", switches)]);
    }
}
