//! Attributes. A group holds those of one function, result or parameter, and a list names the groups of one
//! declaration or call. An attribute that is not known is skipped.

use comber_core::{FunctionFlags, Param, ParamFlags, Range, Result, Type, low_bits};
use hashbrown::HashMap;

use super::Reader;
use super::record::{Operands, Record, malformed, unknown};
use crate::llvm::attributes::{AttributeSet, function_flags_of, half_open_range, param_flags_of};
use crate::llvm::keywords::{POINTEE_FLAGS, meaning};
use crate::llvm::memory::MAX_ALIGN;

/// The slot of a group that is about the function itself. The result's is zero, and the parameters follow.
const FUNCTION_SLOT: u64 = u32::MAX as u64;

// How an attribute is encoded.
const KEYWORD: u64 = 0;
const WITH_NUMBER: u64 = 1;
const QUOTED: u64 = 3;
const QUOTED_WITH_VALUE: u64 = 4;
const WITHOUT_TYPE: u64 = 5;
const WITH_TYPE: u64 = 6;
const WITH_RANGE: u64 = 7;
const WITH_RANGES: u64 = 8;

/// How the text spells an attribute.
fn keyword(number: u64) -> &'static [u8] {
    match number {
        1 => b"align",
        2 => b"alwaysinline",
        3 => b"byval",
        5 => b"inreg",
        6 => b"minsize",
        9 => b"noalias",
        10 => b"nobuiltin",
        11 => b"nocapture",
        14 => b"noinline",
        17 => b"noreturn",
        19 => b"optsize",
        20 => b"readnone",
        21 => b"readonly",
        24 => b"signext",
        29 => b"sret",
        34 => b"zeroext",
        37 => b"optnone",
        39 => b"nonnull",
        43 => b"convergent",
        48 => b"norecurse",
        52 => b"writeonly",
        53 => b"speculatable",
        54 => b"strictfp",
        61 => b"willreturn",
        68 => b"noundef",
        69 => b"byref",
        70 => b"mustprogress",
        86 => b"memory",
        92 => b"range",
        102 => b"captures",
        _ => b"",
    }
}

#[derive(Clone, Copy, Default)]
struct ParamAttributes {
    flags: ParamFlags,
    align: u32,
    /// The number of a type.
    pointee: Option<u64>,
    range: Option<Range>,
}

#[derive(Default)]
struct Group {
    slot: u64,
    function: AttributeSet,
    param: ParamAttributes,
}

struct List {
    function: AttributeSet,
    /// A run of [`Attributes::slots`], in the order of the slots.
    slots: std::ops::Range<usize>,
}

#[derive(Default)]
pub struct Attributes {
    groups: HashMap<u64, Group>,
    lists: Vec<List>,
    slots: Vec<(u64, ParamAttributes)>,
    /// Scratch space for a quoted attribute.
    text: Vec<u8>,
}

impl Attributes {
    /// Lists count from one; zero is the empty list.
    fn list(&self, number: u64) -> Option<&List> {
        self.lists.get(number.checked_sub(1)? as usize)
    }

    pub fn of_function(&self, list: u64) -> Option<&AttributeSet> {
        self.list(list).map(|list| &list.function)
    }
}

impl Group {
    fn add_numeric(&mut self, keyword: &[u8], number: u64) {
        // Each kind of memory has a bit for reads and one for writes, below a byte for the encoding's version.
        const READS: u64 = 0x0055_5555_5555_5555;
        match keyword {
            b"align" if number.is_power_of_two() => self.param.align = number.min(MAX_ALIGN) as u32,
            b"captures" => self.param.flags.set(ParamFlags::NO_CAPTURE, number == 0),
            b"memory" => {
                self.function.flags.set(FunctionFlags::NO_READS, number & READS == 0);
                self.function.flags.set(FunctionFlags::NO_WRITES, number & READS << 1 == 0);
            }
            _ => {}
        }
    }

