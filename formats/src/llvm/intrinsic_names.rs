//! What each `llvm.*` name stands for. The types that end a name are ignored; the call's own types decide.

use comber_core::{AtomicOp, ImageDim, Intrinsic, Opcode};
use memchr::memchr_iter;

use super::keywords::{BUFFER_ATOMICS, meaning};

#[derive(Clone, Copy)]
pub enum Lowering {
    Opcode(Opcode),
    /// With its variant.
    Intrinsic(Intrinsic, u16),
    /// Has no effect on the code.
    Dropped,
    /// Gives its first argument.
    Identity,
    /// Gives `true`.
    True,
    ObjectSize,
    /// An atomic that newer LLVM spells as `atomicrmw`.
    Atomic(AtomicOp),
    FromHalfBits,
    ToHalfBits,
    ExtractVector,
    InsertVector,
    ReadRegister,
    RelocConstant,
}

impl Lowering {
    /// Whether a reader should leave the arguments unread. They may be of kinds that nothing else has.
    pub fn ignores_arguments(self) -> bool {
        matches!(self, Self::Dropped | Self::True)
    }
}

pub fn lowering_of(name: &[u8]) -> Option<Lowering> {
    let mut name = str::from_utf8(name).ok()?.strip_prefix("llvm.")?;
    // A sample with no result only warms a cache.
    if name.starts_with("dbg.") || name.starts_with("amdgcn.image.sample.") && name.contains(".nortn") {
        return Some(Lowering::Dropped);
    }
    loop {
        if let Some(lowering) = special(name).or_else(|| tabulated(name)) {
            return Some(lowering);
        }
        let (stem, suffix) = name.rsplit_once('.')?;
        // As in LLVM, a hint may end in anything: its arguments do not matter.
        if !is_type_suffix(suffix) {
            return special(stem).filter(|lowering| matches!(lowering, Lowering::Dropped));
        }
        name = stem;
    }
}

fn is_type_suffix(suffix: &str) -> bool {
    matches!(suffix, "half" | "bfloat" | "float" | "double" | "ptr" | "bf16" | "isVoid")
        || matches!(suffix.as_bytes(), [b'i' | b'f' | b'v' | b'p' | b'a', b'0'..=b'9', ..] | [b's', b'l', b'_', ..])
}

fn special(name: &str) -> Option<Lowering> {
    Some(match name {
        "lifetime.start"
        | "lifetime.end"
        | "assume"
        | "experimental.noalias.scope.decl"
        | "donothing"
        | "sideeffect"
        | "invariant.start"
        | "invariant.end"
        | "prefetch"
        | "var.annotation"
        | "pseudoprobe"
        | "fake.use"
        | "va_end"
        | "amdgcn.dead"
        | "amdgcn.unreachable" => Lowering::Dropped,
        "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "ssa.copy"
        | "annotation"
        | "ptr.annotation" => Lowering::Identity,
        "allow.runtime.check" | "allow.ubsan.check" => Lowering::True,
        "amdgcn.wwm" => Lowering::Intrinsic(Intrinsic::StrictWwm, 0),
        "amdgcn.reloc.constant" => Lowering::RelocConstant,
        "read_register" => Lowering::ReadRegister,
        "objectsize" => Lowering::ObjectSize,
        "rint" | "nearbyint" => Lowering::Opcode(Opcode::RoundEven),
        "memcpy.inline" => Lowering::Opcode(Opcode::MemCopy),
        "memset.inline" => Lowering::Opcode(Opcode::MemSet),
        "amdgcn.ldexp" => Lowering::Opcode(Opcode::Ldexp),
        "amdgcn.alignbit" => Lowering::Opcode(Opcode::FunnelShr),
        "amdgcn.addrspacecast.nonnull" => Lowering::Opcode(Opcode::AddrSpaceCast),
        "convert.from.fp16" => Lowering::FromHalfBits,
        "convert.to.fp16" => Lowering::ToHalfBits,
        "vector.extract" | "experimental.vector.extract" => Lowering::ExtractVector,
        "vector.insert" | "experimental.vector.insert" => Lowering::InsertVector,
        "amdgcn.atomic.inc" => Lowering::Atomic(AtomicOp::IncrementWrap),
        "amdgcn.atomic.dec" => Lowering::Atomic(AtomicOp::DecrementWrap),
        "amdgcn.global.atomic.csub" => Lowering::Atomic(AtomicOp::SubSaturating),
        "amdgcn.ds.fadd" | "amdgcn.global.atomic.fadd" | "amdgcn.flat.atomic.fadd" => Lowering::Atomic(AtomicOp::FAdd),
        "amdgcn.ds.fmin" | "amdgcn.global.atomic.fmin" | "amdgcn.flat.atomic.fmin" => Lowering::Atomic(AtomicOp::FMin),
        "amdgcn.ds.fmax" | "amdgcn.global.atomic.fmax" | "amdgcn.flat.atomic.fmax" => Lowering::Atomic(AtomicOp::FMax),
        "amdgcn.global.atomic.fmin.num" | "amdgcn.flat.atomic.fmin.num" => Lowering::Atomic(AtomicOp::FMin),
        "amdgcn.global.atomic.fmax.num" | "amdgcn.flat.atomic.fmax.num" => Lowering::Atomic(AtomicOp::FMax),
        _ => return None,
    })
}

