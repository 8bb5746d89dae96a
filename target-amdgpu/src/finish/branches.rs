//! Gives each block its address, and spells out the branches and symbol addresses that depend on it.
//!
//! A branch reaches 128 KiB either way. One that must go further computes its target in VCC. Branches start
//! short and only ever grow, so the search for addresses ends.

use crate::isa::{self, DependencyCounters, MachineInst, Op, Operand};
use crate::listing::{Listing, SymbolReference};
use crate::target::{Features, Hazards, Target};
use smallvec::SmallVec;

const DWORD: u32 = 4;
const MOST_BYTES: usize = 12;
/// RDNA 1 mispredicts a branch by exactly this many dwords.
const FAULTY_OFFSET: i64 = 0x3f;
/// The hazards under which a scalar register may be read back with its old value.
const STALE_SCALARS: Hazards = Hazards::MASK_READ_THEN_WRITE.union(Hazards::VECTOR_READ_THEN_SGPR_WRITE);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressHalf {
    Low,
    High,
    /// The low half of the symbol's own value, not of a distance.
    Absolute,
}

/// A stretch of a function's final code.
pub(super) enum Piece<'a> {
    BlockStart(usize),
    /// Instructions from the listing, with their bytes.
    Encoded(&'a [MachineInst], &'a [u8]),
    /// Instructions that were made up here.
    Plain(&'a [MachineInst]),
    /// A branch whose `imm` is its offset, and the block that it goes to.
    Branch(MachineInst, usize),
    /// An addition whose literal is half of `symbol + addend - the literal's own address`; or a move of the symbol.
    Relocated(MachineInst, SymbolReference, AddressHalf),
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Short,
    /// Short, and followed by `s_nop` to change its offset.
    Padded,
    Long,
}

struct Branch {
    op: Op,
    block: usize,
    destination: usize,
    /// Bytes between the start of its block and itself, other branches aside.
    lead: u32,
    form: Form,
    address: u32,
}

/// Where a run of ordinary instructions ends. A branch or a symbol's load stands there, unless the block ends too.
struct RunEnd {
    index: u32,
    byte: u32,
}

type Sequence = SmallVec<[MachineInst; 8]>;

pub(super) struct Placement<'a> {
    listing: &'a Listing,
    target: Target,
    branches: Vec<Branch>,
    /// The bytes of all that does not depend on addresses, and where each run of such instructions ends.
    body: Vec<u8>,
    run_ends: Vec<RunEnd>,
    /// Each block's bytes, its branches aside.
    block_sizes: Vec<u32>,
    /// Each block's address, then the function's size.
    addresses: Vec<u32>,
}

impl<'a> Placement<'a> {
    pub fn new(listing: &'a Listing, target: &Target, force_long_branches: bool) -> Self {
        let blocks = listing.block_starts.len();
        let mut placement = Self {
            listing,
            target: *target,
            branches: Vec::with_capacity(blocks),
            body: Vec::with_capacity(MOST_BYTES * (listing.insts.len() + 2)),
            run_ends: Vec::with_capacity(2 * blocks),
            block_sizes: Vec::with_capacity(blocks),
            addresses: Vec::with_capacity(blocks + 1),
        };
        placement.encode_body(if force_long_branches { Form::Long } else { Form::Short });
        placement.assign_addresses();
        while placement.grow_branches() {
            placement.assign_addresses();
        }
        placement
    }

    pub fn size(&self) -> usize {
        self.addresses.last().map_or(0, |&size| size as usize)
    }

