//! The metadata that has an effect, and what each kind of it means.
//!
//! A reader only lists the operands of a node when it is asked to, through [`Nodes`].

use comber_core::{Access, Opcode, Range, Result, Type, Value};
use comber_core::{AccessFlags, AddressSpace, FunctionAttributes, GlobalId, GlobalKind, KernelArgumentInfo, LoopHint};
use smallvec::SmallVec;

use super::attributes::half_open_range;
use super::keywords::{ACCESS_MARKERS, meaning};
use super::{Emitter, to_text};

/// A reader's own handle of a node.
#[derive(Clone, Copy)]
pub struct Node(pub u32);

/// An operand of a node.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Node(Node),
    Text(&'a [u8]),
    /// A constant, with its bits if it is a scalar number.
    Constant(Type, Option<u64>),
    Null,
}

pub type Items<'a> = SmallVec<[Item<'a>; 8]>;

impl Item<'_> {
    fn number(self) -> Option<u64> {
        if let Self::Constant(_, bits) = self { bits } else { None }
    }

    fn text(self) -> Option<Box<str>> {
        if let Self::Text(bytes) = self { Some(to_text(bytes)) } else { None }
    }
}

/// Named metadata.
#[derive(Clone, Copy)]
pub enum ModuleList {
    Flags,
    OpenClVersion,
    PrintfFormats,
    PalMetadata,
    PalRegisters,
}

impl ModuleList {
    pub fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"llvm.module.flags" => Some(Self::Flags),
            b"opencl.ocl.version" => Some(Self::OpenClVersion),
            b"llvm.printf.fmts" => Some(Self::PrintfFormats),
            b"amdgpu.pal.metadata.msgpack" => Some(Self::PalMetadata),
            b"amdgpu.pal.metadata" => Some(Self::PalRegisters),
            _ => None,
        }
    }
}

/// A kind of metadata on an instruction or a function.
#[derive(Clone, Copy)]
pub enum Attachment {
    Range,
    Accuracy,
    Loop,
    ExcludedSpaces,
    MemoryModel,
    Marker(AccessFlags),
    ArgumentNames,
    ArgumentDetails(fn(&mut KernelArgumentInfo) -> &mut Option<Box<str>>),
    RequiredSize,
    SizeHint,
    VectorTypeHint,
}

impl Attachment {
    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"tbaa" | b"dbg" => return None,
            b"range" => Self::Range,
            b"fpmath" => Self::Accuracy,
            b"llvm.loop" => Self::Loop,
            b"noalias.addrspace" => Self::ExcludedSpaces,
            b"mmra" => Self::MemoryModel,
            b"kernel_arg_name" => Self::ArgumentNames,
            b"kernel_arg_type" => Self::ArgumentDetails(|argument| &mut argument.type_name),
            b"kernel_arg_base_type" => Self::ArgumentDetails(|argument| &mut argument.base_type_name),
            b"kernel_arg_type_qual" => Self::ArgumentDetails(|argument| &mut argument.type_qualifiers),
            b"kernel_arg_access_qual" => Self::ArgumentDetails(|argument| &mut argument.access_qualifier),
            b"reqd_work_group_size" => Self::RequiredSize,
            b"work_group_size_hint" => Self::SizeHint,
            b"vec_type_hint" => Self::VectorTypeHint,
            _ => Self::Marker(meaning(ACCESS_MARKERS, name)?),
        })
    }
}

