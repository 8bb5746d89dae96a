use super::{Output, run};

/// Loads at `%x` and at an index that `neighbour` computes from it, each widened by `extension`.
fn two_loads(extension: &str, neighbour: &str) -> Output {
    let source = format!(
        "define i32 @f(global* %p, i8 %x) {{
          %middle = getelementptr i8, global* %p, i64 256
          %i = {extension} i8 %x to i64
          %a = getelementptr i8, global* %middle, i64 %i
          %first = load i8, global* %a
          %y = {neighbour}
          %j = {extension} i8 %y to i64
          %b = getelementptr i8, global* %middle, i64 %j
          %second = load i8, global* %b
          %sum = sub i8 %first, %second
          %r = zext i8 %sum to i32
          ret i32 %r
        }}"
    );
    run("separate-const-offset", &source)
}

#[test]
fn neighbours_share_a_base_when_the_index_cannot_wrap() {
    two_loads("sext", "add nsw i8 %x, 100").has(1, "sext i8").has(1, "%a, i64 100");
    two_loads("sext", "sub nsw i8 %x, 100").has(1, "sext i8").has(1, "%a, i64 -100");
    two_loads("zext", "add nuw i8 %x, 200").has(1, "%a, i64 200");
    two_loads("zext", "or disjoint i8 %x, 129").has(1, "%a, i64 129");
    two_loads("sext", "or disjoint i8 %x, 129").has(1, "%a, i64 -127");
    two_loads("zext nneg", "add nsw i8 %x, -3").has(1, "%a, i64 -3");
}

#[test]
fn an_index_that_may_wrap_keeps_its_own_address() {
    for (extension, neighbour) in [
        ("sext", "add i8 %x, 100"),
        ("sext", "add nuw i8 %x, 100"),
        ("zext", "add nsw i8 %x, 100"),
        ("zext", "or i8 %x, 1"),
    ] {
        two_loads(extension, neighbour).has(1, "%middle, i64 %j");
    }
}

#[test]
fn constants_come_out_through_products_and_chains_but_not_from_a_sibling_block() {
    let source = "define i32 @f(global* %p, i3 %row, i3 %column, i1 %c) {
          %r = zext i3 %row to i64
          %k = zext i3 %column to i64
          br i1 %c, label %left, label %right
        left:
          %a = getelementptr [8 x i32], global* %p, i64 %r, i64 %k
          %x = load i32, global* %a
          %below = add i64 %r, 1
          %start = shl i64 %below, 3
          %flat = add i64 %k, %start
          %b = getelementptr i32, global* %p, i64 %flat
          store i32 %x, global* %b
          ret i32 %x
        right:
          %next = add i64 %k, 1
          %own = getelementptr [8 x i32], global* %p, i64 %r, i64 %next
          %y = load i32, global* %own
          ret i32 %y
        }";
    run("separate-const-offset", source).has(1, "%a, i64 32").has(0, "%flat").has(1, "load i32, global* %own");
}

fn lane_address(lane: &str) -> Output {
    let source = format!(
        "define amdgpu_kernel void @f(global* %p, i4 %n) {{
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %lane = {lane}
          %row = zext i4 %n to i64
          %index = add i64 %lane, %row
          %a = getelementptr i32, global* %p, i64 %index
          store i32 %id, global* %a
          ret void
        }}"
    );
    run("separate-const-offset", &source)
}

#[test]
fn uniform_terms_are_added_before_a_lane_offset_that_fits_32_bits() {
    lane_address("zext i32 %id to i64").has(1, "%p, i64 %row").has(1, "i64 %lane\n").has(0, "add i64");
    lane_address("call i64 @llvm.fptoui.sat(float 1.0)").has(1, "%p, i64 %index");
}

#[test]
fn a_lane_offset_that_may_be_large_is_left_in_its_sum() {
    let source = "define amdgpu_kernel void @f(global* %p, i4 %n, i32 %factor) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %scaled = mul i32 %id, %factor
          %lane = zext i32 %scaled to i64
          %row = zext i4 %n to i64
          %index = add i64 %lane, %row
          %a = getelementptr i32, global* %p, i64 %index
          store i32 1, global* %a
          ret void
        }";
    run("separate-const-offset", source).has(1, "%p, i64 %index");
}
