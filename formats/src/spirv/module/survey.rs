//! The first walk over a module: it checks the framing, and gathers entry points, names, decorations and functions.

use std::ops::Range;

use comber_core::{Error, Result};
use spirv::{Decoration, ExecutionModel, Op};

use crate::spirv::Reader;
use crate::spirv::ids::{InstructionSet, Meaning};
use crate::spirv::types::Qualifiers;
use crate::spirv::words::{HEADER_WORDS, position, text};

/// In place of a member's number, for what is said of an id itself.
pub const WHOLE: u32 = u32::MAX;

pub struct EntryPoint {
    pub offset: usize,
    pub function: u32,
    pub name: String,
    model: ExecutionModel,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Annotation {
    target: u32,
    member: u32,
    decoration: Decoration,
    /// The first literal, if any.
    value: u32,
}

#[derive(Default)]
pub struct Survey<'a> {
    entry_points: Vec<EntryPoint>,
    /// The word offsets of the execution modes.
    pub modes: Vec<usize>,
    /// The words with the types, constants and variables.
    pub declarations: Range<usize>,
    annotations: Vec<Annotation>,
    names: Vec<((u32, u32), &'a [u32])>,
    pub asks_array_lengths: bool,
    pub has_float_decorations: bool,
    pub has_non_uniform_resources: bool,
}

impl Survey<'_> {
    fn annotations_of(&self, target: u32, member: u32) -> impl Iterator<Item = &Annotation> {
        let first = self.annotations.partition_point(|it| (it.target, it.member) < (target, member));
        self.annotations[first..].iter().take_while(move |it| (it.target, it.member) == (target, member))
    }

    /// The first literal of a decoration; zero for one that has none.
    pub fn decoration(&self, target: u32, member: u32, decoration: Decoration) -> Option<u32> {
        let key = |it: &Annotation| (it.target, it.member, it.decoration);
        let index = self.annotations.binary_search_by_key(&(target, member, decoration), key).ok()?;
        Some(self.annotations[index].value)
    }

    pub fn has(&self, target: u32, decoration: Decoration) -> bool {
        self.decoration(target, WHOLE, decoration).is_some()
    }

    /// The ids that are a built-in.
    pub fn built_ins(&self, built_in: spirv::BuiltIn) -> impl Iterator<Item = u32> {
        let is_it = move |it: &&Annotation| it.decoration == Decoration::BuiltIn && it.value == built_in as u32;
        self.annotations.iter().filter(is_it).map(|it| it.target)
    }

    pub fn qualifiers(&self, target: u32, member: u32) -> Qualifiers {
        let qualifier = |annotation: &Annotation| match annotation.decoration {
            Decoration::NonWritable => Qualifiers::READ_ONLY,
            Decoration::Restrict => Qualifiers::RESTRICT,
            Decoration::Aliased => Qualifiers::ALIASED,
            Decoration::Coherent | Decoration::Volatile => Qualifiers::COHERENT,
            _ => Qualifiers::empty(),
        };
        self.annotations_of(target, member).map(qualifier).collect()
    }

    /// Empty if there is none.
    pub fn name(&self, target: u32, member: u32) -> String {
        let index = self.names.binary_search_by_key(&(target, member), |&(key, _)| key);
        index.map(|index| text(self.names[index].1)).unwrap_or_default()
    }

    fn sort_annotations(&mut self) {
        self.annotations.sort_unstable();
        self.annotations.dedup_by_key(|it| (it.target, it.member, it.decoration));
    }
}

