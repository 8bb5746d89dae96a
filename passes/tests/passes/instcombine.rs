//! The rules of `instcombine`, one row each. A row is run before and after, and names the instructions that remain.

use crate::harness::transform;
use crate::outline::outline;

const PARAMS: &str = "i32 %x, i32 %y, i64 %p, i64 %q, i8 %b, i1 %c, i1 noundef %d, float %f, float %g, <4 x i32> %v";

/// Each row is the type of `%r`, the body with `;` between its lines, and what is left of it.
fn check(rows: &[(&str, &str, &str)]) {
    for (ty, body, expected) in rows {
        let source = format!("define {ty} @f({PARAMS}) {{\n{}\nret {ty} %r\n}}", body.replace(';', "\n"));
        let text = transform("instcombine", &source);
        assert_eq!(outline(&text, "f"), format!("{expected} ret").trim_start(), "{body}\n{text}");
    }
}

#[test]
fn arithmetic() {
    check(&[
        ("i32", "%a = add i32 3, %x; %e = sub i32 %a, 7; %r = add i32 %e, 4", ""),
        ("i32", "%a = add nsw i32 %x, 2147483647; %r = add nsw i32 %a, 2", "add"),
        ("i32", "%a = add i32 %x, %y; %r = sub i32 %a, %x", ""),
        ("i32", "%a = sub i32 0, %y; %r = add i32 %x, %a", "sub"),
        ("i32", "%a = mul i32 %x, 7; %r = add i32 %a, %x", "shl"),
        ("i32", "%a = zext i1 %c to i32; %r = mul i32 %a, %x", "select"),
        ("i32", "%a = add i32 %x, 2; %e = mul i32 %a, 7; %r = add i32 %e, -14", "mul"),
        ("i32", "%r = urem i32 %x, 16", "and"),
        ("i32", "%a = xor i32 %x, %y; %e = select i1 %c, i32 %a, i32 0; %r = xor i32 %e, %y", "select"),
        ("i32", "%a = xor i32 %x, %y; %e = select i1 %c, i32 %a, i32 1; %r = xor i32 %e, %y", "xor select xor"),
        ("i32", "%a = lshr i32 %x, 1; %r = sdiv i32 %a, 8", "lshr"),
        ("i32", "%r = sdiv i32 %x, 8", "sdiv"),
        ("i32", "%r = sdiv exact i32 %x, 8", "ashr"),
        ("i32", "%a = udiv i32 %x, 3; %r = udiv i32 %a, 5", "udiv"),
        ("i32", "%a = zext i8 %b to i32; %r = call i32 @llvm.umin.i32(i32 %a, i32 300)", "zext"),
    ]);
}

#[test]
fn shifts_and_masks() {
    let swap = "%a = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 8); %e = and i32 %a, 16711935; \
        %h = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 24); %k = and i32 %h, MASK; %r = or i32 %e, %k";
    check(&[
        (
            "i32",
            "%a = lshr i32 %x, 24; %e = and i32 %x, 16711680; %h = lshr i32 %e, 8; %i = or i32 %a, %h; \
             %j = and i32 %x, 65280; %k = shl i32 %j, 8; %l = or i32 %i, %k; %m = shl i32 %x, 24; %r = or i32 %l, %m",
            "bswap",
        ),
        ("i32", "%a = shl i32 %x, 8; %r = lshr i32 %a, 8", "and"),
        ("i32", "%a = shl i32 %x, 8; %r = ashr i32 %a, 8", "shl ashr"),
        ("i32", "%a = shl nsw i32 %x, 8; %r = ashr i32 %a, 8", ""),
        ("i32", "%a = lshr i32 %x, 24; %r = and i32 %a, 255", "lshr"),
        ("i32", "%a = shl i32 %y, 8; %e = or i32 %a, %x; %r = and i32 %e, 255", "and"),
        ("i32", "%a = shl i32 %x, 7; %e = lshr i32 %x, 25; %r = or i32 %a, %e", "fshl"),
        ("i32", "%a = shl i32 %x, 7; %e = lshr i32 %x, 24; %r = or i32 %a, %e", "shl lshr or"),
        (
            "i32",
            "%n = and i32 %y, 31; %o = sub i32 0, %y; %m = and i32 %o, 31; %a = shl i32 %x, %n; %e = lshr i32 %x, %m; \
             %r = or i32 %a, %e",
            "fshl",
        ),
        ("i32", &swap.replace("MASK", "-16711936"), "bswap"),
        ("i32", &swap.replace("MASK", "65280"), "fshl and fshl and or"),
        ("i32", "%a = icmp slt i32 %x, 0; %r = sext i1 %a to i32", "ashr"),
        ("i32", "%a = xor i32 %x, %y; %r = xor i32 %a, %x", ""),
    ]);
}

