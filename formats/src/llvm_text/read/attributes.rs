//! The attributes of functions, calls and parameters. One that is not known is skipped, with its arguments.

use std::sync::Arc;

use comber_core::{DenormalMode, FunctionAttributes, FunctionFlags, Param, ParamFlags, Position, Range, Result};
use comber_core::{Error, Type, low_bits};
use smallvec::SmallVec;

use super::Reader;
use super::constants::is_constant_keyword;
use super::cursor::to_text;
use super::instructions::instruction_named;
use super::types::{common_type, is_type_keyword};
use crate::llvm_text::keywords::{FUNCTION_FLAGS, PARAM_FLAGS, POINTEE_FLAGS, QUOTED_FUNCTION_FLAGS, meaning};

type KeyAndValue = (Box<str>, Box<str>);

/// What one list of function attributes says.
#[derive(Clone, Default)]
pub struct AttributeSet {
    pub flags: FunctionFlags,
    denormals: Option<DenormalMode>,
    denormals_f32: Option<DenormalMode>,
    quoted: Option<Arc<[KeyAndValue]>>,
    /// The `#N` in the list, which the end of the file defines.
    groups: SmallVec<[u32; 2]>,
}

pub enum Group {
    At(Position),
    Known(AttributeSet),
}

/// The values from `low` up to but not including `high`, unless they wrap around.
pub fn half_open_range(low: u64, high: u64, ty: Type) -> Option<Range> {
    let max = high.wrapping_sub(1) & low_bits(ty.bits());
    (low <= max && low != high).then_some(Range { min: low, max })
}

