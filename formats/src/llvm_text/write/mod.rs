//! Writes a module as text that LLVM 22 accepts, and that reads back as the same module.
//!
//! Named types, intrinsic declarations, attribute groups and metadata nodes are collected while the rest is
//! printed, and numbered in the order of their first use.

/// Appends formatted text to a writer's output.
macro_rules! put {
    ($writer:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $writer.out.push_str(&text);
    }};
}

mod attributes;
mod calls;
mod constants;
mod globals;
mod graph;
mod instructions;
mod names;

use comber_core::{Function, GlobalKind, Globals, Module, Type, Value};
use hashbrown::HashMap;

pub use graph::write_graph;
use names::LocalNames;

const DATA_LAYOUT: &str = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-\
    p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-\
    v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9";

/// The module as LLVM IR.
pub fn write(module: &Module) -> String {
    let globals = &module.globals;
    let mut writer = Writer::new(globals);
    let mut order: Vec<_> = globals.ids().collect();
    order.sort_by_key(|&id| globals[id].position);
    let bodies: HashMap<_, _> = module.functions.iter().map(|function| (function.id, function)).collect();
    writer.out.push('\n');
    order.iter().for_each(|&id| writer.variable_or_alias(id));
    writer.retained_globals(&order);
    writer.out.truncate(writer.out.trim_end().len());
    if !writer.out.is_empty() {
        writer.out.push('\n');
    }
    for &id in &order {
        if let GlobalKind::Function(declaration) = &globals[id].kind {
            writer.function(id, declaration, bodies.get(&id).copied());
        }
    }
    writer.finish()
}

/// One definition as [`write`] prints it, without what it refers to.
pub fn write_function(globals: &Globals, function: &Function) -> String {
    let mut writer = Writer::new(globals);
    writer.function(function.id, globals.declaration_of(function), Some(function));
    writer.out
}

/// Prints instructions of one function, whose values it names once.
pub struct InstructionWriter<'a> {
    writer: Writer<'a>,
    body: Body<'a>,
}

impl<'a> InstructionWriter<'a> {
    pub fn new(globals: &'a Globals, function: &'a Function) -> Self {
        let writer = Writer::new(globals);
        Self { body: Body { function, names: LocalNames::new(globals, function) }, writer }
    }

    /// As [`write()`] prints it, with its indent and no final newline. One that LLVM lacks takes several lines.
    pub fn write(&mut self, inst: Value) -> String {
        self.writer.instruction(&self.body, inst);
        self.writer.out.pop();
        std::mem::take(&mut self.writer.out)
    }
}

/// Distinct pieces of text, numbered in the order of their first use.
#[derive(Default)]
struct Numbered {
    texts: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Numbered {
    fn number(&mut self, text: String) -> usize {
        *self.numbers.entry(text).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            self.texts.len() - 1
        })
    }
}

struct Writer<'a> {
    globals: &'a Globals,
    out: String,
    type_spellings: HashMap<Type, String>,
    named_types: Numbered,
    declarations: Numbered,
    attribute_groups: Numbered,
    nodes: Numbered,
}

/// The function being printed.
struct Body<'a> {
    function: &'a Function,
    names: LocalNames,
}

impl<'a> Writer<'a> {
    fn new(globals: &'a Globals) -> Self {
        let (named_types, declarations, attribute_groups, nodes) = Default::default();
        Self {
            globals,
            out: String::new(),
            type_spellings: HashMap::new(),
            named_types,
            declarations,
            attribute_groups,
            nodes,
        }
    }

    /// The name of the metadata node with these operands.
    fn node(&mut self, operands: &str) -> String {
        format!("!{}", self.nodes.number(format!("!{{{operands}}}")))
    }

    fn finish(mut self) -> String {
        let named_metadata = self.named_metadata();
        let mut text = format!("target datalayout = \"{DATA_LAYOUT}\"\n");
        text.extend(
            self.globals.triple.iter().map(|triple| format!("target triple = {}\n", names::quote(triple.as_bytes()))),
        );
        let section = |text: &mut String, texts: &[String], line: &dyn Fn(usize, &str) -> String| {
            text.extend(texts.first().map(|_| '\n'));
            text.extend(texts.iter().enumerate().map(|(number, it)| line(number, it) + "\n"));
        };
        section(&mut text, &self.named_types.texts, &|number, fields| format!("%struct.{number} = type {fields}"));
        text.push_str(&self.out);
        section(&mut text, &self.declarations.texts, &|_, declaration| declaration.into());
        section(&mut text, &self.attribute_groups.texts, &|number, group| {
            format!("attributes #{number} = {{ {group} }}")
        });
        section(&mut text, &named_metadata, &|_, line| line.into());
        section(&mut text, &self.nodes.texts, &|number, node| format!("!{number} = {node}"));
        text
    }

    fn named_metadata(&mut self) -> Vec<String> {
        let globals = self.globals;
        let flags =
            globals.code_object_version.map(|it| format!("i32 1, !\"amdhsa_code_object_version\", i32 {}", it * 100));
        let version = globals.opencl_version.map(|[major, minor]| format!("i32 {major}, i32 {minor}"));
        let formats = globals.printf_formats.iter().map(|format| format!("!{}", names::quote(format.as_bytes())));
        let pipeline = Some(&globals.pal_metadata).filter(|bytes| !bytes.is_empty());
        let lists: [(&str, Vec<String>); 4] = [
            ("llvm.module.flags", flags.into_iter().collect()),
            ("opencl.ocl.version", version.into_iter().collect()),
            ("llvm.printf.fmts", formats.collect()),
            ("amdgpu.pal.metadata.msgpack", pipeline.iter().map(|bytes| format!("!{}", names::quote(bytes))).collect()),
        ];
        let lines = lists.into_iter().filter(|(_, nodes)| !nodes.is_empty());
        lines
            .map(|(name, nodes)| format!("!{name} = !{{{}}}", join(nodes.iter().map(|node| self.node(node)))))
            .collect()
    }
}

fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
