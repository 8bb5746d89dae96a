//! Loads, stores and atomics. A work-item writes only what is its own, or combines into cells in any order.

use std::ops::Range;

use super::types::{CONSTANT, Element, FLAT, GLOBAL, LOCAL, PRIVATE, Type};
use super::writer::{Value, word};
use super::{Features, Generator};

pub const RECORD_BYTES: u32 = 256;
/// A record starts with the checksum and the cell for exchanges; after the slots come integers for any use.
pub const SLOTS: Range<u32> = 16..192;
const OWN_WORDS: u32 = (RECORD_BYTES - SLOTS.end) / 4;
const INPUT_BYTES: u32 = 4096;
const MOST_ITEMS: u32 = 70;
const COMBINING_OPERATIONS: [&str; 8] = ["add", "and", "or", "xor", "max", "min", "umax", "umin"];

/// Memory whose elements are all clean. An array of `i32` may be accessed as any plain data.
#[derive(Clone)]
pub struct Array {
    /// Aligned to 16.
    pub base: Value,
    pub element: Type,
    pub length: u32,
    pub is_writable: bool,
}

/// The work-item's record.
pub fn record() -> Value {
    Value::new(Type::pointer(GLOBAL), "%record").divergent()
}

/// The buffer that all read and none writes.
pub fn input() -> Value {
    Value::new(Type::pointer(GLOBAL), "%input")
}

