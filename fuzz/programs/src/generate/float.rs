//! Float arithmetic. A clean float may be a quiet NaN of any sign and payload, so its bits are read with care.

use super::types::{Element, Type};
use super::writer::{Value, word};
use super::{Features, Generator};

impl Generator<'_> {
    pub(super) fn float_operation(&mut self) {
        let ty = self.type_where(Type::is_float, Type::FLOAT);
        let (left, right) = (self.signed_operand(ty, Self::variable), self.signed_operand(ty, Self::operand));
        let result = match self.choices.below(16) {
            0 | 1 => {
                let addend = self.signed_operand(ty, Self::operand);
                let name = if self.function.allows_taint { "fmuladd" } else { "fma" };
                self.overloaded(name, &[&left, &right, &addend]).tainted_if(self.function.allows_taint)
            }
            2 | 3 => self.extremum(&left, &right),
            4 | 5 => return self.exact_expression(ty),
            6 if self.has(Features::DIVISION) => self.function.binary("fdiv", &left, &right),
            7 if self.has(Features::DIVISION) => self.overloaded("sqrt", &[&left]),
            8..=10 if self.has(Features::RARE_INTRINSICS) => self.rare_float_operation(&left, &right),
            _ => {
                let flags = if self.function.allows_taint {
                    self.choices.pick(&[" nnan", " ninf", " nsz", " nnan ninf nsz"])
                } else {
                    ""
                };
                let operator = format!("{}{flags}", self.choices.pick(&["fadd", "fmul", "fsub"]));
                self.function.binary(&operator, &left, &right).tainted_if(!flags.is_empty())
            }
        };
        self.function.keep(result.tainted_if(self.flushes_denormals));
    }

    /// An operand with the modifiers that instructions can absorb.
    fn signed_operand(&mut self, ty: Type, choose: fn(&mut Self, Type) -> Value) -> Value {
        let mut value = choose(self, ty);
        if self.choices.chance(15) {
            value = self.overloaded("fabs", &[&value]);
        }
        if self.choices.chance(15) {
            value = self.function.emit(ty, format_args!("fneg {value}"), &[&value]);
        }
        value
    }

    fn extremum(&mut self, left: &Value, right: &Value) -> Value {
        let ty = left.ty;
        let names = self.choices.pick(&[
            ["minnum", "maxnum"],
            ["maxnum", "minnum"],
            ["minimum", "maximum"],
            ["maximum", "minimum"],
            ["minimumnum", "maximumnum"],
        ]);
        let mut result = self.overloaded(names[0], &[left, right]);
        if self.choices.chance(40) {
            // A clamp, or a median of three.
            let bound = self.operand(ty);
            result = self.overloaded(names[1], &[&result, &bound]);
        }
        if !matches!(names[0], "minnum" | "maxnum") {
            return result;
        }
        // Either zero may come out; adding +0 makes both +0.
        if self.function.allows_taint {
            result.tainted_if(true)
        } else {
            self.function.binary("fadd", &result, &Value::new(ty, ty.real(0.0)))
        }
    }

    /// Fast-math arithmetic on small whole numbers, where every allowed rewriting gives the same result.
    fn exact_expression(&mut self, ty: Type) {
        let [a, b, c] = [0; 3].map(|_| {
            let source = self.clean_variable(ty.with_width(32));
            let small = self.function.binary_with("ashr", &source, if ty.width() == 16 { 31 } else { 29 });
            self.function.cast("sitofp", &small, ty)
        });
        let flags = self.choices.pick(&["contract", "fast", "reassoc nsz", "contract nnan"]);
        let factor =
            if self.choices.chance(30) { Value::new(ty, ty.real(self.choices.pick(&[2.0, -1.0, 1.0]))) } else { b };
        let product = self.function.binary(&format!("fmul {flags}"), &a, &factor);
        let (left, right) = if self.choices.chance(50) { (&product, &c) } else { (&c, &product) };
        let sum = self.function.binary(&format!("{} {flags}", self.choices.pick(&["fadd", "fsub"])), left, right);
        let whole = self.function.cast("fptosi", &sum, ty.with_width(32));
        self.function.keep(whole);
    }

    fn rare_float_operation(&mut self, left: &Value, right: &Value) -> Value {
        let ty = left.ty;
        let name = self.choices.pick(&[
            "floor",
            "ceil",
            "trunc",
            "rint",
            "round",
            "canonicalize",
            "copysign",
            "ldexp",
            "class",
            "frexp",
            "fmed3",
            "mixed",
        ]);
        match name {
            "copysign" => {
                let sign = self.without_nans(right);
                self.overloaded(name, &[left, &sign])
            }
            "ldexp" => {
                let exponent = self.operand(ty.with_width(32));
                let exponent = self.function.binary_with("ashr", &exponent, self.choices.pick(&[28, 23, 20, 0]));
                self.intrinsic(&format!("ldexp.{}.{}", ty.suffix(), exponent.ty.suffix()), ty, &[left, &exponent])
            }
            "class" => {
                let classes = word(self.choices.below(1 << 10));
                self.intrinsic(&format!("is.fpclass.{}", ty.suffix()), ty.with_width(1), &[left, &classes])
            }
            "frexp" => {
                let exponents = ty.with_width(32);
                let pair_type = format!("{{ {ty}, {exponents} }}");
                let call =
                    self.intrinsic_call(&format!("frexp.{}.{}", ty.suffix(), exponents.suffix()), &pair_type, &[left]);
                let (pair, member) = (self.function.emit(ty, call, &[left]), self.choices.below(2));
                let text = format!("extractvalue {pair_type} {}, {member}", pair.text);
                self.function.emit([ty, exponents][member as usize], text, &[&pair]).tainted_if(member == 1)
            }
            "fmed3" if ty == Type::FLOAT => {
                let third = self.operand(ty);
                self.overloaded("amdgcn.fmed3", &[left, right, &third]).tainted_if(true)
            }
            "fmed3" | "mixed" => self.mixed_precision_fma(ty.lanes),
            _ => self.overloaded(name, &[left]),
        }
    }

    fn mixed_precision_fma(&mut self, lanes: u32) -> Value {
        let (half, float) = (Type::of(Element::Half).with_lanes(lanes), Type::FLOAT.with_lanes(lanes));
        let [a, b, c] = [0; 3].map(|_| {
            let ty = self.choices.pick(&[half, half, float]);
            let operand = self.variable(ty);
            self.function.cast("fpext", &operand, float)
        });
        self.overloaded("fma", &[&a, &b, &c])
    }

    /// The value with a number in place of any NaN, so that all its bits are specified.
    pub(super) fn without_nans(&mut self, value: &Value) -> Value {
        let is_nan = self.function.compare("uno", value, value);
        self.function.select(&is_nan, &Value::new(value.ty, value.ty.real(1.5)), value)
    }

    pub(super) fn float_from_bits(&mut self, bits: &Value, ty: Type) -> Value {
        let value = self.function.cast("bitcast", bits, ty);
        if self.function.allows_taint {
            value.tainted_if(true)
        } else {
            self.without_nans(&value).tainted_if(self.flushes_denormals)
        }
    }

    pub(super) fn float_to_integer(&mut self, source: &Value, to: Type, signed: bool) -> Value {
        let (from, operator) = (source.ty, if signed { "fptosi" } else { "fptoui" });
        if self.function.allows_taint {
            let operator = if from.width() == to.width() && self.choices.chance(50) { "bitcast" } else { operator };
            return self.function.cast(operator, source, to).tainted_if(true);
        }
        if self.choices.chance(40) {
            return self.intrinsic(&format!("{operator}.sat.{}.{}", to.suffix(), from.suffix()), to, &[source]);
        }
        let exponent = (to.width() - u32::from(signed)).min(if from.element == Element::Half { 15 } else { 127 });
        let magnitude = self.overloaded("fabs", &[source]);
        let fits = self.function.compare("olt", &magnitude, &Value::new(from, from.real(2f64.powi(exponent as i32))));
        let whole = self.function.cast(operator, if signed { source } else { &magnitude }, to);
        self.function.select(&fits, &whole, &Value::new(to, to.number(5)))
    }
}