pub trait Nodes<'a> {
    fn emitter(&mut self) -> &mut Emitter;

    /// The operands of a node; none for debug information.
    fn items(&mut self, node: Node) -> Result<Items<'a>>;

    /// The operands of each node among the operands of a node.
    fn nested_items(&mut self, node: Node) -> Result<Vec<Items<'a>>> {
        let outer = self.items(node)?.into_iter();
        let nodes = outer.filter_map(|item| if let Item::Node(node) = item { Some(node) } else { None });
        nodes.map(|node| self.items(node)).collect()
    }

    /// The string that an item is, or that is the first operand of its node; otherwise an empty one.
    fn string_in(&mut self, item: Item<'a>) -> Result<&'a [u8]> {
        let items = if let Item::Node(node) = item { self.items(node)? } else { Items::from_slice(&[item]) };
        Ok(if let [Item::Text(text), ..] = items[..] { text } else { b"" })
    }

    fn apply_module_list(&mut self, list: ModuleList, node: Node) -> Result<()> {
        let entries = self.nested_items(node)?;
        let globals = &mut self.emitter().globals;
        match list {
            ModuleList::Flags => globals.code_object_version = entries.iter().find_map(|it| code_object_version(it)),
            ModuleList::OpenClVersion => globals.opencl_version = entries.first().and_then(|it| numbers(it)),
            ModuleList::PrintfFormats => {
                globals.printf_formats = entries.iter().filter_map(|format| format.first()?.text()).collect();
            }
            ModuleList::PalMetadata => {
                if let Some(&Item::Text(bytes)) = entries.first().and_then(|items| items.first()) {
                    globals.pal_metadata = bytes.into();
                }
            }
            ModuleList::PalRegisters if globals.pal_metadata.is_empty() => {
                globals.pal_metadata = pipeline_of_registers(entries.first().map_or(&[], |items| items));
            }
            ModuleList::PalRegisters => {}
        }
        Ok(())
    }

    fn attach_to_function(&mut self, id: GlobalId, kind: Attachment, node: Node) -> Result<()> {
        let items = self.items(node)?;
        if let GlobalKind::Function(declaration) = &mut self.emitter().globals[id].kind {
            describe_function(&mut declaration.attributes, kind, &items);
        }
        Ok(())
    }

    fn attach_to_instruction(&mut self, inst: Value, kind: Attachment, node: Node) -> Result<()> {
        let emitter = self.emitter();
        let inst = emitter.exchange_results(inst).map_or(inst, |[old, _]| old);
        let (opcode, imm) = (emitter.function.opcode(inst), emitter.function.imm(inst));
        let with_flags = |flags| {
            let access = Access::from_imm(imm);
            Access { flags: access.flags | flags, ..access }.to_imm()
        };
        let imm = match (kind, opcode) {
            (Attachment::Range, _) => {
                return self.items(node).map(|items| self.emitter().set_range(inst, hull_of_ranges(&items)));
            }
            (Attachment::Accuracy, Opcode::FDiv | Opcode::Sqrt) => match self.items(node)?[..] {
                [Item::Constant(Type::F32, Some(ulps))] => ulps as u32,
                _ => imm,
            },
            (Attachment::Loop, Opcode::Br | Opcode::CondBr | Opcode::Switch) => {
                loop_hint(&self.nested_items(node)?).to_imm()
            }
            _ if !opcode.is_memory_access() => imm,
            (Attachment::Marker(flags), _) => with_flags(flags),
            (Attachment::ExcludedSpaces, _) => with_flags(excluded_spaces(&self.items(node)?)),
            (Attachment::MemoryModel, _) => {
                let mut tags = self.nested_items(node)?;
                tags.push(self.items(node)?);
                with_flags(synchronised_spaces(&tags))
            }
            _ => imm,
        };
        self.emitter().function.set_imm(inst, imm);
        Ok(())
    }
}