    fn encode_body(&mut self, form: Form) {
        for block in 0..self.listing.block_starts.len() {
            let range = self.listing.block_range(block);
            let (insts, mut first, mut size) = (&self.listing.insts[..range.end], range.start, 0);
            while first < insts.len() {
                let end = first + run_length(&insts[first..]);
                let start = self.body.len();
                isa::encode(&insts[first..end], &self.target, &mut self.body);
                self.run_ends.push(RunEnd { index: end as u32, byte: self.body.len() as u32 });
                size += (self.body.len() - start) as u32;
                first = end + 1;
                match insts.get(end) {
                    Some(inst) if inst.op == Op::load_address => {
                        size += self.size_of(&self.offset_from_pc(inst.dst[0], 0))
                    }
                    Some(inst) if inst.op == Op::load_symbol => size += self.size_of(&[symbol_move(inst)]),
                    Some(&MachineInst { op, imm, .. }) => {
                        self.branches.push(Branch {
                            op,
                            block,
                            destination: imm as usize,
                            lead: size,
                            form,
                            address: 0,
                        });
                    }
                    None => {}
                }
            }
            self.block_sizes.push(size);
        }
    }

    fn assign_addresses(&mut self) {
        let long_size = self.size_of(&self.long_jump(0));
        let mut branches = self.branches.iter_mut().peekable();
        let mut address = 0;
        self.addresses.clear();
        for (block, size) in self.block_sizes.iter().enumerate() {
            self.addresses.push(address);
            while let Some(branch) = branches.next_if(|branch| branch.block == block) {
                branch.address = address + branch.lead;
                address += match branch.form {
                    Form::Short => DWORD,
                    Form::Padded => 2 * DWORD,
                    Form::Long => long_size + DWORD * u32::from(opposite(branch.op).is_some()),
                };
            }
            address += size;
        }
        self.addresses.push(address);
    }

    fn grow_branches(&mut self) -> bool {
        let mut has_grown = false;
        for branch in self.branches.iter_mut().filter(|branch| branch.form != Form::Long) {
            let offset = short_offset(branch, &self.addresses);
            let is_faulty = offset == FAULTY_OFFSET && self.target.hazards().contains(Hazards::BRANCH_OFFSET_3F);
            if is_faulty || i16::try_from(offset).is_err() {
                branch.form = if is_faulty { Form::Padded } else { Form::Long };
                has_grown = true;
            }
        }
        has_grown
    }

    /// Puts into `pair` the address `offset` bytes past the first instruction's end. The additions come last.
    fn offset_from_pc(&self, pair: Operand, offset: i64) -> Sequence {
        let add = |op, register, literal| MachineInst {
            literal,
            ..MachineInst::new(op, &[register], &[register, Operand::LITERAL])
        };
        let mut insts = Sequence::new();
        insts.push(MachineInst::new(Op::s_getpc_b64, &[pair], &[]));
        insts.extend(self.wait_for_scalar_results());
        if self.target.has(Features::UNSIGNED_PC) {
            insts.push(MachineInst::new(Op::s_sext_i32_i16, &[pair.offset(1)], &[pair.offset(1)]));
            insts.extend(self.wait_for_scalar_results());
        }
        insts.extend([
            add(Op::s_add_u32, pair, offset as u32),
            add(Op::s_addc_u32, pair.offset(1), (offset >> 32) as u32),
        ]);
        insts
    }

    /// Jumps `distance` bytes from its own start. It comes too late for the hazard pass, so it pads itself.
    fn long_jump(&self, distance: i64) -> Sequence {
        let mut insts =
            Sequence::from_iter(self.wait_if(Hazards::VMEM_READ_THEN_SCALAR_WRITE, DependencyCounters::MEMORY_SOURCES));
        insts.extend(self.wait_if(STALE_SCALARS, DependencyCounters::VECTOR_VCC_RESULTS));
        insts.extend(self.offset_from_pc(Operand::VCC, distance - i64::from(self.size_of(&insts) + DWORD)));
        insts.extend(self.wait_for_scalar_results());
        insts.push(MachineInst::new(Op::s_setpc_b64, &[], &[Operand::VCC]));
        insts
    }

    fn size_of(&self, insts: &[MachineInst]) -> u32 {
        (0..insts.len()).map(|index| isa::encoded_size(insts, index, &self.target)).sum()
    }

    fn wait_for_scalar_results(&self) -> Option<MachineInst> {
        self.wait_if(STALE_SCALARS, DependencyCounters::SCALAR_RESULTS)
    }

    fn wait_if(&self, hazard: Hazards, counters: DependencyCounters) -> Option<MachineInst> {
        self.target.hazards().intersects(hazard).then(|| counters.wait())
    }

