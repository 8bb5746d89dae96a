//! What the editing calls note, so that later passes need not repeat work: which instructions are as they were, and
//! whether the graph is.

use crate::{Function, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    /// For the rows that existed at [`Function::track_changes`].
    is_unchanged: Vec<bool>,
    waits: Vec<Wait>,
}

/// An instruction that counts as changed once a value has only one use left.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub inst: Value,
    pub shared: Value,
}

impl Function {
    /// From now on, each row that exists counts as unchanged until its operands are edited or a wait of its ends.
    ///
    /// That is a hint for where to look, and no ground for a transform: it ignores flags and places.
    pub fn track_changes(&mut self, new_waits: &[Wait]) {
        self.changes.is_unchanged.clear();
        self.changes.is_unchanged.resize(self.rows.len(), true);
        self.changes.waits.extend_from_slice(new_waits);
    }

    /// Makes every row count as changed, as all do at first and after [`Self::compact`].
    pub fn stop_tracking_changes(&mut self) {
        self.changes.is_unchanged.clear();
        self.changes.waits.clear();
    }

    pub fn tracks_changes(&self) -> bool {
        !self.changes.is_unchanged.is_empty()
    }

    /// Ends the waits for values that are no longer shared.
    pub fn end_waits(&mut self, use_counts: &[u32]) {
        let Changes { is_unchanged, waits } = &mut self.changes;
        waits.retain(|wait| {
            let uses = use_counts[wait.shared.index()];
            if let Some(is_unchanged) = is_unchanged.get_mut(wait.inst.index()) {
                *is_unchanged &= uses != 1;
            }
            uses > 1
        });
    }

    /// An operand that was replaced counts once [`Self::resolve_operands`] has found it.
    #[inline]
    pub fn is_unchanged(&self, inst: Value) -> bool {
        self.changes.is_unchanged.get(inst.index()) == Some(&true)
    }

    #[inline]
    pub(super) fn note_change(&mut self, inst: Value) {
        if let Some(is_unchanged) = self.changes.is_unchanged.get_mut(inst.index()) {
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
