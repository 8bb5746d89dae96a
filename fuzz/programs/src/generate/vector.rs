//! The instructions that build vectors and structs and take them apart.

use super::Generator;
use super::types::{MEMBERS, Type};
use super::writer::{Value, word};

impl Generator<'_> {
    pub(super) fn vector_operation(&mut self) {
        let ty = self.type_where(|ty| ty.lanes > 1, Type::I32.with_lanes(2));
        let vector = self.variable(ty);
        let result = match self.choices.below(7) {
            0 | 1 => {
                let index = self.index_below(ty.lanes);
                self.function.extract(&vector, &index)
            }
            2 => {
                let (element, index) = (self.operand(ty.scalar()), self.index_below(ty.lanes));
                self.function.insert(&vector, &element, &index)
            }
            3 => (0..ty.lanes).fold(Value::new(ty, "poison"), |built, lane| {
                let element = self.operand(ty.scalar());
                self.function.insert(&built, &element, &word(lane))
            }),
            4 if ty.is_int() => {
                let name = self.choices.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]);
                self.intrinsic(&format!("vector.reduce.{name}.{}", ty.suffix()), ty.scalar(), &[&vector])
            }
            5 if ty.is_int() => {
                let widths: Vec<u32> =
                    [ty.bits(), 8, 16, 32, 64].into_iter().filter(|&width| ty.bits().is_multiple_of(width)).collect();
                let width = self.choices.pick(&widths);
                self.function.cast("bitcast", &vector, Type::int(width).with_lanes(ty.bits() / width))
            }
            _ => self.shuffle(&vector),
        };
        self.function.keep(result);
    }

    fn shuffle(&mut self, first: &Value) -> Value {
        let (ty, is_tainted) = (first.ty, self.function.allows_taint);
        let (second, lanes) = (self.operand(ty), self.choices.pick(&[ty.lanes, ty.lanes, 2, 4]));
        let lane = |_| {
            if is_tainted && self.choices.chance(20) {
                "i32 poison".into()
            } else {
                word(self.choices.below(2 * ty.lanes)).to_string()
            }
        };
        let mask = (0..lanes).map(lane).collect::<Vec<_>>().join(", ");
        let text = format!("shufflevector {first}, {second}, <{lanes} x i32> <{mask}>");
        self.function.emit(ty.with_lanes(lanes), text, &[first, &second]).tainted_if(is_tainted)
    }

    pub(super) fn aggregate_operation(&mut self) {
        let (whole, member) = (self.variable(Type::STRUCT), self.choices.pick(&MEMBERS));
        let result = if self.choices.chance(50) {
            self.insert_member(&whole, member)
        } else {
            self.extract_member(&whole, member)
        };
        self.function.keep(result);
    }

    pub(super) fn insert_member(&mut self, whole: &Value, (path, ty): (&str, Type)) -> Value {
        let member = self.operand(ty);
        self.function.emit(whole.ty, format_args!("insertvalue {whole}, {member}, {path}"), &[whole, &member])
    }

    pub(super) fn extract_member(&mut self, whole: &Value, (path, ty): (&str, Type)) -> Value {
        self.function.emit(ty, format_args!("extractvalue {whole}, {path}"), &[whole])
    }
}
