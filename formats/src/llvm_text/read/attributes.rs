//! The attributes of functions, calls and parameters. One that is not known is skipped, with its arguments.

use comber_core::{Error, FunctionAttributes, FunctionFlags, Param, ParamFlags, Position, Range, Result, Type};
use smallvec::SmallVec;

use super::constants::is_constant_keyword;
use super::instructions::instruction_named;
use super::types::is_type_keyword;
use super::{Reader, token_at};
use crate::llvm::attributes::{AttributeSet, KeyAndValue, denormal_mode, function_flags_of};
use crate::llvm::attributes::{half_open_range, param_flags_of};
use crate::llvm::keywords::{POINTEE_FLAGS, meaning};

/// A list of function attributes as it is written.
#[derive(Default)]
pub struct AttributeList {
    own: AttributeSet,
    /// The `#N` in the list, which the end of the file defines.
    groups: SmallVec<[u32; 2]>,
}

pub enum Group {
    At(Position),
    Known(AttributeSet),
}

/// Whether a word starts what may follow a list of function attributes.
fn ends_function_attributes(word: &[u8]) -> bool {
    matches!(word, b"define" | b"declare" | b"attributes" | b"target" | b"source_filename" | b"module")
        || matches!(word, b"prefix" | b"prologue" | b"personality" | b"uselistorder" | b"uselistorder_bb")
        || instruction_named(word).is_some()
}

