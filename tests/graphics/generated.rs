//! Random pixel shaders of nested branches and loops, checked against a model that follows a mask of lanes.
//!
//! Each works on one value. Half of them take derivatives and demote, and the others kill and use whole-wave mode.

use std::fmt::Write;

use crate::harness::*;

const PROGRAMS: u64 = 96;

#[derive(Clone)]
enum Statement {
    Mix(u32),
    Store,
    /// Ends the lanes in which the value has both of these bits.
    Discard(u32),
    /// Adds the value of the lane beside it, which is 9 in whole-wave mode if that lane is off.
    AddNeighbour,
    If(u32, Vec<Statement>, Vec<Statement>),
    /// Runs once more than the value's two lowest bits say.
    Loop(Vec<Statement>),
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % limit
    }

    /// A derivative means nothing where the lanes of a quad may have parted.
    fn block(&mut self, depth: u32, has_helpers: bool) -> Vec<Statement> {
        let count = if depth == 0 { 7 } else { self.below(4) };
        (0..count)
            .map(|_| match self.below(9) {
                0 => Statement::Store,
                1 => Statement::Discard(0x21 << self.below(8)),
                2 | 3 if depth == 0 || !has_helpers => Statement::AddNeighbour,
                4 | 5 if depth < 3 => Statement::If(
                    1 << self.below(8),
                    self.block(depth + 1, has_helpers),
                    self.block(depth + 1, has_helpers),
                ),
                6 if depth < 2 => Statement::Loop(self.block(depth + 1, has_helpers)),
                _ => Statement::Mix(self.below(1 << 20)),
            })
            .collect()
    }
}

struct Writer {
    text: String,
    count: u32,
    has_helpers: bool,
}

impl Writer {
    /// `#` stands for the statement's number.
    fn put(&mut self, number: u32, lines: &str) {
        writeln!(self.text, "{}", lines.replace('#', &number.to_string())).unwrap();
    }

    fn statement(&mut self, statement: &Statement) {
        self.count += 1;
        let (number, keep) = (self.count, "store i32 %new#, ptr addrspace(5) %value");
        let test = |bits: &u32| format!("%bits# = and i32 %old#, {bits}\n%lacks# = icmp ne i32 %bits#, {bits}");
        self.put(number, "%old# = load i32, ptr addrspace(5) %value");
        match statement {
            Statement::Mix(addend) => self.put(
                number,
                &format!(
                    "%part# = lshr i32 %old#, 3\n%sum# = add i32 %old#, {addend}\n%new# = xor i32 %sum#, %part#\n{keep}"
                ),
            ),
            Statement::Store => self.put(number, "store i32 %old#, ptr addrspace(1) %own"),
            Statement::Discard(bits) => {
                let name = if self.has_helpers { "wqm.demote" } else { "kill" };
                self.put(number, &format!("{}\ncall void @llvm.amdgcn.{name}(i1 %lacks#)", test(bits)));
            }
            Statement::AddNeighbour => {
                let chosen = "call i32 @llvm.amdgcn.set.inactive.i32(i32 %old#, i32 9)";
                let (source, mode) =
                    if self.has_helpers { ("add i32 %old#, 0", "wqm") } else { (chosen, "strict.wwm") };
                let moved =
                    "%moved# = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %source#, i32 177, i32 15, i32 15, i1 true)";
                let marked = format!("%new# = call i32 @llvm.amdgcn.{mode}.i32(i32 %sum#)");
                self.put(
                    number,
                    &format!("%source# = {source}\n{moved}\n%sum# = add i32 %source#, %moved#\n{marked}\n{keep}"),
                );
            }
            Statement::If(bits, then, otherwise) => {
                self.put(number, &format!("{}\nbr i1 %lacks#, label %else#, label %then#\nthen#:", test(bits)));
                then.iter().for_each(|it| self.statement(it));
                self.put(number, "br label %join#\nelse#:");
                otherwise.iter().for_each(|it| self.statement(it));
                self.put(number, "br label %join#\njoin#:");
            }
            Statement::Loop(body) => {
                self.put(number, "%last# = and i32 %old#, 3\nbr label %before#\nbefore#:\nbr label %loop#\nloop#:");
                self.put(number, "%trip# = phi i32 [ 0, %before# ], [ %next#, %latch# ]");
                body.iter().for_each(|it| self.statement(it));
                self.put(
                    number,
                    "br label %latch#\nlatch#:\n%next# = add i32 %trip#, 1\n%ends# = icmp eq i32 %trip#, %last#",
                );
                self.put(number, "br i1 %ends#, label %after#, label %loop#\nafter#:");
            }
        }
    }
}

