//! Moving lanes and members between values. With constant indices this only regroups parts; with a variable one it
//! selects among them, and among whole dwords where lanes are packed.

use comber_core::{Function, IntPredicate, Type, Value, low_bits};

use super::Lowering;
use super::layout::is_packed;

impl Lowering<'_> {
    pub(super) fn lower_extract_element(&mut self, inst: Value) {
        let [vector, index] = self.source.args(inst);
        let (ty, index) = (self.source.ty(vector), self.word(index));
        let element = match self.out.constant(index) {
            Some(lane) if lane < ty.lanes().into() => self.lane(vector, lane as usize),
            Some(_) => self.out.undefined_scalar(ty.element()),
            None if is_packed(ty) => {
                let (words, (word_index, shift)) = (self.resting(vector), self.locate_packed_lane(ty, index));
                let word = (1..words.len()).fold(words[0], |word, candidate| {
                    let is_chosen = self.out.icmp(IntPredicate::EQ, word_index, candidate as u32);
                    self.out.select(is_chosen, words[candidate], word)
                });
                let field = self.out.lshr(word, shift);
                self.out.scalar_from_words(ty.element(), self.out.one(field))
            }
            None => (1..ty.lanes()).fold(self.lane(vector, 0), |element, lane| {
                let (is_chosen, candidate) =
                    (self.out.icmp(IntPredicate::EQ, index, lane), self.lane(vector, lane as usize));
                self.out.pick(is_chosen, candidate, element)
            }),
        };
        self.define(inst, element.parts);
    }

    /// The dword that holds a lane, and the lane's first bit in it.
    fn locate_packed_lane(&mut self, ty: Type, index: Value) -> (Value, Value) {
        let offset = self.out.mul(index, ty.element_bits());
        let word_index = if ty.dwords() == 1 { self.out.word(0) } else { self.out.lshr(offset, 5) };
        (word_index, self.out.and(offset, 31))
    }

    pub(super) fn lower_insert_element(&mut self, inst: Value) {
        let [vector, element, index] = self.source.args(inst);
        let (ty, element, index) = (self.source.ty(inst), self.scalar(element), self.word(index));
        let fixed = self.out.constant(index);
        if fixed.is_none() && is_packed(ty) {
            let (words, (word_index, shift)) = (self.resting(vector), self.locate_packed_lane(ty, index));
            let (field, ones) = (self.out.words_of(element)[0], self.out.bits(Type::I32, low_bits(element.bits())));
            let (field, mask) = (self.out.shl(field, shift), self.out.shl(ones, shift));
            let (field, keep) = (self.out.and(field, mask), self.out.not(mask));
            let words = self.out.list(words.len(), |b, candidate| {
                let kept = b.and(words[candidate], keep);
                let (merged, is_chosen) = (b.or(field, kept), b.icmp(IntPredicate::EQ, word_index, candidate as u32));
                b.select(is_chosen, merged, words[candidate])
            });
            return self.define_resting(inst, words);
        }
        self.define_lanes(inst, |this, lane| match fixed {
            Some(fixed) if fixed == lane as u64 => element,
            Some(_) => this.lane(vector, lane),
            None => {
                let (is_chosen, old) = (this.out.icmp(IntPredicate::EQ, index, lane as u32), this.lane(vector, lane));
                this.out.pick(is_chosen, element, old)
            }
        });
    }

    pub(super) fn lower_shuffle(&mut self, inst: Value) {
        let (sources, mask) = (self.source.args::<2>(inst), self.source.shuffle_mask(inst));
        let ty = self.source.ty(sources[0]);
        if let Some(first) = self.first_dword_of_slice(inst) {
            let words = &self.resting(sources[0])[first..][..self.source.ty(inst).dwords() as usize];
            return self.define_resting(inst, words);
        }
        self.define_lanes(inst, |this, lane| match mask[lane] {
            Function::POISON_LANE => this.out.undefined_scalar(ty.element()),
            from => this.lane(sources[(from / ty.lanes()) as usize], (from % ty.lanes()) as usize),
        });
    }

    /// Where a shuffle starts that takes whole dwords in order from a packed vector, as after merged loads.
    fn first_dword_of_slice(&self, shuffle: Value) -> Option<usize> {
        let ([whole], mask) = (self.source.args(shuffle), self.source.shuffle_mask(shuffle));
        let (ty, first) = (self.source.ty(whole), mask[0]);
        let is_slice = is_packed(ty)
            && is_packed(self.source.ty(shuffle))
            && self.is_only_packed(whole)
            && (first..ty.lanes()).take(mask.len()).eq(mask.iter().copied())
            && (first * ty.element_bits()).is_multiple_of(32);
        is_slice.then(|| (first * ty.element_bits() / 32) as usize)
    }

    pub(super) fn lower_build_vector(&mut self, inst: Value) {
        self.define_lanes(inst, |this, lane| this.scalar(this.source.operand(inst, lane)));
    }

    pub(super) fn lower_extract_value(&mut self, inst: Value) {
        let [whole] = self.source.args(inst);
        let range = self.layouts.member_range(self.source.ty(whole), self.source.imm(inst));
        let parts = self.resting(whole);
        self.define_resting(inst, &parts[range]);
    }

    pub(super) fn lower_insert_value(&mut self, inst: Value) {
        let [whole, member] = self.source.args(inst).map(|operand| self.resting(operand));
        let parts = self.arena.alloc_slice_copy(whole);
        parts[self.layouts.member_range(self.source.ty(inst), self.source.imm(inst))].copy_from_slice(member);
        self.define(inst, parts);
    }
}
