//! Constants, interned in each function so that equal constants are one [`Value`] and workers share nothing.

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::{Rows, Slots};
use crate::{Function, GlobalId, Opcode, Type, Value, fold, low_bits, sign_extend};

/// What identifies a constant.
#[derive(PartialEq)]
struct Key<'a> {
    opcode: Opcode,
    ty: Type,
    imm: u32,
    words: &'a [u32],
}

impl Key<'_> {
    #[inline(always)]
    fn hash(&self) -> u64 {
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let seed = u64::from(bytemuck::cast::<_, u32>(self.ty)) << 32 | u64::from(self.imm) << 8 | self.opcode as u64;
        let mix = |hash: u64, &word: &u32| (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(MULTIPLIER);
        let hash = self.words.iter().fold(seed.wrapping_mul(MULTIPLIER), mix);
        hash ^ hash >> 32
    }
}

/// Spares a typical function the first rehashes.
const FIRST_CONSTANTS: usize = 56;

#[inline(always)]
fn key_of<'a>(rows: &'a Rows, lists: &'a [u32], constant: Value) -> Key<'a> {
    let row = constant.index();
    let (opcode, slots) = (rows.opcodes()[row], &rows.slots()[row]);
    let words = match opcode {
        Opcode::WideConst | Opcode::ConstList => &lists[slots[0] as usize..][..slots[1] as usize],
        _ => &slots[..2],
    };
    Key { opcode, ty: rows.types()[row], imm: rows.imms()[row], words }
}

