//! Shrinks a module while a test still fails on it, by delta debugging over a few kinds of edit.
//!
//! Each edit is tried on runs of instructions that halve in length, and only verified modules reach the test. The
//! rounds go on until none helps.

use bumpalo::Bump;
use comber_core::{Block, Flags, Function, GlobalKind, Module, Opcode, Place, Type, Value, analysis::Cfg, verify};
use comber_formats::{ReadOptions, llvm_text};

#[derive(Clone, Copy)]
enum Edit {
    /// Makes a branch always take its successor with this index.
    KeepEdge(usize),
    /// Removes an instruction that gives nothing or has a side effect.
    DropEffect,
    Constant(u64),
    /// Replaces an instruction by its operand with this index.
    Operand(usize),
    /// Replaces an instruction by an earlier one, so that what is between them may go.
    Earliest,
    DropFlags,
    JoinBlocks,
}

const EDITS: [Edit; 12] = {
    use Edit::*;
    [
        KeepEdge(0),
        KeepEdge(1),
        DropEffect,
        Operand(0),
        Operand(1),
        Constant(0),
        Constant(1),
        Operand(2),
        Earliest,
        KeepEdge(2),
        JoinBlocks,
        DropFlags,
    ]
};

/// The smallest form of `source` found on which `still_fails` holds, as LLVM IR. Leading comments are kept.
///
/// `None` if the test does not hold once the module has been read and printed.
pub fn reduce(source: &[u8], still_fails: &mut dyn FnMut(&str) -> bool) -> comber_core::Result<Option<String>> {
    let module = comber_formats::read(source, &ReadOptions::default())?;
    let text = String::from_utf8_lossy(source);
    let comments: String = text.split_inclusive('\n').take_while(|line| line.starts_with(';')).collect();
    let mut reducer = Reducer { text: String::new(), module, comments, still_fails };
    if !reducer.accept(reducer.module.clone()) {
        return Ok(None);
    }
    loop {
        let before = reducer.text.len();
        reducer.drop_globals();
        for index in (0..reducer.module.functions.len()).rev() {
            EDITS.into_iter().for_each(|edit| reducer.try_everywhere(index, edit));
        }
        if reducer.text.len() >= before && before != 0 {
            return Ok(Some(reducer.text));
        }
    }
}

struct Reducer<'a> {
    module: Module,
    /// The module as the test last saw it.
    text: String,
    comments: String,
    still_fails: &'a mut dyn FnMut(&str) -> bool,
}

impl Reducer<'_> {
    fn accept(&mut self, candidate: Module) -> bool {
        let text = self.comments.clone() + &llvm_text::write(&candidate);
        let is_accepted = text != self.text && (self.still_fails)(&text);
        if is_accepted {
            (self.module, self.text) = (candidate, text);
        }
        is_accepted
    }

    fn drop_globals(&mut self) {
        for id in self.module.globals.ids() {
            let names = |function: &Function| {
                function.id != id && function.values().any(|row| function.global(row) == Some(id))
            };
            let is_in_data = self.module.globals.symbols.iter().any(|global| match &global.kind {
                GlobalKind::Variable(comber_core::Variable {
                    initializer: comber_core::Initializer::Data { relocations, .. },
                    ..
                }) => relocations.iter().any(|relocation| relocation.target == id),
                GlobalKind::Alias { target, .. } => *target == id,
                _ => false,
            });
            if !is_in_data && !self.module.functions.iter().any(names) {
                let mut candidate = self.module.clone();
                candidate.globals[id].kind = GlobalKind::Removed;
                candidate.functions.retain(|function| function.id != id);
                self.accept(candidate);
            }
        }
    }

    /// Works from the end, where an edit frees the most.
    fn try_everywhere(&mut self, index: usize, edit: Edit) {
        let mut length = sites(&self.module.functions[index], edit).len().next_power_of_two();
        while length > 0 {
            let mut passed = 0;
            loop {
                let sites = sites(&self.module.functions[index], edit);
                let Some(run) = sites[..sites.len().saturating_sub(passed)].rchunks(length).next() else { break };
                let (mut candidate, arena) = (self.module.clone(), Bump::new());
                let function = &mut candidate.functions[index];
                run.iter().rev().for_each(|&inst| apply(function, inst, edit));
                let is_valid = verify(function, &candidate.globals, &arena).is_ok();
                if is_valid {
                    function.compact(&arena);
                }
                if !(is_valid && self.accept(candidate)) {
                    passed += length;
                }
            }
            length /= if length > 4 { 4 } else { 2 };
        }
    }
}

/// The instructions that an edit would change.
fn sites(function: &Function, edit: Edit) -> Vec<Value> {
    let arena = Bump::new();
    let cfg = Cfg::new(function, &arena);
    let suits = |&inst: &Value| {
        let (opcode, ty) = (function.opcode(inst), function.ty(inst));
        match edit {
            Edit::KeepEdge(edge) => opcode.is_terminator() && function.block_operands(inst).len() > edge.max(1),
            Edit::DropEffect => !opcode.is_terminator() && function.has_side_effects(inst),
            Edit::Constant(bits) => ty != Type::VOID && !ty.is_pointer() && (bits == 0 || ty.is_int()),
            Edit::Operand(index) => {
                function.operands(inst).nth(index).is_some_and(|it| it != inst && function.ty(it) == ty)
            }
            Edit::Earliest => ty != Type::VOID && earliest(function, inst).is_some(),
            Edit::DropFlags => function.flags(inst).intersects(Flags::POISON | Flags::FAST_MATH),
            Edit::JoinBlocks => {
                let is_alone =
                    |target: Block| cfg.predecessors(target).len() == 1 && function.first_phi(target).is_none();
                opcode == Opcode::Br && is_alone(function.block_operands(inst)[0])
            }
        }
    };
    cfg.order().iter().flat_map(|&block| function.instructions(block)).filter(suits).collect()
}

/// The entry block's first instruction of the same type, if that is another.
fn earliest(function: &Function, inst: Value) -> Option<Value> {
    let candidates = function.body(Block::ENTRY).chain(function.params());
    candidates.take_while(|&other| other != inst).find(|&other| function.ty(other) == function.ty(inst))
}

fn apply(function: &mut Function, inst: Value, edit: Edit) {
    let (block, ty) = (function.block_of(inst), function.ty(inst));
    match edit {
        Edit::KeepEdge(edge) => {
            let targets = function.block_operands(inst).to_vec();
            targets
                .iter()
                .filter(|&&other| other != targets[edge])
                .for_each(|&other| function.remove_incoming_block(other, block));
            function.at(Place::End(block)).br(targets[edge]);
        }
        Edit::DropEffect if ty == Type::VOID => function.remove(inst),
        Edit::DropEffect | Edit::Constant(_) => {
            let constant = function.make_constant(ty, if let Edit::Constant(bits) = edit { bits } else { 0 });
            function.replace(inst, constant);
        }
        Edit::Operand(index) => function.replace(inst, function.operand(inst, index)),
        Edit::Earliest => function.replace(inst, earliest(function, inst).unwrap_or(inst)),
        Edit::DropFlags => function.set_flags(inst, function.flags(inst) - Flags::POISON - Flags::FAST_MATH),
        Edit::JoinBlocks => {
            let next = function.block_operands(inst)[0];
            function.remove(inst);
            function.merge_blocks(block, next);
        }
    }
}
