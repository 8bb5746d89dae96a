//! All that the passes know of a target.

use crate::{Function, Opcode, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostKind {
    Throughput,
    Latency,
    CodeSize,
    SizeAndLatency,
}

/// Costs are on LLVM's scale: a full-rate instruction is 1.
pub trait CostModel: Sync {
    /// What an instruction costs where it stands. `use_counts` is indexed by value and tells, for one, whether
    /// a multiply will fuse; a value beyond its end counts as used many times.
    fn cost(&self, function: &Function, inst: Value, use_counts: &[u32], kind: CostKind) -> u32;

    /// What an operation that does not exist yet would cost, on operands of type `ty`.
    fn operation_cost(&self, opcode: Opcode, ty: Type, kind: CostKind) -> u32;

    /// What a phi of type `ty` adds to each incoming edge. Copies of data mostly coalesce away, but a lane mask
    /// must be merged with the bits of the lanes that came by other edges.
    fn phi_edge_cost(&self, ty: Type, kind: CostKind) -> u32 {
        if ty.element() == Type::I1 { 3 * self.operation_cost(Opcode::And, ty, kind) } else { 0 }
    }

    /// Whether a fused multiply-add on `ty` is cheaper than a multiply and an add.
    fn has_fast_fma(&self, ty: Type) -> bool;
}
