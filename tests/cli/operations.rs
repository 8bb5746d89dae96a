//! More that the IR interpreter cannot judge, against known values: varying descriptors, buffer pointers, variable
//! arguments, constructors, named registers and the wave's state.

use crate::selection::{assert_everywhere, kernel};

/// The last dword of a descriptor whose bounds are checked by offset.
const RAW: u32 = 0x3102_7000;

#[test]
fn each_lane_uses_its_own_descriptor_and_scalar_offset() {
    // Lanes 0 and 1 share a descriptor, and lanes 2 and 3 one that starts two dwords later.
    let body = format!(
        "%pair = and i32 %id, 2
        %base = getelementptr i32, ptr addrspace(1) %p, i32 %pair
        %r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 64, i32 {RAW})
        %odd = and i32 %id, 1
        %skip = shl i32 %odd, 2
        %x = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v2i32(ptr addrspace(8) %r, i32 0, i32 %skip, i32 0)
        %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %x)
        %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %sum, ptr addrspace(8) %r, i32 20, i32 %skip, i32 0)
        %byte = trunc i32 %old to i8
        call void @llvm.amdgcn.raw.ptr.buffer.store.i8(i8 %byte, ptr addrspace(8) %r, i32 %skip, i32 0, i32 0)"
    );
    assert_everywhere(&body, "i32[]:1,2,3,4,5,10,20,30,40", "10 20 30 40 5 13 25 37 49");
}

#[test]
fn a_scalar_buffer_load_may_have_an_offset_for_each_lane() {
    let body = format!(
        "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 {RAW})
        %bits = ptrtoint ptr addrspace(8) %r to i128
        %words = bitcast i128 %bits to <4 x i32>
        %at = shl i32 %id, 2
        %beyond = add i32 %at, 16
        %x = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %words, i32 %beyond, i32 0)
        %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %x)
        store i32 %sum, ptr addrspace(1) %own"
    );
    assert_everywhere(&body, "i32[]:0,0,0,0,1,2,3,4,5,6,7,8,9,10,11", "36 44 52 60 1 2 3 4 5 6 7 8 9 10 11");
}

#[test]
fn an_atomic_through_a_buffer_pointer_is_a_loop_unless_its_instruction_is_safe() {
    // The cells of lanes 2 and 3 are out of bounds.
    let updating = |update: &str| {
        format!(
            "%start = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %p, i16 0, i64 8, i32 {RAW})
            %pair = and i32 %id, 2
            %cell = getelementptr i32, ptr addrspace(7) %start, i32 %pair
            %old = atomicrmw {update}"
        )
    };
    let add = "fadd ptr addrspace(7) %cell, float 2.0 monotonic";
    assert_everywhere(&updating(add), "f32[]:1,2,3,4", "5 2 3 4");
    assert_everywhere(&updating("fsub ptr addrspace(7) %cell, double 2.0 monotonic"), "f64[]:9,2", "5 2");
    for (promise, is_loop) in [("", true), (", !amdgpu.no.fine.grained.memory !0\n---\n!0 = !{}", false)] {
        let sandbox = kernel(&updating(&format!("{add}{promise}")));
        sandbox.ok("compile k.ll --mcpu gfx1100 --emit asm -o k.s");
        let text = String::from_utf8(sandbox.read("k.s")).unwrap();
        assert_eq!([text.contains("cmpswap"), text.contains("buffer_atomic_add_f32")], [is_loop, !is_loop], "{text}");
    }
}

#[test]
fn a_buffer_pointer_steps_through_a_loop_and_keeps_its_bounds() {
    // Each lane sums its own dword and the next, of which only four are in bounds.
    let body = format!(
        "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 16, i32 {RAW})
        %start = addrspacecast ptr addrspace(8) %r to ptr addrspace(7)
        %first = getelementptr i32, ptr addrspace(7) %start, i32 %id
        %end = getelementptr i32, ptr addrspace(7) %first, i32 2
        br label %before
        before:
        br label %loop
        loop:
        %at = phi ptr addrspace(7) [%first, %before], [%next, %loop]
        %sum = phi i32 [0, %before], [%more, %loop]
        %x = load i32, ptr addrspace(7) %at
        %more = add i32 %sum, %x
        %next = getelementptr i32, ptr addrspace(7) %at, i32 1
        %is.done = icmp eq ptr addrspace(7) %next, %end
        br i1 %is.done, label %done, label %loop
        done:
        %whole = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 {RAW})
        %cell = getelementptr [4 x i32], ptr addrspace(7) %whole, i32 1, i32 %id
        %old = atomicrmw add ptr addrspace(7) %cell, i32 %more acq_rel
        %pair = cmpxchg ptr addrspace(7) %cell, i32 25, i32 -1 monotonic monotonic
        %copy = getelementptr i32, ptr addrspace(7) %cell, i32 4
        %short = trunc i32 %old to i16
        store i16 %short, ptr addrspace(7) %copy"
    );
    assert_everywhere(&body, "i32[]:1,2,3,4,10,20,30,40,0,0,0,0", "1 2 3 4 13 -1 37 44 10 20 30 40");
}

