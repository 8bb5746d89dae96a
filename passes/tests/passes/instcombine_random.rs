//! Runs `instcombine` on seeded random functions, so that the interpreter judges the rules in combinations that
//! nobody thought of. Programs are short and reuse recent values, which is what makes patterns match.

use std::fmt::Write;

use crate::harness::transform;

const PROGRAMS: u64 = 400;
const INTEGERS: [&str; 5] = ["i32", "i64", "i8", "i1", "<2 x i32>"];
const FLOATS: [&str; 2] = ["float", "double"];
const PARAMS: [&str; 9] = ["i32", "i32", "i64", "i8", "i1", "float", "double", "<2 x i32>", "<2 x i1>"];

struct Program {
    state: u64,
    values: Vec<(&'static str, String)>,
    text: String,
    names: u32,
    block: String,
}

impl Program {
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn constant(&mut self, ty: &str) -> String {
        match ty {
            "i1" => self.pick(&["true", "false"]).into(),
            "float" | "double" => self.pick(&["0.0", "-0.0", "1.0", "-1.0", "2.0", "0.75", "3.0"]).into(),
            "<2 x i1>" => format!("<i1 {}, i1 {}>", self.constant("i1"), self.constant("i1")),
            "<2 x i32>" if self.below(2) == 0 => format!("splat (i32 {})", self.constant("i32")),
            "<2 x i32>" => format!("<i32 {}, i32 {}>", self.constant("i32"), self.constant("i32")),
            _ => {
                let unused = 64 - width(ty);
                let number = self.pick(&[0, 0, 1, 1, -1, -1, 2, 3, 4, 8, -8, 15, 255, 0xffff_ffff]);
                let number = self.pick(&[number, number, number, number, i64::MAX >> unused, i64::MIN >> unused]);
                (number << unused >> unused).to_string()
            }
        }
    }

    fn value(&mut self, ty: &str) -> String {
        let fitting: Vec<String> = self.values.iter().rev().filter(|it| it.0 == ty).map(|it| it.1.clone()).collect();
        let age = self.pick(&[0, 0, 0, 1, 1, 2, 3]);
        fitting[age % fitting.len()].clone()
    }

    fn operand(&mut self, ty: &str) -> String {
        if self.below(2) == 0 { self.constant(ty) } else { self.value(ty) }
    }

    fn define(&mut self, ty: &'static str, instruction: String) {
        self.names += 1;
        writeln!(self.text, "  %v{} = {instruction}", self.names).unwrap();
        self.values.push((ty, format!("%v{}", self.names)));
    }

    /// Extends the latest value, or now and then an older one.
    fn step(&mut self) {
        let age = self.pick(&[1, 1, 1, 1, 2, 2, 3, 5]);
        let (ty, value) = self.values[self.values.len() - age].clone();
        match self.below(12) {
            0 | 1 => self.select(ty, value),
            2 | 3 => self.convert(ty, value),
            4 if self.below(2) == 0 => self.define(ty, format!("freeze {ty} {value}")),
            _ if FLOATS.contains(&ty) => self.float_operation(ty, value),
            _ => self.integer_operation(ty, value),
        }
    }

    fn select(&mut self, ty: &'static str, value: String) {
        let (ty, mask, condition, first) = match ty {
            "i1" | "<2 x i1>" => {
                let arms = if ty == "i1" { self.pick(&["i32", "i32", "i64", "i1", "float"]) } else { "<2 x i32>" };
                (arms, ty, value, self.operand(arms))
            }
            _ => (ty, "i1", self.value("i1"), value),
        };
        let second = self.operand(ty);
        self.define(ty, format!("select {mask} {condition}, {ty} {first}, {ty} {second}"));
    }

