//! Compares. A condition is the set of orderings for which it holds, so one loop serves all of a type's compares.

use super::formula::{Formula, predicate};
use crate::float::{Float, Half, Lane};
use crate::program::Mnemonic;

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

pub(super) fn formula(mnemonic: Mnemonic) -> Option<Formula> {
    let ("cmp" | "cmpx", condition) = mnemonic.stem.split_once('_')? else { return None };
    match mnemonic.suffix {
        "f16" => floats::<Half>(condition),
        "f32" => floats::<f32>(condition),
        "f64" => floats::<f64>(condition),
        "i16" => integers::<i16>(condition),
        "u16" => integers::<u16>(condition),
        "i32" => integers::<i32>(condition),
        "u32" => integers::<u32>(condition),
        "i64" => integers::<i64>(condition),
        "u64" => integers::<u64>(condition),
        _ => None,
    }
}

fn orderings(condition: &str) -> Option<u8> {
    Some(match condition {
        "f" => 0,
        "lt" => LESS,
        "eq" => EQUAL,
        "le" => LESS | EQUAL,
        "gt" => GREATER,
        "lg" | "ne" => LESS | GREATER,
        "ge" => GREATER | EQUAL,
        "o" => LESS | EQUAL | GREATER,
        "u" => UNORDERED,
        "t" | "tru" => LESS | EQUAL | GREATER | UNORDERED,
        _ => !orderings(condition.strip_prefix('n')?)?,
    })
}

#[inline]
fn holds<T: PartialOrd>(orderings: u8, a: T, b: T) -> bool {
    let ordering = u8::from(a < b) * LESS + u8::from(a == b) * EQUAL + u8::from(a > b) * GREATER;
    orderings & if ordering == 0 { UNORDERED } else { ordering } != 0
}

fn integers<T: Lane + Ord>(condition: &str) -> Option<Formula> {
    let orderings = orderings(condition)?;
    Some(predicate(move |a: T, b: T| holds(orderings, a, b)))
}

fn floats<T: Float>(condition: &str) -> Option<Formula> {
    if condition == "class" {
        return Some(predicate(|a: T, classes: u32| classes >> T::FORMAT.class(a.to_lane()) & 1 != 0));
    }
    let orderings = orderings(condition)?;
    Some(predicate(move |a: T, b: T| holds(orderings, a.widen(), b.widen())))
}
