//! Finds a byte swap that is spelled with shifts, masks and `or`s, by tracing where each byte comes from.

use comber_core::Opcode::*;
use comber_core::{Flags, Value};

use super::{Combiner, Node};

const MAX_BYTES: usize = 8;
/// How many operations one search may visit: a 64-bit swap has 21, and reaches its source 8 times.
const BUDGET: u32 = 40;

/// For each byte, the byte of the source that it holds; `None` for a zero.
type Origins = [Option<u8>; MAX_BYTES];

struct Search<'c, 'a> {
    combiner: &'c Combiner<'a>,
    bytes: usize,
    source: Option<Value>,
    budget: u32,
}

/// `x >> 24 | x >> 8 & 0xff00 | x << 8 & 0xff0000 | x << 24` → `bswap x`
pub fn swap(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode != Or || !node.flags.contains(Flags::DISJOINT) || !matches!(node.width(), 32 | 64) {
        return None;
    }
    let mut search = Search { combiner, bytes: node.width() as usize / 8, source: None, budget: BUDGET };
    let origins = search.trace(node.inst, true)?;
    let is_reversed = origins[..search.bytes].iter().rev().zip(0..).all(|(&origin, byte)| origin == Some(byte));
    let source = search.source.filter(|_| is_reversed)?;
    Some(combiner.arithmetic(ByteSwap, &[source], Flags::empty()))
}

impl Search<'_, '_> {
    /// Only what dies with the swap is looked into; anything else must be the one source.
    fn trace(&mut self, value: Value, is_owned: bool) -> Option<Origins> {
        self.budget = self.budget.checked_sub(1)?;
        let (node, bytes) = (Node::new(self.combiner, value), self.bytes);
        let whole_bytes =
            |amount: Option<u64>| amount.filter(|by| by % 8 == 0 && *by < 8 * bytes as u64).map(|by| by as usize / 8);
        let is_inner = is_owned || self.combiner.has_one_use(value);
        let mut origins = [None; MAX_BYTES];
        match (node.opcode, whole_bytes(node.constant)) {
            (Or, _) if is_inner => {
                let (left, right) = (self.trace(node.left, false)?, self.trace(node.right, false)?);
                for (origin, pair) in origins.iter_mut().zip(left.into_iter().zip(right)) {
                    *origin = pair.0.zip(pair.1).is_none().then(|| pair.0.or(pair.1))?;
                }
            }
            (And, _) if is_inner => {
                let (mask, inner) = (node.constant?.to_le_bytes(), self.trace(node.left, false)?);
                for byte in (0..bytes).filter(|&byte| mask[byte] != 0) {
                    origins[byte] = (mask[byte] == u8::MAX).then_some(inner[byte])?;
                }
            }
            (Shl, Some(by)) if is_inner => {
                origins[by..bytes].copy_from_slice(&self.trace(node.left, false)?[..bytes - by])
            }
            (LShr, Some(by)) if is_inner => {
                origins[..bytes - by].copy_from_slice(&self.trace(node.left, false)?[by..bytes])
            }
            (FunnelShl | FunnelShr, _) if is_inner && node.left == node.right => {
                let by = whole_bytes(self.combiner.constant(self.combiner.operand(value, 2)))?;
                // A rotation uses its operand twice.
                origins = self.trace(node.left, self.combiner.opcode(node.left) == And)?;
                origins[..bytes].rotate_left(if node.opcode == FunnelShr { by } else { bytes - by });
            }
            _ if *self.source.get_or_insert(value) == value => {
                origins[..bytes].iter_mut().zip(0..).for_each(|(origin, byte)| *origin = Some(byte));
            }
            _ => return None,
        }
        Some(origins)
    }
}
