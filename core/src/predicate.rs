//! Comparison predicates, as sets of the outcomes that satisfy them: inverting or swapping one is bit arithmetic.

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
/// For integers, "signed"; for floats, the outcome "unordered".
const FOURTH: u8 = 8;

const fn swap_sides(bits: u8) -> u8 {
    bits & !(GREATER | LESS) | (bits & GREATER) << 1 | (bits & LESS) >> 1
}

macro_rules! predicates {
    ($name:ident { $($constant:ident $text:literal = $bits:expr,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u8);

        impl $name {
            $(pub const $constant: Self = Self($bits);)*

            /// Every predicate, with its LLVM spelling.
            pub const ALL: &[(Self, &str)] = &[$((Self::$constant, $text),)*];

            pub const fn from_imm(imm: u32) -> Self {
                Self(imm as u8)
            }

            pub const fn to_imm(self) -> u32 {
                self.0 as u32
            }

            /// The predicate that gives the same answer with the operands exchanged.
            pub const fn swapped(self) -> Self {
                Self(swap_sides(self.0))
            }

            pub const fn holds_if_equal(self) -> bool {
                self.0 & EQUAL != 0
            }

            pub const fn holds_if_greater(self) -> bool {
                self.0 & GREATER != 0
            }

            pub const fn holds_if_less(self) -> bool {
                self.0 & LESS != 0
            }
        }
    };
}

predicates!(IntPredicate {
    EQ "eq" = EQUAL,
    NE "ne" = GREATER | LESS,
    UGT "ugt" = GREATER,
    UGE "uge" = GREATER | EQUAL,
    ULT "ult" = LESS,
    ULE "ule" = LESS | EQUAL,
    SGT "sgt" = FOURTH | GREATER,
    SGE "sge" = FOURTH | GREATER | EQUAL,
    SLT "slt" = FOURTH | LESS,
    SLE "sle" = FOURTH | LESS | EQUAL,
});

predicates!(FloatPredicate {
    FALSE "false" = 0,
    OEQ "oeq" = EQUAL,
    OGT "ogt" = GREATER,
    OGE "oge" = GREATER | EQUAL,
    OLT "olt" = LESS,
    OLE "ole" = LESS | EQUAL,
    ONE "one" = LESS | GREATER,
    ORD "ord" = LESS | GREATER | EQUAL,
    UNO "uno" = FOURTH,
    UEQ "ueq" = FOURTH | EQUAL,
    UGT "ugt" = FOURTH | GREATER,
    UGE "uge" = FOURTH | GREATER | EQUAL,
    ULT "ult" = FOURTH | LESS,
    ULE "ule" = FOURTH | LESS | EQUAL,
    UNE "une" = FOURTH | LESS | GREATER,
    TRUE "true" = FOURTH | LESS | GREATER | EQUAL,
});

impl IntPredicate {
    pub const fn inverse(self) -> Self {
        Self(self.0 ^ (EQUAL | GREATER | LESS))
    }

    pub const fn is_signed(self) -> bool {
        self.0 & FOURTH != 0
    }

    pub const fn is_equality(self) -> bool {
        self.holds_if_less() == self.holds_if_greater()
    }

    /// The same order, on signed or unsigned numbers.
    pub const fn with_sign(self, signed: bool) -> Self {
        if signed && !self.is_equality() { Self(self.0 | FOURTH) } else { Self(self.0 & !FOURTH) }
    }

    /// The answer for two zero-extended integers of `bits` bits.
    pub fn evaluate(self, left: u64, right: u64, bits: u32) -> bool {
        let order = if self.is_signed() {
            crate::sign_extend(left, bits).cmp(&crate::sign_extend(right, bits))
        } else {
            left.cmp(&right)
        };
        self.0 & outcome(order) != 0
    }
}

impl FloatPredicate {
    pub const fn inverse(self) -> Self {
        Self(self.0 ^ Self::TRUE.0)
    }

    pub const fn holds_if_unordered(self) -> bool {
        self.0 & FOURTH != 0
    }

    pub fn evaluate(self, left: f64, right: f64) -> bool {
        self.0 & left.partial_cmp(&right).map_or(FOURTH, outcome) != 0
    }
}

fn outcome(order: std::cmp::Ordering) -> u8 {
    match order {
        std::cmp::Ordering::Less => LESS,
        std::cmp::Ordering::Equal => EQUAL,
        std::cmp::Ordering::Greater => GREATER,
    }
}
