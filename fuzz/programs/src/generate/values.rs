//! Finds or makes the operands of new instructions, and the instructions that work on any type.

use super::Generator;
use super::types::{Element, MEMBERS, Type};
use super::writer::{Scope, Value, word};

const INTEGER_PREDICATES: [&str; 10] = ["ult", "eq", "ne", "slt", "sgt", "ugt", "ule", "uge", "sle", "sge"];
const FLOAT_PREDICATES: [&str; 16] =
    ["olt", "ogt", "oeq", "ole", "oge", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true", "false"];

impl Generator<'_> {
    /// A type of the palette, or else `fallback`.
    pub(super) fn type_where(&mut self, test: impl Fn(Type) -> bool, fallback: Type) -> Type {
        let types: Vec<Type> = self.palette.iter().copied().filter(|&ty| test(ty)).collect();
        if types.is_empty() { fallback } else { self.choices.pick(&types) }
    }

    /// A type of the palette, or of a pointer in scope.
    pub(super) fn any_type(&mut self) -> Type {
        let pointer = self.existing(|value| value.ty.is_pointer()).filter(|_| self.choices.chance(20));
        pointer.map_or_else(|| self.choices.pick(&self.palette), |pointer| pointer.ty)
    }

    /// A clean constant. A denormal that may be flushed would not be one.
    pub(super) fn constant(&mut self, ty: Type) -> Value {
        Value::new(ty, ty.any_constant(&mut self.choices, !self.flushes_denormals))
    }

    /// A value in scope that suits the instruction that is being made.
    pub(super) fn existing(&mut self, test: impl Fn(&Value) -> bool) -> Option<Value> {
        let function = &self.function;
        let allowed =
            function.scope.values.iter().filter(|value| test(value) && (function.allows_taint || !value.is_tainted));
        let mut candidates: Vec<&Value> = allowed.collect();
        if function.wants_uniform && candidates.iter().any(|value| value.is_uniform) {
            candidates.retain(|value| value.is_uniform);
        }
        self.choices.pick_recent(&candidates).cloned()
    }

    /// A value that is seldom a constant.
    pub(super) fn variable(&mut self, ty: Type) -> Value {
        match self.existing(|value| value.ty == ty) {
            Some(value) if !ty.is_number() || !self.choices.chance(10) => value,
            _ => {
                let value = self.fresh(ty);
                self.function.keep(value.clone());
                value
            }
        }
    }

    pub(super) fn clean_variable(&mut self, ty: Type) -> Value {
        let allowed = std::mem::take(&mut self.function.allows_taint);
        let value = self.variable(ty);
        self.function.allows_taint = allowed;
        value
    }

    pub(super) fn operand(&mut self, ty: Type) -> Value {
        if ty.is_pointer() || !self.choices.chance(40) {
            self.variable(ty)
        } else if self.function.allows_taint && self.choices.chance(15) {
            Value::new(ty, self.choices.pick(&["poison", "undef"])).tainted_if(true)
        } else if self.function.allows_taint && self.flushes_denormals && ty.is_float() {
            Value::new(ty, ty.any_constant(&mut self.choices, true)).tainted_if(true)
        } else {
            self.constant(ty)
        }
    }

    /// A value for a phi's entry, where no instruction can be added.
    pub(super) fn incoming(&mut self, phi: &Value, scope: &Scope) -> Value {
        let suits = |value: &&Value| {
            value.ty == phi.ty
                && (phi.is_tainted || !value.is_tainted)
                && (value.is_uniform || !phi.is_uniform || phi.ty.is_pointer())
        };
        match self.choices.pick_recent(&scope.values.iter().filter(suits).collect::<Vec<_>>()) {
            _ if phi.is_tainted && self.choices.chance(25) => {
                Value::new(phi.ty, self.choices.pick(&["poison", "undef"]))
            }
            Some(value) if phi.ty.is_pointer() || !self.choices.chance(20) => value.clone(),
            _ => self.constant(phi.ty),
        }
    }

    fn fresh(&mut self, ty: Type) -> Value {
        if ty == Type::I1 {
            return self.test();
        }
        if ty == Type::STRUCT {
            return MEMBERS.iter().fold(Value::new(ty, "poison"), |whole, &member| self.insert_member(&whole, member));
        }
        match self.existing(|value| value.ty.is_number() && value.ty.lanes == ty.lanes && value.ty != ty) {
            Some(source) if self.choices.chance(50) => self.convert(&source, ty),
            _ => self.load_input(ty),
        }
    }

    /// An `i32` below `bound`.
    pub(super) fn index_below(&mut self, bound: u32) -> Value {
        if self.choices.chance(40) {
            return word(self.choices.below(bound));
        }
        let source = self.existing(|value| value.ty == Type::I32 && !value.is_tainted).unwrap_or(word(0));
        if bound.is_power_of_two() {
            self.function.binary_with("and", &source, bound - 1)
        } else {
            self.function.binary_with("urem", &source, bound)
        }
    }

    /// A clean `i1` that is likely to go both ways.
    pub(super) fn condition(&mut self) -> Value {
        self.function.wants_uniform = self.choices.chance(self.uniform_share);
        if self.choices.chance(40) {
            return self.clean_variable(Type::I1);
        }
        // Phis of booleans draw on these.
        let test = self.test();
        self.function.scope.values.push(test.clone());
        test
    }

    fn test(&mut self) -> Value {
        let source = self.existing(|value| value.ty == Type::I32 && !value.is_tainted).unwrap_or(word(0));
        let bits = self.function.binary_with("and", &source, self.choices.pick(&[1, 2, 3, 4, 7, 32, 48]));
        self.function.compare_with(self.choices.pick(&["eq", "ne"]), &bits, 0)
    }

    fn compare(&mut self, left: &Value, right: &Value) -> Value {
        let predicates: &[&str] = if left.ty.is_float() { &FLOAT_PREDICATES } else { &INTEGER_PREDICATES };
        self.function.compare(self.choices.pick(predicates), left, right)
    }

    pub(super) fn comparison(&mut self) {
        let ty = self.type_where(Type::is_number, Type::I32);
        let (left, right) = (self.variable(ty), self.operand(ty));
        let mut result = self.compare(&left, &right);
        if self.choices.chance(25) {
            // Two tests of one value, which may merge into a range test.
            let bound = self.operand(ty);
            let second = self.compare(&left, &bound);
            result = match self.choices.below(5) {
                0 => self.function.select(&result, &second, &Value::new(result.ty, result.ty.number(0))),
                1 => self.function.select(&result, &Value::new(result.ty, result.ty.number(1)), &second),
                _ => self.function.binary(self.choices.pick(&["and", "or", "xor"]), &result, &second),
            };
        }
        self.function.keep(result);
    }

    pub(super) fn selection(&mut self) {
        let ty = self.any_type();
        let (first, second) = (self.variable(ty), self.operand(ty));
        let condition = match self.choices.below(3) {
            0 if ty.is_number() => self.compare(&first, &second),
            1 => self.variable(ty.with_width(1)),
            _ => self.variable(Type::I1),
        };
        let (if_true, if_false) = if self.choices.chance(50) { (second, first) } else { (first, second) };
        let result = self.function.select(&condition, &if_true, &if_false);
        self.function.keep(result);
    }

    pub(super) fn conversion(&mut self) {
        let from = self.type_where(Type::is_number, Type::I32);
        let to =
            self.type_where(|to| to.is_number() && to.element != from.element, Type::int(8)).with_lanes(from.lanes);
        let source = self.variable(from);
        let result = self.convert(&source, to);
        self.function.keep(result);
    }

    /// Any conversion between two number types with the same lanes.
    pub(super) fn convert(&mut self, source: &Value, to: Type) -> Value {
        let (from, signed) = (source.ty, self.choices.chance(50));
        match (from.is_int(), to.is_int()) {
            _ if from == to => source.clone(),
            (true, true) if self.function.allows_taint && self.choices.chance(50) => {
                let operator = if to.width() < from.width() {
                    self.choices.pick(&["trunc nuw", "trunc nsw"])
                } else {
                    "zext nneg"
                };
                self.function.cast(operator, source, to).tainted_if(true)
            }
            (true, true) => self.function.resize(source, to.width(), signed),
            (true, false) if from.width() == to.width() && self.choices.chance(30) => self.float_from_bits(source, to),
            (true, false) => self.function.cast(if signed { "sitofp" } else { "uitofp" }, source, to),
            (false, true) => self.float_to_integer(source, to, signed),
            _ if from.width() == to.width() => {
                let wide = self.function.cast("fpext", source, Type::of(Element::Float).with_lanes(to.lanes));
                self.convert(&wide, to)
            }
            _ => self
                .function
                .cast(if to.width() < from.width() { "fptrunc" } else { "fpext" }, source, to)
                .tainted_if(self.flushes_denormals),
        }
    }

    /// Poison, or a frozen form of it, that no result depends on.
    pub(super) fn guarded_poison(&mut self) {
        let ty = self.type_where(|ty| ty.is_int() && ty.width() >= 8, Type::I32);
        let (value, amount, other) = (self.clean_variable(ty), self.clean_variable(ty), self.clean_variable(ty));
        let amount = self.function.binary_with("and", &amount, 2 * ty.width().next_power_of_two() - 1);
        let mut shifted = self.function.binary(self.choices.pick(&["shl", "lshr", "ashr"]), &value, &amount);
        let is_defined = self.function.compare_with("ult", &amount, ty.width());
        if self.choices.chance(50) {
            shifted = self.function.emit(ty, format_args!("freeze {shifted}"), &[&shifted]);
            if self.choices.chance(50) {
                // A frozen value is one value, whichever it is.
                let sum = self.function.binary("add", &shifted, &other);
                let difference = self.function.binary("sub", &sum, &shifted);
                self.function.keep(difference.tainted_if(true));
                let mask = self.function.resize(&is_defined, ty.width(), true);
                let masked = self.function.binary("and", &shifted, &mask);
                return self.function.keep(masked);
            }
        }
        let result = self.function.select(&is_defined, &shifted, &other);
        self.function.keep(result);
    }

    /// A call of an intrinsic, whose name is given without `llvm.`.
    pub(super) fn intrinsic(&mut self, name: &str, ty: Type, arguments: &[&Value]) -> Value {
        let call = self.intrinsic_call(name, &ty.to_string(), arguments);
        self.function.emit(ty, call, arguments)
    }

    /// The same, for one that is overloaded on the type of its first argument, and gives that.
    pub(super) fn overloaded(&mut self, name: &str, arguments: &[&Value]) -> Value {
        self.intrinsic(&format!("{name}.{}", arguments[0].ty.suffix()), arguments[0].ty, arguments)
    }

    /// Declares an intrinsic, and gives the text of a call.
    pub(super) fn intrinsic_call(&mut self, name: &str, result: &str, arguments: &[&Value]) -> String {
        let list = |text: fn(&Value) -> String| arguments.iter().copied().map(text).collect::<Vec<_>>().join(", ");
        self.declarations
            .insert(format!("declare {result} @llvm.{name}({})", list(|argument| argument.ty.to_string())));
        format!("call {result} @llvm.{name}({})", list(Value::to_string))
    }
}
