use crate::harness::{assert_counts, transform, transform_and_remark};

/// A function `@g` of `size` multiplications, and two calls of it.
fn called_twice(attributes: &str, size: usize) -> String {
    let steps: String = (0..size).map(|step| format!("%v{} = mul i32 %v{step}, {}\n", step + 1, step + 3)).collect();
    format!(
        "define internal i32 @g(i32 %v0) {attributes} {{\n{steps} ret i32 %v{size}\n}}
        define i32 @f(i32 %x) {{
          %a = call i32 @g(i32 %x)
          %b = call i32 @g(i32 %a)
          ret i32 %b
        }}"
    )
}

#[test]
fn size_and_attributes_decide() {
    for (passes, attributes, size, calls, remark) in [
        ("inline", "", 10, 0, "within 1000"),
        ("inline", "", 1100, 2, "over 1000"),
        ("inline", "alwaysinline", 1100, 0, "it is alwaysinline"),
        ("inline", "noinline", 1, 2, "it is noinline"),
        ("inline", r#""denormal-fp-math"="preserve-sign""#, 1, 2, "float mode"),
        ("always-inline", "alwaysinline", 1, 0, "it is alwaysinline"),
        ("always-inline", "", 1, 2, ""),
    ] {
        let (text, remarks) = transform_and_remark(passes, &called_twice(attributes, size));
        assert_counts(&text, &[("call ", calls)]);
        assert!(remarks.contains(remark), "{remarks}");
    }
}

#[test]
fn a_single_call_is_inlined_at_any_size_and_its_callee_goes() {
    let source = called_twice("", 1100).replace("%b = call i32 @g(i32 %a)", "%b = add i32 %a, 1");
    assert_counts(&transform("inline,globaldce", &source), &[("@g", 0)]);
}

#[test]
fn a_weak_function_is_not_inlined() {
    assert_counts(&transform("inline", &called_twice("", 1).replace("internal", "weak")), &[("call ", 2)]);
}

#[test]
fn constant_arguments_prune_the_copy() {
    let text = transform(
        "inline,globaldce",
        "define internal i32 @pick(i32 %which, i32 %x) {
          switch i32 %which, label %other [ i32 0, label %zero  i32 1, label %one  i32 2, label %one ]
        zero:
          %z = udiv i32 %x, 7
          ret i32 %z
        one:
          %o = mul i32 %x, %which
          ret i32 %o
        other:
          ret i32 9
        }
        define i32 @f(i32 %x, i32 %y) {
          %a = call i32 @pick(i32 1, i32 %x)
          %which = and i32 %y, 3
          %b = call i32 @pick(i32 %which, i32 %a)
          ret i32 %b
        }",
    );
    assert_counts(&text, &[("call ", 0), ("switch", 1), ("udiv", 1), ("mul", 2)]);
}

#[test]
fn a_byval_argument_is_copied_and_allocas_reach_the_entry() {
    let text = transform(
        "inline,globaldce,sroa",
        "define internal i32 @bump(ptr addrspace(5) byval(i32) %p) {
          %local = alloca i32, addrspace(5)
          %v = load i32, ptr addrspace(5) %p
          store i32 %v, ptr addrspace(5) %local
          store i32 0, ptr addrspace(5) %p
          %r = load i32, ptr addrspace(5) %local
          ret i32 %r
        }
        define i32 @f(i32 %x, i1 %c) {
          %a = alloca i32, addrspace(5)
          store i32 %x, ptr addrspace(5) %a
          br i1 %c, label %calls, label %end
        calls:
          %first = call i32 @bump(ptr addrspace(5) byval(i32) %a)
          %second = load i32, ptr addrspace(5) %a
          %sum = add i32 %first, %second
          ret i32 %sum
        end:
          ret i32 0
        }",
    );
    assert_counts(&text, &[("call ", 0), ("alloca", 0)]);
}

#[test]
fn recursion_stays_a_call() {
    let (text, remarks) = transform_and_remark(
        "inline,globaldce",
        "define internal i32 @down(i32 %n) alwaysinline {
          %done = icmp eq i32 %n, 0
          br i1 %done, label %end, label %more
        more:
          %r = call i32 @up(i32 %n)
          ret i32 %r
        end:
          ret i32 1
        }
        define internal i32 @up(i32 %n) alwaysinline {
          %half = lshr i32 %n, 8
          %r = call i32 @down(i32 %half)
          %s = add i32 %r, %n
          ret i32 %s
        }
        define i32 @f(i32 %n) {
          %r = call i32 @down(i32 %n)
          ret i32 %r
        }",
    );
    assert_counts(&text, &[("call i32 @down", 2), ("@up", 0)]);
    assert!(remarks.contains("`down` not inlined: it is recursive"), "{remarks}");
}

#[test]
fn an_unused_call_goes_only_if_its_callee_has_no_effect() {
    let source = |body: &str| {
        format!(
            "define internal i32 @g(ptr addrspace(1) %p) noinline {{\n{body}\n ret i32 1\n}}
            define void @f(ptr addrspace(1) %p) {{
              %unused = call i32 @g(ptr addrspace(1) %p)
              ret void
            }}"
        )
    };
    for (body, calls) in [("%v = load i32, ptr addrspace(1) %p", 0), ("store i32 1, ptr addrspace(1) %p", 1)] {
        assert_counts(&transform("function-attrs,dce", &source(body)), &[("call ", calls)]);
    }
}