    /// An attribute that is not quoted.
    fn add(&mut self, encoding: u64, operands: &mut Operands<'_>) -> Result<()> {
        let keyword = keyword(operands.next()?);
        let pointee_flag = || meaning(POINTEE_FLAGS, keyword);
        match encoding {
            KEYWORD | WITHOUT_TYPE if pointee_flag().is_some() => {
                return Err(malformed(operands.position, "`byval`, `byref` or `sret` has no type"));
            }
            KEYWORD if self.slot == FUNCTION_SLOT => self.function.flags.extend(function_flags_of(keyword)),
            KEYWORD => self.param.flags.extend(param_flags_of(keyword)),
            WITH_NUMBER => self.add_numeric(keyword, operands.next()?),
            WITHOUT_TYPE => {}
            WITH_TYPE => {
                let ty = operands.next()?;
                if let Some(flag) = pointee_flag() {
                    (self.param.flags, self.param.pointee) = (self.param.flags | flag, Some(ty));
                }
            }
            WITH_RANGE => {
                let width = operands.next()?;
                if let (Some(ends), b"range", 1..) = (operands.range(width)?, keyword, width) {
                    let [low, high] = ends.map(|end| end as u64 & low_bits(width as u32));
                    self.param.range = half_open_range(low, high, Type::int(width as u32));
                }
            }
            WITH_RANGES => {
                let [count, width] = operands.array()?;
                (0..count).try_for_each(|_| operands.range(width).map(drop))?;
            }
            _ => return Err(unknown(operands.position, "attribute encoding", encoding)),
        }
        Ok(())
    }
}

/// Appends a string that ends with a zero.
fn append_string(operands: &mut Operands<'_>, text: &mut Vec<u8>) -> Result<()> {
    let length = operands.rest.iter().position(|&character| character == 0).unwrap_or(operands.rest.len());
    text.extend(operands.take(length as u64)?.iter().map(|&character| character as u8));
    operands.next().map(drop)
}

impl Reader<'_> {
    pub(super) fn attribute_group(&mut self, record: &Record<'_>) -> Result<()> {
        let (mut operands, text) = (record.operands(), &mut self.attributes.text);
        let [number, slot] = operands.array()?;
        let (mut group, mut quoted) = (Group { slot, ..Group::default() }, Vec::new());
        while !operands.is_empty() {
            match operands.next()? {
                encoding @ (QUOTED | QUOTED_WITH_VALUE) => {
                    text.clear();
                    append_string(&mut operands, text)?;
                    let key_length = text.len();
                    if encoding == QUOTED_WITH_VALUE {
                        append_string(&mut operands, text)?;
                    }
                    group.function.add_quoted(&text[..key_length], &text[key_length..], &mut quoted);
                }
                encoding => group.add(encoding, &mut operands)?,
            }
        }
        group.function.keep_quoted(quoted);
        self.attributes.groups.insert(number, group);
        Ok(())
    }

    pub(super) fn attribute_list(&mut self, record: &Record<'_>) -> Result<()> {
        let Attributes { groups, lists, slots, .. } = &mut self.attributes;
        let (mut function, start) = (AttributeSet::default(), slots.len());
        for number in record.operands().rest {
            match groups.get(number).ok_or_else(|| malformed(record.position, "an attribute group is not defined"))? {
                group if group.slot == FUNCTION_SLOT => function = group.function.clone(),
                group => slots.push((group.slot, group.param)),
            }
        }
        slots[start..].sort_unstable_by_key(|&(slot, _)| slot);
        lists.push(List { function, slots: start..slots.len() });
        Ok(())
    }

    /// The result (slot zero) or a parameter with what a list says of it, and its range.
    #[inline]
    pub(super) fn param(&mut self, list: u64, slot: usize, ty: Type) -> Result<(Param, Option<Range>)> {
        let slots = self.attributes.list(list).map_or(&[][..], |list| &self.attributes.slots[list.slots.clone()]);
        let Ok(found) = slots.binary_search_by_key(&(slot as u64), |&(slot, _)| slot) else {
            return Ok((Param::new(ty), None));
        };
        let ParamAttributes { flags, align, pointee, range } = slots[found].1;
        let pointee = pointee.map_or(Ok(Type::VOID), |pointee| self.ty(pointee))?;
        Ok((Param { ty, flags, pointee, align }, range))
    }
}
