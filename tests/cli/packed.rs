//! That the kernels which `tests/cases` runs do get the instructions that they are there to test, and what only
//! some chips have, against known values.

use crate::sandbox::Sandbox;
use crate::selection::{kernel, run};

fn assert_selected(case: &str, chip: &str, wanted: &[&str]) {
    let assembly = Sandbox::with(&format!("tests/cases/{case}.ll")).ok(&format!("llc -mcpu={chip} k.ll -o -"));
    for pattern in wanted {
        let matches = |line: &str| pattern.split(' ').all(|piece| line.contains(piece));
        assert!(assembly.lines().any(matches), "no `{pattern}` for {case} on {chip}:\n{assembly}");
    }
}

#[test]
fn lanes_of_16_bits_share_an_instruction() {
    assert_selected(
        "packed/short-lanes",
        "gfx1030",
        &["v_pk_mad_u16", "v_pk_add_i16 clamp", "v_pk_sub_u16 op_sel:[0,1]"],
    );
    assert_selected("packed/half-lanes", "gfx1030", &["v_pk_fma_f16 0.5", "v_pk_mul_f16 -2.0"]);
}

#[test]
fn pairs_of_floats_share_an_instruction_on_cdna() {
    assert_selected("packed/float-lanes", "gfx942", &["v_pk_fma_f32 op_sel_hi:[1,0,1]", "v_pk_mul_f32 -2.0", "v_sub"]);
}

#[test]
fn byte_floats_go_into_and_out_of_the_bytes_that_are_named() {
    let sandbox = kernel(
        "%upper = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 1.5, float -3.0, i32 7, i1 true)
        %bytes = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float 4.0, i32 %id, i32 %upper, i32 1)
        %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %bytes, i1 true)
        %second = call float @llvm.amdgcn.cvt.f32.bf8(i32 %bytes, i32 1)
        %third = call float @llvm.amdgcn.cvt.f32.fp8(i32 %bytes, i32 2)
        %kept = and i32 %bytes, 255
        %first = uitofp i32 %kept to float
        %wide = shufflevector <2 x float> %pair, <2 x float> poison, <5 x i32> <i32 0, i32 1, i32 0, i32 0, i32 0>
        %three = insertelement <5 x float> %wide, float %first, i32 2
        %four = insertelement <5 x float> %three, float %second, i32 3
        %all = insertelement <5 x float> %four, float %third, i32 4
        store <5 x float> %all, ptr addrspace(1) %p, align 4",
    );
    for (chip, wave) in [("gfx942", 64), ("gfx950", 64), ("gfx1200", 32)] {
        assert_eq!(run(&sandbox, chip, wave, 1, "f32[5]"), "1.5 -3 7 4 1.5", "{chip}");
    }
    sandbox.fails(
        "compile k.ll --mcpu gfx1030 -o k.hsaco",
        1,
        "llvm.amdgcn.cvt.pk.fp8.f32 is not supported on gfx1030",
    );
}

#[test]
fn two_floats_round_to_bfloat_in_one_instruction_where_there_is_one() {
    let sandbox = kernel(
        "%floats = load volatile <2 x float>, ptr addrspace(1) %p
        %rounded = fptrunc <2 x float> %floats to <2 x bfloat>
        store <2 x bfloat> %rounded, ptr addrspace(1) %p",
    );
    // Both are ties: 0x3f808000 goes down to the even 0x3f80, and 0x3f818000 up to 0x3f82.
    for chip in ["gfx942", "gfx950"] {
        assert_eq!(run(&sandbox, chip, 64, 1, "i32[]:1065385984,1065451520"), "1065500544 1065451520", "{chip}");
    }
    assert_eq!(sandbox.ok("llc -mcpu=gfx950 k.ll -o -").matches("v_cvt_pk_bf16_f32").count(), 1);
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
fn fields_are_read_and_halves_written_in_place() {
    assert_selected("packed/fields", "gfx1030", &["v_add_nc_u32_sdwa sext src0_sel:BYTE_1", "v_cmp sdwa"]);
    let common = ["v_fma_mixlo_f16", "v_fma_mixhi_f16", "v_fma_mix_f32 1.0"];
    assert_selected("packed/halves-of-registers", "gfx1030", &common);
    assert_selected("packed/halves-of-registers", "gfx1030", &["dst_sel:WORD_1 UNUSED_PRESERVE", "short_d16_hi"]);
    assert_selected("packed/halves-of-registers", "gfx1100", &common);
    assert_selected("packed/halves-of-registers", "gfx1100", &["v_cvt_f16_f32 .h", "d16_hi_b16", "load_d16_b16"]);
}

#[test]
fn lanes_move_within_their_user_and_a_wave_shares_an_atomic() {
    let folded = ["v_subrev_f32_dpp", "v_subrev_nc_u32_dpp", "v_add_nc_u32_dpp", "v_min_i32_dpp"];
    assert_selected("lanes/moves-folded-into-their-users", "gfx1030", &folded);
    assert_selected("lanes/atomics-on-one-address", "gfx1030", &["s_bcnt1", "v_readlane_b32"]);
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
