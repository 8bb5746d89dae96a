use crate::harness::{assert_counts, transform, transform_and_remark};

const MEMORY: &str = "
    declare void @llvm.memcpy.p5.p1.i32(ptr addrspace(5), ptr addrspace(1), i32, i1)
    declare void @llvm.memcpy.p1.p5.i32(ptr addrspace(1), ptr addrspace(5), i32, i1)
    declare void @llvm.memmove.p5.p5.i32(ptr addrspace(5), ptr addrspace(5), i32, i1)
    declare void @llvm.memset.p5.i32(ptr addrspace(5), i8, i32, i1)";

/// A function with a 32-byte object `%a`, the addresses `%a1` to `%a16` inside it, and a copy of `%p` there.
fn with_object(body: &str) -> String {
    let addresses =
        [1, 2, 3, 4, 8, 12, 16].map(|at| format!("%a{at} = getelementptr i8, ptr addrspace(5) %a, i32 {at}"));
    format!(
        "define void @f(ptr addrspace(1) %p, i32 %x, i8 %b, i1 %c) {{
        entry:
          %a = alloca [8 x i32], align 16, addrspace(5)
          {}
          call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %a, ptr addrspace(1) %p, i32 32, i1 false)
          {body}
          call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %p, ptr addrspace(5) %a, i32 32, i1 false)
          ret void
        }}{MEMORY}",
        addresses.join("\n")
    )
}

#[test]
fn variables_get_phis_only_where_they_are_needed() {
    let text = transform(
        "mem2reg",
        "define i32 @f(i8 %n) {
        entry:
          %i = alloca i8, addrspace(5)
          %sum = alloca i32, addrspace(5)
          %temporary = alloca i32, addrspace(5)
          store i8 0, ptr addrspace(5) %i
          store i32 1, ptr addrspace(5) %sum
          br label %head
        head:
          %i0 = load i8, ptr addrspace(5) %i
          %more = icmp ult i8 %i0, %n
          br i1 %more, label %body, label %end
        body:
          %s = load i32, ptr addrspace(5) %sum
          store i32 %s, ptr addrspace(5) %temporary
          br label %latch
        latch:
          %t = load i32, ptr addrspace(5) %temporary
          %t3 = mul i32 %t, 3
          store i32 %t3, ptr addrspace(5) %sum
          %i1 = add i8 %i0, 1
          store i8 %i1, ptr addrspace(5) %i
          br label %head
        end:
          %r = load i32, ptr addrspace(5) %sum
          ret i32 %r
        }",
    );
    assert_counts(&text, &[("alloca", 0), ("= phi", 2)]);
}

#[test]
fn every_pair_of_overlapping_accesses_is_promoted() {
    let types = ["i8", "i16", "i24", "float", "i64", "<3 x half>", "<4 x i8>", "<3 x i32>", "{ i8, i32 }"];
    for (index, (loaded, stored)) in types.iter().flat_map(|first| types.map(|second| (first, second))).enumerate() {
        let places = ["%a", "%a1", "%a2", "%a4", "%a3"];
        let [first, second, third] = [index, index / 2, index / 3].map(|at| places[at % places.len()]);
        let body = format!(
            "%v = load {loaded}, ptr addrspace(5) {first}, align 1
            %w = load {stored}, ptr addrspace(5) %a16, align 1
            store {stored} %w, ptr addrspace(5) {second}, align 1
            store i8 %b, ptr addrspace(5) {third}
            store {loaded} %v, ptr addrspace(5) %a12, align 1"
        );
        assert_counts(&transform("sroa", &with_object(&body)), &[("alloca", 0)]);
    }
}

#[test]
fn fills_and_overlapping_moves_are_split() {
    let body = "store i32 %x, ptr addrspace(5) %a4
        call void @llvm.memset.p5.i32(ptr addrspace(5) %a1, i8 %b, i32 5, i1 false)
        call void @llvm.memset.p5.i32(ptr addrspace(5) %a16, i8 7, i32 8, i1 false)
        call void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %a3, ptr addrspace(5) %a, i32 18, i1 false)";
    assert_counts(&transform("sroa", &with_object(body)), &[("alloca", 0), ("call ", 0)]);
}

