//! Conversions between `float` and the 8-bit floats, which pick their byte or pair of bytes out of a dword.

use comber_core::{Intrinsic, Result, Value};

use super::Selector;
use super::value::{Part, Val};
use crate::isa::{Encoding, Op, Sdwa};

/// Where in `op_sel` a narrowing conversion names the byte that it writes. A pair of bytes takes the upper bit alone.
const RESULT_BYTE_SHIFT: u32 = 2;

impl Selector<'_, '_> {
    pub(super) fn byte_float_conversion(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let (op, bytes, widens) = match intrinsic {
            Intrinsic::CvtF32Fp8 => (Op::v_cvt_f32_fp8, 1, true),
            Intrinsic::CvtF32Bf8 => (Op::v_cvt_f32_bf8, 1, true),
            Intrinsic::CvtPkF32Fp8 => (Op::v_cvt_pk_f32_fp8, 2, true),
            Intrinsic::CvtPkF32Bf8 => (Op::v_cvt_pk_f32_bf8, 2, true),
            Intrinsic::CvtSrFp8F32 => (Op::v_cvt_sr_fp8_f32, 1, false),
            Intrinsic::CvtSrBf8F32 => (Op::v_cvt_sr_bf8_f32, 1, false),
            Intrinsic::CvtPkFp8F32 => (Op::v_cvt_pk_fp8_f32, 2, false),
            Intrinsic::CvtPkBf8F32 => (Op::v_cvt_pk_bf8_f32, 2, false),
            _ => return Ok(None),
        };
        let op = self.require(inst, op)?;
        let first_byte = (self.immediate(inst, self.function.operand_count(inst) - 1)? % 4 * bytes) as u8;
        if !widens {
            let sources = self.function.args::<3>(inst).map(|operand| self.float(operand));
            let result = self.vector(op, &sources);
            self.last().machine.modifiers.op_sel = first_byte << RESULT_BYTE_SHIFT;
            return Ok(Some(result));
        }
        let source = Part::Reg(self.in_vector(self.argument(inst, 0).parts[0]));
        let (result, has_sdwa) = (self.vector(op, &[source.into()]), op.has_encoding(Encoding::Sdwa, &self.target));
        let machine = &mut self.last().machine;
        if has_sdwa {
            let selector = if bytes == 1 { first_byte } else { Sdwa::FIRST_HALF + first_byte / 2 };
            (machine.encoding, machine.imm) =
                (Encoding::Sdwa, Sdwa { src_sel: [selector, Sdwa::DWORD], ..Sdwa::WHOLE }.to_imm());
        } else {
            machine.modifiers.op_sel = first_byte >> 1 | (first_byte & 1) << 1;
        }
        Ok(Some(result))
    }
}