    fn convert(&mut self, ty: &'static str, value: String) {
        let (lane, other) = (self.below(2), self.operand("<2 x i32>"));
        let (opcode, to) = match ty {
            "<2 x i32>" if self.below(2) == 0 => {
                return self.define("i32", format!("extractelement {ty} {value}, i32 {lane}"));
            }
            "<2 x i32>" => {
                let mask = format!("<i32 {}, i32 {}>", self.below(4), self.below(4));
                return self.define(ty, format!("shufflevector {ty} {value}, {ty} {other}, {ty} {mask}"));
            }
            "i32" if self.below(5) == 0 => {
                return self.define("<2 x i32>", format!("insertelement <2 x i32> {other}, i32 {value}, i32 {lane}"));
            }
            "<2 x i1>" => ("sext", "<2 x i32>"),
            "float" => self.pick(&[("fpext", "double"), ("fptosi", "i32"), ("bitcast", "i32")]),
            "double" => ("fptrunc", "float"),
            _ => match self.pick(&["i1", "i8", "i32", "i32", "i64", "i64", "float"]) {
                to if to == ty || to == "float" => (self.pick(&["sitofp", "uitofp"]), "float"),
                to if width(to) < width(ty) => (self.pick(&["trunc", "trunc", "trunc nuw", "trunc nsw"]), to),
                to => (self.pick(&["zext", "sext"]), to),
            },
        };
        self.define(to, format!("{opcode} {ty} {value} to {to}"));
    }

