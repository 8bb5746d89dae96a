//! Joins two LDS accesses with one address register into an instruction with two offsets.
//!
//! A read moves up to its partner and a write moves down to its, past nothing that may touch the same bytes.

use smallvec::SmallVec;

use super::mir::{Effect, FIRST_SOURCE, InstId, Memory, Mir, Reg};
use crate::isa::{Encoding, MachineInst, Op, Operand, OperandType};

/// How many instructions apart two partners may be.
const WINDOW: usize = 48;
/// The elements that an offset field can count.
const OFFSET_LIMIT: i32 = 256;
const LONG_STRIDE: i32 = 64;

/// A single access, its element's bytes, and the paired forms with a stride of one element and of 64.
const ROWS: [(Op, i32, [Op; 2]); 4] = [
    (Op::ds_read_b32, 4, [Op::ds_read2_b32, Op::ds_read2st64_b32]),
    (Op::ds_read_b64, 8, [Op::ds_read2_b64, Op::ds_read2st64_b64]),
    (Op::ds_write_b32, 4, [Op::ds_write2_b32, Op::ds_write2st64_b32]),
    (Op::ds_write_b64, 8, [Op::ds_write2_b64, Op::ds_write2st64_b64]),
];

/// How two offsets are encoded: the instruction, what must be added to the address, and the offset fields.
struct Pairing {
    op: Op,
    rebase: i32,
    fields: i32,
}

pub fn pair_lds_accesses(mir: &mut Mir<'_>) {
    let is_single = |op: Op| ROWS.iter().any(|row| row.0 == op);
    for block in 0..mir.blocks.len() {
        if mir.blocks[block].insts.iter().filter(|&&id| is_single(mir[id].machine.op)).count() < 2 {
            continue;
        }
        let mut insts: Vec<Option<InstId>> = mir.take_insts(block).iter().copied().map(Some).collect();
        let mut bases = Vec::new();
        for index in 0..insts.len() {
            let Some(first) = insts[index] else { continue };
            let Some((partner, pairing)) =
                is_single(mir[first].machine.op).then(|| find_partner(mir, &insts, index)).flatten()
            else {
                mir.blocks[block].insts.push(first);
                continue;
            };
            let second = insts[partner].take().expect("a partner is an instruction");
            let address = rebased(mir, block, mir.slot(first, FIRST_SOURCE)[0], pairing.rebase, &mut bases);
            let joined = join(mir, [first, second], address, &pairing);
            match mir[first].effect {
                Effect::Load(_) => mir.blocks[block].insts.push(joined),
                _ => insts[partner] = Some(joined),
            }
        }
    }
}

fn find_partner(mir: &Mir<'_>, insts: &[Option<InstId>], index: usize) -> Option<(usize, Pairing)> {
    let first = insts[index].filter(|&first| mir[first].effect != Effect::Barrier)?;
    let &(op, bytes, paired) = ROWS.iter().find(|row| row.0 == mir[first].machine.op)?;
    let is_write = matches!(mir[first].effect, Effect::Store(_));
    for (at, other) in insts.iter().enumerate().skip(index + 1).take(WINDOW).filter_map(|(at, it)| Some((at, (*it)?))) {
        let offsets = [first, other].map(|id| mir[id].machine.imm);
        let is_sibling = mir[other].machine.op == op
            && mir[other].effect == mir[first].effect
            && mir.slot(other, FIRST_SOURCE) == mir.slot(first, FIRST_SOURCE)
            && (offsets[0] - offsets[1]).abs() >= bytes;
        match mir[other].effect {
            _ if is_sibling => {
                if let Some(pairing) = pairing(offsets, bytes, paired) {
                    return Some((at, pairing));
                }
            }
            Effect::Barrier => return None,
            Effect::Store(memory) if memory.contains(Memory::LDS) => return None,
            Effect::Load(memory) if is_write && memory.contains(Memory::LDS) => return None,
            _ => {}
        }
    }
    None
}

fn pairing(offsets: [i32; 2], bytes: i32, [short, long]: [Op; 2]) -> Option<Pairing> {
    let lowest = offsets[0].min(offsets[1]);
    // Round bases are shared by more pairs.
    let page = bytes * OFFSET_LIMIT;
    let candidates = [
        (short, 1, 0),
        (long, LONG_STRIDE, 0),
        (short, 1, lowest / page * page),
        (short, 1, lowest / (page / 2) * (page / 2)),
    ];
    candidates.into_iter().find_map(|(op, stride, rebase)| {
        let unit = bytes * stride;
        let [first, second] =
            offsets.map(|offset| Some(offset - rebase).filter(|it| it % unit == 0 && it / unit < OFFSET_LIMIT));
        Some(Pairing { op, rebase, fields: (first? / unit) | (second? / unit) << 8 })
    })
}

/// `address + bytes`, computed here unless the block has done so lately.
fn rebased(mir: &mut Mir<'_>, block: usize, address: Reg, bytes: i32, bases: &mut Vec<(Reg, i32, Reg)>) -> Reg {
    const REMEMBERED: usize = 8;
    if bytes == 0 {
        return address;
    }
    if let Some(&(_, _, known)) = bases.iter().rev().take(REMEMBERED).find(|it| (it.0, it.1) == (address, bytes)) {
        return known;
    }
    let constant = Operand::inline_constant(bytes as u64, OperandType::B32).unwrap_or(Operand::LITERAL);
    let add = MachineInst {
        encoding: Encoding::Vop3,
        literal: bytes as u32,
        ..MachineInst::new(Op::v_add_nc_u32, &[], &[constant])
    };
    let sum = mir.new_vectors(1);
    let id = mir.create(add, &[&[sum], &[], &[], &[address]]);
    mir.blocks[block].insts.push(id);
    bases.push((address, bytes, sum));
    sum
}

fn join(mir: &mut Mir<'_>, accesses: [InstId; 2], address: Reg, pairing: &Pairing) -> InstId {
    let results: SmallVec<[Reg; 4]> = accesses.iter().flat_map(|&id| mir.defs(id)).copied().collect();
    let [first, second] = accesses.map(|id| SmallVec::<[Reg; 2]>::from_slice(mir.slot(id, FIRST_SOURCE + 1)));
    let machine = MachineInst::new(pairing.op, &[], &[]).with_imm(pairing.fields);
    let joined = mir.create(machine, &[&results, &[], &[address], &first, &second]);
    mir[joined].effect = mir[accesses[0]].effect;
    joined
}
