//! Communication between work-items: within a wave, and through memory across a barrier.

use super::Generator;
use super::memory::{RECORD_BYTES, record};
use super::types::{LOCAL, Type};
use super::writer::{Value, word};

impl Generator<'_> {
    pub(super) fn wave_operation(&mut self) {
        self.function.wants_uniform = self.choices.chance(15);
        let (value, other) = (self.clean_variable(Type::I32), self.clean_variable(Type::I32));
        let (lane, no) = (word(self.choices.below(32)), Value::new(Type::I1, "false"));
        let result = match self.choices.below(15) {
            0..=2 => {
                let condition = self.clean_variable(Type::I1);
                let mask = self.intrinsic("amdgcn.ballot.i64", Type::I64, &[&condition]);
                if self.choices.chance(50) { self.rank_in(&mask) } else { Value { is_uniform: true, ..mask } }
            }
            3..=5 => {
                let ty = self
                    .type_where(|ty| ty.is_number() && ty.lanes == 1 && matches!(ty.width(), 16 | 32 | 64), Type::I32);
                let value = self.clean_variable(ty);
                Value { is_uniform: true, ..self.overloaded("amdgcn.readfirstlane", &[&value]) }
            }
            6 => self.overloaded("amdgcn.readlane", &[&value, &lane]).tainted_if(true),
            13 => {
                let name = self.choices.pick(&["add", "sub", "and", "or", "xor", "max", "min", "umax", "umin"]);
                let ty = self.choices.pick(&[Type::I32, Type::I32, Type::I64]);
                let value = self.clean_variable(ty);
                Value {
                    is_uniform: true,
                    ..self.overloaded(&format!("amdgcn.wave.reduce.{name}"), &[&value, &word(0)])
                }
            }
            10 => {
                let (written, lane) = (self.agreed_number(1000), self.agreed_number(32));
                self.overloaded("amdgcn.writelane", &[&written, &lane, &other]).divergent()
            }
            11 => {
                let pattern = word(self.choices.pick(&[0x041f, 0x401f, 0x80b1, 0x0078]));
                self.intrinsic("amdgcn.ds.swizzle", Type::I32, &[&value, &pattern]).divergent()
            }
            12 => {
                let selectors = word(self.choices.below(1 << 24));
                self.overloaded("amdgcn.mov.dpp8", &[&value, &selectors]).divergent().tainted_if(true)
            }
            7 => {
                let control = word(
                    self.choices.pick(&[0xb1, 0x1b, 0x101, 0x104, 0x111, 0x118, 0x123, 0x140, 0x141, 0x152, 0x165]),
                );
                let [rows, banks] = [0; 2].map(|_| word(self.choices.pick(&[15, 15, 5, 10])));
                let zeroes = self.constant(Type::I1);
                let old = if self.choices.chance(50) { other.clone() } else { word(self.choices.pick(&[0, u32::MAX])) };
                let moved = self.overloaded("amdgcn.update.dpp", &[&old, &value, &control, &rows, &banks, &zeroes]);
                let operands = if self.choices.chance(50) { [&moved, &other] } else { [&other, &moved] };
                self.function
                    .binary(self.choices.pick(&["add", "sub", "and", "or", "xor", "mul"]), operands[0], operands[1])
                    .divergent()
            }
            8 => {
                let address = self.function.binary_with("and", &other, 4 * 31);
                self.intrinsic("amdgcn.ds.bpermute", Type::I32, &[&address, &value]).divergent()
            }
            _ => {
                let name = self.choices.pick(&["amdgcn.permlane16", "amdgcn.permlanex16"]);
                let [low, high] = [0; 2].map(|_| self.constant(Type::I32));
                self.overloaded(name, &[&other, &value, &low, &high, &no, &no]).divergent().tainted_if(true)
            }
        };
        self.function.keep(result);
    }

    /// How many lanes below this one are in the mask.
    fn rank_in(&mut self, mask: &Value) -> Value {
        let high = self.function.binary_with("lshr", mask, 32);
        let [low, high] = [mask, &high].map(|half| self.function.resize(half, 32, false));
        let below = self.intrinsic("amdgcn.mbcnt.lo", Type::I32, &[&low, &word(0)]);
        self.intrinsic("amdgcn.mbcnt.hi", Type::I32, &[&high, &below]).divergent()
    }

    /// Each work-item offers a value, and reads that of another.
    pub(super) fn exchange(&mut self) {
        let (value, partner) = (self.clean_variable(Type::I32), self.index_below(self.group_size));
        let item = Value::new(Type::I32, "%item").divergent();
        let [own, others] = if self.choices.chance(50) {
            self.declarations
                .insert(format!("@exchange = internal addrspace(3) global [{} x i32] poison", self.group_size));
            [&item, &partner]
                .map(|index| self.element_address(&Value::new(Type::pointer(LOCAL), "@exchange"), Type::I32, index))
        } else {
            // With a uniform partner this address is uniform, and tempts the compiler to use the scalar cache.
            let own = self.element_address(&record(), Type::I32, &word(1));
            let first = self.function.binary_with("mul", &Value::new(Type::I32, "%group"), self.group_size);
            let index = self.function.binary("add", &first, &partner);
            let text = format!("getelementptr [{} x i32], {} %output, {index}, i32 1", RECORD_BYTES / 4, own.ty);
            [own.clone(), self.function.emit(own.ty, text, &[&index])]
        };
        self.function.line(format_args!("store {value}, {own}, align 4"));
        self.barrier();
        if self.choices.chance(40) {
            self.function.allows_taint = false;
            self.conditional();
        }
        let received = self.function.emit(Type::I32, format_args!("load i32, {others}, align 4"), &[&others]);
        self.barrier();
        self.function.keep(received);
    }

    fn barrier(&mut self) {
        let call = self.intrinsic_call("amdgcn.s.barrier", "void", &[]);
        self.function.line("fence syncscope(\"workgroup\") release");
        self.function.line(call);
        self.function.line("fence syncscope(\"workgroup\") acquire");
    }
}
