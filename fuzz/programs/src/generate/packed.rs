//! The shapes that selection packs: lanes of 16 bits, fields of a word, and floats that are narrowed.

use super::types::{Element, Type};
use super::writer::{Value, word};
use super::{Features, Generator};

impl Generator<'_> {
    pub(super) fn packed_operation(&mut self) {
        self.one_of(&[
            (3, Self::short_lanes),
            (3, Self::field_operands),
            (self.weight(Features::FLOATS, 3), Self::twin_operations),
            (self.weight(Features::FLOATS, 2), Self::rearranged_floats),
            (self.weight(Features::FLOATS, 3), Self::mixed_widths),
        ]);
    }

    /// The lanes of a pair in any order, one of them perhaps twice.
    fn rearranged(&mut self, pair: &Value) -> Value {
        let [low, high] = self.choices.pick(&[[0, 1], [0, 1], [0, 0], [1, 1], [1, 0]]);
        let text = format!("shufflevector {pair}, {pair}, <2 x i32> <i32 {low}, i32 {high}>");
        self.function.emit(pair.ty, text, &[pair])
    }

    fn pair_of(&mut self, lanes: &[Value; 2]) -> Value {
        let low = self.function.insert(&Value::new(lanes[0].ty.with_lanes(2), "poison"), &lanes[0], &word(0));
        self.function.insert(&low, &lanes[1], &word(1))
    }

    fn short_lanes(&mut self) {
        let ty = Type::int(16).with_lanes(2);
        let bits = self.variable(Type::I32);
        let (left, right) = (self.function.cast("bitcast", &bits, ty), self.operand(ty));
        let right = self.rearranged(&right);
        let result = match self.choices.pick(&["add", "sub", "mul", "shift", "multiply-add", "intrinsic", "intrinsic"])
        {
            "shift" => {
                let amount = self.function.binary_with("and", &right, 15);
                self.function.binary(self.choices.pick(&["shl", "lshr", "ashr"]), &left, &amount)
            }
            "multiply-add" => {
                let (product, addend) = (self.function.binary("mul", &left, &right), self.operand(ty));
                self.function.binary("add", &product, &addend)
            }
            "intrinsic" => {
                let name = self
                    .choices
                    .pick(&["smin", "smax", "umin", "umax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"]);
                self.overloaded(name, &[&left, &right])
            }
            operator => self.function.binary(operator, &left, &right),
        };
        let bits = self.function.cast("bitcast", &result, Type::I32);
        self.function.keep(bits);
    }

    fn field_operands(&mut self) {
        let [left, right] = [0; 2].map(|_| {
            let (whole, width) = (self.variable(Type::I32), self.choices.pick(&[8, 16]));
            let shifted = self.function.binary_with("lshr", &whole, width * self.choices.below(32 / width));
            let field = self.function.resize(&shifted, width, false);
            self.function.resize(&field, 32, self.choices.chance(40))
        });
        let right = if self.choices.chance(30) { self.operand(Type::I32) } else { right };
        let result = match self.choices.pick(&["add", "sub", "mul", "xor", "slt", "ugt"]) {
            predicate @ ("slt" | "ugt") => self.function.compare(predicate, &left, &right),
            operator => self.function.binary(operator, &left, &right),
        };
        self.function.keep(result);
    }

    fn packable_float(&mut self) -> Type {
        self.choices.pick(&[Type::of(Element::Half), Type::of(Element::Half), Type::FLOAT])
    }

    fn exact_arithmetic(&mut self, operator: &str, operands: &[Value; 3]) -> Value {
        let result = match operator {
            "fma" => self.overloaded(operator, &operands.each_ref()),
            _ => self.function.binary(operator, &operands[0], &operands[1]),
        };
        result.tainted_if(self.flushes_denormals)
    }

    fn perhaps_negated(&mut self, value: Value) -> Value {
        if self.choices.chance(20) {
            self.function.emit(value.ty, format_args!("fneg {value}"), &[&value])
        } else {
            value
        }
    }

    /// The same chain of operations on two scalars, whose results make a pair.
    fn twin_operations(&mut self) {
        let ty = self.packable_float().with_lanes(2);
        let lanes = |this: &mut Self| {
            let pair = this.operand(ty);
            let pair = this.rearranged(&pair);
            [0, 1].map(|lane| {
                let scalar = this.function.extract(&pair, &word(lane));
                this.perhaps_negated(scalar)
            })
        };
        let mut results = lanes(self);
        for _ in 0..self.choices.between(1, 3) {
            let (operator, factors, addends) =
                (self.choices.pick(&["fadd", "fsub", "fmul", "fma"]), lanes(self), lanes(self));
            results = [0, 1].map(|lane| {
                self.exact_arithmetic(operator, &[&results, &factors, &addends].map(|operand| operand[lane].clone()))
            });
        }
        let pair = self.pair_of(&results);
        self.function.keep(pair);
    }

    fn rearranged_floats(&mut self) {
        let ty = self.packable_float().with_lanes(2);
        let operands = [Self::variable, Self::operand, Self::operand].map(|choose| {
            let pair = choose(self, ty);
            let pair = self.rearranged(&pair);
            self.perhaps_negated(pair)
        });
        let operator = self.choices.pick(&["fadd", "fsub", "fmul", "fma"]);
        let result = self.exact_arithmetic(operator, &operands);
        self.function.keep(result);
    }

    /// Arithmetic on floats that may come from halves, and whose two results are narrowed into a pair.
    fn mixed_widths(&mut self) {
        let half = Type::of(Element::Half);
        let results = [0; 2].map(|_| {
            let operands = [0; 3].map(|_| {
                let float = if self.choices.chance(40) {
                    self.operand(Type::FLOAT)
                } else {
                    let (pair, lane) = (self.variable(half.with_lanes(2)), word(self.choices.below(2)));
                    let narrow = self.function.extract(&pair, &lane);
                    self.function.cast("fpext", &narrow, Type::FLOAT)
                };
                self.perhaps_negated(float)
            });
            let operator = self.choices.pick(&["fadd", "fsub", "fmul", "fma", "fma"]);
            let result = self.exact_arithmetic(operator, &operands);
            self.function.cast("fptrunc", &result, half)
        });
        let pair = self.pair_of(&results);
        self.function.keep(pair);
    }
}
