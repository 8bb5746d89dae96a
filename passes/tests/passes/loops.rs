use crate::harness::{assert_counts, transform, transform_and_remark};

/// A loop that tests at the top, as a front end writes it. `%acc` is carried, and `body` must define `%new`.
pub struct Loop<'a> {
    pub start: &'a str,
    pub test: &'a str,
    pub step: &'a str,
    pub body: &'a str,
    pub hint: &'a str,
}

pub const PLAIN: Loop<'_> = Loop {
    start: "0",
    test: "ult i8 %i, %n",
    step: "add i8 %i, 1",
    body: "%new = mul i32 %acc, %x",
    hint: r#"!"none""#,
};

impl Loop<'_> {
    pub fn source(&self) -> String {
        let Self { start, test, step, body, hint } = self;
        format!(
            "define i32 @f(i8 %n, i32 %x, ptr addrspace(1) noalias %p, ptr addrspace(1) %q, ptr addrspace(1) %r) {{
            entry:
              %bound = add nsw i8 %n, 3
              br label %head
            head:
              %i = phi i8 [ {start}, %entry ], [ %next, %latch ]
              %acc = phi i32 [ 1, %entry ], [ %new, %latch ]
              %more = icmp {test}
              br i1 %more, label %body, label %end
            body:
              {body}
              br label %latch
            latch:
              %next = {step}
              br label %head, !llvm.loop !0
            end:
              ret i32 %acc
            }}
            declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
            declare void @llvm.amdgcn.s.barrier()
            !0 = distinct !{{!0, !1}}
            !1 = !{{{hint}}}"
        )
    }
}

#[test]
fn rotation_leaves_a_guard_and_one_block() {
    assert_counts(&transform("loop-rotate,simplifycfg", &PLAIN.source()), &[("br i1", 2), ("br label", 0)]);
}

#[test]
fn a_convergent_or_large_header_is_not_rotated() {
    for (extra, remark) in [
        ("%e = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)", "not rotated: its header is convergent"),
        ("%w = zext i32 %acc to i64\n %e = udiv i64 77, %w", "over 24"),
    ] {
        let source =
            Loop { body: "%new = or i32 %acc, %x", ..PLAIN }.source().replace("%more =", &format!("{extra}\n%more ="));
        let (text, remarks) = transform_and_remark("loop-rotate", &source);
        assert_counts(&text, &[("br i1", 1)]);
        assert!(remarks.contains(remark), "{remarks}");
    }
}

#[test]
fn sixty_four_phis_rotate_and_unroll_as_one_does() {
    let outcome = |count: usize| {
        let phi = |at: usize| {
            let from = if at + 1 == count { "new".into() } else { format!("c{}", at + 1) };
            format!("%c{at} = phi i32 [ {at}, %entry ], [ %{from}, %latch ]\n")
        };
        let source = Loop { test: "ult i8 %i, 20", body: "%new = mul i32 %c0, %x", ..PLAIN }.source();
        let source = source.replace("%more =", &format!("{}%more =", (0..count).map(phi).collect::<String>()));
        let (text, remarks) = transform_and_remark("loop-rotate,loop-unroll,simplifycfg", &source);
        assert_counts(&text, &[("br ", 0)]);
        remarks
    };
    assert!(outcome(1).contains("rotated: header size") && outcome(1).contains("fully unrolled 20 times"));
    assert_eq!(outcome(64), outcome(1));
}

#[test]
fn trip_counts_are_exact() {
    for (start, test, step, iterations) in [
        ("0", "ult i8 %i, 10", "add i8 %i, 3", 4),
        ("0", "ule i8 %i, 9", "add i8 %i, 3", 4),
        ("-3", "slt i8 %i, 2", "add i8 %i, 1", 5),
        ("-3", "ult i8 %i, 2", "add i8 %i, 1", 0),
        ("5", "sge i8 %i, 0", "sub i8 %i, 2", 3),
        ("250", "ne i8 %i, 2", "add i8 %i, 2", 4),
        ("100", "sgt i8 %i, 0", "add i8 %i, 10", 3),
        ("0", "ult i8 %i, 250", "add i8 %i, 100", 23),
        ("64", "ugt i8 %i, 0", "lshr i8 %i, 1", 7),
        ("%n", "slt i8 %i, %bound", "add nsw i8 %i, 1", 3),
    ] {
        for passes in ["loop-unroll,simplifycfg,dce", "loop-rotate,loop-unroll,simplifycfg,dce"] {
            let text = transform(passes, &Loop { start, test, step, ..PLAIN }.source());
            assert_counts(&text, &[("mul", iterations), ("phi i8", 0)]);
        }
    }
}

#[test]
fn a_counter_that_may_wrap_has_no_trip_count() {
    let source = Loop { start: "%n", test: "ult i8 %i, %bound", ..PLAIN }.source();
    assert_eq!(transform_and_remark("loop-unroll", &source).1, "not unrolled: its trip count is not known\n");
}

