//! The built-in inputs, from the launch state of a kernel. A subgroup is a wave.

use comber_core::{Intrinsic, Opcode, Range, Result, Type, Value};
use spirv::{BuiltIn, Decoration};

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::module::{Variable, WHOLE};
use crate::spirv::types::HANDLE;
use crate::spirv::values::Scalars;

const LOCAL_IDS: [Intrinsic; 3] = [Intrinsic::WorkitemIdX, Intrinsic::WorkitemIdY, Intrinsic::WorkitemIdZ];
const GROUP_IDS: [Intrinsic; 3] = [Intrinsic::WorkgroupIdX, Intrinsic::WorkgroupIdY, Intrinsic::WorkgroupIdZ];

impl Emitter {
    pub fn invocations(&self) -> u32 {
        self.workgroup_size.iter().product()
    }

    fn below(&mut self, value: Value, limit: u32) -> Value {
        self.function.ranges.insert(value, Range { min: 0, max: (limit - 1).into() });
        value
    }

    fn local_id(&mut self, axis: usize) -> Value {
        match self.workgroup_size[axis] {
            1 => self.dword(0),
            size => {
                let id = self.intrinsic(LOCAL_IDS[axis], Type::I32, &[]);
                self.below(id, size)
            }
        }
    }

    fn global_id(&mut self, axis: usize) -> Value {
        let (group, local) = (self.intrinsic(GROUP_IDS[axis], Type::I32, &[]), self.local_id(axis));
        let first = self.unwrapped(Opcode::Mul, group, self.workgroup_size[axis]);
        self.unwrapped(Opcode::Add, first, local)
    }

    /// The hidden arguments open with these.
    fn group_count(&mut self, axis: usize) -> Value {
        let hidden = self.intrinsic(Intrinsic::ImplicitArgPtr, HANDLE, &[]);
        let address = self.displace(hidden, 4 * axis as u64);
        self.load(Type::I32, address, 4)
    }

    pub fn local_index(&mut self) -> Value {
        let outermost = self.local_id(2);
        [1, 0].into_iter().fold(outermost, |outer, axis| {
            let (first, id) = (self.unwrapped(Opcode::Mul, outer, self.workgroup_size[axis]), self.local_id(axis));
            self.unwrapped(Opcode::Add, first, id)
        })
    }

    /// Waves are filled in the order of the local index.
    pub fn lane(&mut self) -> Value {
        if self.workgroup_size[1..] == [1, 1] {
            let index = self.local_id(0);
            return self.and(index, self.wave_size - 1);
        }
        let all = self.constant(self.mask_type(), -1);
        let lane = self.count_below(all);
        self.below(lane, self.wave_size)
    }

    fn subgroup_id(&mut self) -> Value {
        if self.invocations() <= self.wave_size {
            return self.dword(0);
        }
        let index = self.local_index();
        let wave = self.lshr(index, self.wave_size.ilog2());
        let wave = self.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[wave]);
        self.below(wave, self.invocations().div_ceil(self.wave_size))
    }

    /// The lanes that stand in some relation to this one.
    pub fn lane_mask(&mut self, relation: BuiltIn) -> Value {
        let lane = self.lane();
        let lane = self.resize(lane, self.mask_type(), false);
        let (pattern, is_inverted) = match relation {
            BuiltIn::SubgroupEqMask => (1, false),
            BuiltIn::SubgroupGeMask => (-1, false),
            BuiltIn::SubgroupGtMask => (-2, false),
            BuiltIn::SubgroupLeMask => (-2, true),
            _ => (-1, true),
        };
        let mask = self.reversed(Opcode::Shl, pattern, lane);
        if is_inverted { self.xor(mask, -1) } else { mask }
    }
}

impl Reader<'_> {
    pub(super) fn built_in(&mut self, variable: &Variable) -> Result<Scalars> {
        use BuiltIn::*;
        let built_in = self.survey.decoration(variable.id, WHOLE, Decoration::BuiltIn).and_then(BuiltIn::from_u32);
        let built_in = built_in.ok_or_else(|| self.invalid("declares an input that is no built-in"))?;
        let emit = &mut self.emit;
        let scalars: Scalars = match built_in {
            LocalInvocationId => (0..3).map(|axis| emit.local_id(axis)).collect(),
            GlobalInvocationId => (0..3).map(|axis| emit.global_id(axis)).collect(),
            WorkgroupId => GROUP_IDS.iter().map(|&id| emit.intrinsic(id, Type::I32, &[])).collect(),
            NumWorkgroups => (0..3).map(|axis| emit.group_count(axis)).collect(),
            WorkgroupSize => (0..3).map(|axis| emit.dword(emit.workgroup_size[axis])).collect(),
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                let mask = emit.lane_mask(built_in);
                emit.ballot_dwords(mask)
            }
            _ => Scalars::from_slice(&[match built_in {
                LocalInvocationIndex => emit.local_index(),
                SubgroupLocalInvocationId => emit.lane(),
                SubgroupId => emit.subgroup_id(),
                SubgroupSize => emit.dword(emit.wave_size),
                NumSubgroups => emit.dword(emit.invocations().div_ceil(emit.wave_size)),
                DeviceIndex => emit.dword(0),
                _ => return Err(self.unsupported(format_args!("the built-in {built_in:?}"))),
            }]),
        };
        Ok(scalars)
    }
}