#[test]
fn addresses_may_be_cast_chosen_and_kept_in_other_objects() {
    let body = "%flat = addrspacecast ptr addrspace(5) %a8 to ptr
        store i32 5, ptr %flat
        %slot = alloca ptr addrspace(5), addrspace(5)
        store ptr addrspace(5) %a12, ptr addrspace(5) %slot
        %kept = load ptr addrspace(5), ptr addrspace(5) %slot
        %chosen = select i1 %c, ptr addrspace(5) %a4, ptr addrspace(5) %kept
        %old = load i32, ptr addrspace(5) %chosen
        store i32 %x, ptr addrspace(5) %chosen
        %odd = trunc i8 %b to i1
        br i1 %odd, label %side, label %join
      side:
        br label %join
      join:
        %merged = phi ptr addrspace(5) [ %a, %entry ], [ %a16, %side ]
        %further = getelementptr i8, ptr addrspace(5) %merged, i32 4
        store i32 %old, ptr addrspace(5) %further";
    assert_counts(&transform("sroa", &with_object(body)), &[("alloca", 0)]);
}

const INDEXED: &str = "%i = and i32 %x, 7
    %element = getelementptr i32, ptr addrspace(5) %a, i32 %i
    %old = load i32, ptr addrspace(5) %element
    store i32 %x, ptr addrspace(5) %element
    store i32 %old, ptr addrspace(5) %a4";

#[test]
fn volatile_escaping_and_indexed_objects_stay() {
    let escaping = "%n = ptrtoint ptr addrspace(5) %a to i32
        %q = inttoptr i32 %n to ptr addrspace(5)
        store i32 %x, ptr addrspace(5) %q";
    for body in ["store volatile i32 %x, ptr addrspace(5) %a", escaping] {
        assert_counts(&transform("amdgpu-promote-alloca", &with_object(body)), &[("alloca", 1)]);
    }
    assert_counts(&transform("sroa", &with_object(INDEXED)), &[("alloca", 1)]);
}

#[test]
fn an_indexed_array_becomes_a_vector_for_each_column() {
    let pairs = "%i = and i32 %x, 1
        %row = getelementptr <2 x float>, ptr addrspace(5) %a12, i32 %i
        %v = load <2 x float>, ptr addrspace(5) %row, align 4
        store <2 x float> %v, ptr addrspace(5) %a";
    let bytes = "%i = and i32 %x, 28
        %word = getelementptr i8, ptr addrspace(5) %a, i32 %i
        store i32 %x, ptr addrspace(5) %word, align 4";
    for (body, vector) in [(INDEXED, "<8 x i32>"), (pairs, "<4 x float>"), (bytes, "<8 x i32>")] {
        let text = transform("amdgpu-promote-alloca", &with_object(body));
        assert!(!text.contains("alloca") && text.contains(&format!("insertelement {vector}")), "{text}");
    }
}

#[test]
fn a_large_indexed_array_stays_in_scratch() {
    let source = with_object(INDEXED).replace("[8 x i32]", "[64 x i32]");
    let (text, remarks) = transform_and_remark("amdgpu-promote-alloca", &source);
    assert_counts(&text, &[("alloca", 1)]);
    assert_eq!(remarks, "left in scratch: 64 registers over 32\n");
}

#[test]
fn comparisons_with_null_and_within_an_object_fold() {
    let body = "%null = addrspacecast ptr null to ptr addrspace(5)
        %is_set = icmp ne ptr addrspace(5) %a, %null
        %is_before = icmp ult ptr addrspace(5) %a8, %a4
        %either = xor i1 %is_set, %is_before
        %word = zext i1 %either to i32
        store i32 %word, ptr addrspace(5) %a";
    assert_counts(&transform("sroa", &with_object(body)), &[("alloca", 0), ("icmp", 0)]);
}
