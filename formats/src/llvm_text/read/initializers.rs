//! A variable's initialiser, read straight into its memory image.
//!
//! Literals are stored as they come. Anything else is parsed as an operand of the scratch function, and then
//! evaluated to a number or to a global's address and an offset.

use comber_core::{
    AddressSpace, GlobalId, Initializer, Opcode, Relocation, Result, Type, Value, low_bits, sign_extend,
};

use super::Reader;

/// The largest variable that is neither all zero nor undefined.
const MAX_IMAGE_BYTES: u64 = 1 << 28;

/// A number, or an address when there is a base.
#[derive(Clone, Copy)]
pub struct Evaluated {
    pub base: Option<GlobalId>,
    pub offset: i64,
}

struct Image {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

impl Image {
    /// `value` has at most `width` bits, and those of the image at `offset` are still zero.
    #[inline]
    fn store(&mut self, offset: u64, width: u32, value: u64) {
        let shift = (offset % 8) as u32;
        let shifted = (u128::from(value) << shift).to_le_bytes();
        let length = (width.min(64) + shift).div_ceil(8) as usize;
        self.bytes[(offset / 8) as usize..][..length].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }
}

/// The bits that `addrspacecast` makes of a flat null pointer.
fn null_in(space: AddressSpace) -> i64 {
    -i64::from(matches!(space, AddressSpace::REGION | AddressSpace::LOCAL | AddressSpace::PRIVATE))
}

impl Reader<'_> {
    pub(super) fn initializer(&mut self, ty: Type) -> Result<Initializer> {
        if self.text.eat_word("undef") || self.text.eat_word("poison") {
            return Ok(Initializer::Undefined);
        }
        if self.text.eat_word("zeroinitializer") {
            return Ok(Initializer::Zero);
        }
        let size = self.globals.types.size(ty);
        if size > MAX_IMAGE_BYTES {
            return Err(self.error(format!("this initialiser has {size} bytes, over the limit of {MAX_IMAGE_BYTES}")));
        }
        let mut image = Image { bytes: vec![0; size as usize], relocations: Vec::new() };
        self.fill(&mut image, ty, 0)?;
        let Image { bytes, relocations } = image;
        let is_zero = relocations.is_empty() && bytes.iter().all(|&byte| byte == 0);
        Ok(if is_zero { Initializer::Zero } else { Initializer::Data { bytes, relocations } })
    }

    /// Reads a `ty` into the image, `offset` bits from its start.
    fn fill(&mut self, image: &mut Image, ty: Type, offset: u64) -> Result<()> {
        let start = self.text;
        if let Some(bits) = self.text.literal(ty)? {
            image.store(offset, ty.bits(), bits);
        } else if matches!(self.text.peek(), b'[' | b'{' | b'<') {
            self.members(ty, |reader, member, inner| reader.fill(image, member, offset + inner))?;
        } else if self.text.eat_word("c") {
            let bytes = self.byte_string(ty)?;
            image.bytes[(offset / 8) as usize..][..bytes.len()].copy_from_slice(&bytes);
        } else {
            let value = self.constant(ty)?;
            let stored = self.store_constant(image, value, offset);
            stored.ok_or_else(|| start.error("an initialiser may hold only numbers, and addresses with offsets"))?;
        }
        Ok(())
    }

    fn store_constant(&self, image: &mut Image, value: Value, offset: u64) -> Option<()> {
        let ty = self.function.ty(value);
        let width = ty.element_bits();
        let lane_offsets = (0..ty.lanes()).map(|lane| offset + u64::from(lane * width));
        match self.function.opcode(value) {
            Opcode::Undef | Opcode::Poison => {}
            Opcode::Const | Opcode::WideConst => {
                for offset in lane_offsets {
                    for (&word, low) in self.function.constant_words(value).iter().zip((0..width).step_by(32)) {
                        image.store(offset + u64::from(low), (width - low).min(32), word.into());
                    }
                }
            }
            Opcode::ConstList | Opcode::BuildVector if ty.is_vector() => {
                let mut lanes = self.function.operands(value).zip(lane_offsets);
                lanes.try_for_each(|(lane, offset)| self.store_constant(image, lane, offset))?;
            }
            _ => match self.evaluate(value)? {
                Evaluated { base: None, offset: number } => image.store(offset, width, number as u64 & low_bits(width)),
                Evaluated { base: Some(target), offset: addend } => {
                    image.relocations.push(Relocation { offset: offset / 8, ty, target, addend });
                }
            },
        }
        Some(())
    }

    /// The value of a scalar constant expression. Recurses as deep as the expression nests.
    pub(super) fn evaluate(&self, value: Value) -> Option<Evaluated> {
        let function = &self.function;
        let (opcode, ty) = (function.opcode(value), function.ty(value));
        if ty.is_vector() || !(1..=64).contains(&ty.bits()) {
            return None;
        }
        let number = |offset| Evaluated { base: None, offset };
        let operand = |index| self.evaluate(function.operand(value, index));
        let plain = |index| operand(index).filter(|it| it.base.is_none()).map(|it| it.offset);
        let moved = |it: Evaluated, by: i64| Evaluated { offset: it.offset.wrapping_add(by), ..it };
        let result = match opcode {
            Opcode::Const => number(function.signed_constant(value)?),
            Opcode::GlobalAddress => Evaluated { base: function.global(value), offset: 0 },
            Opcode::Gep => moved(operand(0)?, plain(1)?.wrapping_mul(function.imm(value).into())),
            Opcode::Add => moved(operand(0)?, plain(1)?),
            Opcode::Sub => moved(operand(0)?, plain(1)?.wrapping_neg()),
            Opcode::Mul => number(plain(0)?.wrapping_mul(plain(1)?)),
            Opcode::Xor => number(plain(0)? ^ plain(1)?),
            Opcode::Trunc | Opcode::SExt | Opcode::Bitcast => number(plain(0)?),
            Opcode::ZExt | Opcode::PtrToInt | Opcode::IntToPtr | Opcode::AddrSpaceCast => {
                let (source, from) = (operand(0)?, function.ty(function.operand(value, 0)));
                let is_same_width = from.bits() == ty.bits();
                match (opcode, source.base) {
                    (Opcode::AddrSpaceCast, Some(_)) => source,
                    (Opcode::AddrSpaceCast, None) if source.offset == null_in(from.address_space()) => {
                        number(null_in(ty.address_space()))
                    }
                    (Opcode::AddrSpaceCast, None) | (_, Some(_)) => is_same_width.then_some(source)?,
                    (_, None) => number(source.offset & low_bits(from.bits()) as i64),
                }
            }
            _ => return None,
        };
        Some(Evaluated { offset: sign_extend(result.offset as u64, ty.bits()), ..result })
    }
}
