//! Walks the programs before and after allocation in step, and records what each instruction reads and writes.
//!
//! An allocator may drop copies and insert instructions of its own. All others must keep their block and order.

use comber_core::analysis::Groups;
use smallvec::SmallVec;

use super::inserted::Insertions;
use super::proof::{Place, Proof};
use super::{Bank, Finding, Site, Snapshot, constraints};
use crate::codegen::convention::{FRAME_POINTER, RETURN_ADDRESS, SCRATCH_RESOURCE, STACK_POINTER, is_preserved_vgpr};
use crate::codegen::frame::Frame;
use crate::codegen::mir::{Exit, FIRST_SOURCE, Inst, Kind, Mir, Reg, SLOTS, TIED_SOURCE};
use crate::codegen::register_set::VGPR_COUNT;
use crate::isa::{MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::Features;

/// One dword of an operand: where it was before allocation, and where it is after.
#[derive(Clone, Copy)]
pub struct Dword {
    pub before: Place,
    pub register: Operand,
}

pub type Operands = [SmallVec<[Dword; 4]>; SLOTS];

pub struct Pairing<'c, 'a> {
    snapshot: &'c Snapshot,
    mir: &'c Mir<'a>,
    frame: &'c Frame,
    bank: Bank,
    proof: Proof,
    insertions: Insertions<'c>,
    /// The general scalar registers that were written by name since the last call.
    arguments: Vec<Operand>,
}

impl<'c, 'a> Pairing<'c, 'a> {
    pub fn run(snapshot: &'c Snapshot, mir: &'c Mir<'a>, frame: &'c Frame, bank: Bank) -> Result<Proof, Finding> {
        let insertions = Insertions::new(frame, snapshot.frame_bytes, bank);
        let mut this = Self { snapshot, mir, frame, bank, proof: Proof::default(), insertions, arguments: Vec::new() };
        let homes: Vec<_> =
            mir.carriers.iter().map(|carrier| (mir.blocks[carrier.block as usize].home, carrier.reg)).collect();
        let carriers_by_home = Groups::new(mir.blocks.len(), &homes, mir.arena);
        for block in 0..mir.blocks.len() {
            this.proof.start_block();
            // A predecessor that writes a carrier is skipped if it has no lanes.
            carriers_by_home.of(block).iter().for_each(|&reg| this.proof.write(Place::Virtual(reg), Place::Undefined));
            this.proof.tick(None);
            this.body(block)?;
            this.exit(block);
        }
        this.insertions.check_lane_holders(mir, snapshot.insts.len())?;
        Ok(this.proof)
    }

    fn body(&mut self, block: usize) -> Result<(), Finding> {
        let mut originals = self.snapshot.bodies[block].iter().map(|&inst| Site { block, inst });
        let (snapshot, insts) = (self.snapshot, &self.mir.blocks[block].insts);
        for (index, &inst) in insts.iter().enumerate() {
            let site = Site { block, inst };
            if inst.0 as usize >= self.snapshot.insts.len() {
                let next = || insts[index..].iter().find_map(|later| snapshot.insts.get(later.0 as usize));
                let is_passed = |register| next().is_some_and(|next| passes_in(next, register));
                self.insertions.record(&self.mir[inst].machine, site, is_passed, &mut self.proof)?;
            } else {
                loop {
                    match originals.next().ok_or_else(|| site.finding("is out of order"))? {
                        original if original.inst == inst => break,
                        original => self.dropped(original)?,
                    }
                }
                self.insertions.interrupt();
                self.kept(site)?;
            }
            self.proof.tick(Some(site));
        }
        self.insertions.interrupt();
        originals.try_for_each(|original| self.dropped(original))
    }

    fn exit(&mut self, block: usize) {
        let (blocks, exit) = (&self.mir.blocks, self.mir.blocks[block].exit);
        if let Exit::Jump(target) = exit {
            for (&phi, &source) in blocks[target as usize].phis.iter().zip(&blocks[block].phi_sources) {
                let source = if source == Reg::UNDEFINED { Place::Undefined } else { Place::Virtual(source) };
                self.proof.write(Place::Virtual(phi), source);
            }
            self.proof.tick(None);
        }
        exit.targets().iter().for_each(|&target| self.proof.may_go_to(target));
    }

    fn original(&self, site: Site) -> &'c Inst {
        &self.snapshot.insts[site.inst.0 as usize]
    }

    fn dropped(&mut self, site: Site) -> Result<(), Finding> {
        let operands = self.operands(site);
        let sources = self.copied(site, &operands).ok_or_else(|| site.finding("was dropped"))?;
        operands[0].iter().zip(sources).for_each(|(to, [from, _])| self.proof.write(to.before, from));
        self.proof.tick(Some(site));
        Ok(())
    }

    fn kept(&mut self, site: Site) -> Result<(), Finding> {
        let (original, operands) = (self.original(site), self.operands(site));
        constraints::check(original, &self.mir[site.inst], &operands, self.bank, self.frame.target.wave)
            .map_err(|problem| site.finding(problem))?;
        let results = operands[..FIRST_SOURCE].iter().flatten();
        if let Some(sources) = self.copied(site, &operands) {
            for (to, [before, after]) in results.clone().zip(sources) {
                self.proof.write(to.before, before);
                self.proof.write(Place::Physical(to.register), after);
            }
        } else if original.kind == Kind::Undefined {
            results.clone().for_each(|result| self.proof.write(result.before, Place::Undefined));
        } else {
            self.implicit_operands(original);
            for source in operands[FIRST_SOURCE..].iter().flatten() {
                self.proof.claim(source.before, Place::Physical(source.register));
            }
            results.clone().for_each(|&result| self.define(result));
        }
        let is_argument = |result: &&Dword| matches!(result.before, Place::Named(it) if it < RETURN_ADDRESS);
        self.arguments.extend(results.filter(is_argument).map(|result| result.register));
        if original.machine.op.is_relative_branch() {
            self.proof.may_go_to(self.mir[site.inst].machine.imm as u32);
        }
        Ok(())
    }

    fn define(&mut self, Dword { before, register }: Dword) {
        self.proof.write(before, Place::Result(register.0));
        self.proof.write(Place::Physical(register), Place::Result(register.0));
    }

    /// The operands in this bank, and the scalar registers that the instruction names itself.
    fn operands(&self, site: Site) -> Operands {
        let (original, mut allocated) = (*self.original(site), self.mir[site.inst]);
        std::array::from_fn(|slot| {
            let (regs, named) = (&self.snapshot.regs[original.slot(slot)], *{ original }.operand(slot));
            let Some(&first) = regs.first() else {
                let is_register = named.is_scalar_register() && named != Operand::NULL;
                let dwords =
                    if is_register { constraints::width(&original.machine, slot, self.frame.target.wave) } else { 0 };
                return run(named, dwords).map(named_dword).collect();
            };
            let start = match original.kind {
                _ if !self.bank.holds(first) => return SmallVec::new(),
                Kind::Entry | Kind::Call | Kind::Return if first.is_vector() => named,
                _ if slot == TIED_SOURCE && original.tied_slot() == Some(slot) => allocated.machine.dst[0],
                _ => *allocated.operand(slot),
            };
            let registers = run(start, regs.len() as u32);
            regs.iter().zip(registers).map(|(&reg, register)| Dword { before: Place::Virtual(reg), register }).collect()
        })
    }

    /// For a plain move, where each dword comes from before allocation and after.
    fn copied(&self, site: Site, operands: &Operands) -> Option<SmallVec<[[Place; 2]; 2]>> {
        let (original, sources) = (self.original(site), &operands[FIRST_SOURCE]);
        if original.kind != Kind::Machine || !original.machine.is_plain_move() || operands[0].is_empty() {
            return None;
        }
        if sources.len() == operands[0].len() {
            return Some(sources.iter().map(|source| [source.before, Place::Physical(source.register)]).collect());
        }
        let constant = moved_constant(&original.machine).filter(|_| original.slot(FIRST_SOURCE).is_empty())?;
        Some(smallvec::smallvec![[constant, moved_constant(&self.mir[site.inst].machine)?]])
    }

    fn implicit_operands(&mut self, original: &Inst) {
        let (flags, mask_dwords) = (original.machine.op.info().flags, self.frame.target.wave.mask_dwords());
        for (flag, first, dwords) in [
            (OpFlags::READS_SCC, Operand::SCC, 1),
            (OpFlags::READS_VCC, Operand::VCC, mask_dwords),
            (OpFlags::READS_M0, Operand::M0, 1),
        ] {
            self.claim_named(run(first, if flags.contains(flag) { dwords } else { 0 }));
        }
        if flags.contains(OpFlags::WRITES_SCC) || original.kind == Kind::Assembly {
            self.define(named_dword(Operand::SCC));
        }
        if flags.contains(OpFlags::WRITES_EXEC) {
            run(Operand::EXEC, mask_dwords).for_each(|register| self.define(named_dword(register)));
        }
        match original.kind {
            Kind::Call => self.call(),
            Kind::Return if !self.frame.is_entry => {
                // A function that calls others keeps its return address in a lane.
                let return_address = run(RETURN_ADDRESS, if self.frame.has_calls { 0 } else { 2 });
                self.claim_named(self.stack_registers().chain(return_address));
            }
            _ => {}
        }
    }

    fn claim_named(&mut self, registers: impl IntoIterator<Item = Operand>) {
        registers.into_iter().for_each(|it| self.proof.claim(Place::Named(it), Place::Physical(it)));
    }

    /// The registers that every function passes on and gives back.
    fn stack_registers(&self) -> impl Iterator<Item = Operand> + use<> {
        let resource_dwords = if self.frame.target.has(Features::ARCHITECTED_SCRATCH) { 0 } else { 4 };
        run(SCRATCH_RESOURCE, resource_dwords).chain([STACK_POINTER, FRAME_POINTER])
    }

    fn call(&mut self) {
        let arguments = std::mem::take(&mut self.arguments);
        self.claim_named(self.stack_registers().chain(arguments));
        let survivors = self.stack_registers().fold(self.mir.preserved_by_calls, |set, register| set | 1 << register.0);
        let scalars = (0..=Operand::M0.0).filter(|index| survivors >> index & 1 == 0).map(Operand);
        let vectors = (0..VGPR_COUNT).filter(|&index| !is_preserved_vgpr(index)).map(|it| Operand::vgpr(it as u16));
        let vectors = vectors.chain((0..VGPR_COUNT as u16).map(Operand::agpr));
        for register in scalars.chain(vectors).filter(|&it| self.bank.permits(it)).chain([Operand::M0, Operand::SCC]) {
            self.proof.write(Place::Physical(register), Place::Garbage);
        }
    }
}

fn run(first: Operand, dwords: u32) -> impl Iterator<Item = Operand> + use<> {
    (0..dwords as u16).map(move |offset| Operand(first.0.saturating_add(offset)))
}

/// Whether a call or a return passes a value in this vector register.
fn passes_in(original: &Inst, register: Operand) -> bool {
    let passed = |slot| run(original.machine.src[slot - FIRST_SOURCE], original.slot(slot).len() as u32);
    original.is_transfer() && register.is_vgpr() && (FIRST_SOURCE..SLOTS).flat_map(passed).any(|it| it == register)
}

fn named_dword(register: Operand) -> Dword {
    Dword { before: Place::Named(register), register }
}

/// The constant that a move of one dword writes.
pub fn moved_constant(inst: &MachineInst) -> Option<Place> {
    match inst.src[0] {
        _ if inst.op == Op::s_mov_b64 => None,
        Operand::LITERAL => Some(Place::Constant(inst.literal)),
        source => source.constant_value(OperandType::B32).map(|bits| Place::Constant(bits as u32)),
    }
}