impl Reader<'_> {
    pub(super) fn note_attribute_group(&mut self) -> Result<()> {
        self.text.expect(b'#')?;
        let number = self.text.number()?;
        self.text.expect(b'=')?;
        self.attribute_groups.insert(number, Group::At(self.text.position()));
        self.text.skip_group()
    }

    /// LLVM takes a group that is not defined as empty.
    fn attribute_group(&mut self, number: u32) -> Result<Option<&AttributeSet>> {
        if let Some(&Group::At(place)) = self.attribute_groups.get(&number) {
            let set = self.visit(place, |reader| {
                reader.text.expect(b'{')?;
                let set = reader.function_attributes(true)?.own;
                reader.text.expect(b'}').map(|()| set)
            })?;
            self.attribute_groups.insert(number, Group::Known(set));
        }
        Ok(match self.attribute_groups.get(&number) {
            Some(Group::Known(set)) => Some(set),
            _ => None,
        })
    }

    pub(super) fn resolve_flags(&mut self, list: &AttributeList) -> Result<FunctionFlags> {
        list.groups.iter().try_fold(list.own.flags, |flags, &number| {
            Ok(self.attribute_group(number)?.map_or(flags, |group| flags | group.flags))
        })
    }

    pub(super) fn resolve_attributes(&mut self, mut list: AttributeList) -> Result<FunctionAttributes> {
        for &number in &list.groups {
            if let Some(group) = self.attribute_group(number)? {
                list.own.merge(group);
            }
        }
        Ok(list.own.into_attributes())
    }

    /// Where no bracket closes the list, a line that starts with an unknown word ends it.
    pub(super) fn function_attributes(&mut self, is_closed: bool) -> Result<AttributeList> {
        let (mut set, mut groups) = (AttributeSet::default(), SmallVec::new());
        let mut quoted = Vec::new();
        loop {
            match self.text.peek() {
                b'#' if self.text.peek_at(1).is_ascii_digit() => {
                    self.text.step();
                    groups.push(self.text.number()?);
                }
                b'"' if is_closed || !self.is_at_quoted_label() => self.quoted_attribute(&mut set, &mut quoted)?,
                b'a'..=b'z' if self.keyword_attribute(&mut set, is_closed)? => {}
                _ => break,
            }
        }
        set.keep_quoted(quoted);
        Ok(AttributeList { own: set, groups })
    }

    fn is_at_quoted_label(&self) -> bool {
        let mut ahead = self.text;
        ahead.string().is_ok() && ahead.peek() == b':'
    }

    fn quoted_attribute(&mut self, set: &mut AttributeSet, others: &mut Vec<KeyAndValue>) -> Result<()> {
        let key = self.text.string()?;
        let value = if self.text.eat(b'=') { self.text.string()? } else { b"".into() };
        set.add_quoted(&key, &value, others);
        Ok(())
    }

    /// False if the word here is no attribute.
    fn keyword_attribute(&mut self, set: &mut AttributeSet, is_closed: bool) -> Result<bool> {
        let start = self.text;
        let word = self.text.peek_word();
        if ends_function_attributes(word) || self.text.peek_at(word.len()) == b':' {
            return Ok(false);
        }
        self.text.advance(word.len());
        let flags = match word {
            b"memory" => self.memory_effects()?,
            b"denormal_fpenv" => self.denormal_environment(set).map(|()| FunctionFlags::empty())?,
            b"section" | b"partition" | b"gc" => self.text.string().map(|_| FunctionFlags::empty())?,
            _ => match function_flags_of(word) {
                Some(flag) => flag,
                None if !is_closed && start.starts_line() => {
                    self.text = start;
                    return Ok(false);
                }
                None => self.skip_attribute_arguments(word == b"align").map(|()| FunctionFlags::empty())?,
            },
        };
        set.flags |= flags;
        Ok(true)
    }

    fn skip_attribute_arguments(&mut self, takes_number: bool) -> Result<()> {
        if self.text.peek() == b'(' {
            return self.text.skip_group();
        }
        if self.text.eat(b'=') || takes_number {
            self.text.word();
        }
        Ok(())
    }

    /// The parentheses after `memory`.
    fn memory_effects(&mut self) -> Result<FunctionFlags> {
        let mut flags = FunctionFlags::NO_READS | FunctionFlags::NO_WRITES;
        self.text.expect(b'(')?;
        loop {
            let word = self.text.word();
            if self.text.eat(b':') {
                continue;
            }
            flags &= match word {
                b"none" => flags,
                b"read" => FunctionFlags::NO_WRITES,
                b"write" => FunctionFlags::NO_READS,
                _ => FunctionFlags::empty(),
            };
            if !self.text.has_item(false, b')')? {
                return Ok(flags);
            }
        }
    }

    /// The parentheses after `denormal_fpenv`: `OUTPUT|INPUT, float: OUTPUT|INPUT`, with any part left out.
    fn denormal_environment(&mut self, set: &mut AttributeSet) -> Result<()> {
        self.text.expect(b'(')?;
        loop {
            let is_for_f32 = self.text.eat_word("float") && self.text.eat(b':');
            let output = self.text.word();
            let input = if self.text.eat(b'|') { self.text.word() } else { output };
            *(if is_for_f32 { &mut set.denormals_f32 } else { &mut set.denormals }) = Some(denormal_mode(input));
            if !self.text.has_item(false, b')')? {
                return Ok(());
            }
        }
    }

    /// The attributes of a parameter, argument or result, up to its type, name or value.
    #[inline(always)]
    pub(super) fn param_attributes(&mut self, param: &mut Param) -> Result<Option<Range>> {
        if self.may_be_at_attribute() { self.written_param_attributes(param) } else { Ok(None) }
    }

    #[inline(always)]
    fn may_be_at_attribute(&self) -> bool {
        matches!(self.text.peek(), b'a'..=b'z' | b'"')
    }

    #[inline(never)]
    fn written_param_attributes(&mut self, param: &mut Param) -> Result<Option<Range>> {
        let mut range = None;
        while self.may_be_at_attribute() {
            if self.text.eat_word("noundef") {
                param.flags |= ParamFlags::NO_UNDEF;
            } else if self.is_at_common_type() || !self.param_attribute(param, &mut range)? {
                break;
            }
        }
        Ok(range)
    }

    fn is_at_common_type(&self) -> bool {
        let mut ahead = self.text;
        ahead.eat_common_type().is_some()
    }

    /// False if no attribute is here.
    fn param_attribute(&mut self, param: &mut Param, range: &mut Option<Range>) -> Result<bool> {
        let (start, word) = (self.text.position(), self.text.peek_word());
        if word.is_empty() {
            self.quoted_attribute(&mut AttributeSet::default(), &mut Vec::new())?;
            return Ok(true);
        }
        let flag = param_flags_of(word);
        if flag.is_none() && (is_type_keyword(word) || is_constant_keyword(word) || word == b"addrspace") {
            return Ok(false);
        }
        self.text.advance(word.len());
        match word {
            _ if flag.is_some() => param.flags.extend(flag),
            b"align" => param.align = self.alignment()?,
            b"captures" if self.text.rest().starts_with(b"(none)") => {
                param.flags |= ParamFlags::NO_CAPTURE;
                self.text.advance("(none)".len());
            }
            b"range" => *range = self.range_attribute()?,
            _ => match meaning(POINTEE_FLAGS, word) {
                Some(flag) => {
                    param.flags |= flag;
                    param.pointee = self.pointee(start)?;
                }
                None => self.skip_attribute_arguments(false)?,
            },
        }
        Ok(true)
    }

    /// The type after `byval` and its kin. Before LLVM 12 it was left out, for the typed pointer to give.
    fn pointee(&mut self, attribute: Position) -> Result<Type> {
        if self.text.eat(b'(') {
            let ty = self.ty()?;
            return self.text.expect(b')').map(|()| ty);
        }
        let pointee = self.visit(self.headers.last_param, Self::pointee_of_typed_pointer)?;
        pointee.ok_or_else(|| Error::new(attribute, format!("{} needs a type", token_at(self.input, attribute))))
    }

    fn range_attribute(&mut self) -> Result<Option<Range>> {
        let start = self.text;
        self.text.expect(b'(')?;
        let ty = self.ty()?;
        let Some(low) = self.text.literal(ty)? else {
            self.text = start;
            return self.text.skip_group().map(|()| None);
        };
        self.text.expect(b',')?;
        let high = self.text.literal(ty)?;
        self.text.expect(b')')?;
        Ok(high.and_then(|high| half_open_range(low, high, ty)))
    }
}
