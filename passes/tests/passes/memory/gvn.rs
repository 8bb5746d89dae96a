use super::{Output, run};

#[test]
fn equal_expressions_merge_and_keep_only_shared_promises() {
    let source = "define i8 @f(i8 %a, i8 %b, i1 %c) {
          %x = add nsw i8 %a, %b
          %y = add i8 %b, %a
          %less = icmp slt i8 %a, %b
          %same = icmp sgt i8 %b, %a
          %both = and i1 %less, %same
          %d = sub i8 %a, %b
          %e = sub i8 %b, %a
          %s = select i1 %both, i8 %d, i8 %e
          %t = select i1 %c, i8 %x, i8 %y
          %r = xor i8 %s, %t
          ret i8 %r
        }";
    run("gvn", source).has(1, "add i8").has(0, "nsw").has(1, "icmp").has(2, "sub");
}

#[test]
fn siblings_and_different_masks_do_not_merge() {
    let source = "define <2 x i32> @f(<2 x i32> %v, i1 %c) {
          br i1 %c, label %left, label %right
        left:
          %a = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 0>
          ret <2 x i32> %a
        right:
          %b = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 0>
          %d = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 1>
          %r = sub <2 x i32> %b, %d
          ret <2 x i32> %r
        }";
    run("gvn", source).has(3, "shufflevector");
}

#[test]
fn a_branch_settles_its_condition_its_parts_and_their_opposites() {
    let source = "define i32 @f(i2 %x, i32 %y, i32 %z) {
        entry:
          %is_one = icmp eq i2 %x, 1
          %less = icmp ult i32 %y, %z
          %both = and i1 %is_one, %less
          br i1 %both, label %yes, label %no
        yes:
          %opposite = icmp uge i32 %y, %z
          %wide = zext i2 %x to i32
          %r = select i1 %opposite, i32 %y, i32 %wide
          ret i32 %r
        no:
          %unknown = select i1 %less, i32 %y, i32 %z
          ret i32 %unknown
        }";
    run("gvn", source).has(1, "zext i2 1 to").has(1, "select i1 false").has(1, "select i1 %less");
}

#[test]
fn an_edge_that_shares_its_target_settles_nothing() {
    let source = "define i2 @f(i2 %x) {
          switch i2 %x, label %other [ i2 0, label %low  i2 1, label %low  i2 -2, label %two ]
        low:
          ret i2 %x
        two:
          ret i2 %x
        other:
          ret i2 %x
        }";
    run("gvn", source).has(1, "ret i2 -2").has(2, "ret i2 %x");
}

/// Stores to `%p`, runs `between` on one of two paths, and loads from `%p`.
fn reload(between: &str) -> Output {
    let source = format!(
        "@tile = internal addrspace(3) global i32 undef
        declare void @outside()
        declare void @reader() memory(read) willreturn
        define i32 @f(global* %p, global* noalias %apart, i1 %c, i1 %pick, i32 %v) {{
        entry:
          %index = zext i1 %pick to i64
          %any = getelementptr i32, global* %p, i64 %index
          %next = getelementptr i32, global* %p, i64 1
          %inside = getelementptr i8, global* %p, i64 3
          store i32 %v, global* %p
          br i1 %c, label %side, label %join
        side:
          {between}
          br label %join
        join:
          %r = load i32, global* %p
          ret i32 %r
        }}"
    );
    run("gvn", &source)
}

#[test]
fn a_store_reaches_a_load_past_what_cannot_write_there() {
    for harmless in [
        "",
        "store i32 1, global* %next",
        "store i32 1, global* %apart",
        "store i32 1, lds* @tile",
        "call void @reader()",
    ] {
        reload(harmless).has(1, "ret i32 %v");
    }
}

#[test]
fn a_load_stays_after_what_may_write_there() {
    for obstacle in [
        "store i32 1, global* %any",
        "store i8 1, global* %inside",
        "call void @outside()",
        "fence acquire",
        "call void @llvm.amdgcn.s.barrier()",
        "%old = atomicrmw add global* %next, i32 1 acquire",
        "call void @llvm.memset(global* %p, i8 0, i64 %index, i1 false)",
    ] {
        reload(obstacle).has(1, "ret i32 %r");
    }
}

#[test]
fn a_write_later_in_a_loop_is_seen_by_the_next_trip() {
    let count_loads = |target: &str| {
        let source = format!(
            "define i32 @f(global* %p) {{
            entry:
              %next = getelementptr i32, global* %p, i64 1
              %first = load i32, global* %p
              br label %loop
            loop:
              %i = phi i32 [ 0, %entry ], [ %j, %loop ]
              %x = load i32, global* %p
              %y = add i32 %x, %first
              store i32 %y, global* {target}
              %j = add i32 %i, 1
              %more = icmp ult i32 %j, 3
              br i1 %more, label %loop, label %exit
            exit:
              ret i32 %y
            }}"
        );
        run("gvn", &source)
    };
    count_loads("%next").has(1, "load");
    count_loads("%p").has(2, "load");
}

#[test]
fn a_call_reaches_a_private_object_only_if_its_address_escapes() {
    let function = |argument: &str| {
        let source = format!(
            "define internal void @clear(private* %p) {{
              store i32 0, private* %p
              ret void
            }}
            define float @f(i32 %v) {{
              %own = alloca i32, addrspace(5)
              %other = alloca i32, addrspace(5)
              store i32 %v, private* %own
              call void @clear(private* {argument})
              %r = load float, private* %own
              ret float %r
            }}"
        );
        run("gvn", &source)
    };
    function("%other").has(1, "bitcast i32 %v to float");
    function("%own").has(1, "load float");
}

#[test]
fn a_range_that_one_load_lacks_is_dropped_and_storing_back_is_removed() {
    let source = "define i8 @f(global* %p, i1 %c) {
          %a = load i8, global* %p, !range !{i8 0, i8 4}
          %b = load i8, global* %p
          store i8 %b, global* %p
          %r = select i1 %c, i8 %a, i8 %b
          ret i8 %r
        }";
    run("gvn", source).has(1, "load").has(0, "!range").has(0, "store");
}

#[test]
fn a_distance_is_forgotten_with_the_flag_that_gave_it() {
    let source = "define i8 @f(global* %p, i8 %x, i1 %c) {
        entry:
          %i = zext i8 %x to i64
          %y = add nuw i8 %x, 200
          %j = zext i8 %y to i64
          %a = getelementptr i8, global* %p, i64 %j
          br i1 %c, label %promised, label %wrapping
        promised:
          %early = load i8, global* %a
          ret i8 %early
        wrapping:
          %z = add i8 %x, 200
          %k = zext i8 %z to i64
          %b = getelementptr i8, global* %p, i64 %k
          %base = getelementptr i8, global* %p, i64 %i
          %unwrapped = getelementptr i8, global* %base, i64 200
          store i8 77, global* %unwrapped
          %late = load i8, global* %b
          ret i8 %late
        }";
    run("gvn", source).has(1, "ret i8 %late");
}
