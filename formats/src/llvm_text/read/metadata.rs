//! Metadata. The first sweep notes where each node is, and a node is parsed only when something needs it.

use comber_core::{
    AccessFlags, AddressSpace, FunctionAttributes, LoopHint, Opcode, Position, Range, Result, Type, Value,
};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::attributes::half_open_range;
use super::cursor::to_text;
use super::{Name, Reader};
use crate::llvm_text::keywords::{ACCESS_MARKERS, meaning};

#[derive(Default)]
pub struct Index {
    /// Where each numbered node's text starts.
    nodes: HashMap<u32, Position>,
    module_flags: Option<Position>,
    opencl_version: Option<Position>,
    printf_formats: Option<Position>,
}

/// An operand of a node.
#[derive(Clone, Copy)]
enum Item<'a> {
    /// Where the reference to a node, or the node itself, is.
    Node(Position),
    Text(&'a [u8]),
    /// A constant, with its bits if it is a literal.
    Constant(Type, Option<u64>),
    Null,
}

type Items<'a> = SmallVec<[Item<'a>; 8]>;

/// The attachments of a function: their kinds, and where their nodes are named.
pub type FunctionMetadata<'a> = Vec<(&'a [u8], Position)>;

impl Item<'_> {
    fn number(self) -> Option<u64> {
        if let Self::Constant(_, bits) = self { bits } else { None }
    }

    fn text(self) -> Option<Box<str>> {
        if let Self::Text(bytes) = self { Some(to_text(bytes)) } else { None }
    }
}

