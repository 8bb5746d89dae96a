//! Traps, counters, the rounding mode and other intrinsics, against known values.

use crate::kernels::{assert_everywhere, kernel, run};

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
        assert_eq!(run(&sandbox, chip, 32, 2, "i32[2]"), "7 7", "{chip}");
        sandbox.fails("run k.hsaco --grid 4 --block 4 --arg i32[4]", 1, "trap");
        sandbox.ok(&format!("compile k.ll --mcpu {chip} --emit asm -o k.s"));
        let text = String::from_utf8(sandbox.read("k.s")).unwrap();
        let places = ["s_trap 2", "s_sendmsg_rtn_b32 ", "s_sendmsg ", "s_sethalt 5"].map(|step| text.find(step));
        assert_eq!(places.is_sorted(), is_ignored, "{chip}: {text}");
    }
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

#[test]
fn arithmetic_stays_before_a_change_of_rounding_mode_when_registers_are_short() {
    let sum = |n: u32| {
        format!(
            "%whole{n} = add i32 %id, {n}
            %real{n} = uitofp i32 %whole{n} to float
            %sum{n} = fadd float %real{n}, 0x3E10000000000000\n"
        )
    };
    let gather =
        |n: u32| format!("%bits{n} = bitcast float %sum{n} to i32\n%all{n} = or i32 %all{}, %bits{n}\n", n - 1);
    let [sums, gathering]: [String; 2] = [(1..=100).map(sum).collect(), (1..=100).map(gather).collect()];
    let body = format!(
        "{sums}
        call void @llvm.amdgcn.s.setreg(i32 6145, i32 5)
        %all0 = shl i32 %id, 8
        {gathering}
        %rounded.up = and i32 %all100, 255
        store i32 %rounded.up, ptr addrspace(1) %own"
    );
    assert_everywhere(&body, "i32[]:9,9,9,9", "0 0 0 0");
}

#[test]
fn endpgm_ends_only_a_wave_that_reaches_it() {
    let body = "%word = load volatile i32, ptr addrspace(1) %own
        %ends = icmp eq i32 %word, 1
        br i1 %ends, label %end, label %go.on
        end:
        call void @llvm.amdgcn.endpgm()
        unreachable
        go.on:
        store i32 7, ptr addrspace(1) %own";
    assert_everywhere(body, "i32[]:1,1,1,1", "1 1 1 1");
    assert_everywhere(body, "i32[]:0,2,3,4", "7 7 7 7");
}