/// The mode for inputs decides, as flushing results is allowed but never required.
fn denormal_mode(modes: &[u8]) -> DenormalMode {
    match modes.rsplit(|&byte| byte == b',').next().unwrap_or_default().trim_ascii() {
        b"preserve-sign" | b"positive-zero" | b"preservesign" | b"positivezero" => DenormalMode::Flush,
        b"dynamic" => DenormalMode::Dynamic,
        _ => DenormalMode::Keep,
    }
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
                let set = reader.function_attributes(true)?;
                reader.text.expect(b'}').map(|()| set)
            })?;
            self.attribute_groups.insert(number, Group::Known(set));
        }
        Ok(match self.attribute_groups.get(&number) {
            Some(Group::Known(set)) => Some(set),
            _ => None,
        })
    }

    pub(super) fn resolve_flags(&mut self, set: &AttributeSet) -> Result<FunctionFlags> {
        set.groups.iter().try_fold(set.flags, |flags, &number| {
            Ok(self.attribute_group(number)?.map_or(flags, |group| flags | group.flags))
        })
    }

    pub(super) fn resolve_attributes(&mut self, mut set: AttributeSet) -> Result<FunctionAttributes> {
        for &number in &set.groups {
            let Some(group) = self.attribute_group(number)? else { continue };
            set.flags |= group.flags;
            set.denormals = set.denormals.or(group.denormals);
            set.denormals_f32 = set.denormals_f32.or(group.denormals_f32);
            set.quoted = match (set.quoted, &group.quoted) {
                (Some(own), Some(shared)) => Some(own.iter().chain(&**shared).cloned().collect()),
                (own, shared) => own.or_else(|| shared.clone()),
            };
        }
        Ok(FunctionAttributes {
            flags: set.flags,
            denormals_f32: set.denormals_f32.or(set.denormals).unwrap_or_default(),
            denormals_f16_f64: set.denormals.unwrap_or_default(),
            target: set.quoted.unwrap_or_default(),
            ..FunctionAttributes::default()
        })
    }

    /// Where no bracket closes the list, a line that starts with an unknown word ends it.
    pub(super) fn function_attributes(&mut self, is_closed: bool) -> Result<AttributeSet> {
        let mut set = AttributeSet::default();
        let mut quoted = Vec::new();
        loop {
            match self.text.peek() {
                b'#' if self.text.peek_at(1).is_ascii_digit() => {
                    self.text.step();
                    set.groups.push(self.text.number()?);
                }
                b'"' if is_closed || !self.is_at_quoted_label() => self.quoted_attribute(&mut set, &mut quoted)?,
                b'a'..=b'z' if self.keyword_attribute(&mut set, is_closed)? => {}
                _ => break,
            }
        }
        set.quoted = (!quoted.is_empty()).then(|| quoted.into());
        Ok(set)
    }

    fn is_at_quoted_label(&self) -> bool {
        let mut ahead = self.text;
        ahead.string().is_ok() && ahead.peek() == b':'
    }

    fn quoted_attribute(&mut self, set: &mut AttributeSet, others: &mut Vec<KeyAndValue>) -> Result<()> {
        let key = self.text.string()?;
        let value = if self.text.eat(b'=') { self.text.string()? } else { b"".into() };
        match (&*key, QUOTED_FUNCTION_FLAGS.iter().find(|(_, name, _)| name.as_bytes() == &*key)) {
            (b"denormal-fp-math", _) => set.denormals = Some(denormal_mode(&value)),
            (b"denormal-fp-math-f32", _) => set.denormals_f32 = Some(denormal_mode(&value)),
            (_, Some(&(flag, _, setting))) => {
                set.flags.set(flag, *value == *setting.as_bytes() || value.is_empty() && setting == "true");
            }
            _ => others.push((to_text(&key), to_text(&value))),
        }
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
            b"readnone" => FunctionFlags::NO_READS | FunctionFlags::NO_WRITES,
            b"readonly" => FunctionFlags::NO_WRITES,
            b"writeonly" => FunctionFlags::NO_READS,
            b"speculatable" => FunctionFlags::WILL_RETURN,
            b"minsize" => FunctionFlags::OPT_SIZE,
            b"nounwind" => FunctionFlags::empty(),
            b"memory" => self.memory_effects()?,
            b"denormal_fpenv" => self.denormal_environment(set).map(|()| FunctionFlags::empty())?,
            b"section" | b"partition" | b"gc" => self.text.string().map(|_| FunctionFlags::empty())?,
            _ => match meaning(FUNCTION_FLAGS, word) {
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
    #[inline]
    pub(super) fn param_attributes(&mut self, param: &mut Param) -> Result<Option<Range>> {
        let mut range = None;
        while matches!(self.text.peek(), b'a'..=b'z' | b'"') {
            if self.text.eat_word("noundef") {
                param.flags |= ParamFlags::NO_UNDEF;
            } else if common_type(&self.text).is_some() || !self.param_attribute(param, &mut range)? {
                break;
            }
        }
        Ok(range)
    }

    /// False if no attribute is here.
    fn param_attribute(&mut self, param: &mut Param, range: &mut Option<Range>) -> Result<bool> {
        let (start, word) = (self.text.position(), self.text.peek_word());
        if word.is_empty() {
            self.quoted_attribute(&mut AttributeSet::default(), &mut Vec::new())?;
            return Ok(true);
        }
        let flag = meaning(PARAM_FLAGS, word);
        if flag.is_none() && (is_type_keyword(word) || is_constant_keyword(word)) {
            return Ok(false);
        }
        self.text.advance(word.len());
        match word {
            _ if flag.is_some() => param.flags.extend(flag),
            b"align" => param.align = self.alignment()?,
            b"readnone" => param.flags |= ParamFlags::NO_READS | ParamFlags::NO_WRITES,
            b"readonly" => param.flags |= ParamFlags::NO_WRITES,
            b"writeonly" => param.flags |= ParamFlags::NO_READS,
            b"nocapture" => param.flags |= ParamFlags::NO_CAPTURE,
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
        pointee.ok_or_else(|| Error::new(attribute, format!("{} needs a type", self.token_at(attribute))))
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

    /// Records a range, if `value` is a kind of row that can have one.
    pub(super) fn set_range(&mut self, value: comber_core::Value, range: Option<Range>) {
        use comber_core::Opcode::{Call, Intrinsic, Load, Param};
        let Some(range) = range else { return };
        let ty = self.function.ty(value);
        let fits = ty.is_int() && !ty.is_vector() && ty.bits() <= 64 && range.max <= low_bits(ty.bits());
        let says_something = range.min > 0 || range.max < low_bits(ty.bits());
        if fits && says_something && matches!(self.function.opcode(value), Param | Load | Call | Intrinsic) {
            self.function.ranges.insert(value, range);
        }
    }
}
