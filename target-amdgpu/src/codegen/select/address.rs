//! Splits an address into what a memory instruction adds by itself: a vector part, a scalar part and an offset.

use comber_core::{Flags, Opcode, Value};

use super::Selector;
use super::patterns::Path;
use super::value::{Part, Val};
use crate::codegen::convention::SCRATCH_RESOURCE;
use crate::codegen::mir::{Inst, Reg};
use crate::isa::{InstFlags, MachineInst, Op, Operand};
use crate::target::{Features, Generation};

/// A register part of an address, and the constant still to be added.
#[derive(Clone, Copy)]
pub struct Address {
    pub path: Path,
    vector: Option<Val>,
    scalar: Option<Val>,
    pub offset: i64,
}

impl Address {
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset + i64::from(bytes), ..self }
    }
}

impl Selector<'_, '_> {
    /// `value` without the constants that were added to it last, as long as `may_split` each addition.
    pub(super) fn split_offset(&self, mut value: Value, may_split: impl Fn(Value, Value) -> bool) -> (Value, i64) {
        let mut offset = 0i64;
        loop {
            let opcode = self.function.opcode(value);
            let is_sum = matches!(opcode, Opcode::Gep | Opcode::Add)
                || opcode == Opcode::Or && self.function.flags(value).contains(Flags::DISJOINT);
            let split =
                is_sum.then(|| self.look_into(value, opcode)).flatten().and_then(|[left, right]: [Value; 2]| {
                    let constant = |term| self.function.signed_constant(term).filter(|it| it.unsigned_abs() < 1 << 31);
                    constant(right).map(|it| (left, it)).or(constant(left).map(|it| (right, it)))
                });
            match split {
                Some((rest, constant)) if may_split(value, rest) => (value, offset) = (rest, offset + constant),
                _ => return (value, offset),
            }
        }
    }

    fn has_flags(&self, sum: Value, flags: Flags) -> bool {
        self.function.flags(sum).intersects(flags)
    }

    /// A scalar base and an unsigned 32-bit offset that add up to a 64-bit address.
    pub(super) fn base_and_index(&self, address: Value) -> Option<(Val, Val)> {
        let [base, index] = self.look_into(address, Opcode::Gep)?.map(|operand| self.val(operand));
        (!base.is_vector() && index.parts[1] == Part::Constant(0)).then_some((base, index.low()))
    }

    pub(super) fn address(&mut self, pointer: Value) -> Address {
        let path = Path::of(self.function.ty(pointer).address_space(), self.target.has(Features::ARCHITECTED_SCRATCH));
        let (base, offset) = self.split_offset(pointer, |sum, rest| match path {
            Path::Global | Path::Lds | Path::Buffer => true,
            // The base alone decides which memory a flat address is in.
            Path::Flat => !self.target.has(Features::FLAT_OFFSET_BUG) && self.has_flags(sum, Flags::IN_BOUNDS),
            // The hardware takes the base as unsigned.
            Path::Scratch => {
                self.has_flags(sum, Flags::NUW | Flags::IN_BOUNDS) && self.function.ty(rest).is_pointer()
                    || self.known.get(rest).is_non_negative()
            }
        });
        let (value, mut address) = (self.val(base), Address { path, vector: None, scalar: None, offset });
        match path {
            Path::Global => match self.base_and_index(base).filter(|_| value.is_vector()) {
                Some((base, index)) => (address.scalar, address.vector) = (Some(base), Some(index)),
                None if value.is_vector() => address.vector = Some(value),
                None => (address.scalar, address.vector) = (Some(value), Some(0.into())),
            },
            Path::Flat => address.vector = Some(value),
            _ => match (value.constant(), self.frame_offset(base)) {
                (Some(constant), _) => address.offset += i64::from(constant),
                (_, Some((register, in_frame))) => {
                    (address.scalar, address.offset) = (Some(register), offset + i64::from(in_frame))
                }
                _ if path == Path::Scratch && !value.is_vector() => address.scalar = Some(value),
                _ => address.vector = Some(value),
            },
        }
        address
    }