impl Function {
    #[inline]
    fn key(&self, constant: Value) -> Key<'_> {
        key_of(&self.rows, &self.lists, constant)
    }

    /// Interns a constant whose words fit its row. Nearly all do, and their fixed length needs no loop.
    fn intern_short(&mut self, opcode: Opcode, ty: Type, imm: u32, words: [u32; 2]) -> Value {
        let hash = Key { opcode, ty, imm, words: &words }.hash();
        let is_equal = |&other: &Value| {
            let [low, high, _] = self.rows.slots()[other.index()];
            [low, high] == words && self.ty(other) == ty && self.opcode(other) == opcode && self.imm(other) == imm
        };
        match self.constants.find(hash, is_equal) {
            Some(&known) => known,
            None => self.add_constant(opcode, ty, [words[0], words[1], 0], imm, hash),
        }
    }

    /// Interns a constant whose words are in the list pool.
    fn intern_list(&mut self, opcode: Opcode, ty: Type, words: &[u32]) -> Value {
        let key = Key { opcode, ty, imm: 0, words };
        let hash = key.hash();
        if let Some(&known) = self.constants.find(hash, |&other| self.key(other) == key) {
            return known;
        }
        let slots = self.push_list(words);
        self.add_constant(opcode, ty, slots, 0, hash)
    }

    #[inline(never)]
    fn add_constant(&mut self, opcode: Opcode, ty: Type, slots: Slots, imm: u32, hash: u64) -> Value {
        let constant = self.push_row(opcode, ty, slots, imm);
        if self.constants.capacity() == 0 {
            self.constants = HashTable::with_capacity(FIRST_CONSTANTS);
        }
        self.index_constant(constant, hash);
        constant
    }

    #[inline]
    fn index_constant(&mut self, constant: Value, hash: u64) {
        self.constants.insert_unique(hash, constant, |&other| key_of(&self.rows, &self.lists, other).hash());
    }

    /// Makes the constants in these rows, which all differ, the only ones that interning finds.
    pub(super) fn index_constants(&mut self, rows: std::ops::Range<usize>) {
        self.constants.clear();
        for constant in rows.map(Value::new) {
            self.index_constant(constant, self.key(constant).hash());
        }
    }

    /// Gives each row a new type and `imm`, as a move to another module needs. Constants that become equal are merged.
    pub fn rebind(&mut self, mut map: impl FnMut(Opcode, Type, u32) -> (Type, u32)) {
        self.constants.clear();
        for value in self.values() {
            let (row, opcode) = (value.index(), self.opcode(value));
            let (ty, imm) = map(opcode, self.ty(value), self.imm(value));
            self.set_type(value, ty);
            self.set_imm(value, imm);
            if !opcode.is_constant() {
                continue;
            }
            let key = self.key(value);
            let hash = key.hash();
            match self.constants.find(hash, |&other| self.key(other) == key) {
                Some(&equal) => {
                    self.rows.opcodes_mut()[row] = Opcode::Forward;
                    self.rows.slots_mut()[row][0] = equal.0;
                }
                None => self.index_constant(value, hash),
            }
        }
    }

    /// The constant with these bits, cut or zero-extended to the type's elements; a splat in a vector type.
    pub fn make_constant(&mut self, ty: Type, bits: u64) -> Value {
        let bits = bits & low_bits(ty.element_bits());
        self.intern_short(Opcode::Const, ty, 0, [bits as u32, (bits >> 32) as u32])
    }

    /// An integer constant of any width, sign-extended to it; a splat in a vector type.
    pub fn make_int(&mut self, ty: Type, number: i64) -> Value {
        if number >= 0 || ty.element_bits() <= 64 {
            return self.make_constant(ty, number as u64);
        }
        let mut words = vec![u32::MAX; ty.element().dwords() as usize];
        words[..2].copy_from_slice(&[number as u32, (number >> 32) as u32]);
        let element = self.make_wide_constant(ty.element(), &words);
        if ty.is_vector() { self.make_constant_list(ty, &vec![element; ty.lanes() as usize]) } else { element }
    }

    /// The nearest float of the type's elements; a splat in a vector type.
    pub fn make_float(&mut self, ty: Type, number: f64) -> Value {
        self.make_constant(ty, fold::float_to_bits(ty.element(), number))
    }

    /// A scalar integer from its 32-bit words, lowest first, cut or zero-extended to the type.
    pub fn make_wide_constant(&mut self, ty: Type, words: &[u32]) -> Value {
        let word = |index: u32| {
            let kept = low_bits(ty.bits().saturating_sub(32 * index)) as u32;
            words.get(index as usize).map_or(0, |word| word & kept)
        };
        let words: SmallVec<[u32; 8]> = (0..ty.dwords().max(2)).map(word).collect();
        if words[2..].iter().all(|&word| word == 0) {
            return self.make_constant(ty, u64::from(words[1]) << 32 | u64::from(words[0]));
        }
        self.intern_list(Opcode::WideConst, ty, &words)
    }

    /// A constant vector, array or struct, in its simplest form.
    pub fn make_constant_list(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|&member| self.constant(member) == Some(0)) {
            return self.make_constant(ty, 0);
        }
        if ty.is_vector() && members.iter().all(|&member| member == members[0]) {
            match (self.opcode(members[0]), self.constant(members[0])) {
                (_, Some(bits)) => return self.make_constant(ty, bits),
                (Opcode::Undef, _) => return self.make_undef(ty),
                (Opcode::Poison, _) => return self.make_poison(ty),
                _ => {}
            }
        }
        self.intern_list(Opcode::ConstList, ty, bytemuck::cast_slice(members))
    }

    pub fn make_undef(&mut self, ty: Type) -> Value {
        self.intern_short(Opcode::Undef, ty, 0, [0; 2])
    }

    pub fn make_poison(&mut self, ty: Type) -> Value {
        self.intern_short(Opcode::Poison, ty, 0, [0; 2])
    }

    /// `ty` is the pointer type of the global's address space.
    pub fn make_global_address(&mut self, ty: Type, global: GlobalId) -> Value {
        self.intern_short(Opcode::GlobalAddress, ty, global.0, [0; 2])
    }

    /// This function's copy of a constant of `source`. Recurses only as deep as types nest, which readers bound.
    pub fn import_constant(&mut self, source: &Function, constant: Value) -> Value {
        let Key { opcode, ty, imm, words } = source.key(constant);
        match opcode {
            Opcode::ConstList => {
                let members: SmallVec<[Value; 16]> =
                    source.operands(constant).map(|member| self.import_constant(source, member)).collect();
                self.make_constant_list(ty, &members)
            }
            Opcode::WideConst => self.intern_list(opcode, ty, words),
            _ => self.intern_short(opcode, ty, imm, [words[0], words[1]]),
        }
    }

    /// A member of a constant vector, array or struct. `ty` is the member's type.
    pub fn constant_member(&mut self, constant: Value, index: u32, ty: Type) -> Value {
        match (self.opcode(constant), self.constant(constant)) {
            (Opcode::ConstList, _) => self.operand(constant, index as usize),
            (_, Some(bits)) => self.make_constant(ty, bits),
            (Opcode::Undef, _) => self.make_undef(ty),
            _ => self.make_poison(ty),
        }
    }

    /// The zero-extended bits of a scalar constant, or of each element of a splat.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<u64> {
        (self.opcode(value) == Opcode::Const).then(|| {
            let [low, high, _] = self.rows.slots()[value.index()];
            u64::from(high) << 32 | u64::from(low)
        })
    }

    /// An integer constant or splat of at most 64 bits, as a signed number.
    #[inline]
    pub fn signed_constant(&self, value: Value) -> Option<i64> {
        let bits = self.constant(value)?;
        let width = self.ty(value).element_bits();
        (1..=64).contains(&width).then(|| sign_extend(bits, width))
    }

    /// A float constant or splat.
    pub fn float_constant(&self, value: Value) -> Option<f64> {
        let (bits, ty) = (self.constant(value)?, self.ty(value).element());
        ty.is_float().then(|| fold::float_from_bits(ty, bits))
    }

    /// The 32-bit words of a `Const` or `WideConst`, lowest first; any beyond the end are zero.
    pub fn constant_words(&self, constant: Value) -> &[u32] {
        self.key(constant).words
    }

    /// `undef` or `poison`.
    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.opcode(value), Opcode::Undef | Opcode::Poison)
    }
}
