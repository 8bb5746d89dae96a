//! Takes a mnemonic apart, so that one definition serves a whole family of instructions.

use comber_target_amdgpu::isa::Op;

/// `v_add_nc_u16` has the stem `add_nc` and the suffix `u16`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mnemonic {
    pub stem: &'static str,
    pub suffix: &'static str,
}

impl Mnemonic {
    pub fn of(op: Op) -> Self {
        let name = op.name().split_once('_').map_or("", |(_, name)| name);
        let (stem, suffix) = name.rsplit_once('_').unwrap_or((name, ""));
        Self { stem, suffix }
    }

    pub fn is_signed(self) -> bool {
        self.suffix.starts_with('i')
    }
}
