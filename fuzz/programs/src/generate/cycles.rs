//! Loops, and cycles that have several entries. Each passes a test of a counter that moves one way, and so ends.

use super::control::Target;
use super::types::Type;
use super::writer::{Scope, Value, word};
use super::{Features, Generator};

/// A block of a cycle, whose phis are made before its edges are known.
struct Header {
    scope: Scope,
    counter: Value,
    phis: Vec<Value>,
}

/// The course of a loop's counter.
struct Count {
    first: Value,
    limit: Value,
    step: i32,
    /// The most trips.
    most: u32,
    /// The whole work-group makes as many trips.
    is_agreed: bool,
}

impl Generator<'_> {
    /// Makes a header's phis, and leaves the current block as it is.
    fn header(&mut self, counter: Type) -> Header {
        let outer = self.function.scope.clone();
        self.function.scope.block = self.function.add_block();
        let (counter, phis) = (self.function.add_phi(counter), self.random_phis());
        self.function.scope.checksum = Some(self.function.add_phi(Type::I32).divergent());
        self.function.scope.values.push(counter.clone());
        phis.iter().for_each(|phi| self.function.keep(phi.clone()));
        Header { scope: std::mem::replace(&mut self.function.scope, outer), counter, phis }
    }

    /// Records an edge from the current block to a header, and gives its label.
    fn edge_to_header(&mut self, header: &Header, counter: &Value) -> String {
        let scope = self.function.scope.clone();
        let mut entries = vec![counter.clone()];
        entries.extend(header.phis.iter().map(|phi| self.incoming(phi, &scope)));
        entries.push(self.checksum());
        self.function.add_entries(header.scope.block, scope.block, &entries);
        format!("label %b{}", header.scope.block)
    }

    pub(super) fn counted_loop(&mut self) {
        if self.has(Features::JUMPS) && self.choices.chance(70) { self.with_exit(Self::cycle) } else { self.cycle() }
    }

    fn cycle(&mut self) {
        let Count { first, limit, step, most, is_agreed } = self.count();
        let (header, mut end) = (self.header(first.ty), self.target());
        let label = self.edge_to_header(&header, &first);
        self.function.line(format_args!("br {label}"));
        self.function.scope = header.scope.clone();
        self.function.counters.push(header.counter.clone());

        let tests_first = self.choices.chance(40);
        if tests_first {
            let predicate = self.choices.pick(if step > 0 { &["uge", "sge", "eq"] } else { &["ule", "sle", "eq"] });
            let is_done = self.function.compare(predicate, &header.counter, &limit);
            let label = self.edge_to(&mut end);
            self.leave_if(&is_done, &label);
        }
        if !self.function.targets.is_empty() && self.choices.chance(25) {
            self.staggered_exit(&header.counter, &first, &mut end);
        }
        if !self.function.targets.is_empty() && self.choices.chance(15) {
            self.break_from_inner_loop(&header.counter, &mut end);
        }
        self.nested(most, is_agreed);
        let flags = self.choices.pick(&["add", "add nsw", if step > 0 { "add nuw nsw" } else { "add" }]);
        let next = self.function.binary_with(flags, &header.counter, step);
        self.function.scope.values.push(next.clone());
        if tests_first && !self.function.targets.is_empty() && self.choices.chance(30) {
            let (condition, label) = (self.condition(), self.edge_to_header(&header, &next));
            self.leave_if(&condition, &label);
            self.nested(most, false);
        }
        let (back, hint) = (self.edge_to_header(&header, &next), self.loop_hint());
        if tests_first {
            self.function.line(format_args!("br {back}{hint}"));
        } else {
            let predicate = self.choices.pick(if step > 0 { &["ult", "slt"] } else { &["ugt", "sgt"] });
            let (goes_on, out) = (self.function.compare(predicate, &next, &limit), self.edge_to(&mut end));
            self.function.line(format_args!("br {goes_on}, {back}, {out}{hint}"));
        }
        self.function.counters.pop();
        self.join(end);
        if self.choices.chance(40) {
            self.observe(&header.counter);
        }
    }

    /// A uniform break out of two loops, after some lanes have left the inner one to go round the outer one again.
    fn break_from_inner_loop(&mut self, counter: &Value, end: &mut Target) {
        const LAST_STEP: u32 = 3;
        let (own, trip) = (self.clean_variable(Type::I32), self.function.resize(counter, 32, false));
        let sum = self.function.binary("add", &own, &trip);
        let (stay, inner) = (self.function.binary_with("and", &sum, LAST_STEP), self.header(Type::I32));
        let label = self.edge_to_header(&inner, &word(0));
        self.function.line(format_args!("br {label}"));
        self.function.scope = inner.scope.clone();
        let (is_done, label) = (self.function.compare_with("eq", &inner.counter, LAST_STEP), self.edge_to(end));
        self.leave_if(&is_done, &label);
        let next = self.function.binary_with("add", &inner.counter, 1);
        let (goes_on, back) = (self.function.compare("ult", &inner.counter, &stay), self.edge_to_header(&inner, &next));
        self.leave_if(&goes_on, &back);
    }

    fn count(&mut self) -> Count {
        let (most, kind, width) =
            (self.choices.pick(&[3, 4, 2, 5, 9]), self.choices.below(4), self.choices.pick(&[32, 32, 64]));
        let (ty, step) = (Type::int(width), self.choices.pick(&[1, 1, 2, 3, -1, -2]));
        let least = if step > 0 { self.choices.pick(&[0, 0, 1, 7]) } else { 2 };
        let number = |number: i32| Value::new(ty, ty.number(number.into()));
        self.function.wants_uniform = false;
        let greatest = if kind == 0 {
            number(least + most as i32 * i32::abs(step))
        } else {
            let trips = if kind == 1 { self.agreed_number(most + 1) } else { self.index_below(most + 1) };
            let trips = self.function.resize(&trips, width, false);
            let span = self.function.binary_with("mul", &trips, i32::abs(step));
            self.function.binary_with("add", &span, least)
        };
        let (first, limit) = if step > 0 { (number(least), greatest) } else { (greatest, number(least)) };
        Count { first, limit, step, most, is_agreed: kind < 2 }
    }

    fn loop_hint(&mut self) -> String {
        if !self.choices.chance(15) {
            return String::new();
        }
        let (node, hint) = (
            2 * self.declarations.len(),
            self.choices.pick(&["enable\"", "full\"", "disable\"", "count\", i32 2", "count\", i32 3"]),
        );
        self.declarations
            .insert(format!("!{node} = distinct !{{!{node}, !{0}}}\n!{0} = !{{!\"llvm.loop.unroll.{hint}}}", node + 1));
        format!(", !llvm.loop !{node}")
    }

    /// Nodes that are entered anywhere and go to each other in any order, until the steps run out.
    pub(super) fn tangle(&mut self) {
        self.with_exit(|generator| {
            let steps = generator.choices.between(2, 6);
            let nodes: Vec<Header> =
                (0..generator.choices.between(2, 4)).map(|_| generator.header(Type::I32)).collect();
            let labels: Vec<String> = nodes.iter().map(|node| generator.edge_to_header(node, &word(0))).collect();
            generator.dispatch(&labels);
            let mut end = generator.target();
            for node in &nodes {
                generator.function.scope = node.scope.clone();
                generator.nested(steps.div_ceil(2), false);
                let next = generator.function.binary_with("add", &node.counter, 1);
                let is_done = generator.function.compare_with("uge", &next, steps);
                let label = generator.edge_to(&mut end);
                generator.leave_if(&is_done, &label);
                let (first, count) =
                    (generator.choices.below(nodes.len() as u32), generator.choices.between(1, nodes.len() as u32));
                let successors = nodes.iter().cycle().skip(first as usize).take(count as usize);
                let labels: Vec<String> = successors.map(|node| generator.edge_to_header(node, &next)).collect();
                generator.dispatch(&labels);
            }
            generator.join(end);
        });
    }

    /// Ends the block with one edge to each label.
    fn dispatch(&mut self, labels: &[String]) {
        match labels {
            [only] => self.function.line(format_args!("br {only}")),
            [first, second] if self.choices.chance(80) => {
                let condition = self.condition();
                self.function.line(format_args!("br {condition}, {first}, {second}"));
            }
            _ => self.switch_over(labels),
        }
    }
}