fn numbers<const N: usize>(items: &[Item<'_>]) -> Option<[u32; N]> {
    let numbers: Option<SmallVec<[u32; 4]>> = items.iter().map(|item| u32::try_from(item.number()?).ok()).collect();
    numbers?[..].try_into().ok()
}

fn half_open_ranges(items: &[Item<'_>]) -> impl Iterator<Item = Option<Range>> {
    items.chunks(2).map(|pair| match *pair {
        [Item::Constant(ty, low), high] => half_open_range(low?, high.number()?, ty),
        _ => None,
    })
}

impl<'a> Reader<'a> {
    pub(super) fn note_metadata(&mut self) -> Result<()> {
        let name = self.metadata_name()?;
        self.text.expect(b'=')?;
        self.text.eat_word("distinct");
        let place = self.text.position();
        match name {
            Name::Number(number) => {
                if self.metadata.nodes.is_empty() {
                    const BYTES_PER_NODE: usize = 32;
                    const MOST_RESERVED: usize = 1024;
                    self.metadata.nodes.reserve((self.text.rest().len() / BYTES_PER_NODE).min(MOST_RESERVED));
                }
                self.metadata.nodes.insert(number, place);
            }
            Name::Text(b"llvm.module.flags") => self.metadata.module_flags = Some(place),
            Name::Text(b"opencl.ocl.version") => self.metadata.opencl_version = Some(place),
            Name::Text(b"llvm.printf.fmts") => self.metadata.printf_formats = Some(place),
            Name::Text(_) => {}
        }
        self.skip_node().map(drop)
    }

    /// A `!` and the name after it, which may hold escapes that nothing needs to undo.
    fn metadata_name(&mut self) -> Result<Name<'a>> {
        let name = self.name()?;
        while self.text.peek() == b'\\' {
            self.name()?;
        }
        Ok(name)
    }

    /// Steps over `!7`, `!{...}` or `!DIThing(...)`, and says where it was.
    #[inline]
    fn skip_node(&mut self) -> Result<Position> {
        self.text.eat_word("distinct");
        let start = self.text.position();
        if self.text.peek() != b'!' {
            return Err(self.text.expected("a metadata node"));
        }
        self.text.advance(1);
        let is_reference = self.text.peek().is_ascii_digit();
        self.text.word();
        if !is_reference {
            self.text.skip_group()?;
        }
        Ok(start)
    }

    /// The operands of the node that is named or written at `place`; none for debug information.
    fn items(&mut self, place: Position) -> Result<Items<'a>> {
        self.visit(place, |reader| {
            reader.text.advance(1);
            if reader.text.peek().is_ascii_digit() {
                let node = reader.metadata.nodes.get(&reader.text.number::<u32>()?).copied();
                reader.text.seek(node.ok_or_else(|| reader.name_error(place, "is not defined"))?);
                reader.text.advance(1);
            }
            let mut items = Items::new();
            if reader.text.eat(b'{') {
                while reader.text.has_item(items.is_empty(), b'}')? {
                    items.push(reader.item()?);
                }
            }
            Ok(items)
        })
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if self.text.rest().starts_with(b"!\"") {
            return self.name().map(|name| if let Name::Text(text) = name { Item::Text(text) } else { Item::Null });
        }
        if self.text.peek() == b'!' || self.text.peek_word() == b"distinct" {
            return self.skip_node().map(Item::Node);
        }
        if self.text.eat_word("null") {
            return Ok(Item::Null);
        }
        let ty = self.ty()?;
        let bits = self.text.literal(ty)?;
        while bits.is_none() && !matches!(self.text.peek(), b',' | b'}') {
            self.skip_token()?;
        }
        Ok(Item::Constant(ty, bits))
    }

    fn skip_token(&mut self) -> Result<()> {
        match self.text.peek() {
            b'(' | b'[' | b'{' => self.text.skip_group(),
            b'<' if self.text.seek_outside_text(b'>', b'>') => self.text.expect(b'>'),
            b'@' | b'%' => self.name().map(drop),
            _ => self.bare_name().map(drop),
        }
    }

    /// The operands of each node among the operands of a node.
    fn nested_items(&mut self, place: Option<Position>) -> Result<Vec<Items<'a>>> {
        let outer = place.map(|place| self.items(place)).transpose()?.unwrap_or_default();
        let nodes = outer.into_iter().filter_map(|item| if let Item::Node(place) = item { Some(place) } else { None });
        nodes.map(|place| self.items(place)).collect()
    }

    pub(super) fn module_metadata(&mut self) -> Result<()> {
        for flag in self.nested_items(self.metadata.module_flags)? {
            if let [_, Item::Text(b"amdhsa_code_object_version" | b"amdgpu_code_object_version"), version] = flag[..] {
                self.globals.code_object_version = numbers(&[version]).map(|[hundreds]| hundreds / 100);
            }
        }
        let versions = self.nested_items(self.metadata.opencl_version)?;
        self.globals.opencl_version = versions.first().and_then(|version| numbers(version));
        let formats = self.nested_items(self.metadata.printf_formats)?;
        self.globals.printf_formats = formats.iter().filter_map(|format| format.first()?.text()).collect();
        Ok(())
    }

    /// A `!kind` and its node.
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<(&'a [u8], Position)> {
        if self.text.peek() != b'!' {
            return Err(self.text.expected("metadata"));
        }
        let kind = if let Name::Text(kind) = self.metadata_name()? { kind } else { b"" };
        Ok((kind, self.skip_node()?))
    }

    pub(super) fn apply_function_metadata(
        &mut self,
        attributes: &mut FunctionAttributes,
        kind: &[u8],
        node: Position,
    ) -> Result<()> {
        let field: fn(&mut comber_core::KernelArgumentInfo) -> &mut Option<Box<str>> = match kind {
            b"kernel_arg_name" => |argument| &mut argument.name,
            b"kernel_arg_type" => |argument| &mut argument.type_name,
            b"kernel_arg_base_type" => |argument| &mut argument.base_type_name,
            b"kernel_arg_type_qual" => |argument| &mut argument.type_qualifiers,
            b"kernel_arg_access_qual" => |argument| &mut argument.access_qualifier,
            b"reqd_work_group_size" => {
                return self.items(node).map(|it| attributes.required_work_group_size = numbers(&it));
            }
            b"work_group_size_hint" => {
                return self.items(node).map(|it| attributes.work_group_size_hint = numbers(&it));
            }
            b"vec_type_hint" => {
                if let [Item::Constant(ty, _), signed] = self.items(node)?[..] {
                    attributes.vector_type_hint = Some((ty, signed.number() != Some(0)));
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        for (argument, item) in attributes.kernel_arguments.iter_mut().zip(self.items(node)?) {
            if let Some(text) = item.text().filter(|text| !text.is_empty() || kind != b"kernel_arg_name") {
                *field(argument) = Some(text);
            }
        }
        Ok(())
    }

    /// The metadata that ends an instruction. The comma before the first may have been read.
    pub(super) fn attachments(&mut self, inst: Option<Value>) -> Result<()> {
        while self.text.eat(b',') || self.text.peek() == b'!' {
            let (kind, node) = self.attachment()?;
            if let Some(inst) = inst.filter(|_| !matches!(kind, b"tbaa" | b"dbg")) {
                self.apply_attachment(inst, kind, node)?;
            }
        }
        Ok(())
    }

    fn apply_attachment(&mut self, inst: Value, kind: &[u8], node: Position) -> Result<()> {
        let opcode = self.function.opcode(inst);
        match kind {
            b"range" => {
                let hull = |a: Option<Range>, b: Option<Range>| {
                    Some(Range { min: a?.min.min(b?.min), max: a?.max.max(b?.max) })
                };
                let range = half_open_ranges(&self.items(node)?).reduce(hull).flatten();
                self.set_range(inst, range);
            }
            b"fpmath" if matches!(opcode, Opcode::FDiv | Opcode::Sqrt) => {
                if let [Item::Constant(Type::F32, Some(ulps))] = self.items(node)?[..] {
                    self.function.set_imm(inst, ulps as u32);
                }
            }
            b"llvm.loop" if matches!(opcode, Opcode::Br | Opcode::CondBr | Opcode::Switch) => {
                let hint = self.loop_hint(node)?;
                self.function.set_imm(inst, hint.to_imm());
            }
            _ if opcode.is_memory_access() => {
                let mut access = self.function.access(inst);
                access.flags |= self.access_flags(kind, node)?;
                self.function.set_imm(inst, access.to_imm());
            }
            _ => {}
        }
        Ok(())
    }

    fn access_flags(&mut self, kind: &[u8], node: Position) -> Result<AccessFlags> {
        match kind {
            b"noalias.addrspace" => {
                let private = AddressSpace::PRIVATE.0.into();
                let items = self.items(node)?;
                let is_excluded = half_open_ranges(&items).flatten().any(|it| (it.min..=it.max).contains(&private));
                Ok(if is_excluded { AccessFlags::NOT_PRIVATE } else { AccessFlags::empty() })
            }
            b"mmra" => {
                let mut tags = self.nested_items(Some(node))?;
                tags.push(self.items(node)?);
                let names = |space: &[u8]| {
                    tags.iter().any(|tag| {
                        matches!(tag[..], [Item::Text(b"amdgpu-synchronize-as" | b"amdgpu-as"), Item::Text(it)] if it == space)
                    })
                };
                Ok(match (names(b"local"), names(b"global")) {
                    (true, false) => AccessFlags::LOCAL_ONLY,
                    (false, true) => AccessFlags::GLOBAL_ONLY,
                    _ => AccessFlags::empty(),
                })
            }
            _ => Ok(meaning(ACCESS_MARKERS, kind).unwrap_or_default()),
        }
    }

    fn loop_hint(&mut self, node: Position) -> Result<LoopHint> {
        let mut hint = LoopHint::None;
        for property in self.nested_items(Some(node))? {
            hint = match property[..] {
                [Item::Text(b"llvm.loop.unroll.disable")] => return Ok(LoopHint::NoUnroll),
                [Item::Text(b"llvm.loop.unroll.full")] => LoopHint::UnrollFully,
                [Item::Text(b"llvm.loop.unroll.enable")] if hint == LoopHint::None => LoopHint::Unroll,
                [Item::Text(b"llvm.loop.unroll.count"), Item::Constant(_, Some(count))] => match count {
                    0 | 1 => return Ok(LoopHint::NoUnroll),
                    _ => LoopHint::UnrollBy(u16::try_from(count).unwrap_or(u16::MAX)),
                },
                _ => hint,
            };
        }
        Ok(hint)
    }
}
