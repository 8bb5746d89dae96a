//! A finished listing to bytes.

use super::branches::{AddressHalf, Piece, Placement};
use crate::isa;
use crate::listing::{Listing, SymbolReference};
use crate::target::Target;

/// A function's machine code, which runs at any address once its fix-ups are filled in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assembled {
    pub bytes: Vec<u8>,
    pub fixups: Vec<Fixup>,
}

/// Four bytes that must hold one half of `symbol + reference.addend - their own address`.
///
/// That is `R_AMDGPU_REL32_LO` or `_HI`, or the `GOTPCREL32` pair. The addend already makes up for the distance
/// from `s_getpc_b64`. An absolute one is `R_AMDGPU_ABS32_LO`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    pub offset: u32,
    pub reference: SymbolReference,
    pub half: AddressHalf,
}

/// Encodes a listing that [`finish`](super::finish) has seen.
pub fn assemble(listing: &Listing, target: &Target, force_long_branches: bool) -> Assembled {
    /// The encoder writes a little past each instruction's end.
    const SLACK: usize = 16;
    let placement = Placement::new(listing, target, force_long_branches);
    let (mut bytes, mut fixups) = (Vec::with_capacity(placement.size() + SLACK), Vec::new());
    placement.for_each_piece(|piece| match piece {
        Piece::BlockStart(_) => {}
        Piece::Encoded(_, encoded) => bytes.extend_from_slice(encoded),
        Piece::Plain(insts) => isa::encode(insts, target, &mut bytes),
        Piece::Branch(branch, _) => isa::encode(&[branch], target, &mut bytes),
        Piece::Relocated(addition, reference, half) => {
            isa::encode(&[addition], target, &mut bytes);
            fixups.push(Fixup { offset: (bytes.len() - size_of::<u32>()) as u32, reference, half });
        }
    });
    debug_assert_eq!(bytes.len(), placement.size());
    Assembled { bytes, fixups }
}