#[test]
fn hints_and_sizes_decide_how_far_a_loop_unrolls() {
    for (test, hint, copies, remark) in [
        ("ult i8 %i, 4", r#"!"llvm.loop.unroll.disable""#, 1, "its hint forbids it"),
        ("ult i8 %i, 251", PLAIN.hint, 1, "over 300"),
        ("ult i8 %i, 251", r#"!"llvm.loop.unroll.full""#, 251, "fully unrolled"),
        ("ult i8 %i, 250", PLAIN.hint, 5, "unrolled by 5"),
        (PLAIN.test, r#"!"llvm.loop.unroll.count", i32 3"#, 3, "unrolled by 3"),
    ] {
        let body = "%sum = add i32 %acc, 1\n %new = mul i32 %sum, %x";
        let (text, remarks) =
            transform_and_remark("loop-rotate,loop-unroll", &Loop { test, hint, body, ..PLAIN }.source());
        assert_counts(&text, &[("mul", copies)]);
        assert!(remarks.contains(remark), "{remarks}");
    }
}

#[test]
fn an_early_exit_survives_unrolling() {
    let body = "%new = mul i32 %acc, %x\n %stop = icmp ugt i32 %new, 999\n br i1 %stop, label %end, label %on\n on:";
    let text = transform("loop-unroll,dce", &Loop { test: "ult i8 %i, 4", body, ..PLAIN }.source());
    assert_counts(&text, &[("mul", 4), ("br i1", 4)]);
}

#[test]
fn freeing_a_private_array_raises_the_limit() {
    let body = "%slot = getelementptr i32, ptr addrspace(5) %array, i8 %i
        %odd = or i32 %acc, 1
        %new = udiv i32 %x, %odd
        store i32 %new, ptr addrspace(5) %slot";
    let source = Loop { test: "ult i8 %i, 31", body, ..PLAIN }.source();
    let private = source.replace("%bound =", "%array = alloca [31 x i32], addrspace(5)\n %bound =");
    assert_counts(&transform("loop-rotate,loop-unroll,sroa", &private), &[("udiv", 31), ("alloca", 0)]);
    let global = source.replace("addrspace(5) %array", "addrspace(1) %p").replace("addrspace(5)", "addrspace(1)");
    assert_counts(&transform("loop-rotate,loop-unroll", &global), &[("udiv", 1)]);
}

#[test]
fn only_an_idle_loop_that_ends_is_deleted() {
    let unused = |it: Loop<'_>| it.source().replace("ret i32 %acc", "ret i32 %x");
    for (source, phis) in [
        (unused(PLAIN), 0),
        (PLAIN.source(), 2),
        (unused(Loop { body: "%new = add i32 %acc, 1\n store i32 %new, ptr addrspace(1) %p", ..PLAIN }), 2),
        (unused(Loop { test: "ne i8 %i, %n", step: "add i8 %i, 2", ..PLAIN }), 2),
    ] {
        assert_counts(&transform("loop-deletion", &source), &[("= phi", phis)]);
    }
}

/// A sum of loads over a 32-bit counter. `%few` is below 16, and `%edge` is near the largest signed number.
fn counted_sum(start: &str, test: &str, step: i32, extra: &str) -> String {
    let step = format!("add i32 %i, {step}");
    let body = format!(
        "%index = and i32 %i, 63
        %at = getelementptr i32, ptr addrspace(1) %p, i32 %index
        %word = load i32, ptr addrspace(1) %at
        {extra}
        %new = sub i32 %word, %acc"
    );
    let setup = "%few = and i32 %x, 15\n %edge = sub i32 2147483647, %few\n %bound =";
    Loop { start, test, step: &step, body: &body, ..PLAIN }
        .source()
        .replace("phi i8", "phi i32")
        .replace("%bound =", setup)
}

#[test]
fn a_run_time_trip_count_unrolls_with_a_remainder() {
    for (start, test, step) in [
        ("0", "slt i32 %i, %few", 1),
        ("0", "ule i32 %i, %few", 1),
        ("-9", "slt i32 %i, %few", 3),
        ("%few", "sge i32 %i, -2", -2),
        ("%few", "ne i32 %i, 0", -1),
        ("%edge", "slt i32 %i, 2147483647", 1),
    ] {
        assert_counts(&transform("loop-rotate,loop-unroll", &counted_sum(start, test, step, "")), &[("load", 5)]);
    }
}

#[test]
fn a_loop_with_a_barrier_gets_no_remainder() {
    let source = counted_sum("0", "slt i32 %i, %few", 1, "call void @llvm.amdgcn.s.barrier()");
    assert_counts(&transform("loop-rotate,loop-unroll", &source), &[("load", 1)]);
}

#[test]
fn an_increment_is_marked_only_as_far_as_the_test_proves() {
    for (start, test, increment) in [
        ("0", "ult i8 %i, 100", "add nuw nsw i8 %"),
        ("0", "ult i8 %i, 200", "add nuw i8 %"),
        ("%n", "slt i8 %i, %bound", "add nsw i8 %"),
        ("%n", "sle i8 %i, %bound", "add i8 %"),
    ] {
        let text = transform("loop-rotate", &Loop { start, test, ..PLAIN }.source());
        assert!(text.contains(&format!("%next = {increment}")), "{text}");
    }
}

#[test]
fn rotation_makes_no_second_counter_of_an_increment_in_the_header() {
    let source =
        PLAIN.source().replace("%next = add i8 %i, 1", "").replace("%more =", "%next = add i8 %i, 1\n %more =");
    assert_counts(&transform("loop-rotate,dce", &source), &[("phi i8", 1)]);
}