fn source(program: &[Statement], has_helpers: bool) -> String {
    let mut writer = Writer { text: String::new(), count: 0, has_helpers };
    program.iter().for_each(|statement| writer.statement(statement));
    format!(
        "define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(1) inreg %out, i32 %lane, i32 %first) {{
          %value = alloca i32, addrspace(5)
          %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
          store i32 %first, ptr addrspace(5) %value
          {}
          %x = load i32, ptr addrspace(5) %value
          call void @llvm.amdgcn.exp.i32(i32 0, i32 7, i32 %x, i32 %lane, i32 %first, i32 poison, i1 true, i1 true)
          ret void
        }}",
        writer.text
    )
}

struct Model {
    values: [u32; 64],
    stored: [u32; 64],
    live: u64,
    has_helpers: bool,
}

impl Model {
    fn having(&self, lanes: u64, test: impl Fn(u32, u32) -> bool) -> u64 {
        each(lanes).filter(|&lane| test(lane, self.values[lane as usize])).map(|lane| 1 << lane).sum()
    }

    fn run(&mut self, block: &[Statement], lanes: u64) {
        for statement in block {
            let (lanes, old) = (if self.has_helpers { lanes } else { lanes & self.live }, self.values);
            let mut set = |new: &dyn Fn(usize) -> u32| {
                each(lanes).for_each(|lane| self.values[lane as usize] = new(lane as usize))
            };
            match statement {
                Statement::Mix(addend) => set(&|lane| old[lane].wrapping_add(*addend) ^ old[lane] >> 3),
                Statement::AddNeighbour => {
                    set(&|lane| old[lane].wrapping_add(if lanes >> (lane ^ 1) & 1 != 0 { old[lane ^ 1] } else { 9 }))
                }
                Statement::Store => {
                    each(lanes & self.live).for_each(|lane| self.stored[lane as usize] = old[lane as usize])
                }
                Statement::Discard(bits) => self.live &= !self.having(lanes, |_, value| value & bits == *bits),
                Statement::If(bits, then, otherwise) => {
                    let taken = self.having(lanes, |_, value| value & bits != 0);
                    self.run(then, taken);
                    self.run(otherwise, lanes & !taken);
                }
                Statement::Loop(body) => {
                    (0..4)
                        .for_each(|trip| self.run(body, self.having(lanes, |lane, _| old[lane as usize] & 3 >= trip)));
                }
            }
        }
    }
}

#[test]
fn random_shaders_agree_with_a_model() {
    for (seed, setup) in (0..PROGRAMS).zip(setups().collect::<Vec<_>>().into_iter().cycle()) {
        let (mut random, has_helpers) = (Random(seed), seed / 8 % 2 == 0);
        let (program, first) = (random.block(0, has_helpers), std::array::from_fn(|_| random.below(1 << 30)));
        let mut model = Model { values: first, stored: [0; 64], live: setup.mask(RAGGED), has_helpers };
        model.run(&program, u64::MAX);
        println!("seed {seed}");
        let launch = setup.launch(RAGGED, &[&|lane| lane, &|lane| first[lane as usize]]);
        for run in setup.run(&source(&program, has_helpers), &launch, &[zeros()]) {
            assert_eq!((run.export().lanes, run.words(0)), (model.live, model.stored.into()));
            if model.live != 0 {
                run.assert_exported(0, model.live, |lane| model.values[lane as usize]);
            }
        }
    }
}
