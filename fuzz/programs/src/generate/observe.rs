//! Makes values matter: clean ones join the checksum, and tainted ones are stored in slots of the record.

use super::Generator;
use super::memory::{SLOTS, record};
use super::types::{MEMBERS, Type};
use super::writer::{Value, word};

impl Generator<'_> {
    /// Observes each value in scope that nothing has used, with this probability.
    pub(super) fn observe_unused(&mut self, percent: u32) {
        for value in self.function.scope.values.clone() {
            if self.function.unused.contains(&value.text) && self.choices.chance(percent) {
                self.observe(&value);
            }
        }
    }

    /// Observes all that is left before a return, and gives the checksum.
    pub(super) fn final_checksum(&mut self) -> Value {
        for value in self.function.scope.values.clone().iter().rev() {
            if self.function.unused.contains(&value.text) || self.function.held.contains(&value.text) {
                self.observe(value);
            }
        }
        self.checksum()
    }

    pub(super) fn checksum(&self) -> Value {
        self.function.scope.checksum.clone().unwrap_or(word(0))
    }

    pub(super) fn observe(&mut self, value: &Value) {
        self.function.unused.retain(|unused| *unused != value.text);
        let ty = value.ty;
        let is_stored = !ty.is_pointer() && (value.is_tainted || self.choices.chance(20)) && self.store_in_slot(value);
        if is_stored || value.is_tainted {
            return;
        }
        if ty.is_pointer() {
            let pointee = self.function.emit(Type::I32, format_args!("load i32, {value}, align 4"), &[value]);
            self.mix(&pointee);
        } else if ty == Type::STRUCT {
            for member in MEMBERS {
                let member = self.extract_member(value, member);
                self.mix(&member);
            }
        } else if ty.is_float() {
            let number = self.without_nans(value);
            let bits = self.function.cast("bitcast", &number, ty.with_width(ty.width()));
            self.mix(&bits);
        } else {
            self.mix(value);
        }
    }

    /// False once the record is full.
    fn store_in_slot(&mut self, value: &Value) -> bool {
        let align = value.ty.bytes().min(self.choices.pick(&[16, 4, 16, 1, 2]));
        let offset = (SLOTS.start + self.slot_bytes).next_multiple_of(align);
        if offset + value.ty.bytes() > SLOTS.end {
            return false;
        }
        self.slot_bytes = offset + value.ty.bytes() - SLOTS.start;
        let slot = self.element_address(&record(), Type::int(8), &word(offset));
        self.function.line(format_args!("store {value}, {slot}, align {align}"));
        true
    }

    fn mix(&mut self, integer: &Value) {
        let ty = integer.ty;
        if ty.lanes > 1 {
            return (0..ty.lanes).for_each(|lane| {
                let element = self.function.extract(integer, &word(lane));
                self.mix(&element);
            });
        }
        for start in (0..ty.width()).step_by(32) {
            let part = if start == 0 { integer.clone() } else { self.function.binary_with("lshr", integer, start) };
            let (part, checksum) = (self.function.resize(&part, 32, self.choices.chance(30)), self.checksum());
            // Both steps are bijections, so no difference in the checksum is ever lost.
            let scaled = self.function.binary_with("mul", &checksum, 33);
            self.function.scope.checksum =
                Some(self.function.binary(self.choices.pick(&["add", "xor"]), &scaled, &part));
        }
    }

    /// Makes many values that stay live until the function returns.
    pub(super) fn raise_pressure(&mut self) {
        const MOST_HELD: usize = 150;
        let ty = self.type_where(|ty| ty.is_number() && ty.bits() <= 128, Type::I32);
        for _ in 0..self.choices.pick(&[8, 16, 40]).min(MOST_HELD.saturating_sub(self.function.held.len())) {
            let value = if ty == Type::I1 { self.condition() } else { self.load_input(ty) };
            self.function.held.push(value.text.clone());
            if !self.function.scope.values.contains(&value) {
                self.function.scope.values.push(value);
            }
        }
    }
}
