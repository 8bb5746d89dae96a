//! Branches and symbol addresses reach their targets.

use crate::listings::finished;
use crate::samples::targets;
use crate::target;
use comber_target_amdgpu::finish::{self, AddressHalf};
use comber_target_amdgpu::isa::{self, Op};
use comber_target_amdgpu::target::Target;

/// Follows control from the start with SCC fixed, and gives the values that are moved into `s0` on the way.
fn trace(bytes: &[u8], target: &Target, scc: bool) -> Vec<i32> {
    let (mut pc, mut vcc, mut marks) = (0_u64, 0_u64, Vec::new());
    for _ in 0..bytes.len() {
        let decoded = isa::decode(&bytes[pc as usize..], target).unwrap();
        let inst = decoded.inst;
        pc += decoded.size as u64;
        match inst.op {
            Op::s_endpgm => return marks,
            Op::s_mov_b32 => marks.extend(inst.src[0].inline_integer()),
            Op::s_getpc_b64 => vcc = pc,
            Op::s_add_u32 => vcc = vcc.wrapping_add(inst.literal.into()),
            Op::s_addc_u32 => vcc = vcc.wrapping_add(u64::from(inst.literal) << 32),
            Op::s_setpc_b64 => pc = vcc,
            Op::s_cbranch_scc0 | Op::s_cbranch_scc1 if scc != (inst.op == Op::s_cbranch_scc1) => {}
            op if op.is_relative_branch() => pc = pc.wrapping_add_signed(4 * i64::from(inst.imm)),
            _ => {}
        }
    }
    panic!("the code does not end");
}

#[test]
fn branches_land_at_every_distance() {
    for (target, gap) in targets().flat_map(|target| [0, 59, 60, 61, 32_762, 32_765, 32_770].map(|gap| (target, gap))) {
        let source = "s_cbranch_scc1 far\ns_branch near\nback:\ns_mov_b32 s0, 1\ns_endpgm
            near:\ns_nop 0\nfar:\ns_mov_b32 s0, 2\ns_branch back";
        let mut listing =
            finished(&source.replace("near:", "near:\ns_mov_b32 s0, 3\ns_branch far\ngap:"), &target, false);
        let at = listing.block_starts[3] as usize;
        listing.insts.splice(at..at, vec![listing.insts[at]; gap]);
        listing.block_starts[4] += gap as u32;
        for force_long_branches in [false, true] {
            let bytes = finish::assemble(&listing, &target, force_long_branches).bytes;
            assert_eq!([trace(&bytes, &target, true), trace(&bytes, &target, false)], [vec![2, 1], vec![3, 2, 1]]);
        }
    }
}

#[test]
fn only_rdna1_avoids_a_branch_offset_of_0x3f() {
    let source = format!("s_branch end\ngap:\n{}end:\ns_endpgm", "s_nop 0\n".repeat(0x3f));
    for (target, offset) in [(target("gfx1010"), 0x40), (target("gfx1030"), 0x3f)] {
        let bytes = finish::assemble(&finished(&source, &target, false), &target, false).bytes;
        assert_eq!(isa::decode(&bytes, &target).unwrap().inst.imm, offset);
        assert_eq!(bytes.len(), 4 * (offset as usize + 2));
    }
}

#[test]
fn fixups_are_relative_to_the_end_of_getpc() {
    for target in targets() {
        let assembled = finish::assemble(&finished("s_nop 0\nload_address 100", &target, false), &target, false);
        let end_of_getpc = 8;
        let described =
            assembled.fixups.iter().map(|fixup| (fixup.half, fixup.reference.addend - i64::from(fixup.offset)));
        assert_eq!(
            described.collect::<Vec<_>>(),
            [AddressHalf::Low, AddressHalf::High].map(|half| (half, 100 - end_of_getpc))
        );
    }
}
