//! What the object writers are given: each function's code and needs, and how a global appears as a symbol.

use comber_core::{Function, Global, GlobalId, GlobalKind, Linkage, Visibility};
use object::elf;

use crate::abi::{ACCUMULATOR_ALIGN, FunctionContext, ModulePlan, PixelInputs, Platform, special_sgprs};
use crate::finish::Fixup;
use crate::target::{Features, Generation};

const KERNEL_ALIGN: u64 = 256;
const INSTRUCTION_ALIGN: u64 = 4;
/// The encoding of `s_code_end`.
const CODE_END: u32 = 0xbf9f_0000;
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
    /// Its own private memory, per lane.
    pub frame_bytes: u32,
    pub pixel_inputs: PixelInputs,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// What a wave must be given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Only the general ones.
    pub sgprs: u32,
    pub vgprs: u32,
    pub agprs: u32,
    /// Per lane.
    pub stack_bytes: u32,
    /// The stack's depth has no known bound, so the runtime must add to it.
    pub has_dynamic_stack: bool,
}

/// What follows the last function, for the instruction fetcher to run ahead into.
#[derive(Clone, Copy, Debug)]
pub struct EndPadding {
    pub word: u32,
    /// The size of an instruction cache line. The last one is filled, and then `bytes` more.
    pub line: u64,
    pub bytes: u64,
}

impl<'a> Program<'a> {
    pub fn kernels(&self) -> impl Iterator<Item = &CompiledFunction<'a>> {
        self.functions.iter().filter(|function| function.context.is_kernel)
    }

    /// The triple and the target ID.
    pub fn target_name(&self) -> String {
        format!("{}{}", self.plan.platform.target_prefix(), self.plan.target_id)
    }

    pub fn end_padding(&self) -> Option<EndPadding> {
        let (word, line, lines) = match self.plan.target_id.chip.generation {
            _ if self.functions.is_empty() => return None,
            // Mesa joins the parts of a shader end to end, and pads the whole itself.
            _ if matches!(self.plan.platform, Platform::Mesa | Platform::Bare) => return None,
            Generation::Gfx9 => return None,
            Generation::Gfx90a | Generation::Gfx942 => (NO_OPERATION, 64, 16),
            Generation::Gfx10 | Generation::Gfx10_3 => (CODE_END, 64, 3),
            Generation::Gfx11 | Generation::Gfx12 => (CODE_END, 128, 3),
        };
        Some(EndPadding { word, line, bytes: lines * line })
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

    pub fn total_sgprs(&self) -> u32 {
        self.usage.sgprs + special_sgprs(self.context.target)
    }

    /// Where the accumulation registers start in a unified file.
    pub fn accumulator_offset(&self) -> u32 {
        self.usage.vgprs.max(1).next_multiple_of(ACCUMULATOR_ALIGN)
    }

    /// What a wave takes of the vector file. Where accumulation registers have their own, it takes as much of both.
    pub fn total_vgprs(&self) -> u32 {
        let Usage { vgprs, agprs, .. } = self.usage;
        let is_stacked = agprs > 0 && self.context.target.has(Features::UNIFIED_REGISTER_FILE);
        if is_stacked { self.accumulator_offset() + agprs } else { vgprs.max(agprs) }
    }

    pub fn align(&self) -> u64 {
        if self.context.is_entry() { KERNEL_ALIGN } else { INSTRUCTION_ALIGN }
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
