//! Exports, interpolation, and the values that a driver gives.

use comber_core::{Intrinsic, Result, Stage, Value};

use super::Selector;
use super::value::{Part, Val};
use crate::codegen::graphics::m0_slot;
use crate::codegen::mir::{Constraints, Effect, FIRST_SOURCE, Memory, Reg, SLOTS, TIED_SOURCE};
use crate::isa::{self, Attribute, Export, MachineInst, Op, Operand};
use crate::listing::SymbolReference;
use crate::target::Generation;

/// `hwreg(HW_REG_MODE, 2, 2)`, which must round toward zero while halves are interpolated from LDS.
const HALF_ROUNDING_MODE: i32 = 1 | 2 << 6 | 1 << 11;
const TO_NEAREST: u32 = 0;
const TOWARD_ZERO: u32 = 3;

impl Selector<'_, '_> {
    pub(super) fn graphics_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        use Intrinsic::*;
        let result = match intrinsic {
            Export | ExportCompressed | ExportRow => return self.export(inst, intrinsic),
            EndWave => return self.end_wave(inst),
            InterpMov | InterpP1 | InterpP2 | InterpP1F16 | InterpP2F16 => self.interpolate(inst, intrinsic)?,
            LdsParamLoad => self.load_parameters(inst)?,
            _ if intrinsic.is_quad_interpolation() => self.interpolate_in_quad(inst, intrinsic)?,
            RelocConstant => self.symbol_value(inst)?,
            _ => return self.lane_mode_intrinsic(inst, intrinsic),
        };
        self.define(inst, result);
        Ok(())
    }

    /// The arguments are the target, the enabled channels, the values, `done`, and either `vm` or the row.
    fn export(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        let (count, has_row) = (self.function.operand_count(inst), intrinsic == Intrinsic::ExportRow);
        let [target, enabled, done, valid_mask] = [0, 1, count - 2, count - 1].map(|index| self.immediate(inst, index));
        let export = Export {
            target: target?.min(u8::MAX.into()) as u8,
            is_compressed: intrinsic == Intrinsic::ExportCompressed,
            is_done: done? != 0,
            has_valid_mask: !has_row && valid_mask? != 0,
            has_row,
        };
        let (enabled, mut sources) = (enabled?, [None; 4]);
        for source in (0..4).filter(|channel| enabled >> channel & 1 != 0).map(|channel| export.source_of(channel)) {
            sources[source].get_or_insert_with(|| self.in_vector(self.argument(inst, 2 + source).parts[0]));
        }
        if has_row {
            let row = Part::Reg(self.in_scalar(self.argument(inst, count - 1).parts[0]));
            self.scalar_into(Part::Fixed(Operand::M0).into(), Op::s_mov_b32, &[row.into()]);
            self.last().constraints |= Constraints::GLUED;
            self.notes.reads_m0 = true;
        }
        self.emit_export(inst, export, sources)
    }

    fn emit_export(&mut self, inst: Value, mut export: Export, sources: [Option<Reg>; 4]) -> Result<()> {
        export.has_valid_mask &= self.target.generation() < Generation::Gfx11;
        let machine = MachineInst::new(self.require(inst, Op::exp)?, &[], &[]).with_imm(export.to_imm());
        if isa::check(&[machine], &self.target).is_err() {
            let kind = if export.is_compressed {
                "a compressed export"
            } else if export.has_row {
                "a row's export"
            } else {
                "an export"
            };
            let target = export.target;
            return Err(self.unsupported(inst, format_args!("{kind} to target {target}")));
        }
        let [x, y, z, w] = sources.each_ref().map(Option::as_slice);
        self.emit(machine, &[&[], &[], x, y, z, w]).effect = Effect::Barrier;
        self.notes.has_exports = true;
        Ok(())
    }

    /// No pixel is left. The hardware waits for an export that says so, unless RDNA has been told to expect none.
    fn end_wave(&mut self, inst: Value) -> Result<()> {
        let (shader, generation) = (self.context.shader, self.target.generation());
        let is_expected = !shader.exports_no_colour || shader.exports_depth || generation.is_gcn();
        if self.context.stage() == Some(Stage::Pixel) && is_expected {
            let target = match generation {
                _ if generation < Generation::Gfx11 => Export::NULL,
                _ if shader.exports_no_colour => Export::DEPTH,
                _ => Export::FIRST_COLOUR,
            };
            self.change_mask(Val::EXEC, self.masks.mov, &[Val::wide_constant(0)]);
            self.emit_export(
                inst,
                Export { target, is_done: true, has_valid_mask: true, ..Export::default() },
                [None; 4],
            )?;
        }
        self.emit_barrier(Op::s_endpgm, 0);
        Ok(())
    }

    /// The arguments are any first step's result, the weight, the channel, the attribute, any half, and M0.
    fn interpolate(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Val> {
        let (op, has_first_step, has_half) = match intrinsic {
            Intrinsic::InterpMov => (Op::v_interp_mov_f32, false, false),
            Intrinsic::InterpP1 => (Op::v_interp_p1_f32, false, false),
            Intrinsic::InterpP2 => (Op::v_interp_p2_f32, true, false),
            Intrinsic::InterpP1F16 => (Op::v_interp_p1ll_f16, false, true),
            _ => (Op::v_interp_p2_f16, true, true),
        };
        let (op, weight, is_move) =
            (self.require(inst, op)?, usize::from(has_first_step), intrinsic == Intrinsic::InterpMov);
        let field = |index: usize| self.byte_argument(inst, index);
        let attribute = Attribute {
            channel: field(weight + 1)?,
            number: field(weight + 2)?,
            parameter: if is_move { field(0)? } else { 0 },
            is_high: has_half && field(weight + 3)? != 0,
        };
        let machine = self.attribute_read(inst, op, attribute)?;
        let (result, is_tied) = (self.mir.new_vectors(1), op == Op::v_interp_p2_f32);
        let mut slots = [None; SLOTS];
        slots[0] = Some(result);
        slots[FIRST_SOURCE] = (!is_move).then(|| self.in_vector(self.argument(inst, weight).parts[0]));
        slots[if is_tied { TIED_SOURCE } else { FIRST_SOURCE + 1 }] =
            has_first_step.then(|| self.fresh_or_held(self.argument(inst, 0).parts[0]));
        slots[m0_slot(op)] = Some(self.in_scalar(self.argument(inst, self.function.operand_count(inst) - 1).parts[0]));
        if has_half {
            self.set_half_rounding(TOWARD_ZERO);
        }
        self.emit(machine, &slots.each_ref().map(Option::as_slice)).constraints.set(Constraints::TIED, is_tied);
        if has_half {
            self.glue_back_to(|inst| inst.machine.op == Op::s_setreg_imm32_b32);
            self.set_half_rounding(TO_NEAREST);
            // Nothing reads its result, so only an effect keeps it.
            self.last().effect = Effect::Barrier;
        }
        Ok(Val::registers(result, 1))
    }

    fn set_half_rounding(&mut self, rounding: u32) {
        let set = MachineInst::new(Op::s_setreg_imm32_b32, &[], &[Operand::LITERAL]).with_imm(HALF_ROUNDING_MODE);
        self.emit(MachineInst { literal: rounding, ..set }, &[]);
    }

    /// Anything larger becomes a number that no field has room for.
    fn byte_argument(&self, inst: Value, index: usize) -> Result<u8> {
        Ok(self.immediate(inst, index)?.min(u8::MAX.into()) as u8)
    }

    fn attribute_read(&mut self, inst: Value, op: Op, attribute: Attribute) -> Result<MachineInst> {
        let machine = MachineInst::new(op, &[], &[]).with_imm(attribute.to_imm());
        let probe = MachineInst { dst: [Operand::vgpr(0); 2], src: [Operand::vgpr(0); 4], ..machine };
        if isa::check(&[probe], &self.target).is_err() {
            let Attribute { number, channel, parameter, .. } = attribute;
            let part = if op == Op::v_interp_mov_f32 { format!("parameter {parameter} of ") } else { String::new() };
            return Err(self.unsupported(inst, format_args!("{part}channel {channel} of attribute {number}")));
        }
        self.notes.reads_m0 = true;
        Ok(machine)
    }

    /// The arguments are the channel, the attribute and M0. Like the interpolation that reads it, it counts as a load
    /// from LDS, which keeps it on its side of any change to the lanes.
    fn load_parameters(&mut self, inst: Value) -> Result<Val> {
        let attribute = Attribute {
            channel: self.byte_argument(inst, 0)?,
            number: self.byte_argument(inst, 1)?,
            ..Attribute::default()
        };
        let machine = self.attribute_read(inst, self.require(inst, Op::lds_param_load)?, attribute)?;
        let (m0, result) = (self.in_scalar(self.argument(inst, 2).parts[0]), self.mir.new_vectors(1));
        self.emit(machine, &[&[result], &[], &[m0]]).effect = Effect::Load(Memory::LDS);
        self.notes.has_exports = true;
        Ok(Val::registers(result, 1))
    }

    fn interpolate_in_quad(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Val> {
        // With the sources that hold the parameters, if those are halves.
        let (op, halves) = match intrinsic {
            Intrinsic::QuadInterpP10 => (Op::v_interp_p10_f32, 0),
            Intrinsic::QuadInterpP2 => (Op::v_interp_quad_p2_f32, 0),
            Intrinsic::QuadInterpP10F16 => (Op::v_interp_p10_f16_f32, 0b101),
            Intrinsic::QuadInterpP2F16 => (Op::v_interp_p2_f16_f32, 0b001),
            Intrinsic::QuadInterpP10RtzF16 => (Op::v_interp_p10_rtz_f16_f32, 0b101),
            _ => (Op::v_interp_p2_rtz_f16_f32, 0b001),
        };
        let mut machine = MachineInst::new(self.require(inst, op)?, &[], &[]);
        machine.modifiers.op_sel = if halves != 0 && self.immediate(inst, 3)? != 0 { halves } else { 0 };
        let [parameters, weight, start] = [0, 1, 2].map(|index| [self.in_vector(self.argument(inst, index).parts[0])]);
        let result = self.mir.new_vectors(1);
        self.emit(machine, &[&[result], &[], &parameters, &weight, &start]).effect = Effect::Load(Memory::LDS);
        Ok(Val::registers(result, 1))
    }

    fn symbol_value(&mut self, inst: Value) -> Result<Val> {
        let symbol =
            self.function.global(self.function.operand(inst, 0)).ok_or_else(|| self.unsupported_intrinsic(inst))?;
        self.mir.references.push(SymbolReference { symbol: symbol.0, addend: 0, through_got: false });
        let value = self.scalar(Op::load_symbol, &[]);
        self.last().machine.imm = self.mir.references.len() as i32 - 1;
        Ok(value)
    }
}
