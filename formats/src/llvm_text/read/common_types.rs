//! The quick path for types: byte patterns for the usual ones. Anything else is left, untouched, to the parser.

use comber_core::{AddressSpace, Type};

use super::cursor::{Cursor, can_start_token};
use crate::llvm::keywords::tabulated_test;

impl Cursor<'_> {
    /// Takes one of the few types that make up most of any module, if it is spelt as LLVM prints it.
    #[inline(never)]
    pub fn eat_common_type(&mut self) -> Option<Type> {
        let window = self.window();
        let (ty, length) = if window[0] == b'<' { common_vector(window) } else { common_scalar(window) }?;
        let blanks = match *window.get(length..)? {
            [b' ', next, ..] if ends_type(next) => 1,
            [b',' | b')' | b'>', ..] => 0,
            [b'\n', b' ', b' ', next, ..] if ends_type(next) => 3,
            _ => return None,
        };
        self.step_by(length + blanks);
        Some(ty)
    }
}

/// Whether a token starts so, and is no `*`, parameter list or `addrspace` that would belong to the type before it.
#[inline(always)]
fn ends_type(byte: u8) -> bool {
    tabulated_test!(byte, can_start_token(byte) && !matches!(byte, b'*' | b'(' | b'a'))
}

/// The scalar type that the bytes start with, and the length of its spelling.
#[inline(always)]
fn common_scalar(bytes: &[u8]) -> Option<(Type, usize)> {
    Some(match bytes {
        [b'f', ..] if bytes.starts_with(b"float") => (Type::F32, 5),
        [b'i', b'3', b'2', ..] => (Type::I32, 3),
        [b'i', b'6', b'4', ..] => (Type::I64, 3),
        [b'i', b'1', b'6', ..] => (Type::I16, 3),
        [b'i', b'8', ..] => (Type::I8, 2),
        [b'i', b'1', ..] => (Type::I1, 2),
        [b'p', b't', b'r', rest @ ..] => match rest.strip_prefix(b" addrspace(") {
            Some([digit @ b'0'..=b'9', b')', ..]) => {
                (Type::pointer(AddressSpace((digit - b'0').into())), "ptr addrspace(0)".len())
            }
            _ => (Type::pointer(AddressSpace::FLAT), 3),
        },
        [b'v', ..] if bytes.starts_with(b"void") => (Type::VOID, 4),
        [b'h', ..] if bytes.starts_with(b"half") => (Type::F16, 4),
        [b'b', ..] if bytes.starts_with(b"bfloat") => (Type::BF16, 6),
        [b'd', ..] if bytes.starts_with(b"double") => (Type::F64, 6),
        _ => return None,
    })
}

/// The same for a vector of fewer than a hundred of them.
#[inline(always)]
fn common_vector(bytes: &[u8]) -> Option<(Type, usize)> {
    let (lanes, start) = match *bytes {
        [b'<', ones @ b'1'..=b'9', b' ', b'x', b' ', ..] => (ones - b'0', 5),
        [b'<', tens @ b'1'..=b'9', ones @ b'0'..=b'9', b' ', b'x', b' ', ..] => (10 * (tens - b'0') + (ones - b'0'), 6),
        _ => return None,
    };
    let (element, length) = common_scalar(&bytes[start..])?;
    let is_vector = element != Type::VOID && bytes.get(start + length) == Some(&b'>');
    is_vector.then(|| (element.vector(lanes.into()), start + length + 1))
}
