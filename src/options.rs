//! What a caller may choose about a compilation.

use std::sync::Arc;
use std::time::Duration;

use crate::{Constant, Error};

/// Start from [`Options::default`] and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// A chip such as `gfx1030`, or a target ID such as `gfx1010:xnack-`. Overrides the input's `target-cpu`.
    pub chip: Option<String>,
    /// The chip to assume when neither `chip` nor the input names one.
    pub fallback_chip: Option<String>,
    /// Target features as LLVM spells them, such as `+cumode,-xnack`. They override the input's.
    pub features: String,
    /// Overrides the input's triple, such as with `amdgcn-amd-amdpal`. Only LLVM's shaders depend on it.
    pub triple: Option<String>,
    pub level: Level,
    pub pipeline: Pipeline,
    pub emit: Emit,
    /// 32 or 64. Defaults to the input's features, else 32 where the chip has it.
    pub wave_size: Option<u32>,
    /// 5 or 6. Defaults to the input's module flag, else 6.
    pub code_object_version: Option<u32>,
    /// Overrides every function's `denormal-fp-math-f32`.
    pub denormals_f32: Option<Denormals>,
    /// Overrides every function's `denormal-fp-math`.
    pub denormals_f16_f64: Option<Denormals>,
    /// The most vector registers that a function may use.
    pub max_vgprs: Option<u32>,
    /// The most scalar registers that a function may use.
    pub max_sgprs: Option<u32>,
    /// Keeps registers few enough for this many waves to fit on one SIMD.
    pub min_waves: Option<u32>,
    /// Values for the input's constant globals and kernel arguments, by name. Of two with one name the later counts.
    ///
    /// SPIR-V's specialisation constants go by their names or by their ids in decimal.
    pub constants: Vec<(String, Constant)>,
    /// The SPIR-V entry point, which is needed if a module has several compute shaders.
    pub entry_point: Option<String>,
    /// A shader's load beyond a bound buffer gives zeros, and its store there does nothing.
    pub robust_buffer_access: bool,
    /// What the input uses and does not define is taken from these. A compiler reads each of them once.
    pub libraries: Vec<Library>,
    /// Lets ROCm's libraries assume that no float is an infinity or a NaN.
    pub finite_only: bool,
    /// Lets ROCm's libraries trade accuracy for speed.
    pub unsafe_math: bool,
    /// Lets the square root of a `float` in ROCm's libraries be less than correctly rounded.
    pub approximate_sqrt: bool,
    /// The most threads for one module. The output does not depend on it.
    ///
    /// By default all work is done on the calling thread. With more than one, the functions of a large module are
    /// spread over the rayon pool that the caller runs in, or outside any over a pool of the compiler's own, which
    /// has no more threads than there are cores. Rayon's global pool is never started.
    pub threads: usize,
    /// A compilation that has taken this long ends after its current pass, with [`ErrorKind::TimeLimit`].
    ///
    /// [`ErrorKind::TimeLimit`]: crate::ErrorKind::TimeLimit
    pub time_limit: Option<Duration>,
    /// A compilation whose IR and scratch memory outgrow this many bytes ends after its current pass, with
    /// [`ErrorKind::MemoryLimit`](crate::ErrorKind::MemoryLimit).
    pub memory_limit: Option<usize>,
    /// Runs every checker.
    pub verify: bool,
    /// The module is yet to be linked with a device library, so calls to that library may be added.
    pub prelink: bool,
    /// The cost that the pass `print<cost-model>` prints.
    pub cost_kind: CostKind,
    /// Records how long each stage takes.
    pub time_stages: bool,
    /// Records what the optimiser did and declined to do.
    pub remarks: bool,
    /// Records each function after these passes; `all` stands for every pass that changes it.
    pub print_after: Vec<String>,
    /// Forces spills and long branches, so that small tests reach them.
    #[doc(hidden)]
    pub force_slow_paths: bool,
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let fault = if self.wave_size.is_some_and(|lanes| lanes != 32 && lanes != 64) {
            "the wave size must be 32 or 64"
        } else if self.triple.as_ref().is_some_and(|triple| triple.split('-').next() != Some("amdgcn")) {
            "the triple must start with amdgcn"
        } else if self.code_object_version.is_some_and(|version| version != 5 && version != 6) {
            "the code object version must be 5 or 6"
        } else if [self.max_vgprs, self.max_sgprs, self.min_waves].contains(&Some(0)) {
            "a number of registers or waves must be at least 1"
        } else if self.prints_ir() && !cfg!(feature = "formats") {
            "printing IR needs the cargo feature `formats`"
        } else if !self.libraries.is_empty() && !cfg!(feature = "formats") {
            "linking libraries needs the cargo feature `formats`"
        } else {
            return Ok(());
        };
        Err(Error::options(fault))
    }

    /// Whether anything that is asked for shows the input's names.
    pub(crate) fn prints_ir(&self) -> bool {
        let prints_costs = matches!(&self.pipeline, Pipeline::Passes(list) if list.contains(crate::steps::PRINT_COSTS));
        matches!(self.emit, Emit::Ir | Emit::Graph) || !self.print_after.is_empty() || prints_costs
    }
}

/// A library of LLVM IR, as text or bitcode. Its clones share the bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Library {
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
}

impl Library {
    /// `name` stands for it in messages.
    pub fn new(name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// How hard to optimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    O0,
    O1,
    #[default]
    O2,
    O3,
}

/// Which passes run on the IR.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pipeline {
    /// The optimiser, then the late passes that prepare for the back end.
    #[default]
    Full,
    /// Only the late passes, as in `llc`.
    Late,
    /// A list of passes, spelled as for `opt -passes=`.
    Passes(String),
}

/// The form of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// A linked code object, which the ROCm runtime loads. For LLVM's shaders, the relocatable one of their drivers.
    #[default]
    CodeObject,
    /// A relocatable object, for a linker.
    Relocatable,
    /// Assembly in LLVM's syntax.
    Assembly,
    /// LLVM IR as text.
    Ir,
    /// The control-flow graph of that IR, in Graphviz's language.
    Graph,
}

/// What float arithmetic does with denormal numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denormals {
    Keep,
    /// They count as zeros of the same sign.
    Flush,
}

impl Denormals {
    pub(crate) fn to_ir(self) -> comber_core::DenormalMode {
        match self {
            Self::Keep => comber_core::DenormalMode::Keep,
            Self::Flush => comber_core::DenormalMode::Flush,
        }
    }
}

/// What a cost measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CostKind {
    #[default]
    Throughput,
    Latency,
    CodeSize,
    SizeAndLatency,
}

#[cfg(feature = "formats")]
impl CostKind {
    pub(crate) fn to_ir(self) -> comber_core::CostKind {
        match self {
            Self::Throughput => comber_core::CostKind::Throughput,
            Self::Latency => comber_core::CostKind::Latency,
            Self::CodeSize => comber_core::CostKind::CodeSize,
            Self::SizeAndLatency => comber_core::CostKind::SizeAndLatency,
        }
    }
}
