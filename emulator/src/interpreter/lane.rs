//! One work-item: its call stack and its control flow. It runs alone until it needs the rest of its wave.

use comber_core::{Block, DenormalMode, Flags, GlobalId, Intrinsic, Opcode, Param, ParamFlags, TypeTable, Value};
use smallvec::SmallVec;

use super::access::Item;
use super::datum::{Datum, Scalar};
use super::evaluate::{Flushing, Operation};
use super::program::Body;
use super::setup::{FUNCTION_BASE, FUNCTION_STRIDE, Machine};
use super::{undefined, unsupported};
use crate::{Fault, FaultKind};

const MAX_CALL_DEPTH: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    /// Stands at a wave operation or a barrier.
    Waiting,
    Finished,
}

pub struct Frame<'p> {
    body: &'p Body<'p>,
    constants: &'p [Datum],
    values: Vec<Datum>,
    flushing: Flushing,
    /// The instruction to run next, or the call that is under way.
    at: Value,
    /// For each loop header, how often its back edges were taken since the loop was entered.
    trips: Vec<u32>,
    /// How many private objects there were before the call.
    stack_mark: usize,
}

pub struct Lane<'p> {
    pub item: Item,
    pub status: Status,
    /// What the outermost function returned.
    pub result: Datum,
    frames: Vec<Frame<'p>>,
}

impl Frame<'_> {
    fn value(&self, value: Value) -> &Datum {
        let is_constant = self.body.function.opcode(value).is_constant();
        if is_constant { &self.constants[value.index()] } else { &self.values[value.index()] }
    }

    fn operation<'a>(&'a self, inst: Value, types: &'a TypeTable) -> Operation<'a> {
        let function = self.body.function;
        let (opcode, ty, flags, imm) =
            (function.opcode(inst), function.ty(inst), function.flags(inst), function.imm(inst));
        let operands = function.operands(inst).map(|operand| &self.value(operand)[..]).collect();
        Operation { types, function, inst, opcode, ty, flags, imm, flushing: self.flushing, operands }
    }

    fn define(&mut self, value: Value, mut datum: Datum) {
        let function = self.body.function;
        if !function.opcode(value).is_pure()
            && let Some(range) = function.ranges.get(&value)
        {
            datum
                .iter_mut()
                .for_each(|scalar| scalar.is_poison |= !(range.min..=range.max).contains(&scalar.low_word()));
        }
        self.values[value.index()] = datum;
    }

    fn jump(&mut self, target: Block, types: &TypeTable) {
        let function = self.body.function;
        let from = function.block_of(self.at);
        let take = |phi| {
            let incoming = self.value(function.incoming(phi, from).expect("the module was verified")).clone();
            (phi, if function.flags(phi).is_empty() { incoming } else { self.operation(phi, types).promised(incoming) })
        };
        for (phi, datum) in function.phis(target).map(take).collect::<SmallVec<[_; 8]>>() {
            self.values[phi.index()] = datum;
        }
        let is_back_edge = self.body.headers[from.index()].contains(&target);
        self.trips[target.index()] = if is_back_edge { self.trips[target.index()].wrapping_add(1) } else { 0 };
        self.at = function.first_in_body(target).expect("the module was verified");
    }
}

impl<'p> Lane<'p> {
    pub fn new(
        item: Item,
        machine: &mut Machine<'p>,
        entry: &'p Body<'p>,
        arguments: Vec<Datum>,
    ) -> Result<Self, Fault> {
        let mut lane = Self { item, status: Status::Running, result: Datum::new(), frames: Vec::new() };
        lane.enter(machine, entry, arguments)?;
        Ok(lane)
    }

