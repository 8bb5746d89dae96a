//! The handles that index the IR's tables. Each kind is its own type.

use bytemuck::{Pod, Zeroable};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// No entity; fills dense tables where an `Option` would double their size.
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// `None` for [`Self::NONE`].
            #[inline]
            pub fn get(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }
    )*};
}

handles! {
    /// A row of a function: an instruction, a parameter or a constant.
    Value;
    /// A basic block of a function.
    Block;
    /// A function or variable of a module.
    GlobalId;
    /// An interned function signature.
    SignatureId;
    /// A byte offset in the input.
    Position;
}

impl Block {
    pub const ENTRY: Self = Self(0);
}
