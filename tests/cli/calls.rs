//! Variable arguments, constructors and return addresses, against known values.

use crate::kernels::{assert_everywhere, kernel};

#[test]
fn variable_arguments_are_packed_at_four_bytes_and_a_list_can_be_copied() {
    let body = "%x = call i32 (i32, ...) @gather(i32 1000, i8 7, i64 20, i32 %id)
        store i32 %x, ptr addrspace(1) %own
        ---
        define internal i32 @gather(i32 %fixed, ...) {
        %list = alloca ptr, addrspace(5)
        %copy = alloca ptr, addrspace(5)
        call void @llvm.va_start.p5(ptr addrspace(5) %list)
        call void @llvm.va_copy.p5(ptr addrspace(5) %copy, ptr addrspace(5) %list)
        call void @llvm.va_end.p5(ptr addrspace(5) %list)
        %next = load ptr, ptr addrspace(5) %copy
        %all = load <{ i8, [3 x i8], i64, i32 }>, ptr %next, align 4
        %a = extractvalue <{ i8, [3 x i8], i64, i32 }> %all, 0
        %b = extractvalue <{ i8, [3 x i8], i64, i32 }> %all, 2
        %c = extractvalue <{ i8, [3 x i8], i64, i32 }> %all, 3
        %a.word = zext i8 %a to i32
        %b.word = trunc i64 %b to i32
        %product = mul i32 %a.word, %b.word
        %sum = add i32 %product, %c
        %result = add i32 %sum, %fixed
        ret i32 %result
        }";
    assert_everywhere(body, "i32[4]", "1140 1141 1142 1143");
}

#[test]
fn constructors_run_by_rising_priority_and_destructors_by_falling() {
    let step = |name: &str, digit: u32| {
        format!(
            "define internal void @{name}() {{
            %old = load i32, ptr addrspace(1) @digits
            %shifted = mul i32 %old, 10
            %new = add i32 %shifted, {digit}
            store i32 %new, ptr addrspace(1) @digits
            ret void
            }}"
        )
    };
    // The last to run traps unless the others ran in order.
    let last = |expected: u32| {
        format!(
            "define internal void @last() {{
            %seen = load i32, ptr addrspace(1) @digits
            %is.right = icmp eq i32 %seen, {expected}
            br i1 %is.right, label %right, label %wrong
            wrong:
            call void @llvm.trap()
            ret void
            right:
            ret void
            }}"
        )
    };
    for (list, kind, priority, expected) in [("ctors", "init", 9, 12), ("dtors", "fini", 0, 21)] {
        let entry =
            |priority: u32, name: &str| format!("{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}");
        let entries = [entry(priority, "last"), entry(5, "two"), entry(3, "one")].join(", ");
        for (wanted, status) in [(expected, 0), (expected + 1, 1)] {
            let sandbox = kernel(&format!(
                "---\n@digits = addrspace(1) global i32 0
                @llvm.global_{list} = appending addrspace(1) global [3 x {{ i32, ptr, ptr }}] [{entries}]\n{}\n{}\n{}",
                step("one", 1),
                step("two", 2),
                last(wanted)
            ));
            assert!(sandbox.ok("llc -mcpu=gfx1030 k.ll -o -").contains(&format!(" {kind}\n")));
            sandbox.ok("compile k.ll --mcpu gfx1030 --verify -o k.hsaco");
            let launch = format!("run k.hsaco --kernel amdgcn.device.{kind} --grid 1 --block 1");
            if status == 0 { drop(sandbox.ok(&launch)) } else { sandbox.fails(&launch, status, "trap") }
        }
    }
}

#[test]
fn a_return_address_lies_in_the_caller_even_after_another_call() {
    let body = "%before = call i64 @llvm.amdgcn.s.getpc()
        %address = call ptr @outer(ptr addrspace(1) %own)
        %after = call i64 @llvm.amdgcn.s.getpc()
        %between = ptrtoint ptr %address to i64
        %is.after = icmp ugt i64 %between, %before
        %is.before = icmp ult i64 %between, %after
        %is.between = and i1 %is.after, %is.before
        %result = zext i1 %is.between to i32
        store i32 %result, ptr addrspace(1) %own
        ---
        define internal void @inner(ptr addrspace(1) %own) noinline {
        store volatile i32 7, ptr addrspace(1) %own
        ret void
        }
        define internal ptr @outer(ptr addrspace(1) %own) noinline {
        call void @inner(ptr addrspace(1) %own)
        %address = call ptr @llvm.returnaddress(i32 0)
        ret ptr %address
        }";
    assert_everywhere(body, "i32[4]", "1 1 1 1");
}

#[test]
fn a_callee_may_be_a_global_pointer_as_in_a_virtual_call() {
    let body = "%method = load volatile ptr addrspace(1), ptr addrspace(1) @table
        %result = call noundef addrspace(1) i32 %method(i32 %id)
        store i32 %result, ptr addrspace(1) %own
        ---
        @table = internal addrspace(1) constant ptr addrspace(1) addrspacecast (ptr @triple to ptr addrspace(1))
        define internal i32 @triple(i32 %x) {
          %y = mul i32 %x, 3
          ret i32 %y
        }";
    assert_everywhere(body, "i32[4]", "0 3 6 9");
}
