use super::{Output, run};
use crate::harness::transform;

/// Stores 1 to `%p`, runs `between`, and runs `last` in the next block.
fn overwrite(between: &str, last: &str) -> Output {
    let source = format!(
        "declare void @outside()
        define void @f(global* %p, global* noalias %out, i1 %pick) {{
          %index = zext i1 %pick to i64
          %any = getelementptr i32, global* %p, i64 %index
          %next = getelementptr i32, global* %p, i64 1
          store i32 1, global* %p
          {between}
          br label %end
        end:
          {last}
          ret void
        }}"
    );
    run("dse", &source)
}

#[test]
fn a_store_that_is_covered_before_any_read_goes() {
    overwrite("", "store i32 2, global* %p").has(0, "store i32 1");
    overwrite("%x = load i32, global* %next\nstore i32 %x, global* %out", "store i64 2, global* %p")
        .has(0, "store i32 1");
    overwrite("", "call void @llvm.memset(global* %p, i8 0, i64 9, i1 false)").has(0, "store i32 1");
}

#[test]
fn a_store_that_may_be_seen_stays() {
    for reader in ["%x = load i32, global* %any\nstore i32 %x, global* %out", "call void @outside()", "fence release"] {
        overwrite(reader, "store i32 2, global* %p").has(1, "store i32 1");
    }
    for partial in [
        "store i16 2, global* %p",
        "store i32 2, global* %any",
        "call void @llvm.memset(global* %p, i8 0, i64 %index, i1 false)",
    ] {
        overwrite("", partial).has(1, "store i32 1");
    }
    overwrite("store volatile i32 3, global* %p", "store i32 2, global* %p").has(1, "store volatile");
}

#[test]
fn private_stores_go_if_never_read_or_read_no_more() {
    let source = "define i32 @f(i1 %pick, i32 %v) {
          %unread = alloca [2 x i32], addrspace(5)
          %used = alloca [2 x i32], addrspace(5)
          %index = zext i1 %pick to i32
          %a = getelementptr i32, private* %unread, i32 %index
          %b = getelementptr i32, private* %used, i32 %index
          store i32 %v, private* %a
          store i32 %v, private* %b
          br i1 %pick, label %read, label %read
        read:
          %r = load i32, private* %b
          store i32 0, private* %used
          ret i32 %r
        }";
    run("dse", source).has(1, "store").has(1, "alloca");
}

fn table_lookup(extra: &str) -> Output {
    let source = format!(
        "@table = private addrspace(4) constant [4 x i32] [i32 3, i32 5, i32 7, i32 11]
        define i32 @f(i2 %i) {{
          %copy = alloca [4 x i32], addrspace(5)
          call void @llvm.memcpy(private* align 4 %copy, constant* align 4 @table, i64 16, i1 false)
          {extra}
          %index = zext i2 %i to i32
          %slot = getelementptr inbounds i32, private* %copy, i32 %index
          %r = load i32, private* %slot
          ret i32 %r
        }}"
    );
    run("dse", &source)
}

#[test]
fn a_copy_of_a_constant_table_is_read_from_the_table_unless_it_is_changed() {
    table_lookup("").has(0, "alloca").has(1, "load i32, constant*");
    table_lookup("store i32 0, private* %copy").has(1, "load i32, private*");
}

fn copy_through_temporary(between: &str) -> Output {
    let source = format!(
        "define void @f(global* %p) {{
          %temporary = alloca [16 x i8], addrspace(5)
          %later = getelementptr i8, global* %p, i64 4
          call void @llvm.memcpy(private* %temporary, global* %p, i64 16, i1 false)
          {between}
          call void @llvm.memcpy(global* %later, private* %temporary, i64 16, i1 false)
          ret void
        }}"
    );
    run("dse", &source)
}

#[test]
fn a_copy_of_a_copy_reads_the_original_while_both_are_unchanged() {
    copy_through_temporary("").has(0, "alloca").has(1, "call void @llvm.memmove");
    copy_through_temporary("store i32 0, global* %later").has(2, "call void @llvm.memcpy");
    copy_through_temporary("store i32 0, private* %temporary").has(2, "call void @llvm.memcpy");
}

#[test]
fn a_store_that_changes_one_lane_needs_no_load() {
    let loads_left = |lane: u32, between: &str, to: &str| {
        let source = format!(
            "define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, i16 %x) {{
              %old = load <4 x i16>, ptr addrspace(1) %p, align 8
              %new = insertelement <4 x i16> %old, i16 %x, i32 {lane}
              {between}
              store <4 x i16> %new, ptr addrspace(1) {to}, align 8
              ret void
            }}"
        );
        transform("dse,instcombine", &source).matches("load").count()
    };
    assert_eq!([0, 1, 3].map(|lane| loads_left(lane, "", "%p")), [0; 3]);
    assert_eq!(loads_left(1, "store volatile i16 7, ptr addrspace(1) %p", "%p"), 1);
    assert_eq!(loads_left(1, "", "%q"), 1);
}
