//! A variable's initialiser, read straight into its memory image.

use comber_core::{Initializer, Result, Type};

use super::Reader;
use crate::llvm::initializers::Image;

impl Reader<'_> {
    pub(super) fn initializer(&mut self, ty: Type) -> Result<Initializer> {
        if self.text.eat_word("undef") || self.text.eat_word("poison") {
            return Ok(Initializer::Undefined);
        }
        if self.text.eat_word("zeroinitializer") {
            return Ok(Initializer::Zero);
        }
        let mut image = self.ir.blank_image(ty)?;
        self.fill(&mut image, ty, 0).map(|()| image.finish())
    }

    /// Reads a `ty` into the image, `offset` bits from its start.
    fn fill(&mut self, image: &mut Image, ty: Type, offset: u64) -> Result<()> {
        let start = self.text;
        if let Some(bits) = self.text.literal(ty)? {
            image.store(offset, ty.bits(), bits);
        } else if matches!(self.text.peek(), b'[' | b'{' | b'<') {
            self.members(ty, |reader, member, inner| reader.fill(image, member, offset + inner))?;
        } else if self.text.eat_word("c") {
            image.store_bytes(offset, &self.byte_string(ty)?);
        } else {
            let value = self.constant(ty)?;
            self.ir.store_in_image(image, value, offset, start.position())?;
        }
        Ok(())
    }
}
