//! What an instruction does beyond giving its result.

use crate::{Flags, Function, Opcode, Ordering, Value, low_bits};

impl Function {
    pub fn reads_memory(&self, inst: Value) -> bool {
        use Opcode::*;
        match self.opcode(inst) {
            Load | AtomicRmw | CmpXchg | Fence | MemCopy | MemMove => true,
            Store => self.access(inst).ordering > Ordering::Unordered,
            Call | InlineAsm => !self.flags(inst).contains(Flags::NO_READS),
            _ => self.intrinsic(inst).is_some_and(|intrinsic| intrinsic.reads_memory()),
        }
    }

    /// Also true of what makes other lanes' writes visible: fences, barriers, and atomic or volatile loads.
    pub fn writes_memory(&self, inst: Value) -> bool {
        use Opcode::*;
        match self.opcode(inst) {
            Store | AtomicRmw | CmpXchg | Fence | MemCopy | MemMove | MemSet => true,
            Load => !self.access(inst).is_plain(),
            Call | InlineAsm => !self.flags(inst).contains(Flags::NO_WRITES),
            _ => self.intrinsic(inst).is_some_and(|intrinsic| intrinsic.writes_memory()),
        }
    }

    /// Whether the instruction must stay even when its result is unused.
    #[inline]
    pub fn has_side_effects(&self, inst: Value) -> bool {
        let opcode = self.opcode(inst);
        opcode >= Opcode::Load
            && (opcode.is_terminator()
                || self.writes_memory(inst)
                || self.intrinsic(inst).is_some_and(|intrinsic| intrinsic.has_side_effects()))
    }

    /// Whether the result depends on which lanes run the instruction together.
    pub fn is_convergent(&self, inst: Value) -> bool {
        match self.opcode(inst) {
            Opcode::Call | Opcode::InlineAsm => self.flags(inst).contains(Flags::CONVERGENT),
            _ => self.intrinsic(inst).is_some_and(|intrinsic| intrinsic.is_convergent()),
        }
    }

    /// Whether the instruction may run on a path that did not run it before.
    pub fn is_speculatable(&self, inst: Value) -> bool {
        let opcode = self.opcode(inst);
        if opcode.is_integer_division() {
            let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
            let minus_one = low_bits(self.ty(inst).element_bits());
            return self.constant(self.operand(inst, 1)).is_some_and(|by| by != 0 && !(signed && by == minus_one));
        }
        opcode.is_pure() || self.intrinsic(inst).is_some_and(|intrinsic| intrinsic.is_speculatable())
    }
}
