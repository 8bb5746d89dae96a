//! Tells a pass that runs again which instructions are as it left them.
//!
//! This is a hint for where to look, and no ground for a transform: it ignores flags, uses and places.

use crate::{Function, Value};

impl Function {
    /// From now on, each row that exists counts as unchanged until its operands are edited.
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
}
