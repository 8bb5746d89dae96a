//! Who loads a module, and what a shader's attributes ask of that driver.

use comber_core::{CallingConvention, GlobalId, Globals, Module};

/// Under a bare triple, the driver gives the first two dwords of the scratch resource as the values of these.
const SCRATCH_SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];

/// The operating system of a triple.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Hsa,
    Pal,
    Mesa,
    Bare,
}

impl Platform {
    pub fn of_triple(triple: &str) -> Self {
        let named = |part| match part {
            "amdhsa" => Some(Self::Hsa),
            "amdpal" => Some(Self::Pal),
            "mesa3d" => Some(Self::Mesa),
            _ => None,
        };
        triple.split('-').find_map(named).unwrap_or(Self::Bare)
    }

    /// Only a module for graphics heeds its triple: one with a shader, or with `amdgpu_gfx` functions and no kernel.
    pub(super) fn of_module(module: &Module, chosen: Option<Self>) -> Self {
        let (mut has_shader, mut has_helper, mut has_kernel) = (false, false, false);
        for function in &module.functions {
            match module.globals.signature_of(function).convention {
                CallingConvention::Shader(_) => has_shader = true,
                CallingConvention::Graphics => has_helper = true,
                CallingConvention::Kernel => has_kernel = true,
                CallingConvention::C | CallingConvention::Other(_) => {}
            }
        }
        if !(has_shader || has_helper && !has_kernel) {
            return Self::Hsa;
        }
        chosen.or(module.globals.triple.as_deref().map(Self::of_triple)).unwrap_or(Self::Bare)
    }

    /// What comes before the chip in a target's full name.
    pub const fn target_prefix(self) -> &'static str {
        match self {
            Self::Hsa => "amdgcn-amd-amdhsa--",
            Self::Pal => "amdgcn-amd-amdpal--",
            Self::Mesa => "amdgcn-mesa-mesa3d--",
            Self::Bare => "amdgcn-unknown-unknown--",
        }
    }

    /// The scalar register of a shader's first `inreg` argument. Mesa puts a pointer to its buffers before it.
    pub const fn first_scalar_argument(self) -> u16 {
        if matches!(self, Self::Mesa) { 2 } else { 0 }
    }
}

fn find(globals: &Globals, name: &str) -> Option<GlobalId> {
    globals.ids().find(|&id| *globals[id].name == *name)
}

pub(super) fn declare_scratch_symbols(globals: &mut Globals) {
    for name in SCRATCH_SYMBOLS {
        if find(globals, name).is_none() {
            globals.add_driver_symbol(name);
        }
    }
}

pub(super) fn scratch_symbols(globals: &Globals) -> Option<[GlobalId; 2]> {
    Some([find(globals, SCRATCH_SYMBOLS[0])?, find(globals, SCRATCH_SYMBOLS[1])?])
}

/// The quoted attributes that only a shader has use for.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShaderAttributes {
    /// The inputs of a pixel shader that have registers even if they are unused.
    pub placed_inputs: u32,
    /// The high half of the address of PAL's global table, if it is not that of the code.
    pub table_high: Option<u32>,
    pub exports_no_colour: bool,
    pub exports_depth: bool,
    /// The results matter in helper lanes too.
    pub returns_helpers: bool,
}

/// A bit for each of the sixteen values that the hardware can give a pixel shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelInputs {
    /// Those that have registers: `SPI_PS_INPUT_ADDR`.
    pub placed: u32,
    /// Those whose registers are filled: `SPI_PS_INPUT_ENA`.
    pub enabled: u32,
}

impl PixelInputs {
    pub const COUNT: u32 = 16;

    /// The hardware hangs without some weights for interpolation, and without perspective ones if it gives W.
    pub const fn would_hang(inputs: u32) -> bool {
        const WEIGHTS: u32 = 0x7f;
        const PERSPECTIVE_WEIGHTS: u32 = 0xf;
        const POSITION_W: u32 = 1 << 11;
        inputs & WEIGHTS == 0 || inputs & PERSPECTIVE_WEIGHTS == 0 && inputs & POSITION_W != 0
    }
}