    pub fn for_each_piece(&self, mut visit: impl FnMut(Piece)) {
        let (mut branches, mut run_ends, mut start) = (self.branches.iter(), self.run_ends.iter(), 0);
        for block in 0..self.block_sizes.len() {
            visit(Piece::BlockStart(block));
            let range = self.listing.block_range(block);
            let (insts, mut first) = (&self.listing.insts[..range.end], range.start);
            while first < insts.len()
                && let Some(&RunEnd { index, byte }) = run_ends.next()
            {
                let end = index as usize;
                visit(Piece::Encoded(&insts[first..end], &self.body[start..byte as usize]));
                (first, start) = (end + 1, byte as usize);
                match insts.get(end) {
                    Some(inst) if inst.op == Op::load_address => self.spell_address(inst, &mut visit),
                    Some(inst) if inst.op == Op::load_symbol => {
                        let reference = self.listing.references[inst.imm as usize];
                        visit(Piece::Relocated(symbol_move(inst), reference, AddressHalf::Absolute));
                    }
                    Some(_) => branches.next().into_iter().for_each(|branch| self.spell_branch(branch, &mut visit)),
                    None => {}
                }
            }
        }
    }

    fn spell_address(&self, inst: &MachineInst, visit: &mut impl FnMut(Piece)) {
        let reference = self.listing.references[inst.imm as usize];
        let insts = self.offset_from_pc(inst.dst[0], 0);
        let first_addition = insts.len() - 2;
        visit(Piece::Plain(&insts[..first_addition]));
        for (index, half) in (first_addition..).zip([AddressHalf::Low, AddressHalf::High]) {
            // The literal is this far past the address that `s_getpc_b64` gives.
            let addend = reference.addend.wrapping_add(self.size_of(&insts[..index]).into());
            visit(Piece::Relocated(insts[index], SymbolReference { addend, ..reference }, half));
        }
    }

    fn spell_branch(&self, branch: &Branch, visit: &mut impl FnMut(Piece)) {
        if branch.form != Form::Long {
            let offset = short_offset(branch, &self.addresses) as i32;
            visit(Piece::Branch(MachineInst::new(branch.op, &[], &[]).with_imm(offset), branch.destination));
            if branch.form == Form::Padded {
                visit(Piece::Plain(&[MachineInst::new(Op::s_nop, &[], &[])]));
            }
            return;
        }
        let skip = opposite(branch.op);
        let start = branch.address + DWORD * u32::from(skip.is_some());
        let jump = self.long_jump(i64::from(self.addresses[branch.destination]) - i64::from(start));
        if let Some(skip) = skip {
            visit(Piece::Plain(&[MachineInst::new(skip, &[], &[]).with_imm((self.size_of(&jump) / DWORD) as i32)]));
        }
        visit(Piece::Plain(&jump));
    }
}

/// How many instructions come before the first whose bytes depend on an address.
fn run_length(insts: &[MachineInst]) -> usize {
    insts
        .iter()
        .position(|inst| matches!(inst.op, Op::load_address | Op::load_symbol) || inst.op.is_relative_branch())
        .unwrap_or(insts.len())
}

fn symbol_move(load: &MachineInst) -> MachineInst {
    MachineInst::new(Op::s_mov_b32, &load.dst[..1], &[Operand::LITERAL])
}

fn short_offset(branch: &Branch, addresses: &[u32]) -> i64 {
    (i64::from(addresses[branch.destination]) - i64::from(branch.address + DWORD)) / i64::from(DWORD)
}

/// The branch that is taken when `op` is not.
fn opposite(op: Op) -> Option<Op> {
    const PAIRS: [[Op; 2]; 3] = [
        [Op::s_cbranch_scc0, Op::s_cbranch_scc1],
        [Op::s_cbranch_vccz, Op::s_cbranch_vccnz],
        [Op::s_cbranch_execz, Op::s_cbranch_execnz],
    ];
    PAIRS.iter().find(|pair| pair.contains(&op)).map(|pair| pair[usize::from(pair[0] == op)])
}
