//! Every pass, under LLVM's name for the same job.

use comber_core::{Function, Module, Opcode};

use crate::{Context, ModuleContext};

/// What a pass works on. Each says whether it changed anything.
#[derive(Clone, Copy)]
pub enum Body {
    /// Skipped for a function that has none of the opcodes, if any are listed.
    PerFunction(fn(&mut Function, &Context<'_>) -> bool, &'static [Opcode]),
    #[allow(dead_code)]
    WholeModule(fn(&mut Module, &ModuleContext<'_>) -> bool),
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
                #[allow(unused_imports)]
                use {Body::*, Opcode::*};
                match self {
                    $(Self::$variant => $body,)*
                }
            }
        }
    };
}

passes! {
    Dce ["dce", "adce"] PerFunction(drop_dead_code, &[]),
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

fn drop_dead_code(function: &mut Function, context: &Context<'_>) -> bool {
    let rows = function.value_count();
    function.compact(context.arena);
    function.value_count() != rows
}
