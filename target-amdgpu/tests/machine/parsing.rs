//! Assembly as people write it, and what is refused.

use crate::target;
use comber_target_amdgpu::isa;

#[test]
fn other_spellings_read_as_the_printed_one() {
    let target = target("gfx1100");
    for (written, printed) in [
        ("V_ADD_F32 v0, neg(abs(v1)), 0x3f800000 ; sum", "v_add_f32_e64 v0, -|v1|, 1.0"),
        ("v_cmp_eq_u32 v[1], v2", "v_cmp_eq_u32_e32 vcc_lo, v1, v2"),
        ("v_add_f64 v[0:1], 6.0, v[0:1]", "v_add_f64 v[0:1], 0x40180000, v[0:1]"),
        ("s_load_dword s0, s[2:3]", "s_load_b32 s0, s[2:3], 0x0"),
        ("s_waitcnt lgkmcnt(0) & vmcnt(17)", "s_waitcnt vmcnt(17) lgkmcnt(0)"),
        ("s_waitcnt_depctr depctr_va_vdst(0)", "s_waitcnt_depctr 0xf9f"),
        ("s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)", "s_getreg_b32 s0, 0x1801"),
        ("v_mov_b32 v0, v1 row_shr:1", "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf"),
    ] {
        let mut text = String::new();
        isa::print(&isa::parse(written, &target).unwrap(), &target, &mut text);
        assert_eq!(text, printed);
    }
}

#[test]
fn commas_are_optional_and_an_integer_may_be_an_expression() {
    let target = target("gfx1030");
    for (written, plain) in [
        ("s_mov_b64 exec s[4:5]", "s_mov_b64 exec, s[4:5]"),
        ("s_add_u32 s0 s1 -1", "s_add_u32 s0, s1, -1"),
        ("v_add_f32 v0 v1 |v2|, clamp", "v_add_f32 v0, v1, |v2| clamp"),
        ("v_cvt_f32_ubyte0 v0, v1, src0_sel:BYTE_2", "v_cvt_f32_ubyte0 v0, v1 src0_sel:BYTE_2"),
        ("v_mov_b32 v0, v1, row_mirror", "v_mov_b32 v0, v1 row_mirror"),
        ("s_load_dword s0, s[2:3], glc", "s_load_dword s0, s[2:3], 0 glc"),
        ("global_load_dword v0 v[2:3] off, offset:2*4+8, glc", "global_load_dword v0, v[2:3], off offset:16 glc"),
        ("ds_read_b32 v0, v1 offset:(1 + 2) << 3", "ds_read_b32 v0, v1 offset:24"),
        ("s_mov_b64 s[2*2:2*2+1], 0", "s_mov_b64 s[4:5], 0"),
        ("s_waitcnt vmcnt(1+1) & lgkmcnt(0)", "s_waitcnt vmcnt(2) lgkmcnt(0)"),
        ("v_add_f32 v0, -(1), v2", "v_add_f32 v0, -1, v2"),
        ("v_add_f32_e64 v0, |(1|2)|, v2", "v_add_f32_e64 v0, abs(3), v2"),
    ] {
        assert_eq!(isa::parse(written, &target), Ok(isa::parse(plain, &target).unwrap()), "{written}");
    }
}

#[test]
fn the_instruction_says_whether_a_word_is_a_register_or_a_modifier() {
    let parsed = |line: &str| isa::parse(line, &target("gfx90a")).unwrap();
    assert_eq!(parsed("s_mov_b32 s0, scc"), parsed("s_mov_b32 s0, src_scc"));
    assert_eq!(parsed("v_accvgpr_read_b32 v0 a16"), parsed("v_accvgpr_read_b32 v0, a[16]"));
    assert_eq!(parsed("image_load v0, v1, s[0:7] a16 dmask:1"), parsed("image_load v0, v1, s[0:7] dmask:1 a16"));
}

/// The values are those of `llvm-mc`.
#[test]
fn operators_bind_as_in_llvm_and_nest_only_so_deep() {
    let moved = |source: &str| isa::parse(&format!("s_mov_b32 s0, {source}"), &target("gfx1030"));
    for (expression, value) in [
        ("1+2<<3", 17),
        ("1<<2*3", 12),
        ("1|2+1", 4),
        ("4|2&1", 0),
        ("7^3*2", 1),
        ("9-2-3", 4),
        ("4--1", 5),
        ("-8>>60", 15),
        ("-7/2", -3),
        ("-7%4", -3),
        ("~5&15", 10),
        ("+(2+3)*4", 20),
    ] {
        assert_eq!(moved(expression).unwrap().src[0].inline_integer(), Some(value), "{expression}");
    }
    for opening in ["(", "~", "1+("] {
        let error = moved(&opening.repeat(100_000)).unwrap_err().to_string();
        assert!(error.ends_with("nested more than 32 deep"), "{opening}");
    }
}

