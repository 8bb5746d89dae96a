//! Instructions. One that LLVM lacks prints as the several that do its work.

use comber_core::{Access, AccessFlags, AddressSpace, Block, Flags, FloatPredicate, Function, IntPredicate, LoopHint};
use comber_core::{Opcode, Ordering, Type, Value};

use super::attributes::range_bounds;
use super::constants::scalar;
use super::names::is_cast_alloca;
use super::{Body, Writer, join};
use crate::llvm::keywords::{ACCESS_MARKERS, flags_of, spelling};

/// The keywords of those `flags` that the instruction `opcode` takes, each after a space.
pub fn flag_keywords(opcode: Opcode, mut flags: Flags, ty: Type) -> String {
    if matches!(opcode, Opcode::Select | Opcode::Phi | Opcode::Call) && !ty.is_float() {
        return String::new();
    }
    let mut text = String::new();
    for &(flag, word) in flags_of(opcode).table {
        if flags.contains(flag) {
            flags -= flag;
            text.extend([" ", word]);
        }
    }
    text
}

/// The scope and ordering of an atomic access, each after a space.
fn atomicity(access: Access) -> String {
    let narrowed = access.flags.contains(AccessFlags::ONE_ADDRESS_SPACE).then_some("one-as");
    let scope: Vec<_> = Some(access.scope.name()).filter(|name| !name.is_empty()).into_iter().chain(narrowed).collect();
    match access.ordering {
        Ordering::NotAtomic => String::new(),
        ordering if scope.is_empty() => format!(" {}", ordering.name()),
        ordering => format!(" syncscope(\"{}\") {}", scope.join("-"), ordering.name()),
    }
}