#[test]
fn a_trap_halts_the_wave_itself_on_chips_that_ignore_the_instruction() {
    let sandbox = kernel(
        "%fails = icmp eq i32 %id, 2
        br i1 %fails, label %abort, label %done
        abort:
        call void @llvm.trap()
        unreachable
        done:
        store i32 7, ptr addrspace(1) %own",
    );
    for (chip, is_ignored) in [("gfx1030", false), ("gfx1100", true), ("gfx1103", true), ("gfx1150", false)] {
        assert_eq!(crate::selection::run(&sandbox, chip, 32, 2, "i32[2]"), "7 7", "{chip}");
        sandbox.fails("run k.hsaco --grid 4 --block 4 --arg i32[4]", 1, "trap");
        sandbox.ok(&format!("compile k.ll --mcpu {chip} --emit asm -o k.s"));
        let text = String::from_utf8(sandbox.read("k.s")).unwrap();
        let places = ["s_trap 2", "s_sendmsg_rtn_b32 ", "s_sendmsg ", "s_sethalt 5"].map(|step| text.find(step));
        assert_eq!(places.is_sorted(), is_ignored, "{chip}: {text}");
    }
}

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
fn inline_assembly_may_name_registers_and_have_wide_outputs() {
    let body = r#"%x = load i32, ptr addrspace(1) %own
        %slots = alloca [64 x i32], addrspace(5)
        %slot = getelementptr i32, ptr addrspace(5) %slots, i32 %id
        store volatile i32 1000, ptr addrspace(5) %slot
        %sum = call i32 asm "v_mad_u32_u24 v0, v0, s1, v2", "={v0},0,{s1},{v2}"(i32 %x, i32 10, i32 %id)
        %all = call { i32, i64, i64 } asm "s_add_u32 $0, $0, ${4:n} ; twice as far\0As_mov_b64 $1, 3\0Av_lshlrev_b64 $2, 1, $5", "=s,=s,=v,0,i,v,~{scc}"(i32 300, i32 100, i64 20)
        %a = extractvalue { i32, i64, i64 } %all, 0
        %b = extractvalue { i32, i64, i64 } %all, 1
        %c = extractvalue { i32, i64, i64 } %all, 2
        %product = mul i64 %b, %c
        %low = trunc i64 %product to i32
        %kept = load volatile i32, ptr addrspace(5) %slot
        %first = add i32 %sum, %a
        %second = add i32 %first, %low
        %result = add i32 %second, %kept
        store i32 %result, ptr addrspace(1) %own"#;
    assert_everywhere(body, "i32[]:1,2,3,4", "1330 1341 1352 1363");
}

#[test]
fn append_and_consume_count_the_active_lanes() {
    let body = "store i32 10, ptr addrspace(3) @counter
        %before = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) @counter, i1 false)
        %raised = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) @counter, i1 false)
        %after = load i32, ptr addrspace(3) @counter
        %product = mul i32 %before, %raised
        %result = add i32 %product, %after
        store i32 %result, ptr addrspace(1) %own
        ---
        @counter = internal addrspace(3) global i32 poison";
    assert_everywhere(body, "i32[4]", "150 150 150 150");
}

#[test]
fn the_rounding_mode_is_reported_as_c_numbers_it() {
    // The hardware's field for both widths: to nearest, upward, downward, toward zero; then upward for `float` alone.
    for (field, number) in [(0, 1), (5, 2), (10, 3), (15, 0), (1, 11)] {
        let body = format!(
            "call void @llvm.amdgcn.s.setreg(i32 6145, i32 {field})
            %number = call i32 @llvm.get.rounding()
            %mode = call i32 @llvm.get.fpmode.i32()
            %field = and i32 %mode, 15
            %both = shl i32 %field, 8
            %result = or i32 %both, %number
            store i32 %result, ptr addrspace(1) %own"
        );
        assert_everywhere(&body, "i32[4]", &vec![(field << 8 | number).to_string(); 4].join(" "));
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
fn a_class_mask_may_vary_and_sums_of_differences_slide() {
    // Bits 7 to 9 of the mask are denormal, normal and infinite positive numbers.
    let body = "%mask = shl i32 128, %id
        %is.in = call i1 @llvm.amdgcn.class.f32(float 1.5, i32 %mask)
        %found = select i1 %is.in, i64 100, i64 0
        %sums = call i64 @llvm.amdgcn.qsad.pk.u16.u8(i64 u0x0807060504030201, i32 u0x01010101, i64 %found)
        %result = trunc i64 %sums to i32
        store i32 %result, ptr addrspace(1) %own";
    assert_everywhere(body, "i32[4]", "655366 655466 655366 655366");
}