    fn integer_operation(&mut self, ty: &'static str, value: String) {
        let (other, is_boolean) = (self.operand(ty), width(ty) == 1);
        let spell =
            |number: i64| if ty.starts_with('<') { format!("splat (i32 {number})") } else { number.to_string() };
        let (left, right) = if self.below(4) == 0 { (&other, &value) } else { (&value, &other) };
        let instruction = match self.below(10) {
            0..=1 => {
                let predicate =
                    self.pick(&["eq", "ne", "eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
                let result = if ty.starts_with('<') { "<2 x i1>" } else { "i1" };
                return self.define(result, format!("icmp {predicate} {ty} {left}, {right}"));
            }
            2..=3 if !is_boolean => {
                let opcode = self.pick(&["shl", "shl", "lshr", "ashr", "shl nuw", "shl nsw", "lshr exact"]);
                let by = self.pick(&[1, 1, 3, width(ty) / 2, width(ty) / 2, width(ty) - 3, width(ty) - 1]);
                format!("{opcode} {ty} {value}, {}", spell(by.into()))
            }
            4 if !is_boolean && self.below(2) == 0 => {
                let opcode = self.pick(&["udiv", "sdiv", "urem", "srem"]);
                format!("{opcode} {ty} {value}, {}", spell(self.pick(&[1, 2, 3, 4, 16, -1, -128])))
            }
            4 if !ty.starts_with('<') => {
                let name = self.pick(&["smin", "smax", "umin", "umax"]);
                format!("call {ty} @llvm.{name}.{ty}({ty} {left}, {ty} {right})")
            }
            5..=7 if !is_boolean => {
                let (opcode, flag) =
                    (self.pick(&["add", "add", "sub", "sub", "mul"]), self.pick(&["", "", "nsw", "nuw"]));
                format!("{opcode} {flag} {ty} {left}, {right}")
            }
            _ => format!("{} {ty} {left}, {right}", self.pick(&["and", "or", "xor"])),
        };
        self.define(ty, instruction);
    }

    fn float_operation(&mut self, ty: &'static str, value: String) {
        let (other, flag) = (self.operand(ty), self.pick(&["", "", "nnan", "contract", "contract"]));
        let (left, right) = if self.below(3) == 0 { (&other, &value) } else { (&value, &other) };
        let suffix = if ty == "float" { "f32" } else { "f64" };
        let instruction = match self.below(8) {
            0 => format!("fneg {ty} {value}"),
            1 => format!("call {ty} @llvm.{}.{suffix}({ty} {value})", self.pick(&["fabs", "floor"])),
            2 => {
                let predicate = self.pick(&["oeq", "une", "olt", "uge", "ord", "uno", "ogt"]);
                return self.define("i1", format!("fcmp {predicate} {ty} {left}, {right}"));
            }
            _ => format!("{} {flag} {ty} {left}, {right}", self.pick(&["fadd", "fsub", "fmul", "fmul", "fdiv"])),
        };
        self.define(ty, instruction);
    }

    fn start_block(&mut self, jump: String, label: &str) {
        writeln!(self.text, "  {jump}\n{label}:").unwrap();
        self.block = label.into();
    }

    /// Two arms that are often alike, as they draw the same numbers, and phis of what they make.
    fn diamond(&mut self, condition: &str) {
        let [then, otherwise, join] = ["then", "else", "join"].map(|name| format!("{name}{}", self.text.len()));
        let mut jump = format!("br i1 {condition}, label %{then}, label %{otherwise}");
        let (state, visible, are_alike) = (self.state, self.values.len(), self.below(2) == 0);
        let types = [self.values[visible - 1].0, self.pick(&PARAMS)];
        let mut inputs = Vec::new();
        for label in [&then, &otherwise] {
            self.start_block(std::mem::replace(&mut jump, format!("br label %{join}")), label);
            self.step();
            if are_alike {
                self.state = state;
            }
            self.step();
            inputs.push(types.map(|ty| self.operand(ty)));
            self.values.truncate(visible);
        }
        self.start_block(jump, &join);
        for index in [1, 0] {
            let (ty, first, second) = (types[index], &inputs[0][index], &inputs[1][index]);
            self.define(ty, format!("phi {ty} [ {first}, %{then} ], [ {second}, %{otherwise} ]"));
        }
    }

    /// Three turns around one carried value.
    fn repeat(&mut self) {
        let (ty, from, id) = (self.values[self.values.len() - 1].0, self.block.clone(), self.text.len());
        let start = self.operand(ty);
        self.start_block(format!("br label %loop{id}"), &format!("loop{id}"));
        writeln!(self.text, "  %turn{id} = phi i32 [ 0, %{from} ], [ %next{id}, %loop{id} ]").unwrap();
        self.define(ty, format!("phi {ty} [ {start}, %{from} ], [ CARRIED, %loop{id} ]"));
        (0..3).for_each(|_| self.step());
        let carried = self.operand(ty);
        self.text = self.text.replace("CARRIED", &carried);
        writeln!(self.text, "  %next{id} = add i32 %turn{id}, 1\n  %again{id} = icmp ult i32 %next{id}, 3").unwrap();
        self.start_block(format!("br i1 %again{id}, label %loop{id}, label %after{id}"), &format!("after{id}"));
    }
}

fn width(ty: &str) -> u32 {
    ty.trim_end_matches('>').rsplit('i').next().unwrap().parse().unwrap()
}

fn generate(seed: u64) -> String {
    let values: Vec<_> = PARAMS.iter().enumerate().map(|(index, &ty)| (ty, format!("%a{index}"))).collect();
    let params: Vec<_> = values.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
    let mut program = Program { state: seed, values, text: String::new(), names: 0, block: "body".into() };
    let first = if program.below(5) == 0 { program.pick(&FLOATS) } else { program.pick(&INTEGERS) };
    let first = (first, program.value(first));
    program.values.push(first);
    for _ in 0..2 + program.below(7) {
        match program.below(16) {
            0 | 1 => program.diamond("%side"),
            2 => program.repeat(),
            _ => program.step(),
        }
    }
    let (ty, result) = program.values.pop().unwrap();
    // The way out gives the harness a defined run, should the body have none.
    format!(
        "define {ty} @f({}, i1 %side, i1 %leave, i1 %really) {{\n  %out = and i1 %leave, %really\n  \
         br i1 %out, label %exit, label %body\nexit:\n  ret {ty} zeroinitializer\nbody:\n{}  ret {ty} {result}\n}}",
        params.join(", "),
        program.text,
    )
}

/// `COMBER_RANDOM_PROGRAMS` asks for a longer run.
#[test]
fn random_functions_keep_their_meaning() {
    let count = std::env::var("COMBER_RANDOM_PROGRAMS").map_or(PROGRAMS, |count| count.parse().expect("a number"));
    let (mut failures, mut lines_saved) = (Vec::new(), 0);
    for seed in 0..count {
        let source = generate(seed);
        match std::panic::catch_unwind(|| transform("instcombine,instcombine,codegenprepare", &source)) {
            Ok(text) => lines_saved += source.matches(" = ").count() as i64 - text.matches(" = ").count() as i64,
            Err(_) => failures.push(format!("seed {seed}:\n{source}")),
        }
        assert!(failures.len() < 5, "{}", failures.join("\n"));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(lines_saved > 0, "the pass simplified nothing");
}