fn tabulated(name: &str) -> Option<Lowering> {
    if name.starts_with("comber.") {
        return None;
    }
    let name = name.strip_prefix("experimental.").filter(|name| name.starts_with("vector.reduce.")).unwrap_or(name);
    if let Some(opcode) = opcode_named(name) {
        return Some(Lowering::Opcode(opcode));
    }
    if let Some((family, variant)) = Intrinsic::matrix_member(name) {
        return Some(Lowering::Intrinsic(family, variant));
    }
    let (stem, variant) = split_variant(name).map_or((name, None), |(stem, variant)| (stem, Some(variant)));
    let intrinsic = intrinsic_named(stem)?;
    let has_variants =
        intrinsic.is_image_operation() || intrinsic.is_buffer_atomic() || !intrinsic.matrix_shapes().is_empty();
    (has_variants == variant.is_some()).then(|| Lowering::Intrinsic(intrinsic, variant.unwrap_or(0)))
}

const fn checksum(name: &str) -> u8 {
    let (mut sum, mut index) = (0u8, 0);
    while index < name.len() {
        sum = sum.wrapping_add(name.as_bytes()[index]);
        index += 1;
    }
    sum
}

/// The checksum of each item's name, so that a search for one byte leaves only a name or two to compare.
macro_rules! checksums {
    ($items:expr) => {
        &const {
            let (mut sums, mut index) = ([0; $items.len()], 0);
            while index < sums.len() {
                sums[index] = checksum($items[index].name());
                index += 1;
            }
            sums
        }
    };
}

fn opcode_named(name: &str) -> Option<Opcode> {
    let candidates = memchr_iter(checksum("llvm.").wrapping_add(checksum(name)), checksums!(Opcode::ALL));
    candidates.map(|index| Opcode::ALL[index]).find(|opcode| opcode.name().strip_prefix("llvm.") == Some(name))
}

fn intrinsic_named(name: &str) -> Option<Intrinsic> {
    let candidates = memchr_iter(checksum(name), checksums!(Intrinsic::ALL));
    candidates.map(|index| Intrinsic::ALL[index]).find(|intrinsic| intrinsic.name() == name)
}

/// Splits an image's shape, or a buffer atomic's operation, from the end of a name.
fn split_variant(name: &str) -> Option<(&str, u16)> {
    if name.starts_with("amdgcn.image.") {
        let (stem, shape) = name.rsplit_once('.')?;
        return Some((stem, meaning(ImageDim::ALL, shape.as_bytes())? as u16));
    }
    if !name.starts_with("amdgcn.raw.") && !name.starts_with("amdgcn.struct.") {
        return None;
    }
    let (stem, operation) = name.split_at(name.find(".atomic.")? + ".atomic".len());
    Some((stem, meaning(BUFFER_ATOMICS, &operation.as_bytes()[1..])? as u16))
}
