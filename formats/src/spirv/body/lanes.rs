//! Moving values between the lanes of a wave, with the operations that every chip has.

use comber_core::{Access, AccessFlags, Flags, Initializer, Intrinsic, Opcode, Type, Value};

use crate::spirv::emit::Emitter;
use crate::spirv::values::Scalars;

/// The lanes that LDS permutes and swizzles reach on every chip.
const PERMUTE_REACH: u32 = 32;
const SWIZZLE_XOR_SHIFT: u32 = 10;
pub const QUAD: u32 = 4;
const ALL_ROWS_OR_BANKS: u32 = 0xf;

/// The DPP control by which each lane of a quad reads the one that `source` names.
pub fn quad_permutation(source: impl Fn(u32) -> u32) -> u32 {
    (0..QUAD).map(|lane| (source(lane) % QUAD) << (2 * lane)).sum()
}

impl Emitter {
    pub fn mask_type(&self) -> Type {
        Type::int(self.wave_size)
    }

    pub fn ballot(&mut self, condition: Value) -> Value {
        self.intrinsic(Intrinsic::Ballot, self.mask_type(), &[condition])
    }

    pub fn active_lanes(&mut self) -> Value {
        let always = self.constant(Type::I1, 1);
        self.ballot(always)
    }

    /// A mask as SPIR-V's four dwords.
    pub fn ballot_dwords(&mut self, mask: Value) -> Scalars {
        let mut dwords = self.regroup(&[mask], Type::I32);
        dwords.resize(4, self.dword(0));
        dwords
    }

    /// The bits of a mask below this lane's.
    pub fn count_below(&mut self, mask: Value) -> Value {
        let (halves, zero) = (self.regroup(&[mask], Type::I32), self.dword(0));
        let counts = halves.into_iter().zip([Intrinsic::MbcntLo, Intrinsic::MbcntHi]);
        counts.fold(zero, |sum, (half, count)| self.intrinsic(count, Type::I32, &[half, sum]))
    }

    pub fn bit_of(&mut self, mask: Value, lane: Value) -> Value {
        let shifted = self.shift(Opcode::LShr, mask, lane);
        self.resize(shifted, Type::I1, false)
    }

    /// The lowest lane of a mask that is not empty.
    pub fn first_lane(&mut self, mask: Value) -> Value {
        let lane = self.builder().arithmetic(Opcode::Cttz, &[mask], Flags::EDGE_IS_POISON);
        self.resize(lane, Type::I32, false)
    }

    /// Moves a scalar of any type one dword at a time. `mover` also gets the dword's position.
    fn by_dwords(&mut self, value: Value, mover: &mut dyn FnMut(&mut Self, Value, usize) -> Value) -> Value {
        let ty = self.ty(value);
        let dwords = self.dwords_of(value);
        let moved: Scalars = dwords.into_iter().enumerate().map(|(index, dword)| mover(self, dword, index)).collect();
        if ty.bits() >= 32 {
            return self.regroup(&moved, ty)[0];
        }
        let narrow = self.resize(moved[0], Type::int(ty.bits()), false);
        self.cast(Opcode::Bitcast, narrow, ty)
    }

    fn dwords_of(&mut self, mut value: Value) -> Scalars {
        let bits = self.ty(value).bits();
        if bits < 32 {
            let narrow = self.cast(Opcode::Bitcast, value, Type::int(bits));
            value = self.resize(narrow, Type::I32, false);
        }
        self.regroup(&[value], Type::I32)
    }

