//! The memory image of a variable's initialiser.
//!
//! A reader stores literals as they come. Anything else it reads as an operand of the scratch function, which is
//! then evaluated to a number or to a global's address and an offset.

use comber_core::{AddressSpace, Error, GlobalId, Initializer, Opcode, Position, Relocation, Result, Type, Value};
use comber_core::{low_bits, sign_extend};

use super::Emitter;

/// The largest variable that is neither all zero nor undefined.
const MAX_IMAGE_BYTES: u64 = 1 << 28;

/// A number, or an address when there is a base.
#[derive(Clone, Copy)]
pub struct Evaluated {
    pub base: Option<GlobalId>,
    pub offset: i64,
}

pub struct Image {
    bytes: Vec<u8>,
    relocations: Vec<Relocation>,
}

impl Image {
    /// `value` has at most `width` bits, and those of the image at `offset` are still zero.
    #[inline]
    pub fn store(&mut self, offset: u64, width: u32, value: u64) {
        let shift = (offset % 8) as u32;
        let shifted = (u128::from(value) << shift).to_le_bytes();
        let length = (width.min(64) + shift).div_ceil(8) as usize;
        self.bytes[(offset / 8) as usize..][..length].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }

    /// `offset` is in bits, as for [`Self::store`].
    pub fn store_bytes(&mut self, offset: u64, bytes: &[u8]) {
        self.bytes[(offset / 8) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn finish(self) -> Initializer {
        let Self { bytes, relocations } = self;
        let is_zero = relocations.is_empty() && bytes.iter().all(|&byte| byte == 0);
        if is_zero { Initializer::Zero } else { Initializer::Data { bytes, relocations } }
    }
}

/// The bits that `addrspacecast` makes of a flat null pointer.
fn null_in(space: AddressSpace) -> i64 {
    -i64::from(matches!(space, AddressSpace::REGION | AddressSpace::LOCAL | AddressSpace::PRIVATE))
}

impl Emitter {
    pub fn blank_image(&self, ty: Type) -> Result<Image> {
        let size = self.globals.types.size(ty);
        if size > MAX_IMAGE_BYTES {
            return Err(self.error(format!("this initialiser has {size} bytes, over the limit of {MAX_IMAGE_BYTES}")));
        }
        Ok(Image { bytes: vec![0; size as usize], relocations: Vec::new() })
    }

    /// Stores a constant or a constant expression `offset` bits into the image.
    pub fn store_in_image(&self, image: &mut Image, value: Value, offset: u64, place: Position) -> Result<()> {
        let stored = self.store_constant(image, value, offset);
        stored.ok_or_else(|| Error::new(place, "an initialiser may hold only numbers, and addresses with offsets"))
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
    pub fn evaluate(&self, value: Value) -> Option<Evaluated> {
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
