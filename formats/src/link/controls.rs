//! The constants that configure a device library, such as `__oclc_ISA_version`.
//!
//! A library chooses between chips and modes by branching on them. Those branches are settled before a body is
//! linked, so that what they rule out is never read and never reaches the back end, even without optimisation.

use bumpalo::Bump;
use comber_core::analysis::reverse_post_order;
use comber_core::fold::{self, Denormals};
use comber_core::{Block, Function, GlobalId, GlobalKind, Initializer, Opcode, Place, Position, Result, Type, Value};
use smallvec::SmallVec;

use super::{Linker, Source};

/// A library's global, and the type and bits that it holds.
type Setting = (GlobalId, Type, u64);

fn is_word(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector() && ty.bits() <= u64::BITS
}

impl Linker<'_> {
    fn control(&self, name: &str) -> Option<u64> {
        self.controls.iter().find(|&&(control, _)| control == name).map(|&(_, value)| value)
    }

    /// Defines the global, if it is a control that nothing else does.
    pub(super) fn define_control(&mut self, id: GlobalId) {
        let Some(value) = self.control(&self.module.globals[id].name) else { return };
        if let GlobalKind::Variable(variable) = &mut self.module.globals[id].kind
            && variable.initializer == Initializer::External
            && is_word(variable.ty)
        {
            let bytes = value.to_le_bytes()[..variable.ty.bytes().next_power_of_two() as usize].to_vec();
            variable.initializer = Initializer::Data { bytes, relocations: Vec::new() };
            (variable.is_constant, variable.is_externally_initialized) = (true, false);
            self.hidden.push(id);
        }
    }

    /// `function` is still in the terms of its library.
    pub(super) fn settle_controls(&mut self, function: &mut Function, library: usize, place: Position) -> Result<()> {
        let mut settings = SmallVec::<[Setting; 8]>::new();
        for id in function.values().filter_map(|value| function.global(value)) {
            if self.control(&self.libraries[library].globals()[id].name).is_some() {
                let own = self.reference(Source { library, id }, place)?;
                self.import_variables()?;
                settings.extend(self.value_of(own).map(|(ty, bits)| (id, ty, bits)));
            }
        }
        if !settings.is_empty() {
            settle(function, &settings);
        }
        Ok(())
    }

    fn value_of(&self, id: GlobalId) -> Option<(Type, u64)> {
        let variable = self.module.globals.variable(id)?;
        let bits = match &variable.initializer {
            _ if !variable.is_constant || variable.is_externally_initialized || !is_word(variable.ty) => return None,
            Initializer::Zero => 0,
            Initializer::Data { bytes, relocations } if relocations.is_empty() => {
                bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
            }
            _ => return None,
        };
        Some((variable.ty, bits))
    }
}

fn settle(function: &mut Function, settings: &[Setting]) {
    let arena = Bump::new();
    for &block in reverse_post_order(function, &arena) {
        let mut cursor = function.first_in_body(block);
        while let Some(inst) = cursor {
            cursor = function.next(inst);
            if let Some(value) = known_value(function, inst, settings) {
                function.replace(inst, value);
            } else if let Some(target) = known_target(function, inst) {
                branch_only_to(function, inst, target);
            }
        }
    }
    function.compact(&arena);
}

fn known_value(function: &mut Function, inst: Value, settings: &[Setting]) -> Option<Value> {
    match function.opcode(inst) {
        Opcode::Load if function.access(inst).is_plain() => {
            let loaded = (function.global(function.operand(inst, 0))?, function.ty(inst));
            let &(_, ty, bits) = settings.iter().find(|&&(id, ty, _)| (id, ty) == loaded)?;
            Some(function.make_constant(ty, bits))
        }
        Opcode::Select => {
            let [condition, if_true, if_false] = function.args(inst);
            function.constant(condition).map(|bit| if bit == 1 { if_true } else { if_false })
        }
        opcode if opcode.is_pure() => fold::instruction(function, inst, Denormals::UNKNOWN),
        _ => None,
    }
}

fn known_target(function: &Function, inst: Value) -> Option<Block> {
    let targets = function.block_operands(inst);
    match function.opcode(inst) {
        Opcode::CondBr => function.constant(function.operand(inst, 0)).map(|bit| targets[usize::from(bit == 0)]),
        Opcode::Switch => {
            let key = Some(function.operand(inst, 0)).filter(|&key| function.constant(key).is_some())?;
            Some(function.pairs(inst).skip(1).find(|&(case, _)| case == key).map_or(targets[0], |(_, block)| block))
        }
        _ => None,
    }
}

fn branch_only_to(function: &mut Function, terminator: Value, target: Block) {
    let (block, successors) = (function.block_of(terminator), function.block_operands(terminator).to_vec());
    for successor in successors.into_iter().filter(|&successor| successor != target) {
        function.remove_incoming_block(successor, block);
    }
    function.remove(terminator);
    function.at(Place::End(block)).br(target);
}