fn numbers<const N: usize>(items: &[Item<'_>]) -> Option<[u32; N]> {
    let numbers: Option<SmallVec<[u32; 4]>> = items.iter().map(|item| u32::try_from(item.number()?).ok()).collect();
    numbers?[..].try_into().ok()
}

fn code_object_version(flag: &[Item<'_>]) -> Option<u32> {
    match *flag {
        [_, Item::Text(b"amdhsa_code_object_version" | b"amdgpu_code_object_version"), version] => {
            numbers(&[version]).map(|[hundreds]| hundreds / 100)
        }
        _ => None,
    }
}

fn describe_function(attributes: &mut FunctionAttributes, kind: Attachment, items: &[Item<'_>]) {
    let texts = attributes.kernel_arguments.iter_mut().zip(items);
    let texts = texts.filter_map(|(argument, item)| Some((argument, item.text()?)));
    match (kind, items) {
        (Attachment::ArgumentNames, _) => {
            texts.filter(|(_, name)| !name.is_empty()).for_each(|(argument, name)| argument.name = Some(name));
        }
        (Attachment::ArgumentDetails(field), _) => texts.for_each(|(argument, text)| *field(argument) = Some(text)),
        (Attachment::RequiredSize, _) => attributes.required_work_group_size = numbers(items),
        (Attachment::SizeHint, _) => attributes.work_group_size_hint = numbers(items),
        (Attachment::VectorTypeHint, &[Item::Constant(ty, _), signed]) => {
            attributes.vector_type_hint = Some((ty, signed.number() != Some(0)));
        }
        _ => {}
    }
}

fn half_open_ranges(items: &[Item<'_>]) -> impl Iterator<Item = Option<Range>> {
    items.chunks(2).map(|pair| match *pair {
        [Item::Constant(ty, low), high] => half_open_range(low?, high.number()?, ty),
        _ => None,
    })
}

fn hull_of_ranges(items: &[Item<'_>]) -> Option<Range> {
    let hull = |a: Option<Range>, b: Option<Range>| Some(Range { min: a?.min.min(b?.min), max: a?.max.max(b?.max) });
    half_open_ranges(items).reduce(hull).flatten()
}

fn excluded_spaces(items: &[Item<'_>]) -> AccessFlags {
    let private = AddressSpace::PRIVATE.0.into();
    let is_excluded = half_open_ranges(items).flatten().any(|it| (it.min..=it.max).contains(&private));
    if is_excluded { AccessFlags::NOT_PRIVATE } else { AccessFlags::empty() }
}

fn synchronised_spaces(tags: &[Items<'_>]) -> AccessFlags {
    let names = |space: &[u8]| {
        tags.iter().any(
            |tag| matches!(tag[..], [Item::Text(b"amdgpu-synchronize-as" | b"amdgpu-as"), Item::Text(it)] if it == space),
        )
    };
    match (names(b"local"), names(b"global")) {
        (true, false) => AccessFlags::LOCAL_ONLY,
        (false, true) => AccessFlags::GLOBAL_ONLY,
        _ => AccessFlags::empty(),
    }
}

fn loop_hint(properties: &[Items<'_>]) -> LoopHint {
    let mut hint = LoopHint::None;
    for property in properties {
        hint = match property[..] {
            [Item::Text(b"llvm.loop.unroll.disable")] => return LoopHint::NoUnroll,
            [Item::Text(b"llvm.loop.unroll.full")] => LoopHint::UnrollFully,
            [Item::Text(b"llvm.loop.unroll.enable")] if hint == LoopHint::None => LoopHint::Unroll,
            [Item::Text(b"llvm.loop.unroll.count"), Item::Constant(_, Some(count))] => match count {
                0 | 1 => return LoopHint::NoUnroll,
                _ => LoopHint::UnrollBy(u16::try_from(count).unwrap_or(u16::MAX)),
            },
            _ => hint,
        };
    }
    hint
}

/// PAL's oldest metadata is pairs of a register and its value. Gives the MessagePack that says the same.
fn pipeline_of_registers(items: &[Item<'_>]) -> Box<[u8]> {
    const START: &[u8] = b"\x81\xb0amdpal.pipelines\x91\x81\xaa.registers\xdf";
    const UINT32: u8 = 0xce;
    /// From here on the numbers are no registers, but statistics that the back end gives anew.
    const FIRST_STATISTIC: u64 = 0x1000_0000;
    let pairs = items.as_chunks().0.iter().filter_map(|[register, value]| Some([register.number()?, value.number()?]));
    let pairs: Vec<_> = pairs.filter(|&[register, _]| register < FIRST_STATISTIC).collect();
    let mut bytes = [START, &(pairs.len() as u32).to_be_bytes()].concat();
    for &number in pairs.as_flattened() {
        bytes.push(UINT32);
        bytes.extend((number as u32).to_be_bytes());
    }
    bytes.into()
}
