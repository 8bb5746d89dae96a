//! A variable's initialiser, read straight into its memory image.

use comber_core::{Initializer, Result, Type, low_bits};

use super::codes::constant;
use super::constants::Constant;
use super::{ELEMENTS_PER_CHARGE, Reader};
use crate::llvm::initializers::Image;

impl Reader<'_> {
    pub(super) fn initializer(&mut self, number: u64, ty: Type) -> Result<Initializer> {
        match self.constant_numbered(number).map(|constant| constant.code()) {
            Some(constant::UNDEF | constant::POISON) => Ok(Initializer::Undefined),
            Some(constant::NULL) => Ok(Initializer::Zero),
            _ => {
                let mut image = self.ir.blank_image(ty)?;
                self.charge(self.ir.globals.types.size(ty) as usize / (ELEMENTS_PER_CHARGE * size_of::<u64>()))?;
                self.fill(&mut image, number, ty, 0).map(|()| image.finish())
            }
        }
    }

    /// Stores the constant `number`, which must be a `ty`, `offset` bits from the start of the image.
    fn fill(&mut self, image: &mut Image, number: u64, ty: Type, offset: u64) -> Result<()> {
        if let Some(constant) = self.constant_numbered(number)
            && self.ty(constant.ty)? == ty
        {
            if let Some(bits) = self.constants.number(constant, ty) {
                image.store(offset, ty.bits(), bits);
                return Ok(());
            } else if constant.is_data() {
                return self.fill_data(image, constant, ty, offset);
            } else if constant.code() == constant::AGGREGATE {
                return self.nested(|reader| reader.fill_members(image, constant, ty, offset));
            }
        }
        let value = self.constant_of_type(number, ty)?;
        self.charge(ty.bytes() as usize / ELEMENTS_PER_CHARGE)?;
        self.ir.store_in_image(image, value, offset, self.ir.statement)
    }

    fn fill_data(&mut self, image: &mut Image, constant: Constant, ty: Type, offset: u64) -> Result<()> {
        let width = self.data_element(constant, ty)?.bits();
        self.charge(self.constants.operands(constant).rest.len() / ELEMENTS_PER_CHARGE)?;
        let (_, stride) = self.ir.member_place(ty, 1);
        for (index, &bits) in (0..).zip(self.constants.operands(constant).rest) {
            image.store(offset + index * stride, width, bits & low_bits(width));
        }
        Ok(())
    }

    fn fill_members(&mut self, image: &mut Image, constant: Constant, ty: Type, offset: u64) -> Result<()> {
        let count = self.constants.operands(constant).rest.len();
        self.check_member_count(ty, count)?;
        self.charge(count)?;
        (0..count).try_for_each(|index| {
            let (member, inner) = self.ir.member_place(ty, index as u64);
            self.fill(image, self.constants.operands(constant).rest[index], member, offset + inner)
        })
    }
}