#[test]
fn casts() {
    check(&[
        ("i32", "%a = zext i32 %x to i64; %e = add i64 %a, %p; %r = trunc i64 %e to i32", "trunc add"),
        ("i32", "%a = trunc i32 %x to i8; %r = zext i8 %a to i32", "and"),
        ("i64", "%a = shl i64 %p, 32; %r = ashr i64 %a, 32", "trunc sext"),
        ("i64", "%a = zext i32 %x to i64; %e = zext i32 %y to i64; %r = udiv i64 %a, %e", "udiv zext"),
        ("i64", "%a = zext i32 %x to i64; %e = zext i32 %y to i64; %r = add i64 %a, %e", "zext zext add"),
        ("i1", "%a = zext i1 %c to i8; %r = trunc i8 %a to i1", ""),
        ("float", "%a = sext i32 %x to i64; %r = sitofp i64 %a to float", "sitofp"),
        ("i32", "%a = uitofp i8 %b to float; %r = fptosi float %a to i32", "zext"),
        ("i32", "%a = sitofp i32 %x to float; %r = fptosi float %a to i32", "sitofp fptosi"),
    ]);
}

#[test]
fn comparisons_and_selects() {
    check(&[
        ("i1", "%a = zext i1 %c to i32; %r = icmp ne i32 %a, 0", ""),
        ("i1", "%a = and i32 %x, 15; %r = icmp ult i32 %a, 16", ""),
        ("i1", "%a = icmp slt i32 %x, %y; %r = xor i1 %a, true", "icmp"),
        ("i1", "%a = icmp sge i32 %x, 0; %e = icmp slt i32 %x, 5; %r = select i1 %a, i1 %e, i1 false", "icmp"),
        ("i1", "%a = icmp eq i32 %x, 3; %e = icmp eq i32 %x, 4; %r = or i1 %a, %e", "add icmp"),
        ("i1", "%a = icmp eq i32 %x, 3; %e = icmp eq i32 %x, 5; %r = or i1 %a, %e", "icmp icmp or"),
        ("i1", "%r = select i1 %c, i1 %d, i1 false", "and"),
        ("i1", "%r = select i1 %d, i1 %c, i1 false", "select"),
        ("i32", "%a = icmp sle i32 %x, 4; %r = select i1 %a, i32 %x, i32 4", "smin"),
        ("i32", "%a = icmp ult i32 %x, %y; %r = select i1 %a, i32 %y, i32 %x", "umax"),
        ("i32", "%a = icmp slt i32 %x, 0; %n = sub i32 0, %x; %r = select i1 %a, i32 %n, i32 %x", "abs"),
        ("i32", "%a = select i1 %c, i32 3, i32 5; %r = mul i32 %a, 7", "select"),
        ("float", "%a = fcmp olt float %f, %g; %r = select i1 %a, float %f, float %g", "fcmp select"),
    ]);
}

#[test]
fn floats_change_only_as_their_flags_allow() {
    check(&[
        ("float", "%r = fadd float %f, -0.0", ""),
        ("float", "%r = fadd float %f, 0.0", "fadd"),
        ("float", "%r = fadd nsz float %f, 0.0", ""),
        ("float", "%r = fmul float %f, 0.0", "fmul"),
        ("float", "%r = fdiv float %f, 4.0", "fmul"),
        ("float", "%r = fdiv float %f, 3.0", "fdiv"),
        ("float", "%a = fmul float %f, 3.0; %r = fmul float %a, 5.0", "fmul fmul"),
        ("float", "%a = fneg float %g; %r = fsub float %f, %a", "fadd"),
        ("float", "%r = call float @llvm.fma.f32(float 1.0, float %f, float %g)", "fadd"),
        ("float", "%a = fpext float %f to double; %e = fmul double %a, 0.75; %r = fptrunc double %e to float", "fmul"),
        (
            "float",
            "%a = fpext float %f to double; %e = fmul double %a, 0.1; %r = fptrunc double %e to float",
            "fpext fmul fptrunc",
        ),
    ]);
}

#[test]
fn vectors_and_aggregates() {
    check(&[
        (
            "<2 x i32>",
            "%a = insertelement <2 x i32> zeroinitializer, i32 %x, i32 0; %e = insertelement <2 x i32> %a, i32 %y, i32 1; \
             %r = select i1 %c, <2 x i32> %a, <2 x i32> %e",
            "select insertelement insertelement",
        ),
        (
            "i32",
            "%a = insertelement <4 x i32> poison, i32 %x, i64 0; \
             %e = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> zeroinitializer; \
             %m = mul <4 x i32> %e, <i32 0, i32 1, i32 2, i32 3>; %r = extractelement <4 x i32> %m, i32 2",
            "shl",
        ),
        (
            "<4 x i32>",
            "%a = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>; \
             %r = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>",
            "",
        ),
        (
            "i32",
            "%a = add <4 x i32> %v, <i32 0, i32 1, i32 2, i32 3>; %r = extractelement <4 x i32> %a, i32 0",
            "extractelement",
        ),
        (
            "i32",
            "%a = insertvalue {i32, i32} poison, i32 %x, 0; %e = insertvalue {i32, i32} %a, i32 %y, 1; \
             %r = extractvalue {i32, i32} %e, 0",
            "",
        ),
    ]);
}

