//! Every pass, under LLVM's name for the same job.

use comber_core::{Function, Module, Opcode};

use crate::inline::Policy;
use crate::{Context, ModuleContext};

/// What a pass works on. Each says whether it changed anything.
#[derive(Clone, Copy)]
pub enum Body {
    /// Skipped for a function that has none of the opcodes, if any are listed.
    PerFunction(fn(&mut Function, &Context<'_>) -> bool, &'static [Opcode]),
    WholeModule(fn(&mut Module, &ModuleContext<'_>) -> bool),
    /// Takes the live functions with callees before their callers.
    BottomUp(Policy),
    Verifier,
}

macro_rules! passes {
    ($($variant:ident $names:tt $body:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Pass {
            $($variant,)*
        }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The usual name, then any others.
            pub const fn names(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$names,)*
                }
            }

            pub const fn body(self) -> Body {
                use {Body::*, Opcode::*};
                match self {
                    $(Self::$variant => $body,)*
                }
            }
        }
    };
}

passes! {
    AlwaysInline ["always-inline"] BottomUp(Policy::WhenAsked),
    CodeGenPrepare ["codegenprepare"] PerFunction(crate::codegenprepare::run, &[FMul, ICmp, FCmp]),
    Dce ["dce", "adce"] PerFunction(|function, context| function.remove_dead_code(context.arena), &[]),
    Dse ["dse", "memcpyopt"] PerFunction(crate::memory::dse::run, &[Store, MemCopy, MemMove, MemSet]),
    FunctionAttrs ["function-attrs"] BottomUp(Policy::Never),
    GlobalDce ["globaldce"] WholeModule(crate::globals::drop_unused),
    GlobalOpt ["globalopt"] WholeModule(crate::globals::mark_constants),
    Gvn ["gvn", "early-cse"] PerFunction(crate::memory::gvn::run, &[]),
    InferAddressSpaces ["infer-address-spaces"] PerFunction(crate::memory::address_spaces::run, &[]),
    Inline ["inline"] BottomUp(Policy::WhenCheap),
    InstCombine ["instcombine"] PerFunction(crate::instcombine::run, &[]),
    Licm ["licm"] PerFunction(crate::loops::licm::run, &[Br, CondBr, Switch]),
    LoadStoreVectorizer ["load-store-vectorizer"] PerFunction(crate::memory::vectorizer::run, &[Load, Store]),
    LoopDeletion ["loop-deletion"] PerFunction(crate::loops::delete::run, &[CondBr, Switch]),
    LoopReduce ["loop-reduce"] PerFunction(crate::memory::loop_reduce::run, &[Phi]),
    LoopRotate ["loop-rotate"] PerFunction(crate::loops::rotate::run, &[CondBr]),
    LoopUnroll ["loop-unroll"] PerFunction(crate::loops::unroll::run, &[CondBr, Switch]),
    LowerConstructors ["amdgpu-lower-ctor-dtor"] WholeModule(crate::globals::constructors::run),
    PromoteAlloca ["amdgpu-promote-alloca"] PerFunction(crate::sroa::promote_indexed, &[Alloca]),
    Sccp ["sccp"] PerFunction(crate::sccp::run, &[]),
    SeparateConstOffset ["separate-const-offset-from-gep", "separate-const-offset"]
        PerFunction(crate::memory::separate_offsets::run, &[Gep]),
    SimplifyCfg ["simplifycfg"] PerFunction(crate::simplifycfg::run, &[]),
    SimplifyLib ["amdgpu-simplifylib"] WholeModule(crate::simplifylib::run),
    Sink ["sink"] PerFunction(crate::sink::run, &[CondBr, Switch]),
    Sroa ["sroa", "mem2reg"] PerFunction(crate::sroa::run, &[Alloca]),
    Verify ["verify"] Verifier,
}

impl Pass {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|pass| pass.names().contains(&name))
    }

    pub const fn name(self) -> &'static str {
        self.names()[0]
    }
}
