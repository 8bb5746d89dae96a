//! What is done with pointers beside loading and storing: comparisons, integer round trips and copies between arrays.

use super::Generator;
use super::memory::Array;
use super::types::{FLAT, Type};
use super::writer::{Value, word};

impl Generator<'_> {
    pub(super) fn pointer_operation(&mut self) {
        let Some(pointer) = self.existing(|value| value.ty.is_pointer() && !value.is_tainted) else { return };
        let (ty, integer) = (pointer.ty, Type::int(pointer.ty.width()));
        let result = match self.choices.below(5) {
            0 => {
                let other = self.clean_variable(ty);
                self.function.compare(self.choices.pick(&["eq", "ne"]), &pointer, &other)
            }
            1 => {
                let flat = self.function.cast("addrspacecast", &pointer, Type::pointer(FLAT));
                let name = self.choices.pick(&["amdgcn.is.shared", "amdgcn.is.private"]);
                self.intrinsic(name, Type::I1, &[&flat])
            }
            2 => {
                // Null must stay null in every address space.
                let (flat, condition) =
                    (self.function.cast("addrspacecast", &pointer, Type::pointer(FLAT)), self.condition());
                let null = Value::new(flat.ty, "null");
                let either = self.function.select(&condition, &flat, &null);
                let narrowed = self.function.cast("addrspacecast", &either, ty);
                let widened = self.function.cast("addrspacecast", &narrowed, flat.ty);
                self.function.compare("eq", &widened, &null)
            }
            3 => {
                let index = self.index_below(16);
                let further = self.element_address(&pointer, Type::int(8), &index);
                let is_further = self.function.compare("ugt", &further, &pointer);
                self.function.keep(is_further);
                let [end, start] = [&further, &pointer].map(|it| self.function.cast("ptrtoint", it, integer));
                self.function.binary("sub", &end, &start)
            }
            _ => {
                let address = self.function.cast("ptrtoint", &pointer, integer);
                let aligned = self.function.binary_with("and", &address, -4);
                self.function.cast("inttoptr", &aligned, ty)
            }
        };
        self.function.keep(result);
    }

    /// Copies bytes between two arrays of integers, or within one.
    pub(super) fn copy_between_arrays(&mut self) {
        let arrays: Vec<Array> =
            self.function.arrays.iter().filter(|it| it.element == Type::I32 && it.is_writable).cloned().collect();
        let [to, from] = [0; 2].map(|_| self.choices.pick(&arrays));
        let unit = self.choices.pick(&[4, 4, 1, 2]);
        let bytes = unit * self.choices.between(1, 4 * to.length.min(from.length) / unit);
        let [destination, source] = [&to, &from].map(|array| {
            let start = unit * self.choices.below((4 * array.length - bytes) / unit + 1);
            self.element_address(&array.base, Type::int(8), &word(start))
        });
        let name = if to.base == from.base { "memmove" } else { "memcpy" };
        let name = format!("{name}.{}.{}.i32", destination.ty.suffix(), source.ty.suffix());
        let (to_type, from_type) = (destination.ty, source.ty);
        self.declarations.insert(format!("declare void @llvm.{name}({to_type}, {from_type}, i32, i1)"));
        let (to, from) = (destination.text, source.text);
        let arguments = format!("{to_type} align {unit} {to}, {from_type} align {unit} {from}, i32 {bytes}, i1 false");
        self.function.line(format_args!("call void @llvm.{name}({arguments})"));
    }
}