impl Writer<'_> {
    pub(super) fn instruction(&mut self, body: &Body<'_>, inst: Value) {
        let text = self.operation(body, inst);
        self.out.push_str("  ");
        if body.function.ty(inst) != Type::VOID {
            put!(self, "%{} = ", body.names.value(inst));
        }
        self.out.push_str(&text);
        if body.function.opcode(inst) != Opcode::CmpXchg {
            self.attachments(body.function, inst);
        }
        self.out.push('\n');
    }

    /// Prints a step toward `inst`, and gives its name.
    fn temporary(&mut self, body: &Body<'_>, inst: Value, index: usize, text: String) -> String {
        let name = body.names.temporary(inst, index);
        put!(self, "  {name} = {text}\n");
        name
    }

    pub(super) fn operands(&mut self, body: &Body<'_>, inst: Value) -> Vec<String> {
        body.function.operands(inst).map(|operand| self.operand(body, operand)).collect()
    }

    /// What follows the `=`.
    fn operation(&mut self, body: &Body<'_>, inst: Value) -> String {
        use Opcode::*;
        let function = body.function;
        let (opcode, ty, imm) = (function.opcode(inst), function.ty(inst), function.imm(inst));
        let head = format!("{}{}", opcode.name(), flag_keywords(opcode, function.flags(inst), ty));
        match opcode {
            Call | Intrinsic | InlineAsm => return self.call(body, inst),
            _ if opcode.name().starts_with("llvm.") => return self.call(body, inst),
            UMulHigh | SMulHigh => return self.multiply_high(body, inst),
            BuildVector => return self.build_vector(body, inst),
            Alloca => return self.alloca(body, inst),
            Phi => return format!("{head} {} {}", self.ty(ty), self.phi_entries(body, inst)),
            _ if opcode.is_memory_access() => return self.memory_access(body, inst),
            _ if opcode.is_terminator() => return self.terminator(body, inst),
            _ => {}
        }
        let mut operands = self.operands(body, inst);
        if matches!(opcode, ICmp | FCmp) || opcode < Trunc && operands.len() == 2 {
            operands[1] = self.value(body, function.operand(inst, 1));
        }
        let operands = join(operands);
        match opcode {
            _ if opcode.is_cast() => format!("{head} {operands} to {ty}"),
            ICmp => format!("{head} {} {operands}", spelling(IntPredicate::ALL, function.int_predicate(inst))),
            FCmp => format!("{head} {} {operands}", spelling(FloatPredicate::ALL, function.float_predicate(inst))),
            Gep if imm == 1 => format!("{head} i8, {operands}"),
            Gep => format!("{head} [{imm} x i8], {operands}"),
            ExtractValue | InsertValue => format!("{head} {operands}, {imm}"),
            Shuffle => format!("{head} {operands}, {}", shuffle_mask(function.shuffle_mask(inst))),
            _ => format!("{head} {operands}"),
        }
    }

    fn multiply_high(&mut self, body: &Body<'_>, inst: Value) -> String {
        let ty = body.function.ty(inst);
        let (bits, operands) = (ty.element_bits(), self.operands(body, inst));
        let wide = ty.with_element(Type::int(2 * bits));
        let extend = if body.function.opcode(inst) == Opcode::SMulHigh { "sext" } else { "zext" };
        let [left, right] =
            [0, 1].map(|side| self.temporary(body, inst, side, format!("{extend} {} to {wide}", operands[side])));
        let product = self.temporary(body, inst, 2, format!("mul {wide} {left}, {right}"));
        let distance = if ty.is_vector() { format!("splat ({} {bits})", wide.element()) } else { bits.to_string() };
        let high = self.temporary(body, inst, 3, format!("lshr {wide} {product}, {distance}"));
        format!("trunc {wide} {high} to {ty}")
    }

    fn build_vector(&mut self, body: &Body<'_>, inst: Value) -> String {
        let ty = body.function.ty(inst);
        let mut text = String::new();
        for (lane, element) in self.operands(body, inst).into_iter().enumerate() {
            let vector = if lane == 0 { "poison".into() } else { self.temporary(body, inst, lane - 1, text) };
            text = format!("insertelement {ty} {vector}, {element}, i32 {lane}");
        }
        text
    }

    fn alloca(&mut self, body: &Body<'_>, inst: Value) -> String {
        let function = body.function;
        let (size, ty) = (function.operand(inst, 0), function.ty(inst));
        let text = match function.constant(size) {
            Some(size) => format!("alloca [{size} x i8], align {}", function.imm(inst)),
            None => format!("alloca i8, {}, align {}", self.operand(body, size), function.imm(inst)),
        };
        if is_cast_alloca(self.globals, function, inst) {
            let private = self.temporary(body, inst, 0, text + ", addrspace(5)");
            return format!("addrspacecast ptr addrspace(5) {private} to {ty}");
        }
        match ty.address_space() {
            AddressSpace::FLAT => text,
            AddressSpace(space) => format!("{text}, addrspace({space})"),
        }
    }

    fn phi_entries(&mut self, body: &Body<'_>, phi: Value) -> String {
        let block = body.function.block_of(phi);
        join(body.function.pairs(phi).flat_map(|(value, from)| {
            let entry = format!("[ {}, %{} ]", self.value(body, value), body.names.block(from));
            std::iter::repeat_n(entry, body.names.edge_count(from, block))
        }))
    }

    fn memory_access(&mut self, body: &Body<'_>, inst: Value) -> String {
        let (access, ty) = (body.function.access(inst), self.ty(body.function.ty(inst)));
        let operands = self.operands(body, inst);
        let atomic = if access.ordering == Ordering::NotAtomic { "" } else { " atomic" };
        let volatile = if access.flags.contains(AccessFlags::VOLATILE) { " volatile" } else { "" };
        let (ordering, align) = (atomicity(access), format!(", align {}", access.align));
        match body.function.opcode(inst) {
            Opcode::Load => format!("load{atomic}{volatile} {ty}, {}{ordering}{align}", operands[0]),
            Opcode::Store => format!("store{atomic}{volatile} {}, {}{ordering}{align}", operands[1], operands[0]),
            Opcode::AtomicRmw => {
                format!("atomicrmw{volatile} {} {}{ordering}{align}", access.op.name(), join(operands))
            }
            Opcode::CmpXchg => {
                let on_failure = match access.ordering {
                    Ordering::Release => Ordering::Monotonic,
                    Ordering::AcquireRelease => Ordering::Acquire,
                    ordering => ordering,
                };
                let pair = body.names.temporary(inst, 0);
                put!(self, "  {pair} = cmpxchg{volatile} {}{ordering} {}{align}", join(operands), on_failure.name());
                self.attachments(body.function, inst);
                self.out.push('\n');
                format!("extractvalue {{ {ty}, i1 }} {pair}, 0")
            }
            _ => format!("fence{ordering}"),
        }
    }

    fn terminator(&mut self, body: &Body<'_>, inst: Value) -> String {
        let label = |block: &Block| format!("label %{}", body.names.block(*block));
        let (operands, labels) = (self.operands(body, inst), body.function.block_operands(inst).iter().map(label));
        match body.function.opcode(inst) {
            Opcode::Br | Opcode::CondBr => format!("br {}", join(operands.into_iter().chain(labels))),
            Opcode::Switch => {
                let mut pairs = operands.iter().zip(labels).map(|(value, label)| format!("{value}, {label}"));
                let head = pairs.next().unwrap_or_default();
                format!(
                    "switch {head} [\n{}  ]",
                    pairs.flat_map(|case| ["    ".into(), case, "\n".into()]).collect::<String>()
                )
            }
            Opcode::Ret => format!("ret {}", operands.first().map_or("void", |value| value)),
            _ => "unreachable".into(),
        }
    }

    fn attach(&mut self, kind: &str, operands: &str) {
        put!(self, ", !{kind} {}", self.node(operands));
    }

    fn attachments(&mut self, function: &Function, inst: Value) {
        let (opcode, imm) = (function.opcode(inst), function.imm(inst));
        match opcode {
            Opcode::FDiv | Opcode::Sqrt if imm != 0 => {
                self.attach("fpmath", &format!("float {}", scalar(Type::F32, &[imm])))
            }
            Opcode::Br | Opcode::CondBr | Opcode::Switch => self.loop_hint(LoopHint::from_imm(imm)),
            _ if opcode.is_memory_access() => self.access_attachments(function.access(inst).flags),
            _ => {}
        }
        if opcode == Opcode::Load
            && let Some(bounds) = range_bounds(function, inst)
        {
            self.attach("range", &join(bounds.map(|bound| format!("{} {bound}", function.ty(inst).element()))));
        }
    }

    fn access_attachments(&mut self, flags: AccessFlags) {
        for &(flag, kind) in ACCESS_MARKERS.iter().filter(|(flag, _)| flags.contains(*flag)) {
            self.attach(kind, if flag == AccessFlags::NONTEMPORAL { "i32 1" } else { "" });
        }
        if flags.contains(AccessFlags::NOT_PRIVATE) {
            self.attach("noalias.addrspace", "i32 5, i32 6");
        }
        for (flag, space) in [(AccessFlags::LOCAL_ONLY, "local"), (AccessFlags::GLOBAL_ONLY, "global")] {
            if flags.contains(flag) {
                self.attach("mmra", &format!("!\"amdgpu-synchronize-as\", !\"{space}\""));
            }
        }
    }

    fn loop_hint(&mut self, hint: LoopHint) {
        let property = match hint {
            LoopHint::None => return,
            LoopHint::NoUnroll => "disable\"".into(),
            LoopHint::Unroll => "enable\"".into(),
            LoopHint::UnrollFully => "full\"".into(),
            LoopHint::UnrollBy(count) => format!("count\", i32 {count}"),
        };
        let property = self.node(&format!("!\"llvm.loop.unroll.{property}"));
        let own_number = self.nodes.texts.len();
        put!(self, ", !llvm.loop !{}", self.nodes.number(format!("distinct !{{!{own_number}, {property}}}")));
    }
}

fn shuffle_mask(mask: &[u32]) -> String {
    let lane = |&lane: &u32| if lane == Function::POISON_LANE { "i32 poison".into() } else { format!("i32 {lane}") };
    match mask.iter().all(|&lane| lane == 0) {
        true => format!("<{} x i32> zeroinitializer", mask.len()),
        false => format!("<{} x i32> <{}>", mask.len(), join(mask.iter().map(lane))),
    }
}