#[test]
fn a_load_from_a_constant_decides_a_branch_and_its_phi_in_one_walk() {
    let source = |qualifier: &str| {
        format!(
            "@table = internal addrspace(4) {qualifier} [3 x i16] [i16 5, i16 600, i16 7]
            define i32 @f(i32 %x) {{
            entry:
              %at = getelementptr [3 x i16], ptr addrspace(4) @table, i64 0, i64 1
              %version = load i16, ptr addrspace(4) %at
              %old = icmp slt i16 %version, 500
              br i1 %old, label %then, label %join
            then:
              %twice = shl i32 %x, 1
              br label %join
            join:
              %r = phi i32 [ %twice, %then ], [ %x, %entry ]
              ret i32 %r
            }}"
        )
    };
    assert_eq!(outline(&transform("instcombine", &source("constant")), "f"), "entry: br join: ret");
    assert!(transform("instcombine", &source("externally_initialized constant")).contains("load"));
}

#[test]
fn a_cycle_with_two_entries_survives_the_loss_of_one() {
    for (first, second) in [("a", "b"), ("b", "a")] {
        let source = format!(
            "define i32 @f(i32 %n) {{
            entry:
              br i1 true, label %{first}, label %{second}
            a:
              %i = phi i32 [ 1, %entry ], [ %l, %b ]
              %j = add i32 %i, 3
              br label %b
            b:
              %k = phi i32 [ 2, %entry ], [ %j, %a ]
              %l = mul i32 %k, 5
              %done = icmp ugt i32 %l, 1000
              br i1 %done, label %end, label %a
            end:
              ret i32 %l
            }}"
        );
        assert_eq!(transform("instcombine", &source).matches("phi").count(), 1);
    }
}

#[test]
fn a_required_work_group_size_fixes_ids_and_sizes() {
    let source = |metadata: &str| {
        format!(
            "define amdgpu_kernel void @f(ptr addrspace(1) %out) {metadata} {{
              %x = call i32 @llvm.amdgcn.workitem.id.x()
              %y = call i32 @llvm.amdgcn.workitem.id.y()
              %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
              %at = getelementptr i16, ptr addrspace(4) %hidden, i64 6
              %size = load i16, ptr addrspace(4) %at
              %wide = zext i16 %size to i32
              %sum = add i32 %wide, %y
              %lane = urem i32 %x, 4
              %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
              store i32 %sum, ptr addrspace(1) %slot
              ret void
            }}
            !0 = !{{i32 4, i32 1, i32 1}}"
        )
    };
    let fixed = transform("instcombine", &source("!reqd_work_group_size !0"));
    assert!(fixed.contains("store i32 4,") && !fixed.contains(" and "), "{fixed}");
    let free = transform("instcombine", &source(""));
    assert!(free.contains("load i16") && free.contains(" and "), "{free}");
}

#[test]
fn a_constant_switch_into_a_wide_join_is_left_to_simplifycfg() {
    let each = |piece: fn(u32) -> String| (0..300).map(piece).collect::<String>();
    let source = format!(
        "define i32 @f(i32 %x) {{\nentry:\nswitch i32 7, label %join [{}]\n{}dead:\nbr label %join
        join:\n%r = phi i32 {}[%x, %dead], [0, %entry]\nret i32 %r\n}}",
        each(|case| format!("i32 {case}, label %case{case}\n")),
        each(|case| format!("case{case}:\nbr label %join\n")),
        each(|case| format!("[{}, %case{case}], ", case * case)),
    );
    assert!(transform("instcombine", &source).contains("switch"));
    assert!(transform("instcombine,simplifycfg", &source).contains("ret i32 49"));
}

#[test]
fn a_select_does_not_circle_a_cycle_that_has_lost_an_entry() {
    let source = "
        define i32 @f(i1 %c, i32 %x, i32 %y) {
        entry:
          br i1 true, label %head, label %side
        side:
          %copy = phi i1 [ %c, %entry ], [ %flag, %head ]
          %r = select i1 %copy, i32 %x, i32 %y
          br i1 %copy, label %exit, label %head
        head:
          %flag = phi i1 [ true, %entry ], [ %copy, %side ]
          br label %side
        exit:
          ret i32 %r
        }";
    assert!(transform("instcombine", source).matches("phi").count() <= 2);
}