    pub fn read_first_lane(&mut self, value: Value) -> Value {
        self.by_dwords(value, &mut |emit, dword, _| emit.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[dword]))
    }

    /// `lane` is the same in all lanes.
    pub fn read_lane(&mut self, value: Value, lane: Value) -> Value {
        self.by_dwords(value, &mut |emit, dword, _| emit.intrinsic(Intrinsic::ReadLane, Type::I32, &[dword, lane]))
    }

    /// Reads within a row of 16 lanes. A lane whose source is off, or outside the row, gets `otherwise`.
    pub fn move_in_row(&mut self, value: Value, control: u32, otherwise: Value) -> Value {
        if self.function.constant(otherwise) == Some(0) {
            return self.permute_in_row(value, control);
        }
        let [control, all] = [control, ALL_ROWS_OR_BANKS].map(|number| self.dword(number));
        let (otherwise, no) = (self.dwords_of(otherwise), self.constant(Type::I1, 0));
        self.by_dwords(value, &mut |emit, dword, index| {
            emit.intrinsic(Intrinsic::UpdateDpp, Type::I32, &[otherwise[index], dword, control, all, all, no])
        })
    }

    /// Reads within a row. A lane whose source is off, or outside the row, gets zero.
    pub fn permute_in_row(&mut self, value: Value, control: u32) -> Value {
        let [control, all] = [control, ALL_ROWS_OR_BANKS].map(|number| self.dword(number));
        let yes = self.constant(Type::I1, 1);
        self.by_dwords(value, &mut |emit, dword, _| {
            emit.intrinsic(Intrinsic::MovDpp, Type::I32, &[dword, control, all, all, yes])
        })
    }

    pub fn shuffle_xor(&mut self, value: Value, difference: Value) -> Value {
        match self.function.constant(difference).map(|it| it as u32) {
            Some(difference @ ..QUAD) => self.permute_in_row(value, quad_permutation(|lane| lane ^ difference)),
            Some(difference @ ..PERMUTE_REACH) => {
                let pattern = self.dword((PERMUTE_REACH - 1) | difference << SWIZZLE_XOR_SHIFT);
                self.by_dwords(value, &mut |emit, dword, _| {
                    emit.intrinsic(Intrinsic::DsSwizzle, Type::I32, &[dword, pattern])
                })
            }
            _ => {
                let own = self.lane();
                let source = self.xor(own, difference);
                self.shuffle(value, source)
            }
        }
    }

    pub fn shuffle(&mut self, value: Value, lane: Value) -> Value {
        if self.function.constant(lane).is_some() {
            let lane = self.and(lane, self.wave_size - 1);
            return self.read_lane(value, lane);
        }
        if self.wave_size.min(self.invocations()) > PERMUTE_REACH {
            return self.shuffle_through_lds(value, lane);
        }
        self.permute(value, lane)
    }

    /// Reads from a lane in the same group of 32.
    pub fn permute(&mut self, value: Value, lane: Value) -> Value {
        let address = self.shl(lane, 2);
        self.by_dwords(value, &mut |emit, dword, _| emit.intrinsic(Intrinsic::DsBpermute, Type::I32, &[address, dword]))
    }

    /// Each invocation has a dword of LDS. A wave's accesses there happen in order, so it need not wait.
    fn shuffle_through_lds(&mut self, value: Value, lane: Value) -> Value {
        let bytes = 4 * self.invocations().next_multiple_of(self.wave_size);
        let slots = self.exchange.unwrap_or_else(|| self.add_variable(bytes, 4, Initializer::Undefined));
        self.exchange = Some(slots);
        let own = self.local_index();
        let (wave, lane) = (self.and(own, !(self.wave_size - 1)), self.and(lane, self.wave_size - 1));
        let source = self.or(wave, lane);
        let [own, source] = [own, source].map(|index| self.builder().gep(slots, index, 4, Default::default()));
        let access = Access { flags: AccessFlags::VOLATILE, ..Access::aligned(4) };
        self.by_dwords(value, &mut |emit, dword, _| {
            emit.builder().store(own, dword, access);
            emit.intrinsic(Intrinsic::WaveBarrier, Type::VOID, &[]);
            let received = emit.builder().load(Type::I32, source, access);
            emit.intrinsic(Intrinsic::WaveBarrier, Type::VOID, &[]);
            received
        })
    }
}