impl Generator<'_> {
    pub(super) fn element_address(&mut self, base: &Value, element: Type, index: &Value) -> Value {
        let flags = self.choices.pick(&["inbounds ", "", "inbounds nuw "]);
        let index = if self.choices.chance(50) {
            self.function.resize(index, 64, self.choices.chance(50))
        } else {
            index.clone()
        };
        self.function.emit(base.ty, format_args!("getelementptr {flags}{element}, {base}, {index}"), &[base, &index])
    }

    /// Adds the arrays that the features ask for, at the start of a function.
    pub(super) fn add_arrays(&mut self) {
        let base = self.element_address(&record(), Type::int(8), &word(SLOTS.end));
        self.function.arrays.insert(0, Array { base, element: Type::I32, length: OWN_WORDS, is_writable: true });
        if self.has(Features::PRIVATE_MEMORY) {
            let allocations: Vec<Array> = (0..self.choices.between(1, 3)).map(|_| self.allocate()).collect();
            allocations.into_iter().for_each(|array| self.add_filled(array));
        }
        if self.has(Features::LOCAL_MEMORY) && self.function.result.is_none() {
            self.declarations.insert(format!(
                "@own = internal addrspace(3) global [{} x [8 x i32]] poison, align 16",
                self.group_size
            ));
            let text = "getelementptr inbounds [8 x i32], ptr addrspace(3) @own, i32 %item";
            let base = self.function.emit(Type::pointer(LOCAL), text, &[]).divergent();
            self.add_filled(Array { base, element: Type::I32, length: 8, is_writable: true });
        }
        if self.function.result.is_none() && self.choices.chance(15) {
            let linkage = self.choices.pick(&["internal", "protected"]);
            self.declarations.insert(format!(
                "@rows = {linkage} addrspace(1) global [{MOST_ITEMS} x [4 x i32]] zeroinitializer, align 16"
            ));
            let text = "getelementptr inbounds [4 x i32], ptr addrspace(1) @rows, i32 %index";
            let base = self.function.emit(Type::pointer(GLOBAL), text, &[]).divergent();
            self.function.arrays.push(Array { base, element: Type::I32, length: 4, is_writable: true });
        }
        if self.choices.chance(15) {
            let (name, element) =
                (format!("@table{}", self.callees.len()), self.type_where(Type::is_number, Type::I32));
            let entries = [0; 5].map(|_| self.constant(element).to_string()).join(", ");
            self.declarations
                .insert(format!("{name} = internal addrspace(4) constant [5 x {element}] [{entries}], align 16"));
            self.function.arrays.push(Array {
                base: Value::new(Type::pointer(CONSTANT), name),
                element,
                length: 5,
                is_writable: false,
            });
        }
        if self.has(Features::POINTERS) {
            (0..3).for_each(|_| self.take_pointer());
        }
    }

    fn allocate(&mut self) -> Array {
        let element = if self.choices.chance(50) { self.choices.pick(&self.palette) } else { Type::I32 };
        let length = self.choices.pick(if element == Type::I32 { &[4, 8, 1, 6, 40] } else { &[1, 1, 2, 3, 4] });
        let mut text =
            format!("alloca [{length} x {element}], align {}, addrspace(5)", self.choices.pick(&[16, 16, 16, 64]));
        if self.choices.chance(8) {
            let count = self.agreed_number(3);
            let count = self.function.binary_with("add", &count, length);
            text = format!("alloca {element}, {count}, align 16, addrspace(5)");
        }
        Array {
            base: self.function.emit(Type::pointer(PRIVATE), text, &[]).divergent(),
            element,
            length,
            is_writable: true,
        }
    }

    fn add_filled(&mut self, array: Array) {
        if array.element == Type::I32 && (array.length > 8 || self.choices.chance(40)) {
            self.fill_or_copy(&array.base, 4 * array.length);
        } else {
            for index in 0..array.length {
                let address = self.element_address(&array.base, array.element, &word(index));
                self.store(array.element, &address, 1);
            }
        }
        self.function.arrays.push(array);
    }

    fn take_pointer(&mut self) {
        let is_roomy = |array: &&Array| array.is_writable && array.element == Type::I32 && array.length >= 4;
        let array = self.choices.pick(&self.function.arrays.iter().filter(is_roomy).collect::<Vec<_>>()).clone();
        let index = self.index_below(array.length - 3);
        let mut pointer = self.element_address(&array.base, Type::I32, &index);
        if self.choices.chance(50) {
            pointer = self.function.cast("addrspacecast", &pointer, Type::pointer(FLAT));
        }
        self.function.keep(pointer);
    }

    /// A number from the input buffer.
    pub(super) fn load_input(&mut self, ty: Type) -> Value {
        if !ty.is_plain_data() {
            let bits = self.load_input(ty.with_width(ty.width().next_multiple_of(8)));
            return if ty.is_int() {
                self.function.resize(&bits, ty.width(), false)
            } else if self.choices.chance(50) {
                self.float_from_bits(&bits, ty)
            } else {
                let small = self.function.binary_with("srem", &bits, 100);
                self.function.cast("sitofp", &small, ty)
            };
        }
        let whole = Array { base: input(), element: Type::I32, length: INPUT_BYTES / 4, is_writable: false };
        let (address, align) = self.place_for(&whole, ty);
        self.load(ty, &address, align)
    }

    /// An address in an array of `i32` where a `ty` fits, and its alignment.
    fn place_for(&mut self, array: &Array, ty: Type) -> (Value, u32) {
        let step = self.choices.pick(&[16, 4, 8, 16, 1, 2]).min(ty.bytes());
        let (unit, places) = (Type::int(8 * step), (4 * array.length - ty.bytes()) / step + 1);
        let variable_places = 1 << self.choices.pick(&[places, places.div_ceil(2)]).ilog2();
        let index = self.index_below(variable_places);
        let offset = word(self.choices.below(places - variable_places + 1));
        if self.choices.chance(30) {
            let index = self.function.binary(self.choices.pick(&["add", "add nsw", "add nuw nsw"]), &index, &offset);
            return (self.element_address(&array.base, unit, &index), step);
        }
        let address = self.element_address(&array.base, unit, &index);
        (if self.choices.chance(50) { self.element_address(&address, unit, &offset) } else { address }, step)
    }

    fn load(&mut self, ty: Type, address: &Value, align: u32) -> Value {
        let volatile = if self.choices.chance(3) { "volatile " } else { "" };
        self.function.emit(ty, format_args!("load {volatile}{ty}, {address}, align {align}"), &[address])
    }

    fn store(&mut self, ty: Type, address: &Value, align: u32) {
        let value = if self.choices.chance(20) { self.constant(ty) } else { self.clean_variable(ty) };
        let value = if value.is_tainted { self.constant(ty) } else { value };
        self.function.line(format_args!("store {value}, {address}, align {align}"));
    }

    pub(super) fn memory_access(&mut self) {
        let array = self.choices.pick(&self.function.arrays);
        let pointer =
            self.existing(|value| value.ty.is_pointer() && !value.is_tainted).filter(|_| self.choices.chance(50));
        let is_writable = pointer.is_some() || array.is_writable;
        let room = if pointer.is_some() { 16 } else { 4 * array.length };
        let mut ty = self.type_where(|ty| ty.is_plain_data() && ty.bytes() <= room, Type::I32);
        let (address, align) = match (pointer, self.choices.below(8)) {
            (_, 0) if self.has(Features::POINTERS) => return self.take_pointer(),
            (Some(pointer), 1) => {
                let bytes = self.choices.between(1, room);
                return self.fill_or_copy(&pointer, bytes);
            }
            (Some(pointer), _) => (pointer, ty.bytes().min(4)),
            (None, 1 | 2) if array.element == Type::I32 => return self.access_neighbours(&array),
            (None, 3 | 4) if array.element == Type::I32 => self.place_for(&array, ty),
            (None, _) => {
                let index = self.index_below(array.length);
                ty = array.element;
                (self.element_address(&array.base, ty, &index), ty.bytes().min(4))
            }
        };
        self.load_or_store(ty, &address, align, is_writable);
    }

    fn load_or_store(&mut self, ty: Type, address: &Value, align: u32, is_writable: bool) {
        if is_writable && self.choices.chance(50) {
            return self.store(ty, address, align);
        }
        let value = self.load(ty, address, align);
        self.function.keep(value);
    }

    /// An access whose address is linear in a loop's counter.
    pub(super) fn strided_access(&mut self) {
        let counter = self.choices.pick(&self.function.counters);
        let (ty, base, stride) = match self.choices.below(3) {
            0 => (Type::int(8), self.function.arrays[0].base.clone(), 1),
            _ => (Type::I32, input(), self.choices.pick(&[1, 2, 3, 8])),
        };
        let flags = self.choices.pick(&["", " nsw", " nuw nsw"]);
        let mut index = self.function.binary_with(&format!("mul{flags}"), &counter, stride);
        if base == input() {
            let start = self.index_below(256);
            let start = self.function.resize(&start, counter.ty.width(), false);
            index = self.function.binary(&format!("add{flags}"), &index, &start);
        }
        let address = self.element_address(&base, ty, &index);
        self.load_or_store(ty, &address, ty.bytes(), base != input());
    }

    /// Accesses that could be merged, unless one between them forbids it.
    fn access_neighbours(&mut self, array: &Array) {
        let ty = Type::int(self.choices.pick(&[32, 32, 16, 8]));
        let length = (4 * array.length / ty.bytes()).min(6);
        let (first, is_writable) = (self.choices.below(length), array.is_writable && self.choices.chance(70));
        for step in 0..self.choices.between(2, 6) {
            let index = (first + step) % length;
            let address = self.element_address(&array.base, ty, &word(index));
            self.load_or_store(ty, &address, 1 << (index * ty.bytes()).trailing_zeros().min(4), is_writable);
        }
    }

    /// Overwrites all of `bytes` bytes, by a call whose length may or may not be a constant.
    fn fill_or_copy(&mut self, destination: &Value, bytes: u32) {
        let name = self.choices.pick(&["memset", "memcpy", "memmove"]);
        let (source, suffix) = match name {
            "memset" => (self.clean_variable(Type::int(8)), String::new()),
            _ => {
                let offset = self.index_below(256);
                (self.element_address(&input(), Type::int(8), &offset), format!(".p{GLOBAL}"))
            }
        };
        let (name, volatile) =
            (format!("{name}.{}{suffix}.i32", destination.ty.suffix()), Value::new(Type::I1, "false"));
        let call = self.intrinsic_call(&name, "void", &[destination, &source, &word(bytes), &volatile]);
        self.function.line(call);
        if bytes > 4 && self.choices.chance(25) {
            let (overlapping, length) =
                (self.element_address(destination, Type::int(8), &word(3)), self.index_below(bytes - 2));
            let (to, from) =
                if self.choices.chance(50) { (&overlapping, destination) } else { (destination, &overlapping) };
            let call = self.intrinsic_call(
                &format!("memmove.{0}.{0}.i32", to.ty.suffix()),
                "void",
                &[to, from, &length, &volatile],
            );
            self.function.line(call);
        }
    }

    pub(super) fn atomic(&mut self) {
        let scope = self.choices.pick(&["syncscope(\"agent\") ", "", "syncscope(\"workgroup\") "]);
        let order = format!("{scope}{}", self.choices.pick(&["monotonic", "seq_cst", "acquire"]));
        let ty = Type::int(self.choices.pick(&[32, 32, 32, 64, 16, 8]));
        let value = self.clean_variable(ty);
        if ty == Type::I32 && self.function.result.is_none() && self.choices.chance(40) {
            let cell = self.choices.below(COMBINING_OPERATIONS.len() as u32);
            let address = self.element_address(&Value::new(Type::pointer(GLOBAL), "%shared"), ty, &word(cell));
            let text = format!(
                "atomicrmw {} {address}, {value} syncscope(\"agent\") monotonic",
                COMBINING_OPERATIONS[cell as usize]
            );
            self.function.emit(ty, text, &[&value]);
            return;
        }
        let is_suitable =
            |array: &&Array| array.is_writable && array.element == Type::I32 && array.base.ty != Type::pointer(PRIVATE);
        let array = self.choices.pick(&self.function.arrays.iter().filter(is_suitable).collect::<Vec<_>>()).clone();
        let index = self.index_below(4 * array.length / ty.bytes());
        let mut address = self.element_address(&array.base, ty, &index);
        if self.has(Features::POINTERS) && self.choices.chance(30) {
            address = self.function.cast("addrspacecast", &address, Type::pointer(FLAT));
        }
        if ty.width() >= 32 && self.has(Features::FLOATS) && self.choices.chance(40) {
            return self.float_atomic(&address, &value, &order);
        }
        let old = if self.choices.chance(20) {
            let current = self.load(ty, &address, ty.bytes());
            let expected = self.function.binary_with("or", &current, 1);
            let pair = self.function.emit(
                ty,
                format_args!("cmpxchg {address}, {expected}, {value} {order} monotonic"),
                &[&value],
            );
            let member = self.choices.below(2);
            let text = format!("extractvalue {{ {ty}, i1 }} {}, {member}", pair.text);
            self.function.emit([ty, Type::I1][member as usize], text, &[])
        } else {
            let others = ["xchg", "sub", "nand", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "add"];
            let operation = self.choices.pick([COMBINING_OPERATIONS, others].as_flattened());
            self.function.emit(ty, format_args!("atomicrmw {operation} {address}, {value} {order}"), &[&value])
        };
        self.function.keep(old.divergent());
    }

    /// Leaves the cell with a whole number's bits, since the other accesses take it for an integer.
    fn float_atomic(&mut self, address: &Value, seed: &Value, order: &str) {
        let ty = Type::of(if seed.ty.width() == 32 { Element::Float } else { Element::Double });
        let [first, second] = [(1000, 7), (77, 1)].map(|(modulus, low_bits)| {
            let small = self.function.binary_with("srem", seed, modulus);
            let nonzero = self.function.binary_with("or", &small, low_bits);
            self.function.cast("sitofp", &nonzero, ty)
        });
        self.function.line(format_args!("store {first}, {address}, align {}", ty.bytes()));
        let operation = self.choices.pick(&["fadd", "fsub", "fmax", "fmin", "fmaximum", "xchg"]);
        let old = self.function.emit(ty, format_args!("atomicrmw {operation} {address}, {second} {order}"), &[address]);
        self.function.keep(old);
    }
}
