use super::run;

const PASS: &str = "infer-address-spaces";

#[test]
fn a_kernels_flat_argument_is_global_round_a_loop() {
    let source = "define amdgpu_kernel void @f(ptr %p) {
        entry:
          %end = getelementptr inbounds i32, ptr %p, i64 8
          br label %loop
        loop:
          %at = phi ptr [ %p, %entry ], [ %next, %loop ]
          store i32 5, ptr %at
          %next = getelementptr inbounds i32, ptr %at, i64 1
          %more = icmp ult ptr %next, %end
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }";
    run(PASS, source).has(1, "store i32 5, global*").has(1, "phi").has(1, "icmp ult global*");
    run(PASS, &source.replace("amdgpu_kernel ", "")).has(0, "global*");
}

#[test]
fn a_flat_alloca_becomes_private_even_if_it_escapes() {
    let source = "declare void @outside(i1)
        define i32 @f(i2 %i, i32 %v) {
          %array = alloca [4 x i32]
          call void @llvm.memset(ptr %array, i8 1, i64 16, i1 false)
          %index = zext i2 %i to i64
          %slot = getelementptr i32, ptr %array, i64 %index
          store i32 %v, ptr %slot
          %is_null = icmp eq ptr %slot, null
          call void @outside(i1 %is_null)
          %r = load i32, ptr %array
          ret i32 %r
        }";
    run(PASS, source)
        .has(1, "addrspace(5)\n")
        .has(1, "store i32 %v, private*")
        .has(1, "load i32, private*")
        .has(1, "icmp eq ptr");
}

fn choose(other: &str) -> super::Output {
    let source = format!(
        "@tile = internal addrspace(3) global [4 x i32] undef
        define amdgpu_kernel void @f(ptr %p, global* %out, i1 %c) {{
          %shared = addrspacecast lds* @tile to ptr
          %second = getelementptr inbounds i32, ptr %shared, i64 1
          %either = select i1 %c, ptr %shared, ptr {other}
          store i32 3, ptr %either
          %x = load i32, ptr %either
          %is_private = call i1 @llvm.amdgcn.is.private(ptr %either)
          %y = select i1 %is_private, i32 0, i32 %x
          store i32 %y, global* %out
          ret void
        }}"
    );
    run(PASS, &source)
}

#[test]
fn a_choice_has_a_space_only_if_both_sides_agree() {
    choose("%second").has(1, "store i32 3, lds*").has(0, "is.private");
    choose("null").has(1, "store i32 3, lds*");
    choose("%p").has(1, "store i32 3, ptr %either");
}

#[test]
fn a_loaded_pointer_is_global_unless_the_kernel_could_have_stored_another_kind() {
    let kernel = |stored: &str| {
        let source = format!(
            "@tile = internal addrspace(3) global i32 undef
            define amdgpu_kernel void @f(ptr %table, ptr %data) {{
              store ptr {stored}, ptr %table
              %p = load ptr, ptr %table
              store i32 3, ptr %p
              store i64 0, ptr %table
              ret void
            }}"
        );
        run(PASS, &source)
    };
    kernel("%data").has(1, "store i32 3, global*");
    kernel("addrspacecast (lds* @tile to ptr)").has(1, "store i32 3, ptr %p");
}