impl Reader<'_> {
    pub fn take_survey(&mut self) -> Result<()> {
        let mut offset = HEADER_WORDS;
        while offset < self.words.len() {
            let next = self.fetch(offset)?;
            if !self.note_preamble(offset)? {
                break;
            }
            offset = next;
        }
        self.survey.declarations = offset..self.words.len();
        while offset < self.words.len() {
            let next = self.fetch(offset)?;
            self.survey.asks_array_lengths |= self.op == Op::ArrayLength;
            if self.op == Op::Function {
                self.survey.declarations.end = self.survey.declarations.end.min(offset);
                let [_, id] = [self.word()?, self.word()?];
                self.bind(id, Meaning::Function(offset as u32))?;
            }
            offset = next;
        }
        self.survey.sort_annotations();
        self.survey.names.sort_unstable_by_key(|&(key, _)| key);
        Ok(())
    }

    /// False for an instruction that belongs after the annotations.
    fn note_preamble(&mut self, offset: usize) -> Result<bool> {
        use Op::*;
        match self.op {
            // What a capability or an extension adds is refused where it is used.
            Capability | Extension | MemoryModel | Nop | Line | NoLine | DecorationGroup => {}
            Source | SourceContinued | SourceExtension | String | ModuleProcessed => {}
            DecorateId | DecorateString | MemberDecorateString => {}
            ExtInstImport => {
                let (id, name) = (self.word()?, text(self.operands));
                let set = match name.as_str() {
                    "GLSL.std.450" => InstructionSet::Glsl,
                    "SPV_AMD_shader_trinary_minmax" => InstructionSet::TrinaryMinMax,
                    _ if name.starts_with("NonSemantic.") || name.contains("DebugInfo") => InstructionSet::NonSemantic,
                    _ => InstructionSet::Other(offset as u32),
                };
                self.bind(id, Meaning::InstructionSet(set))?;
            }
            EntryPoint => {
                let (model, function) = (self.enumerant("execution model", ExecutionModel::from_u32)?, self.word()?);
                self.survey.entry_points.push(self::EntryPoint { offset, function, name: text(self.operands), model });
            }
            ExecutionMode | ExecutionModeId => self.survey.modes.push(offset),
            Name | MemberName => {
                let key = (self.word()?, if self.op == Name { WHOLE } else { self.word()? });
                self.survey.names.push((key, self.operands));
            }
            Decorate | MemberDecorate => self.note_decoration()?,
            GroupDecorate | GroupMemberDecorate => self.note_group()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn note_decoration(&mut self) -> Result<()> {
        let (target, member) = (self.word()?, if self.op == Op::Decorate { WHOLE } else { self.word()? });
        let decoration = self.enumerant("decoration", Decoration::from_u32)?;
        match decoration {
            Decoration::RelaxedPrecision => return Ok(()),
            Decoration::NonUniform => self.survey.has_non_uniform_resources = true,
            Decoration::NoContraction | Decoration::FPFastMathMode => self.survey.has_float_decorations = true,
            _ => {}
        }
        let value = self.optional_word().unwrap_or(0);
        self.survey.annotations.push(Annotation { target, member, decoration, value });
        Ok(())
    }

    fn note_group(&mut self) -> Result<()> {
        let group = self.word()?;
        self.spend(self.survey.annotations.len() / 8)?;
        let shared: Vec<_> = self.survey.annotations.iter().filter(|it| it.target == group).copied().collect();
        while let Some(target) = self.optional_word() {
            let member = if self.op == Op::GroupDecorate { WHOLE } else { self.word()? };
            self.spend(shared.len())?;
            self.survey.annotations.extend(shared.iter().map(|&it| Annotation { target, member, ..it }));
        }
        Ok(())
    }

    pub fn choose_entry_point(&mut self) -> Result<EntryPoint> {
        let all = std::mem::take(&mut self.survey.entry_points);
        let list = |entries: &[EntryPoint]| entries.iter().map(|it| format!("{:?}", it.name)).collect::<Vec<_>>();
        let wanted = self.options.entry_point;
        let is_named = |it: &EntryPoint| wanted.is_none_or(|name| name == it.name);
        if !all.iter().any(is_named) {
            let message = match wanted.filter(|_| !all.is_empty()) {
                Some(name) => format!("there is no entry point {name:?}; the module has {}", list(&all).join(", ")),
                None => "the module has no entry point".into(),
            };
            return Err(Error::new(position(all.first().map_or(0, |it| it.offset)), message));
        }
        let (mut shaders, others): (Vec<_>, Vec<_>) =
            all.into_iter().filter(is_named).partition(|it| it.model == ExecutionModel::GLCompute);
        let (offset, message) = match shaders.as_slice() {
            [] => {
                let EntryPoint { offset, name, model, .. } = &others[0];
                (*offset, format!("{name:?} has the execution model {model:?}; only GLCompute is supported"))
            }
            [only] if only.name.is_empty() => (only.offset, "the entry point has no name".into()),
            [_] => return Ok(shaders.remove(0)),
            several => (several[1].offset, format!("choose one of the entry points {}", list(several).join(", "))),
        };
        Err(Error::new(position(offset), message))
    }
}
