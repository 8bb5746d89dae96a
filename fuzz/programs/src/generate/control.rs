//! Forward control flow: nested constructs, with jumps out of any depth.
//!
//! Values are used wherever they dominate, also after the loops that define them.

use super::types::Type;
use super::writer::{Context, Scope, Value, word};
use super::{Features, Generator};

const MAX_DEPTH: u32 = 5;
const MAX_REPEATS: u32 = 30;

/// A block that forward edges meet in. It is written once all of them are known.
pub struct Target {
    block: usize,
    edges: Vec<Scope>,
}

impl Generator<'_> {
    pub(super) fn statements(&mut self, most: u32) {
        for _ in 0..self.choices.between(most / 4, most) {
            if self.budget == 0 || self.choices.bytes_left() == 0 {
                return;
            }
            self.budget -= 1;
            let Context { depth, repeats, .. } = self.function.context;
            let nests = u32::from(depth < MAX_DEPTH);
            let (cycles, jumps) =
                (nests * u32::from(repeats < MAX_REPEATS), u32::from(!self.function.targets.is_empty()));
            self.one_of(&[
                (30, Self::computation),
                (self.weight(Features::BRANCHES, 6 * nests), Self::conditional),
                (self.weight(Features::SWITCHES, 2 * nests), Self::switch),
                (self.weight(Features::LOOPS, 4 * cycles), Self::counted_loop),
                (self.weight(Features::IRREDUCIBLE, 2 * cycles), Self::tangle),
                (self.weight(Features::JUMPS, 2 * nests), Self::escapable_region),
                (self.weight(Features::JUMPS, 10 * jumps), Self::jump),
                (self.weight(Features::JUMPS, 1), Self::dead_end),
                (self.weight(Features::BRANCHES, if repeats > 1 { 3 } else { 1 }), Self::guarded_fault),
            ]);
        }
    }

    /// The statements inside a construct that runs them up to `repeats` times.
    pub(super) fn nested(&mut self, repeats: u32, keeps_lockstep: bool) {
        let outer = self.function.context;
        let is_in_lockstep = outer.is_in_lockstep && keeps_lockstep;
        self.function.context =
            Context { is_in_lockstep, repeats: outer.repeats.max(1) * repeats, depth: outer.depth + 1 };
        let most = self.choices.pick(&[2, 4, 8, 0]);
        self.statements(most);
        self.function.context = outer;
        let percent = self.choices.pick(&[90, 90, 30]);
        self.observe_unused(percent);
    }

    pub(super) fn target(&mut self) -> Target {
        Target { block: self.function.add_block(), edges: Vec::new() }
    }

    /// Records an edge from the current block, and gives its label.
    pub(super) fn edge_to(&self, target: &mut Target) -> String {
        target.edges.push(self.function.scope.clone());
        format!("label %b{}", target.block)
    }

    pub(super) fn go_to(&mut self, target: &mut Target) {
        let label = self.edge_to(target);
        self.function.line(format_args!("br {label}"));
    }

    /// Branches to the label or to a new block, and goes on in the new block.
    pub(super) fn leave_if(&mut self, condition: &Value, label: &str) {
        assert!(!condition.is_tainted, "a branch must not depend on poison");
        let next = self.function.add_block();
        if self.choices.chance(30) {
            let stays = self.function.binary_with("xor", condition, 1);
            self.function.line(format_args!("br {stays}, label %b{next}, {label}"));
        } else {
            self.function.line(format_args!("br {condition}, {label}, label %b{next}"));
        }
        self.function.scope.block = next;
    }

    pub(super) fn random_phis(&mut self) -> Vec<Value> {
        let count = self.choices.below(5);
        let make = |_| {
            let ty = if self.choices.chance(25) { Type::I1 } else { self.any_type() };
            let is_tainted = self.has(Features::TAINT) && self.choices.chance(20);
            Value { is_tainted, is_uniform: self.choices.chance(self.uniform_share), ..self.function.add_phi(ty) }
        };
        (0..count).map(make).collect()
    }

    /// Goes on in a target, with the values that all its edges share and a few phis.
    pub(super) fn join(&mut self, Target { block, edges }: Target) {
        let first = &edges[0];
        let is_shared =
            |&(index, value): &(usize, &Value)| edges.iter().all(|edge| edge.values.get(index) == Some(value));
        let values = first.values.iter().enumerate().take_while(is_shared).map(|(_, value)| value.clone()).collect();
        self.function.scope = Scope { block, values, checksum: first.checksum.clone() };
        let phis = if edges.len() > 1 || self.choices.chance(20) { self.random_phis() } else { Vec::new() };
        let merges_checksum = edges.iter().any(|edge| edge.checksum != first.checksum);
        if merges_checksum {
            self.function.scope.checksum = Some(self.function.add_phi(Type::I32).divergent());
        }
        let mut entries: Vec<Value> = Vec::new();
        for (index, edge) in edges.iter().enumerate() {
            // Several edges from one switch carry the same values.
            if index == 0 || edges[index - 1].block != edge.block {
                entries = phis.iter().map(|phi| self.incoming(phi, edge)).collect();
                entries.extend(merges_checksum.then(|| edge.checksum.clone().unwrap_or(word(0))));
            }
            self.function.add_entries(block, edge.block, &entries);
        }
        phis.into_iter().for_each(|phi| self.function.keep(phi));
    }

    /// A number below `bound` that the whole work-group agrees on.
    pub(super) fn agreed_number(&mut self, bound: u32) -> Value {
        let shifted = self.function.binary_with("lshr", &Value::new(Type::I32, "%uniform"), self.choices.below(8));
        self.function.binary_with("urem", &shifted, bound)
    }

    pub(super) fn conditional(&mut self) {
        let is_agreed = self.choices.chance(15);
        let condition = if is_agreed {
            let number = self.agreed_number(2);
            self.function.compare_with("eq", &number, 0)
        } else {
            self.condition()
        };
        let (mut other, mut end) = (self.target(), self.target());
        let has_else = self.choices.chance(50);
        let label = self.edge_to(if has_else { &mut other } else { &mut end });
        self.leave_if(&condition, &label);
        self.nested(1, is_agreed);
        self.go_to(&mut end);
        if has_else {
            self.join(other);
            self.nested(1, is_agreed);
            self.go_to(&mut end);
        }
        self.join(end);
    }

    /// Ends the block in a switch that takes one of the labels for each of their indices.
    pub(super) fn switch_over(&mut self, labels: &[String]) {
        self.function.wants_uniform = self.choices.chance(self.uniform_share);
        let ty = self.type_where(|ty| ty.is_int() && ty.lanes == 1 && ty.width() >= 8, Type::I32);
        let (first, step) = (self.choices.pick(&[0, 0, -2, 100]), self.choices.pick(&[1, 1, 3]));
        let source = self.variable(ty);
        let key = self.function.binary_with("urem", &source, labels.len() as u32);
        let key = self.function.binary_with("mul", &key, step);
        let key = self.function.binary_with("add", &key, first);
        let case = |(index, label)| format!("{ty} {}, {label}", ty.number(first + step * index as i128));
        let mut cases: Vec<String> = labels.iter().enumerate().map(case).collect();
        let default =
            if self.choices.chance(30) { self.side_block(|_| "unreachable".into()) } else { labels[0].clone() };
        if default == labels[0] {
            cases.remove(0);
        }
        self.function.line(format_args!("switch {key}, {default} [ {} ]", cases.join("  ")));
    }

    /// The label of a new block with one line, which may name that label.
    pub(super) fn side_block(&mut self, line: fn(&str) -> String) -> String {
        let (current, block) = (self.function.scope.block, self.function.add_block());
        let label = format!("label %b{block}");
        self.function.scope.block = block;
        self.function.line(line(&label));
        self.function.scope.block = current;
        label
    }

    fn switch(&mut self) {
        let mut arms: Vec<Target> = (0..self.choices.between(2, 5)).map(|_| self.target()).collect();
        let mut labels: Vec<String> = arms.iter_mut().map(|arm| self.edge_to(arm)).collect();
        for _ in 0..self.choices.below(3) {
            let arm = self.choices.below(arms.len() as u32) as usize;
            labels.push(self.edge_to(&mut arms[arm]));
        }
        self.switch_over(&labels);
        // The last arm is the code after the switch. Lanes from two cases need not meet before that.
        let end = arms.pop().expect("there are two arms");
        self.function.targets.push(end);
        while !arms.is_empty() {
            self.join(arms.remove(0));
            self.nested(1, false);
            let mut end = self.function.targets.pop().expect("it was pushed above");
            let falls_through = self.choices.chance(25);
            self.go_to(arms.first_mut().filter(|_| falls_through).unwrap_or(&mut end));
            self.function.targets.push(end);
        }
        self.join_innermost();
    }

    fn join_innermost(&mut self) {
        let target = self.function.targets.pop().expect("a construct pushed it");
        self.join(target);
    }

    /// Records an edge to one of the places that a jump may go to.
    fn edge_to_enclosing(&mut self, index: usize) -> String {
        let scope = self.function.scope.clone();
        self.function.targets[index].edges.push(scope);
        format!("label %b{}", self.function.targets[index].block)
    }

    /// Runs `write` with one more place to jump to: its end.
    pub(super) fn with_exit(&mut self, write: impl FnOnce(&mut Self)) {
        let end = self.target();
        self.function.targets.push(end);
        write(self);
        let label = self.edge_to_enclosing(self.function.targets.len() - 1);
        self.function.line(format_args!("br {label}"));
        self.join_innermost();
    }

    fn escapable_region(&mut self) {
        self.with_exit(|generator| generator.nested(1, false));
    }

    /// The last statements of a function, among which it may return.
    pub(super) fn returning_region(&mut self, most: u32) {
        let end = self.target();
        self.function.targets.push(end);
        self.statements(most);
        self.finish_path();
        let end = self.function.targets.pop().expect("it was pushed above");
        if !end.edges.is_empty() {
            self.join(end);
            self.finish_path();
        }
    }

    fn jump(&mut self) {
        let (condition, index) = (self.condition(), self.choices.below(self.function.targets.len() as u32) as usize);
        if self.choices.chance(60) {
            let label = self.edge_to_enclosing(index);
            return self.leave_if(&condition, &label);
        }
        let mut rest = self.target();
        let label = self.edge_to(&mut rest);
        self.leave_if(&condition, &label);
        self.nested(1, false);
        let label = self.edge_to_enclosing(index);
        self.function.line(format_args!("br {label}"));
        self.join(rest);
    }

    /// A branch that no work-item takes, to code that does not return.
    fn dead_end(&mut self) {
        self.function.wants_uniform = self.choices.chance(self.uniform_share);
        let source = self.variable(Type::I32);
        // No square is 3 modulo 7.
        let residue = self.function.binary_with("urem", &source, 7);
        let square = self.function.binary("mul", &residue, &residue);
        let residue = self.function.binary_with("urem", &square, 7);
        let never = self.function.compare_with("eq", &residue, 3);
        let line: fn(&str) -> String =
            if self.choices.chance(50) { |own| format!("br {own}") } else { |_| "unreachable".into() };
        let label = self.side_block(line);
        self.leave_if(&never, &label);
    }
}
