//! The intrinsics through which `codegen::graphics` says which lanes run.

use comber_core::{Intrinsic, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::Selector;
use super::value::{Part, Val};
use crate::codegen::graphics::Region;
use crate::codegen::mir::{Constraints, Effect, InstId, Kind, Reg};
use crate::isa::{MachineInst, Op};

type Parts = SmallVec<[Part; 4]>;

impl Selector<'_, '_> {
    pub(super) fn lane_mode_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        use Intrinsic::*;
        let masks = self.masks;
        let result = match intrinsic {
            LiveMask => self.copy_live_lanes(),
            KeepLive => {
                let (live, gone) =
                    (self.live_lanes(), self.scalar(masks.and_not, &[Val::EXEC, self.argument(inst, 0)]));
                self.last().effect = Effect::Barrier;
                self.change_mask(live, masks.and_not, &[live, gone]);
                self.copy_live_lanes()
            }
            DropHelpers => {
                let live = self.live_lanes();
                let id = self.change_mask(Val::EXEC, masks.and, &[Val::EXEC, live]);
                self.notes.helpers_end.push(id);
                return Ok(());
            }
            Wqm | SoftWqm => self.require_by_now(self.argument(inst, 0)),
            EnableWave | EnableQuads => self.enable_lanes(intrinsic == EnableWave),
            RestoreLanes => return self.restore_lanes(inst),
            IntoRegion | OutOfRegion | Hold | FromHold => {
                let value = self.function.operand(inst, 0);
                let parts = match intrinsic {
                    IntoRegion => self.enter_region(value),
                    OutOfRegion => self.copy_vectors(value),
                    Hold => self.hold(inst),
                    _ => self.read_held(inst)?,
                };
                self.values[inst.index()] = self.keep(&parts);
                return Ok(());
            }
            _ => return Err(self.unsupported_intrinsic(inst)),
        };
        self.define(inst, result);
        Ok(())
    }

    /// The register of the lanes that are neither helpers nor killed.
    fn live_lanes(&mut self) -> Val {
        let [first, _] = *self.notes.live.get_or_insert_with(|| self.masks.new_mask(&mut self.mir));
        Val::registers(first, self.masks.dwords)
    }

    fn copy_live_lanes(&mut self) -> Val {
        let live = self.live_lanes();
        let copy = self.scalar(self.masks.mov, &[live]);
        self.last().effect = Effect::Barrier;
        copy
    }

    pub(super) fn change_mask(&mut self, mask: Val, op: Op, sources: &[Val]) -> InstId {
        self.scalar_into(mask, op, sources);
        self.last().effect = Effect::Barrier;
        InstId(self.now() as u32 - 1)
    }

    /// Keeps the scheduler from putting a value off until the helper lanes are gone.
    fn require_by_now(&mut self, value: Val) -> Val {
        if let Part::Reg(reg) = value.parts[0] {
            let marker = self.emit(MachineInst::new(Op::s_nop, &[], &[]), &[&[], &[], &[reg]]);
            (marker.kind, marker.effect) = (Kind::Undefined, Effect::Barrier);
        }
        value
    }

    /// Notes where the region that is about to start, or whose inputs are being read, has its first register.
    fn open_region(&mut self) -> &mut Region {
        if self.notes.regions.last().is_none_or(|region| region.end.is_some()) {
            let first_vector = self.mir.vector_count;
            self.notes.regions.push(Region { block: self.position, first_vector, start: None, end: None });
        }
        self.notes.regions.last_mut().expect("a region is open")
    }

    fn enter_region(&mut self, value: Value) -> Parts {
        self.open_region();
        if self.is_divergent(value) { self.copy_vectors(value) } else { self.in_all_lanes(value) }
    }

    /// A uniform value must hold in the lanes that are about to be turned on, so it goes to scalar registers.
    fn in_all_lanes(&mut self, value: Value) -> Parts {
        if self.function.ty(value) == Type::I1 {
            let test = self.test(value);
            self.push(test);
            let mask = self.scalar(self.masks.select, &[Val::ALL_LANES, Val::wide_constant(0)]);
            return Parts::from_slice(&mask.parts[..self.masks.dwords]);
        }
        self.parts(value)
            .iter()
            .map(|&part| if part.is_vector() { Part::Reg(self.in_scalar(part)) } else { part })
            .collect()
    }

    fn hold(&mut self, inst: Value) -> Parts {
        let [value] = self.function.args(inst);
        if !self.is_divergent(value) {
            return self.in_all_lanes(value);
        } else if self.function.ty(value) == Type::I1 {
            return Parts::from_slice(self.parts(value));
        }
        self.notes.held.push((inst, self.notes.held_dwords));
        for source in self.in_vectors(self.parts(value)) {
            self.move_held(self.notes.held_dwords, &[&[], &[], &[source]]);
            self.notes.held_dwords += 1;
        }
        self.parts(value).iter().map(|_| Part::Undefined).collect()
    }

    fn read_held(&mut self, inst: Value) -> Result<Parts> {
        let [operand] = self.function.args(inst);
        // After a divergent loop this is a copy of the last value that each lane saw.
        let hold = self.function.matches(operand, Opcode::Freeze).map_or(operand, |[hold]| hold);
        let Some(&(_, first)) = self.notes.held.iter().find(|held| held.0 == hold) else {
            let what = "a uniform value or a flag that leaves a divergent loop for whole-wave or whole-quad mode";
            return if hold == operand {
                Ok(Parts::from_slice(self.parts(hold)))
            } else {
                Err(self.unsupported(inst, what))
            };
        };
        let copies = self.new_vectors(self.parts(hold).len());
        (first..).zip(&copies).for_each(|(dword, &copy)| self.move_held(dword, &[&[copy]]));
        Ok(copies.into_iter().map(Part::Reg).collect())
    }

    /// The slot that is left empty gets the held dword's register later.
    fn move_held(&mut self, dword: usize, slots: &[&[Reg]]) {
        self.notes.held_moves.push((InstId(self.now() as u32), dword));
        let copy = self.emit(MachineInst::new(Op::v_mov_b32, &[], &[]), slots);
        (copy.effect, copy.constraints) = (Effect::Barrier, Constraints::PINNED);
    }

    fn copy_vectors(&mut self, value: Value) -> Parts {
        let copy = |this: &mut Self, part: Part| {
            let copy = this.vector(Op::v_mov_b32, &[part.into()]);
            this.last().constraints |= Constraints::PINNED;
            copy.parts[0]
        };
        self.parts(value).iter().map(|&part| if part.is_vector() { copy(self, part) } else { part }).collect()
    }

    /// Gives the lanes that were on before.
    fn enable_lanes(&mut self, is_whole_wave: bool) -> Val {
        self.open_region();
        self.recent.clear();
        let saved = Val::registers(self.mir.new_scalars(self.masks.dwords), self.masks.dwords);
        let start = match is_whole_wave {
            true => self.change_mask(saved, self.masks.save_or, &[Val::ALL_LANES]),
            false => {
                self.change_mask(saved, self.masks.mov, &[Val::EXEC]);
                self.change_mask(Val::EXEC, self.masks.whole_quads, &[Val::EXEC])
            }
        };
        self.open_region().start = Some(start);
        saved
    }

    fn restore_lanes(&mut self, inst: Value) -> Result<()> {
        if self.open_region().block != self.position {
            return Err(
                self.unsupported(inst, "a descriptor that differs between lanes in whole-wave or whole-quad mode")
            );
        }
        self.recent.clear();
        let end = self.change_mask(Val::EXEC, self.masks.mov, &[self.argument(inst, 0)]);
        self.open_region().end = Some(end);
        Ok(())
    }
}
