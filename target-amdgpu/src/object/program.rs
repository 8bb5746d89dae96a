//! What the object writers are given: each function's code and needs, and how a global appears as a symbol.

use comber_core::{Function, Global, GlobalId, GlobalKind, Linkage, Visibility};
use object::elf;

use crate::abi::{FunctionContext, ModulePlan};
use crate::finish::Fixup;
use crate::target::Generation;

const KERNEL_ALIGN: u64 = 256;
const INSTRUCTION_ALIGN: u64 = 4;
/// The instruction fetcher runs up to three cache lines ahead, and must find valid memory there.
const PREFETCHED_LINES: u64 = 3;
/// The encoding of `s_code_end`, which fills those lines.
pub const CODE_END: u32 = 0xbf9f_0000;
/// The encoding of `s_nop 0`, which fills the gaps between functions.
pub const NO_OPERATION: u32 = 0xbf80_0000;

pub struct Program<'a> {
    pub plan: &'a ModulePlan<'a>,
    pub functions: Vec<CompiledFunction<'a>>,
}

pub struct CompiledFunction<'a> {
    pub body: &'a Function,
    pub context: FunctionContext<'a>,
    pub code: Vec<u8>,
    pub fixups: Vec<Fixup>,
    /// Empty unless assembly was asked for.
    pub assembly: String,
    pub instructions: u32,
    /// Its own at first; with its callees' by the time that it is written.
    pub usage: Usage,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// What a wave must be given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Without VCC.
    pub sgprs: u32,
    pub vgprs: u32,
    pub uses_vcc: bool,
    /// Per lane.
    pub stack_bytes: u32,
    /// The stack's depth has no known bound, so the runtime must add to it.
    pub has_dynamic_stack: bool,
}

impl Usage {
    pub fn sgprs_with_vcc(&self) -> u32 {
        self.sgprs + 2 * u32::from(self.uses_vcc)
    }
}

impl<'a> Program<'a> {
    pub fn kernels(&self) -> impl Iterator<Item = &CompiledFunction<'a>> {
        self.functions.iter().filter(|function| function.context.is_kernel)
    }

    /// The size of an instruction cache line, and how many bytes of padding follow the last whole one.
    pub fn end_padding(&self) -> (u64, u64) {
        let line = if self.plan.target_id.chip.generation >= Generation::Gfx11 { 128 } else { 64 };
        (line, PREFETCHED_LINES * line)
    }

    /// Each alias that the output needs, with the global and the offset that it names.
    pub fn aliases(&self) -> impl Iterator<Item = (GlobalId, GlobalId, i64)> {
        let globals = self.plan.globals;
        globals.ids().filter(|&id| self.plan.graph.is_live(id)).filter_map(|id| match globals[id].kind {
            GlobalKind::Alias { target, offset } => Some((id, target, offset)),
            _ => None,
        })
    }
}

impl CompiledFunction<'_> {
    pub fn global(&self) -> &Global {
        &self.context.globals[self.body.id]
    }

    pub fn align(&self) -> u64 {
        if self.context.is_kernel { KERNEL_ALIGN } else { INSTRUCTION_ALIGN }
    }
}

/// The `STB_*` value.
pub fn binding(global: &Global) -> u8 {
    match global.linkage {
        Linkage::Internal | Linkage::Private => elf::STB_LOCAL,
        Linkage::External | Linkage::AvailableExternally | Linkage::Common | Linkage::Appending => elf::STB_GLOBAL,
        Linkage::ExternWeak | Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::Weak | Linkage::WeakOdr => {
            elf::STB_WEAK
        }
    }
}

/// The `STV_*` value.
pub fn visibility(global: &Global) -> u8 {
    match global.visibility {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Protected => elf::STV_PROTECTED,
    }
}
