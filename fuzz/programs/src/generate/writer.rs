//! The function that is being written: its blocks, and the values that may be used where the text now ends.

use std::fmt::{self, Write};
use std::rc::Rc;

use super::control::Target;
use super::memory::Array;
use super::types::Type;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// A name, or a constant.
    pub text: Rc<str>,
    pub ty: Type,
    /// May be poison or unspecified, beyond the sign and payload of a quiet NaN.
    pub is_tainted: bool,
    /// A guess, which only steers choices.
    pub is_uniform: bool,
}

impl Value {
    pub fn new(ty: Type, text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), ty, is_tainted: false, is_uniform: true }
    }

    pub fn tainted_if(self, condition: bool) -> Self {
        Self { is_tainted: self.is_tainted || condition, ..self }
    }

    pub fn divergent(self) -> Self {
        Self { is_uniform: false, ..self }
    }
}

/// With its type, as an operand is written.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.ty, self.text)
    }
}

/// What holds at one point of the function.
#[derive(Clone, Default)]
pub struct Scope {
    pub block: usize,
    /// The values that dominate the point, oldest first. Two points share those of their common prefix.
    pub values: Vec<Value>,
    pub checksum: Option<Value>,
}

/// What the constructs around a point allow.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The whole work-group comes here together.
    pub is_in_lockstep: bool,
    /// About how often the point may run.
    pub repeats: u32,
    pub depth: u32,
}

#[derive(Default)]
struct Block {
    /// Each phi's head, and its entries.
    phis: Vec<(String, Vec<String>)>,
    body: String,
}

#[derive(Default)]
pub struct Writer {
    blocks: Vec<Block>,
    names: u32,
    pub scope: Scope,
    pub context: Context,
    /// Where a jump may go. While there is any such place, it is not defined which lanes run together.
    pub targets: Vec<Target>,
    pub arrays: Vec<Array>,
    /// The counters of the enclosing loops, each an `i32` or `i64` below 64.
    pub counters: Vec<Value>,
    /// The values that nothing has used yet.
    pub unused: Vec<Rc<str>>,
    /// Values that are observed only before a return, and so stay in registers.
    pub held: Vec<Rc<str>>,
    /// `None` for the kernel.
    pub result: Option<Type>,
    pub is_convergent: bool,
    pub wants_uniform: bool,
    pub allows_taint: bool,
}

impl Writer {
    pub fn add_block(&mut self) -> usize {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    /// An instruction with no result.
    pub fn line(&mut self, text: impl fmt::Display) {
        writeln!(self.blocks[self.scope.block].body, "  {text}").expect("a string takes any text");
    }

    /// An instruction whose result is as tainted and as divergent as `sources`.
    pub fn emit(&mut self, ty: Type, text: impl fmt::Display, sources: &[&Value]) -> Value {
        let name = self.name();
        self.line(format_args!("{name} = {text}"));
        self.unused.retain(|unused| sources.iter().all(|source| source.text != *unused));
        Value {
            is_tainted: sources.iter().any(|source| source.is_tainted),
            is_uniform: sources.iter().all(|source| source.is_uniform),
            ..Value::new(ty, name)
        }
    }

    /// Offers a result to later instructions, and sees to it that it is observed.
    pub fn keep(&mut self, value: Value) {
        if value.text.starts_with('%') && !self.scope.values.contains(&value) {
            self.unused.push(value.text.clone());
            self.scope.values.push(value);
        }
    }

    /// A phi of the current block, with no entries yet.
    pub fn add_phi(&mut self, ty: Type) -> Value {
        let name = self.name();
        self.blocks[self.scope.block].phis.push((format!("{name} = phi {ty}"), Vec::new()));
        Value::new(ty, name)
    }

    /// Gives each phi of a block its entry for one edge.
    pub fn add_entries(&mut self, block: usize, from: usize, values: &[Value]) {
        assert_eq!(values.len(), self.blocks[block].phis.len());
        for ((_, entries), value) in self.blocks[block].phis.iter_mut().zip(values) {
            entries.push(format!("[ {}, %b{from} ]", value.text));
        }
    }

    pub fn binary(&mut self, operator: &str, left: &Value, right: &Value) -> Value {
        self.emit(left.ty, format_args!("{operator} {left}, {}", right.text), &[left, right])
    }

    pub fn binary_with(&mut self, operator: &str, left: &Value, right: impl Into<i128>) -> Value {
        self.binary(operator, left, &Value::new(left.ty, left.ty.number(right.into())))
    }

    pub fn compare(&mut self, predicate: &str, left: &Value, right: &Value) -> Value {
        let operator = if left.ty.is_float() { "fcmp" } else { "icmp" };
        self.emit(left.ty.with_width(1), format_args!("{operator} {predicate} {left}, {}", right.text), &[left, right])
    }

    pub fn compare_with(&mut self, predicate: &str, left: &Value, right: impl Into<i128>) -> Value {
        self.compare(predicate, left, &Value::new(left.ty, left.ty.number(right.into())))
    }

    pub fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        self.emit(
            if_true.ty,
            format_args!("select {condition}, {if_true}, {if_false}"),
            &[condition, if_true, if_false],
        )
    }

    /// Gives the value back if it has the type.
    pub fn cast(&mut self, operator: &str, value: &Value, ty: Type) -> Value {
        if value.ty == ty { value.clone() } else { self.emit(ty, format_args!("{operator} {value} to {ty}"), &[value]) }
    }

    pub fn resize(&mut self, value: &Value, width: u32, signed: bool) -> Value {
        let extension = if signed { "sext" } else { "zext" };
        self.cast(if width < value.ty.width() { "trunc" } else { extension }, value, value.ty.with_width(width))
    }

    pub fn extract(&mut self, vector: &Value, index: &Value) -> Value {
        self.emit(vector.ty.scalar(), format_args!("extractelement {vector}, {index}"), &[vector, index])
    }

    pub fn insert(&mut self, vector: &Value, element: &Value, index: &Value) -> Value {
        self.emit(vector.ty, format_args!("insertelement {vector}, {element}, {index}"), &[vector, element, index])
    }

    /// The body between its braces. `reversed` puts uses before definitions in the text.
    pub fn finish(self, reversed: bool) -> String {
        let mut blocks: Vec<_> =
            self.blocks.into_iter().enumerate().filter(|(_, block)| !block.body.is_empty()).collect();
        if reversed {
            blocks[1..].reverse();
        }
        let write = |(index, block): (usize, Block)| {
            let phis = block.phis.iter().map(|(head, entries)| format!("  {head} {}\n", entries.join(", ")));
            format!("b{index}:\n{}{}", phis.collect::<String>(), block.body)
        };
        blocks.into_iter().map(write).collect()
    }
}

/// An `i32` constant.
pub fn word(number: u32) -> Value {
    Value::new(Type::I32, Type::I32.number(number.into()))
}