#[test]
fn errors_name_the_fault() {
    for (line, reason) in [
        ("v_mad_f32 v0, v1, v2, v3", "an instruction of gfx1100, found `v_mad_f32`"),
        ("wait_for 1", "found `wait_for`"),
        ("v_mov_b32 v256, 0", "from 0 to 255"),
        ("v_mov_b32 v0", "expected 2 operands, found 1"),
        ("v_mov_b32 v0, 0x100000000", "does not fit in 32 bits"),
        ("v_mov_b32 v[0:1], 0", "2 registers where 1 belong"),
        ("s_mov_b64 s[1:2], 0", "not aligned"),
        ("s_add_u32 s0, 100, 200", "only one literal"),
        ("v_fma_f32 v0, s0, s1, s2", "too many scalar values"),
        ("v_lshlrev_b64 v[0:1], s0, s[2:3]", "too many scalar values"),
        ("global_load_b32 v0, v1, s[0:1] offset:4096", "out of range"),
        ("v_mov_b32 v0, v1 row_bcast:15", "found `row_bcast:15`"),
        ("s_branch label", "found `label`"),
        ("v_mov_b32 v0, label", "a register or a constant, found `label`"),
        ("v_mov_b32 v0, v1 glow", "a modifier of this instruction, found `glow`"),
        ("s_add_u32 s0, 5 -1", "expected 3 operands, found 2"),
        ("s_mov_b32 s0, 1/0", "`1 / 0` is undefined"),
        ("s_mov_b32 s0, 1<<64", "`1 << 64` is undefined"),
        ("s_mov_b32 s0, (1+2", "expected `)`"),
        ("s_mov_b32 s0, 1&&2", "expected an integer, found `&2`"),
        ("v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v3", "conflict"),
        ("v_dual_mov_b32 v0, v1", "lacks its first half"),
    ] {
        let error = isa::parse_lines(line, &target("gfx1100")).unwrap_err().to_string();
        assert!(error.contains(reason), "{line}: {error}");
    }
}

#[test]
fn what_llvm_writes_beyond_its_own_syntax_decodes() {
    let decoded = |bytes: &[u8]| isa::decode(bytes, &target("gfx90a")).unwrap().inst.op;
    assert_eq!(decoded(&[0x00, 0xc0, 0xa0, 0xe0, 0, 0, 0, 0]), isa::Op::buffer_wbl2);
}

#[test]
fn each_generation_refuses_what_it_lacks() {
    for (chip, line, reason) in [
        ("gfx900", "v_fma_f32 v0, v1, v2, 1000.0", "its field cannot hold"),
        ("gfx900", "v_cndmask_b32 v0, s0, v1, vcc", "too many scalar values"),
        ("gfx900", "v_add_co_u32 v0, null, v1, v2", "`null` cannot be here"),
        ("gfx900", "v_fmac_f32 v0, v1, v2", "no such instruction"),
        ("gfx900", "s_mov_b32 s102, 0", "from 0 to 101"),
        ("gfx900", "s_waitcnt lgkmcnt(16)", "from 0 to 15"),
        ("gfx908", "global_load_dword a0, v0, s[0:1]", "its field cannot hold"),
        ("gfx908", "global_atomic_add_f32 v0, v1, v2, s[0:1] glc", "return nothing"),
        ("gfx90a", "v_add_f64 v[1:2], v[2:3], v[4:5]", "not aligned"),
        ("gfx942", "v_mfma_f32_32x32x8_f16 v[0:15], v[0:1], v[2:3], v[2:17]", "overlap the result in part"),
        ("gfx942", "v_mfma_f32_32x32x8_f16 v[0:15], v[0:1], v[2:3], a[0:15]", "its field cannot hold"),
        ("gfx942", "global_load_dword v0, v0, s[0:1] glc", "found `glc`"),
        ("gfx1030", "v_add_co_u32_e32 v0, vcc_lo, v1, v2", "no such encoding"),
        ("gfx1200", "buffer_load_b32 v0, off, s[0:3], 4", "its field cannot hold"),
        ("gfx1200", "global_load_b32 v0, v0, s[0:1] th:TH_STORE_NT", "expected `TH_LOAD_`"),
    ] {
        let error = isa::parse_lines(line, &target(chip)).unwrap_err().to_string();
        assert!(error.contains(reason), "{line} on {chip}: {error}");
    }
}
