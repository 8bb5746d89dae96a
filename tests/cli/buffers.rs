//! Accesses through buffer and image descriptors: bounds, descriptors that differ between lanes, policies and formats.

use crate::kernels::{assert_everywhere, instructions, kernel, run};
use crate::sandbox::Sandbox;

/// The last dword of a descriptor whose bounds are checked by offset.
const RAW: u32 = 0x3102_7000;

#[test]
fn buffer_operations_keep_to_their_bounds() {
    // The resource covers three dwords, so the fourth lane reads zero and its atomic is dropped.
    let body = "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 12, i32 822243328)
        %at = shl i32 %id, 2
        %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 %at, i32 0, i32 0)
        %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x, ptr addrspace(8) %r, i32 %at, i32 0, i32 0)
        %sum = add i32 %x, %old
        %beyond = getelementptr i32, ptr addrspace(1) %own, i32 4
        store i32 %sum, ptr addrspace(1) %beyond";
    assert_everywhere(body, "i32[]:1,2,3,4,9,9,9,9", "2 4 6 4 2 4 6 0");
}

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
fn a_scalar_buffer_load_stays_behind_its_guard() {
    let sandbox = Sandbox::new();
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %has, i32 %address) {
        entry:
          %c = icmp ne i32 %has, 0
          %buffer = insertelement <4 x i32> <i32 0, i32 0, i32 4096, i32 822173696>, i32 %address, i32 0
          br i1 %c, label %use, label %end
        use:
          %v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0)
          br label %end
        end:
          %r = phi i32 [%v, %use], [7, %entry]
          store i32 %r, ptr addrspace(1) %out
          ret void
        }";
    sandbox.write("k.ll", source);
    assert_eq!(sandbox.ok("run k.ll --grid 1 --arg i32[]:0 --arg i32:0 --arg i32:4096"), "arg 0: 7\n");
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
fn no_immediate_is_added_to_a_buffer_offset_that_may_be_negative() {
    let body = "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 16, i32 822243328)
        %start = addrspacecast ptr addrspace(8) %r to ptr addrspace(7)
        %i = add i32 %id, -1
        %left = getelementptr i32, ptr addrspace(7) %start, i32 %i
        %x = load i32, ptr addrspace(7) %left
        %j = add i32 %id, 1
        %right = getelementptr i32, ptr addrspace(7) %start, i32 %j
        %y = load i32, ptr addrspace(7) %right
        %sum = add i32 %x, %y
        store i32 %sum, ptr addrspace(1) %own";
    let found = instructions(body, &["buffer_load"]);
    assert!(found.len() == 2 && !found[1].ends_with("offset:8"), "{found:?}");
    assert_everywhere(body, "i32[]:1,20,300,4000", "20 301 4020 300");
}

#[test]
fn buffer_policies_and_offsets_suit_each_generation() {
    let sandbox = kernel(
        "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 822243328)
        %x = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %r, i32 0, i32 4, i32 18)
        %old = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.add.i32(i32 %x, ptr addrspace(8) %r, i32 8, i32 0, i32 2)
        call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %old, ptr addrspace(8) %r, i32 0, i32 0, i32 -2147483648)",
    );
    for (chip, wave, load, store) in [
        ("gfx900", 64, " slc", ", 0"),
        ("gfx90a", 64, " slc", ", 0"),
        ("gfx942", 64, " nt sc1", " sc0 sc1"),
        ("gfx1030", 32, " slc", ", 0"),
        ("gfx1200", 32, " scope:SCOPE_DEV", " scope:SCOPE_SYS"),
    ] {
        assert_eq!(run(&sandbox, chip, wave, 1, "i32[]:1,2,30"), "30 2 32", "{chip}");
        let assembly = sandbox.ok(&format!("llc -mcpu={chip} k.ll -o -"));
        for (mnemonic, ending) in [("buffer_load", load), ("buffer_store", store)] {
            assert!(assembly.lines().any(|line| line.contains(mnemonic) && line.ends_with(ending)), "{assembly}");
        }
    }
}

#[test]
fn a_typed_access_converts_by_its_own_format() {
    // Format 28 is two signed shorts, and 18 two unsigned bytes.
    let access = |ty: &str| {
        kernel(&format!(
            "%r = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 822243328)
            %x = call <2 x {ty}> @llvm.amdgcn.raw.ptr.tbuffer.load.v2{ty}(ptr addrspace(8) %r, i32 0, i32 0, i32 28, i32 0)
            %raised = add <2 x {ty}> %x, splat ({ty} 4)
            call void @llvm.amdgcn.raw.ptr.tbuffer.store.v2{ty}(<2 x {ty}> %raised, ptr addrspace(8) %r, i32 4, i32 0, i32 18, i32 0)"
        ))
    };
    for chip in ["gfx1030", "gfx1200"] {
        assert_eq!(run(&access("i32"), chip, 32, 1, "i32[]:-131069,0"), "-131069 519", "{chip}");
    }
    let narrow = access("i16");
    narrow.ok("compile k.ll --mcpu gfx1030 --verify -o k.hsaco");
    narrow.fails("run k.hsaco --grid 1 --block 1 --arg i32[2]", 1, "16-bit channels");
}

#[test]
fn formatted_accesses_and_image_addresses_follow_their_arguments() {
    let body = "%r = load <4 x i32>, ptr addrspace(1) %p
        %image = load <8 x i32>, ptr addrspace(1) %p
        %x = call <3 x half> @llvm.amdgcn.raw.tbuffer.load.v3f16(<4 x i32> %r, i32 %id, i32 0, i32 22, i32 0)
        call void @llvm.amdgcn.struct.buffer.store.format.v3f16(<3 x half> %x, <4 x i32> %r, i32 %id, i32 0, i32 0, i32 0)
        %y = call <4 x float> @llvm.amdgcn.image.gather4.c.lz.2d.v4f32.f32(i32 2, float 0.5, float 1.0, float 2.0, <8 x i32> %image, <4 x i32> %r, i1 false, i32 0, i32 0)
        %old = call i32 @llvm.amdgcn.image.atomic.cmpswap.1d.i32.i32(i32 %id, i32 7, i32 9, <8 x i32> %image, i32 0, i32 0)
        store volatile i32 %old, ptr addrspace(1) %own
        store volatile <4 x float> %y, ptr addrspace(1) %own";
    let assembly = kernel(body).ok("llc -mcpu=gfx1030 --verify k.ll -o -");
    for pattern in [
        "tbuffer_load_format_d16_xyz offen",
        "buffer_store_format_d16_xyz idxen",
        "image_gather4_c_lz dmask:0x2",
        "image_atomic_cmpswap dmask:0x3 glc",
    ] {
        assert!(assembly.lines().any(|line| pattern.split(' ').all(|it| line.contains(it))), "{pattern}:\n{assembly}");
    }
}
