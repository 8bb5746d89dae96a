//! Integer arithmetic.

use super::types::Type;
use super::writer::Value;
use super::{Features, Generator};

impl Generator<'_> {
    pub(super) fn integer_operation(&mut self) {
        let ty = self.type_where(Type::is_int, Type::I32);
        let (mut left, mut right) = (self.variable(ty), self.operand(ty));
        if self.choices.chance(15) {
            (left, right) = (right, left);
        }
        let result = match self.choices.below(20) {
            0..=2 if ty.width() > 1 => self.shift(&left, &right),
            3..=5 if ty.width() > 1 && self.has(Features::DIVISION) => self.division(ty),
            6 | 7 => {
                let name = self.choices.pick(&["smin", "smax", "umin", "umax"]);
                self.overloaded(name, &[&left, &right])
            }
            8..=11 if ty.width() > 2 && self.has(Features::RARE_INTRINSICS) => self.rare_operation(&left, &right),
            12 | 13 if ty.width() >= 8 => self.narrow_operation(&left, &right),
            _ if self.function.allows_taint => {
                let operators =
                    ["add nsw", "add nuw", "sub nsw", "sub nuw", "mul nsw", "mul nuw", "or disjoint", "and", "or"];
                self.function.binary(self.choices.pick(&operators), &left, &right).tainted_if(true)
            }
            _ => self.function.binary(
                self.choices.pick(&["add", "sub", "mul", "and", "or", "xor", "add"]),
                &left,
                &right,
            ),
        };
        self.function.keep(result);
    }

    fn shift_amount(&mut self, source: &Value) -> Value {
        let ty = source.ty;
        if self.choices.chance(60) {
            let amount = if self.choices.chance(50) {
                self.choices.pick(&[1, 8, 16, 24, 32, ty.width() - 1])
            } else {
                self.choices.below(256)
            };
            return Value::new(ty, ty.number((amount % ty.width()).into()));
        }
        self.function.binary_with("and", source, (1 << ty.width().ilog2()) - 1)
    }

    fn shift(&mut self, value: &Value, amount: &Value) -> Value {
        let amount = self.shift_amount(amount);
        if self.function.allows_taint {
            let operator = self.choices.pick(&["shl nsw", "shl nuw", "lshr exact", "ashr exact"]);
            return self.function.binary(operator, value, &amount).tainted_if(true);
        }
        let shifted = self.function.binary(self.choices.pick(&["shl", "lshr", "ashr"]), value, &amount);
        match self.choices.below(6) {
            0 => {
                self.function.binary_with("and", &shifted, (1i128 << self.choices.below(value.ty.width().min(64))) - 1)
            }
            1 => self.shift(&shifted, &amount),
            _ => shifted,
        }
    }

    fn division(&mut self, ty: Type) -> Value {
        let (dividend, signed) = (self.clean_variable(ty), self.choices.chance(50));
        let divisor = if self.choices.chance(50) { self.constant(ty) } else { self.clean_variable(ty) };
        let mut is_unsafe = self.function.compare_with("eq", &divisor, 0);
        if signed {
            let is_minus_one = self.function.compare_with("eq", &divisor, -1);
            is_unsafe = self.function.binary("or", &is_unsafe, &is_minus_one);
        }
        let mut divisor = self.function.select(&is_unsafe, &Value::new(ty, ty.number(1)), &divisor);
        if ty.width() >= 8 && self.choices.chance(30) {
            divisor = Value::new(ty, ty.number(self.choices.pick(&[3, 7, 10, 2, 16, -2, -7, -128, 127])));
        }
        let operator = self.choices.pick(if signed { &["sdiv", "srem"] } else { &["udiv", "urem"] });
        self.function.binary(operator, &dividend, &divisor)
    }

    /// Arithmetic on few bits, whose flags hold and whose known bits invite narrower instructions.
    fn narrow_operation(&mut self, left: &Value, right: &Value) -> Value {
        let width = left.ty.width();
        let (bits, signed) = (self.choices.pick(&[8, 16, 23, 24, 25, 32, 4]).min(width - 2), self.choices.chance(50));
        let [left, right] = [left, right].map(|value| {
            if !signed {
                return self.function.binary_with("and", value, (1i128 << bits) - 1);
            }
            let raised = self.function.binary_with("shl", value, width - bits);
            self.function.binary_with("ashr", &raised, width - bits)
        });
        let product = if 2 * bits < width { "mul nsw" } else { "mul" };
        let sum = if signed { "add nsw" } else { "add nuw nsw" };
        let result = self.function.binary(self.choices.pick(&[product, sum, "sub nsw"]), &left, &right);
        if self.choices.chance(30) { self.function.binary_with("lshr", &result, bits) } else { result }
    }

    fn rare_operation(&mut self, left: &Value, right: &Value) -> Value {
        let ty = left.ty;
        let name = self.choices.pick(&[
            "uadd.sat",
            "sadd.sat",
            "usub.sat",
            "ssub.sat",
            "fshl",
            "fshr",
            "abs",
            "ctlz",
            "cttz",
            "ctpop",
            "bitreverse",
            "bswap",
            "ushl.sat",
            "sshl.sat",
            "ucmp",
            "scmp",
            "overflow",
            "overflow",
            "high",
            "amdgcn",
            "amdgcn",
        ]);
        match name {
            "fshl" | "fshr" => {
                let amount = self.operand(ty);
                let low = if self.choices.chance(40) { left } else { right };
                self.overloaded(name, &[left, low, &amount])
            }
            "abs" | "ctlz" | "cttz" => {
                let is_poison = self.function.allows_taint;
                self.overloaded(name, &[left, &Value::new(Type::I1, is_poison.to_string())]).tainted_if(is_poison)
            }
            "bswap" if ty.width().is_multiple_of(16) => self.overloaded(name, &[left]),
            "ctpop" | "bitreverse" => self.overloaded(name, &[left]),
            "ushl.sat" | "sshl.sat" => {
                let amount = self.shift_amount(right);
                self.overloaded(name, &[left, &amount])
            }
            "ucmp" | "scmp" => self.overloaded(&format!("{name}.{}", ty.suffix()), &[left, right]),
            "amdgcn" if ty == Type::I32 => self.machine_operation(left, right),
            "overflow" | "amdgcn" | "bswap" => self.with_overflow(left, right),
            "high" => {
                let signed = self.choices.chance(50);
                let [left, right] = [left, right].map(|value| self.function.resize(value, 2 * ty.width(), signed));
                let product = self.function.binary("mul", &left, &right);
                let high = self.function.binary_with("lshr", &product, ty.width());
                self.function.resize(&high, ty.width(), false)
            }
            _ => self.overloaded(name, &[left, right]),
        }
    }

    fn with_overflow(&mut self, left: &Value, right: &Value) -> Value {
        let (ty, name) = (left.ty, self.choices.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
        let pair_type = format!("{{ {ty}, {} }}", ty.with_width(1));
        let call = self.intrinsic_call(&format!("{name}.with.overflow.{}", ty.suffix()), &pair_type, &[left, right]);
        let pair = self.function.emit(ty, call, &[left, right]);
        let overflows =
            self.function.emit(ty.with_width(1), format_args!("extractvalue {pair_type} {}, 1", pair.text), &[&pair]);
        self.function.keep(overflows);
        self.function.emit(ty, format_args!("extractvalue {pair_type} {}, 0", pair.text), &[&pair])
    }

    fn machine_operation(&mut self, left: &Value, right: &Value) -> Value {
        let name = self.choices.pick(&[
            "ubfe.i32",
            "sbfe.i32",
            "perm",
            "alignbyte",
            "sad.u8",
            "lerp",
            "mul.u24.i32",
            "mul.i24.i32",
            "mulhi.u24",
            "mulhi.i24",
        ]);
        let third = self.operand(Type::I32);
        let arguments = [left, right, &third];
        self.intrinsic(&format!("amdgcn.{name}"), Type::I32, &arguments[..if name.starts_with("mul") { 2 } else { 3 }])
    }
}