    fn frame(&self) -> &Frame<'p> {
        self.frames.last().expect("the work-item has not finished")
    }

    /// The instruction that the work-item stands at.
    pub fn operation<'a>(&'a self, types: &'a TypeTable) -> Operation<'a> {
        self.frame().operation(self.frame().at, types)
    }

    /// Gives the current instruction its result, and moves past it.
    pub fn complete(&mut self, result: Datum) {
        let frame = self.frames.last_mut().expect("the work-item has not finished");
        frame.define(frame.at, result);
        frame.at = frame.body.function.next(frame.at).expect("a block ends in a terminator");
        self.status = Status::Running;
    }

    /// How far the work-item has come. Those of a wave that are equally far run an instruction together.
    pub fn progress(&self) -> Vec<u32> {
        let mut progress = Vec::new();
        for Frame { body, at, trips, .. } in &self.frames {
            for &header in &body.headers[body.function.block_of(*at).index()] {
                let first = body.function.first_in_body(header).expect("the module was verified");
                progress.extend([body.ranks[first.index()], trips[header.index()]]);
            }
            progress.push(body.ranks[at.index()]);
        }
        progress
    }

    /// Adds the current instruction to a fault's message.
    pub fn locate(&self, fault: Fault, machine: &Machine<'_>) -> Fault {
        let Some(&Frame { body, at, .. }) = self.frames.last() else { return fault };
        let (function, name) = (body.function, &machine.program.module.globals[body.function.id].name);
        let byte = function.position(at).get().map_or(String::new(), |position| format!(" at byte {}", position.0));
        fault.at(format_args!(
            "`{name}`, work-item {}, `{}`{byte}",
            self.item.accessor.item,
            function.opcode(at).name()
        ))
    }

    pub fn step(&mut self, machine: &mut Machine<'p>) -> Result<(), Fault> {
        let exhausted = || Fault::new(FaultKind::InstructionLimit, "the launch reached its instruction limit");
        machine.steps_left = machine.steps_left.checked_sub(1).ok_or_else(exhausted)?;
        let types = &machine.program.module.globals.types;
        let frame = self.frames.last().expect("the work-item has not finished");
        let operation = frame.operation(frame.at, types);
        let result = match operation.opcode {
            Opcode::Gep => self.item.offset_pointers(machine, &operation),
            opcode if opcode.is_pure() => {
                machine.is_determinate &=
                    !(opcode.is_integer_division() && operation.operands[1].iter().any(Scalar::is_open));
                let mut result = operation.evaluate()?;
                if machine.assumes_worst {
                    result.iter_mut().enumerate().for_each(|(lane, it)| it.is_poison |= operation.may_be_poison(lane));
                }
                result
            }
            Opcode::Intrinsic => match Intrinsic::from_imm(operation.imm).0 {
                Intrinsic::Endpgm => Err(unsupported("`llvm.amdgcn.endpgm`"))?,
                intrinsic if intrinsic.is_convergent() => {
                    self.status = Status::Waiting;
                    return Ok(());
                }
                intrinsic => self.item.intrinsic(machine, intrinsic, &operation)?,
            },
            Opcode::InlineAsm => return Err(unsupported("inline assembly")),
            opcode if opcode == Opcode::Call || opcode.is_terminator() => {
                let operands = operation.operands.iter().map(|&operand| operand.into()).collect();
                drop(operation);
                return self.transfer(machine, operands);
            }
            _ => self.item.access(machine, &operation)?,
        };
        drop(operation);
        self.complete(result);
        Ok(())
    }

    /// Runs a call or a terminator.
    fn transfer(&mut self, machine: &mut Machine<'p>, mut operands: Vec<Datum>) -> Result<(), Fault> {
        let (function, inst) = (self.frame().body.function, self.frame().at);
        let edge = match function.opcode(inst) {
            Opcode::Call => return self.call(machine, &operands.remove(0)[0], operands),
            Opcode::Ret => return self.leave(machine, operands.pop().unwrap_or_default()),
            Opcode::Unreachable => return Err(undefined("it was reached")),
            Opcode::Br => 0,
            Opcode::CondBr => usize::from(machine.decide(&operands[0][0], "a branch")? == 0),
            _ => {
                machine.decide(&operands[0][0], "a switch")?;
                (1..operands.len()).find(|&case| operands[case][0].bits == operands[0][0].bits).unwrap_or(0)
            }
        };
        let frame = self.frames.last_mut().expect("the work-item has not finished");
        frame.jump(function.block_operands(inst)[edge], &machine.program.module.globals.types);
        Ok(())
    }

    fn call(&mut self, machine: &mut Machine<'p>, callee: &Scalar, arguments: Vec<Datum>) -> Result<(), Fault> {
        let (program, operation) = (machine.program, self.operation(&machine.program.module.globals.types));
        let globals = &program.module.globals;
        let index = machine.decide(callee, "a call")?.wrapping_sub(FUNCTION_BASE) / FUNCTION_STRIDE;
        let id =
            Some(GlobalId(index as u32)).filter(|id| machine.addresses.get(id.index()) == Some(&callee.low_word()));
        let id =
            id.filter(|&id| globals.function(id).is_some()).ok_or_else(|| undefined("the callee is no function"))?;
        let Some(body) = program.body(id) else {
            let is_recorded = !operation.flags.contains(Flags::NO_WRITES);
            let result = machine.call_outside(&globals[id].name, arguments, operation.ty, is_recorded);
            drop(operation);
            self.complete(result);
            return Ok(());
        };
        let given = (1..operation.operands.len()).map(|index| operation.operand_type(index));
        let signature = globals.signature_of(body.function);
        if !given.eq(signature.params.iter().map(|param| param.ty)) || signature.result.ty != operation.ty {
            return Err(undefined("the callee has another signature"));
        }
        drop(operation);
        self.enter(machine, body, arguments)
    }

    fn enter(&mut self, machine: &mut Machine<'p>, body: &'p Body<'p>, arguments: Vec<Datum>) -> Result<(), Fault> {
        if self.frames.len() == MAX_CALL_DEPTH {
            return Err(Fault::new(FaultKind::InstructionLimit, format!("calls nest more than {MAX_CALL_DEPTH} deep")));
        }
        let (function, globals) = (body.function, &machine.program.module.globals);
        let attributes = &globals.declaration_of(function).attributes;
        let inherited = self.frames.last().map(|caller| caller.flushing).unwrap_or_default();
        let flushes = |mode, inherited| mode == DenormalMode::Flush || mode == DenormalMode::Dynamic && inherited;
        let mut frame = Frame {
            body,
            constants: machine.constants_of(body)?,
            values: vec![Datum::new(); function.value_count()],
            flushing: Flushing {
                single: flushes(attributes.denormals_f32, inherited.single),
                others: flushes(attributes.denormals_f16_f64, inherited.others),
            },
            at: function.first_in_body(Block::ENTRY).expect("the module was verified"),
            trips: vec![0; function.block_count()],
            stack_mark: self.item.private.objects.len(),
        };
        for ((value, param), mut argument) in
            function.params().zip(&globals.signature_of(function).params).zip(arguments)
        {
            check_passed(param, &argument)?;
            if param.flags.contains(ParamFlags::BY_VAL) {
                argument[0] = self.item.copy_to_stack(machine, param, &argument[0])?;
            }
            frame.define(value, argument);
        }
        self.frames.push(frame);
        Ok(())
    }

    fn leave(&mut self, machine: &Machine<'p>, result: Datum) -> Result<(), Fault> {
        let globals = &machine.program.module.globals;
        check_passed(&globals.signature_of(self.frame().body.function).result, &result)?;
        self.item.private.objects.truncate(self.frame().stack_mark);
        self.frames.pop();
        if self.frames.is_empty() {
            (self.status, self.result) = (Status::Finished, result);
        } else {
            let result = self.operation(&globals.types).promised(result);
            self.complete(result);
        }
        Ok(())
    }
}

fn check_passed(param: &Param, datum: &[Scalar]) -> Result<(), Fault> {
    if param.flags.contains(ParamFlags::NO_UNDEF) && datum.iter().any(|scalar| scalar.is_poison) {
        return Err(undefined("poison is passed as `noundef`"));
    }
    Ok(())
}

impl Machine<'_> {
    /// The number that decides where control goes or which memory is meant.
    pub fn decide(&mut self, scalar: &Scalar, what: &str) -> Result<u64, Fault> {
        if scalar.is_poison {
            return Err(undefined(format!("{what} depends on poison")));
        }
        self.is_determinate &= !scalar.is_open();
        Ok(scalar.low_word())
    }
}
