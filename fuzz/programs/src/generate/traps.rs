//! Code that is right only as it is written, so that a transform that moves or rewrites it carelessly is noticed.

use super::Generator;
use super::control::Target;
use super::memory::{Array, input};
use super::types::{PRIVATE, Type};
use super::writer::Value;

impl Generator<'_> {
    /// An instruction whose poison flag holds only thanks to the one before it.
    pub(super) fn kept_promise(&mut self) {
        let ty = self.type_where(|ty| ty.is_int() && (16..=64).contains(&ty.width()), Type::I32);
        let (value, bits) = (self.clean_variable(ty), self.choices.pick(&[8, 1, 3, 12]));
        let (low_bits, rest) = ((1i128 << bits) - 1, ty.width() - bits);
        let (mask, promise) = self.choices.pick(&[
            (low_bits, "trunc nuw"),
            (low_bits >> 1, "trunc nsw"),
            (low_bits, "shl nuw"),
            (low_bits >> 1, "shl nsw"),
            (!low_bits, "or disjoint"),
            (!low_bits, "lshr exact"),
            (!low_bits, "ashr exact"),
            (!low_bits, "udiv exact"),
        ]);
        let masked = self.function.binary_with("and", &value, mask);
        let result = match promise {
            "trunc nuw" | "trunc nsw" => self.function.cast(promise, &masked, ty.with_width(bits)),
            "shl nuw" | "shl nsw" => self.function.binary_with(promise, &masked, rest),
            "or disjoint" => self.function.binary_with(promise, &masked, low_bits),
            "udiv exact" => self.function.binary_with(promise, &masked, low_bits + 1),
            _ => self.function.binary_with(promise, &masked, bits),
        };
        self.function.keep(result);
    }

    /// A read of a private array whose offset is in bounds only once it has wrapped.
    pub(super) fn wrapping_access(&mut self) {
        // Each stride, with a factor that it turns into 4 modulo 2^32.
        let (stride, factor) = self.choices.pick(&[(12, 0x2aaa_aaab), (4, 0x4000_0001), (20, 0x0ccc_cccd)]);
        let is_suitable = |array: &&Array| array.element == Type::I32 && array.base.ty == Type::pointer(PRIVATE);
        let Some(Array { base, length, .. }) = self.function.arrays.iter().find(is_suitable).cloned() else { return };
        let element = self.index_below(length);
        let index = self.function.binary_with("mul", &element, factor);
        let address =
            self.function.emit(base.ty, format_args!("getelementptr [{stride} x i8], {base}, {index}"), &[&base]);
        let value = self.function.emit(Type::I32, format_args!("load i32, {address}, align 4"), &[&address]);
        self.function.keep(value);
    }

    /// A uniform, loop-invariant division or load that would fault if it ran when its guard says no.
    pub(super) fn guarded_fault(&mut self) {
        const FAR_SHIFT: u32 = 24;
        let is_safe = self.agreed_number(2);
        let mut guard = self.function.compare_with("ne", &is_safe, 0);
        if self.choices.chance(60) {
            let other = self.condition();
            guard = self.function.binary("and", &guard, &other);
        }
        let mut end = self.target();
        let (fails, label) = (self.function.binary_with("xor", &guard, 1), self.edge_to(&mut end));
        self.leave_if(&fails, &label);
        let result = if self.choices.chance(40) {
            self.function.binary(self.choices.pick(&["udiv", "srem"]), &Value::new(Type::I32, "%uniform"), &is_safe)
        } else {
            let is_far = self.function.binary_with("xor", &is_safe, 1);
            let index = self.function.binary_with("shl", &is_far, FAR_SHIFT);
            let address = self.element_address(&input(), Type::I32, &index);
            self.function.emit(Type::I32, format_args!("load i32, {address}, align 4"), &[&address])
        };
        self.observe(&result);
        self.go_to(&mut end);
        self.join(end);
    }

    /// A uniform branch out of a loop, which only some lanes come to on each trip.
    pub(super) fn staggered_exit(&mut self, counter: &Value, first: &Value, end: &mut Target) {
        let is_divergent = |value: &Value| value.ty == Type::I32 && !value.is_uniform && !value.is_tainted;
        let Some(own) = self.existing(is_divergent) else { return };
        let trip = self.function.resize(counter, 32, false);
        let sum = self.function.binary("add", &own, &trip);
        let (passes_by, mut rest) = (self.function.resize(&sum, 1, false), self.target());
        let label = self.edge_to(&mut rest);
        self.leave_if(&passes_by, &label);
        self.observe(&sum);
        let (leaves, label) = (self.function.compare("ne", counter, first), self.edge_to(end));
        self.leave_if(&leaves, &label);
        self.go_to(&mut rest);
        self.join(rest);
    }
}