    /// The offsets that an instruction can hold. The upper bound is a power of two.
    fn offset_range(&self, op: Op, path: Path) -> std::ops::Range<i64> {
        let (least, most) = op.immediate_range(&self.target).into_inner();
        // Chips mishandle some negative offsets on these paths.
        let least = if matches!(path, Path::Flat | Path::Scratch) { 0 } else { least };
        least.into()..i64::from(most) + 1
    }

    /// Moves into the registers as much of the offset as lies outside `range`, in steps that neighbours share.
    pub(super) fn fit_offset(&mut self, mut address: Address, range: std::ops::Range<i64>) -> Address {
        if range.contains(&address.offset) {
            return address;
        }
        // What is left in the registers must itself be a valid address on these paths.
        let is_fragile = matches!(address.path, Path::Flat | Path::Scratch) && address.offset < 0;
        let kept = if is_fragile { 0 } else { address.offset.rem_euclid(range.end) };
        let excess = std::mem::replace(&mut address.offset, kept) - kept;
        let is_wide = matches!(address.path, Path::Global | Path::Flat);
        let (part, excess) = match address {
            Address { path: Path::Buffer, scalar: Some(_), .. } => {
                (&mut address.scalar, excess << self.frame.stack_shift())
            }
            Address { scalar: Some(_), .. } | Address { path: Path::Scratch, vector: None, .. } => {
                (&mut address.scalar, excess)
            }
            _ => (&mut address.vector, excess),
        };
        *part = Some(part.map_or((excess as u32).into(), |base| self.displaced(base, excess, is_wide)));
        address
    }

    pub(super) fn displaced(&mut self, base: Val, bytes: i64, is_wide: bool) -> Val {
        self.recent.find(base, bytes, self.now()).unwrap_or_else(|| {
            let constant = Val::wide_constant(bytes as u64);
            let sum = if is_wide { self.add_wide(base, constant) } else { self.binary(Opcode::Add, base, constant) };
            self.recent.add(base, bytes, sum, self.now());
            sum
        })
    }

    /// A memory instruction at an address. `data` is one run of registers, or two for some LDS instructions.
    pub(super) fn access(&mut self, op: Op, address: Address, results: &[Reg], data: [&[Reg]; 2]) -> &mut Inst {
        let Address { path, vector, scalar, offset } = self.fit_offset(address, self.offset_range(op, address.path));
        // With no register in its address, RDNA 4 needs a scratch offset that is aligned to the data's size.
        let is_bare = path == Path::Scratch && vector.is_none() && scalar.is_none();
        let dwords = results.len().max(data[0].len()).next_power_of_two() as i64;
        let needs_base =
            is_bare && self.target.generation() >= Generation::Gfx12 && dwords > 1 && offset % (4 * dwords) != 0;
        let scalar = scalar.or(needs_base.then(|| 0.into()));
        let mut machine = MachineInst::new(op, &[], &[]).with_imm(offset as i32);
        let vector_dwords = if matches!(path, Path::Global | Path::Flat) && scalar.is_none() { 2 } else { 1 };
        let vector = vector.or((path == Path::Lds).then(|| 0.into()));
        let vector = vector.map(|vector| self.in_vectors(&vector.parts[..vector_dwords])).unwrap_or_default();
        let scalar_source = if path == Path::Buffer { 3 } else { 2 };
        let scalar = match scalar.map(|scalar| scalar.parts) {
            Some([Part::Fixed(register), _]) => {
                machine.src[scalar_source] = register;
                Default::default()
            }
            Some(parts) => self.in_scalars(&parts[..if path == Path::Global { 2 } else { 1 }]),
            None => Default::default(),
        };
        self.frame.is_accessed |= matches!(path, Path::Scratch | Path::Buffer);
        match path {
            Path::Lds => self.emit(machine, &[results, &[], &vector, data[0], data[1]]),
            Path::Buffer => {
                machine.src[2] = SCRATCH_RESOURCE;
                machine.flags.set(InstFlags::OFFEN, !vector.is_empty());
                if machine.src[3] == Operand::NONE {
                    machine.src[3] = Operand::ZERO;
                }
                self.emit(machine, &[results, &[], &vector, data[0], &[], &scalar])
            }
            _ => self.emit(machine, &[results, &[], &vector, data[0], &scalar]),
        }
    }
}
