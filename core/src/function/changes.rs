//! What the editing calls note, so that later passes need not repeat work: which instructions are as they were, and
//! whether the graph is.

use crate::{Function, Value};

impl Function {
    /// From now on, each row that exists counts as unchanged until its operands are edited.
    ///
    /// That is a hint for where to look, and no ground for a transform: it ignores flags, uses and places.
    pub fn track_changes(&mut self) {
        self.is_unchanged.clear();
        self.is_unchanged.resize(self.value_count(), true);
    }

    /// Makes every row count as changed, as all do at first and after [`Self::compact`].
    pub fn stop_tracking_changes(&mut self) {
        self.is_unchanged.clear();
    }

    pub fn tracks_changes(&self) -> bool {
        !self.is_unchanged.is_empty()
    }

    /// An operand that was replaced counts once [`Self::resolve_operands`] has found it.
    #[inline]
    pub fn is_unchanged(&self, inst: Value) -> bool {
        self.is_unchanged.get(inst.index()) == Some(&true)
    }

    #[inline]
    pub(super) fn note_change(&mut self, inst: Value) {
        if let Some(is_unchanged) = self.is_unchanged.get_mut(inst.index()) {
            *is_unchanged = false;
        }
    }

    /// For an instruction that joins or leaves a block, or whose block operands may change.
    #[inline(always)]
    pub(super) fn note_change_of_edges(&mut self, inst: Value) {
        if self.opcode(inst).is_terminator() {
            self.forget_cfg();
        }
    }

    #[inline(never)]
    pub(super) fn forget_cfg(&mut self) {
        self.saved_cfg.take();
    }
}
