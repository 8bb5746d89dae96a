//! Random rows on a few registers, in random control flow: the independent checkers accept what `finish` makes.

use crate::listings::text;
use crate::random_below;
use crate::samples::{plain, targets};
use comber_target_amdgpu::check::check_code;
use comber_target_amdgpu::finish;
use comber_target_amdgpu::isa::{self, Encoding, Format, MachineInst, Op, OpFlags, Operand};
use comber_target_amdgpu::listing::Listing;
use comber_target_amdgpu::target::Target;

const BLOCKS: u64 = 3;
const ROUNDS: usize = 150;

/// The rows, in groups that the hazards tell apart, so that rare kinds are drawn as often as common ones.
fn kinds(target: &Target) -> Vec<Vec<MachineInst>> {
    const KIND: OpFlags = OpFlags::TRANSCENDENTAL
        .union(OpFlags::CROSS_LANE)
        .union(OpFlags::MATRIX)
        .union(OpFlags::DOT)
        .union(OpFlags::SCALAR_DST)
        .union(OpFlags::AGPR_DST)
        .union(OpFlags::AGPR_SOURCE)
        .union(OpFlags::READS_VCC)
        .union(OpFlags::WRITES_EXEC)
        .union(OpFlags::STORE)
        .union(OpFlags::TO_LDS);
    let mut kinds = std::collections::BTreeMap::<_, Vec<_>>::new();
    for &op in Op::ALL.iter().filter(|op| op.exists_on(target.chip)) {
        let info = op.info();
        let is_control = matches!(info.format, Format::Sopp | Format::Pseudo) || info.flags.contains(OpFlags::BRANCH);
        let general = MachineInst::general(op, &[], &[]).encoding;
        let encodings = [general, Encoding::Sdwa, Encoding::Dpp16].into_iter();
        for encoding in encodings.filter(|&encoding| !is_control && op.has_encoding(encoding, target)) {
            let kind = (info.format as u8, encoding as u8, (info.flags & KIND).bits(), info.dst[1] as u8);
            kinds.entry(kind).or_default().push(plain(op, encoding, target));
        }
    }
    kinds.into_values().collect()
}

/// `inst` with each general register moved to one of the first few.
fn crowded(mut inst: MachineInst, below: &mut impl FnMut(u64) -> u64) -> MachineInst {
    let mut places = Vec::new();
    for operand in inst.dst.iter_mut().chain(&mut inst.src) {
        let file = if operand.is_per_lane() { operand.0 & !0xff } else { 0 };
        if operand.is_per_lane() || operand.0 < Operand::FLAT_SCRATCH.0 {
            // Operands that are tied stay so.
            let known = places.iter().find(|place: &&(Operand, Operand)| place.0 == *operand).map(|place| place.1);
            let place = known.unwrap_or_else(|| Operand(file + 4 * below(2) as u16));
            places.push((std::mem::replace(operand, place), place));
        }
    }
    inst
}

#[test]
fn the_checkers_find_nothing_in_finished_code() {
    let (mut below, mut report) = (random_below(), String::new());
    for target in targets() {
        let kinds = kinds(&target);
        for round in 0..ROUNDS {
            let mut listing = Listing { is_entry: round % 4 != 0, has_exports: true, ..Listing::default() };
            for _ in 0..BLOCKS {
                listing.block_starts.push(listing.insts.len() as u32);
                for _ in 0..below(12) {
                    let kind = &kinds[below(kinds.len() as u64) as usize];
                    let inst = crowded(kind[below(kind.len() as u64) as usize], &mut below);
                    listing.insts.extend(isa::check(&[inst], &target).is_ok().then_some(inst));
                }
                listing.insts.push(MachineInst::new(Op::s_cbranch_scc0, &[], &[]).with_imm(below(BLOCKS) as i32));
            }
            listing.block_starts.push(listing.insts.len() as u32);
            listing.insts.push(match listing.is_entry {
                true => MachineInst::new(Op::s_endpgm, &[], &[]),
                false => MachineInst::new(Op::s_setpc_b64, &[], &[Operand::sgpr(30)]),
            });
            finish::finish(&mut listing, &target, round % 2 == 0);
            let forces_long_branches = round % 3 == 0;
            let bytes = finish::assemble(&listing, &target, forces_long_branches).bytes;
            if let Err(error) = check_code(&bytes, &target, listing.is_entry) {
                report += &format!("{}: {error}\n{}", target.chip.name, text(&listing, &target, forces_long_branches));
                break;
            }
        }
    }
    assert!(report.is_empty(), "{report}");
}
