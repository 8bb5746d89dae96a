//! The intrinsics that choose which lanes run, and what they mean outside a shader.

use bumpalo::Bump;
use comber_core::{Function, Intrinsic, Opcode, Result, Type, Value, scan};

use super::{Lowering, Op};
use crate::abi::{FunctionContext, Platform};

/// Whether a function may compute anything in strict whole-wave or whole-quad mode.
pub(super) fn has_strict_modes(source: &Function, context: &FunctionContext<'_>, arena: &Bump) -> bool {
    use Intrinsic::{LdsParamLoad, SetInactive, StrictWqm, StrictWwm, Wqm};
    let is_strict = |intrinsic: Intrinsic| match intrinsic {
        StrictWqm | StrictWwm | SetInactive | LdsParamLoad => true,
        Wqm => context.stage().is_none(),
        _ => intrinsic.is_quad_interpolation(),
    };
    scan::find(source, &[Opcode::Intrinsic], arena).values().filter_map(|inst| source.intrinsic(inst)).any(is_strict)
}

impl Lowering<'_> {
    /// A function that is no shader has no helper lanes of its own, and cannot end a lane for its caller.
    pub(super) fn lower_lane_mode(&mut self, inst: Value, op: Op) -> Result<()> {
        use Intrinsic::*;
        let (intrinsic, is_shader) = (Intrinsic::from_imm(op.imm).0, self.context.stage().is_some());
        match intrinsic {
            LiveMask | PsLive if !is_shader => {
                let always = self.out.bits(Type::I1, 1);
                self.define_one(inst, always);
            }
            SoftWqm if !is_shader => {
                let parts = self.resting(self.source.operand(inst, 0));
                self.define_resting(inst, parts);
            }
            Wqm | SoftWqm if is_shader => return self.lower_lane_move(inst, op),
            Wqm | StrictWqm | StrictWwm | SetInactive => {
                return self
                    .lower_lane_move(inst, if intrinsic == Wqm { op.with_imm(StrictWqm.to_imm(0)) } else { op });
            }
            _ if !is_shader => return Err(self.unsupported(format_args!("llvm.{} outside a shader", intrinsic.name()))),
            ImplicitBufferPtr if self.context.platform != Platform::Mesa => {
                return Err(self.unsupported("llvm.amdgcn.implicit.buffer.ptr under a triple other than mesa3d"));
            }
            _ => return self.pass_through(inst, op),
        }
        Ok(())
    }
}
