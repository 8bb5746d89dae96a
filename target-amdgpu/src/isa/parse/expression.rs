//! Integer expressions, evaluated in 64 bits by precedence climbing.
//!
//! The precedence is that of LLVM's assembler, not of C: a shift binds like a product, and a bitwise operator more
//! tightly than a sum.

use super::cursor::{Cursor, Parsed};
use crate::isa::IsaError;

/// Of brackets and signs, each of which costs a recursion.
const MAX_DEPTH: u32 = 32;

/// `None` where the result is undefined.
type Operation = fn(i64, i64) -> Option<i64>;

const SUM: u8 = 0;
const BITWISE: u8 = 1;
const PRODUCT: u8 = 2;

const OPERATORS: [(&str, u8, Operation); 10] = [
    ("+", SUM, |left, right| Some(left.wrapping_add(right))),
    ("-", SUM, |left, right| Some(left.wrapping_sub(right))),
    ("|", BITWISE, |left, right| Some(left | right)),
    ("&", BITWISE, |left, right| Some(left & right)),
    ("^", BITWISE, |left, right| Some(left ^ right)),
    ("*", PRODUCT, |left, right| Some(left.wrapping_mul(right))),
    ("/", PRODUCT, i64::checked_div),
    ("%", PRODUCT, i64::checked_rem),
    ("<<", PRODUCT, |left, right| left.checked_shl(u32::try_from(right).ok()?)),
    (">>", PRODUCT, |left, right| Some((left as u64).checked_shr(u32::try_from(right).ok()?)? as i64)),
];

impl Cursor<'_> {
    pub(super) fn starts_with_integer(&self) -> bool {
        self.starts_with(|letter| letter.is_ascii_digit() || "+-~(".contains(letter))
    }

    pub(super) fn integer(&mut self) -> Parsed<i64> {
        self.expression(SUM, 0)
    }

    /// An integer with no binary operator outside brackets.
    pub(super) fn simple_integer(&mut self) -> Parsed<i64> {
        self.factor(0)
    }

    /// Stops before an operator whose precedence is below `least`.
    fn expression(&mut self, least: u8, depth: u32) -> Parsed<i64> {
        let mut left = self.factor(depth)?;
        while let Some((sign, precedence, operation)) =
            OPERATORS.into_iter().find(|row| row.1 >= least && self.eat(row.0))
        {
            let right = self.expression(precedence + 1, depth)?;
            let undefined = || IsaError::new(format!("`{left} {sign} {right}` is undefined"));
            left = operation(left, right).ok_or_else(undefined)?;
        }
        Ok(left)
    }

    fn factor(&mut self, depth: u32) -> Parsed<i64> {
        if depth > MAX_DEPTH {
            Err(IsaError::new(format!("an expression is nested more than {MAX_DEPTH} deep")))
        } else if self.eat("(") {
            let value = self.expression(SUM, depth + 1)?;
            self.expect(")").map(|()| value)
        } else if self.eat("-") {
            self.factor(depth + 1).map(i64::wrapping_neg)
        } else if self.eat("~") {
            self.factor(depth + 1).map(|value| !value)
        } else if self.eat("+") {
            self.factor(depth + 1)
        } else {
            self.digits()
        }
    }
}
