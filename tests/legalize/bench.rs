//! Wraps a few instructions in a kernel, and compares what the compiled kernel stores with the interpreter's outcome.

use comber::{Compiler, Level, Options};
use comber_emulator::{Argument, CodeObject, Interpreter, Launch};

/// The least and the most bytes that each operand and each result has to itself.
const LEAST_SLOT: usize = 32;
const SLOT: usize = 256;
const GROUP: usize = 32;

/// The bytes of the operands `%a`, `%b` and `%c` of one work-item.
pub type Row = [Vec<u8>; 3];

/// At `-O0` no pass runs, so the legaliser meets the instructions as written.
pub fn compile(text: &str, chip: &str) -> Result<Vec<u8>, comber::Error> {
    let mut options = Options::default();
    (options.chip, options.level, options.verify, options.threads) = (Some(chip.into()), Level::O0, true, 1);
    Compiler::new(options)?.compile("case.ll", text.as_bytes()).map(|output| output.bytes)
}

pub fn random(seed: usize) -> u64 {
    let mixed = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ mixed >> 32
}

pub fn random_rows(count: usize) -> Vec<Row> {
    let bytes = |seed: usize| (0..SLOT / 8).flat_map(|word| random(seed * SLOT + word).to_le_bytes()).collect();
    (0..count).map(|row| std::array::from_fn(|operand| bytes(3 * row + operand))).collect()
}

/// Every pair of the values as `%a` and `%b`, with any of them as `%c`.
pub fn pairs(values: &[Vec<u8>]) -> Vec<Row> {
    let count = values.len();
    (0..count * count)
        .map(|row| [row / count, row % count, random(row) as usize % count].map(|it| values[it].clone()))
        .collect()
}

/// Collects the cases that fail, and fails the test with all of them when dropped.
pub struct Bench {
    pub rows: Vec<Row>,
    pub chip: &'static str,
    /// More of the module: variables, functions and metadata.
    pub module: String,
    pub attributes: &'static str,
    failures: Vec<String>,
}

impl Bench {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { rows, chip: "gfx1030", module: String::new(), attributes: "", failures: Vec::new() }
    }

    /// `body` makes `%r` from `%a`, `%b` and `%c`. In it `$T` is their type and `$R` that of the result; `%id`, `%in`
    /// and `%out` are the work-item's number, its operands' address and its result's.
    fn kernel(&self, operand: &str, result: &str, body: &str) -> String {
        let (slot, row, module, attributes) = (self.slot(), 3 * self.slot(), &self.module, self.attributes);
        let text = format!(
            "define amdgpu_kernel void @test(ptr addrspace(1) %operands, ptr addrspace(1) %results) {attributes} {{
            entry:
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %group = call i32 @llvm.amdgcn.workgroup.id.x()
              %first = mul i32 %group, {GROUP}
              %id = add i32 %first, %lane
              %in = getelementptr [{row} x i8], ptr addrspace(1) %operands, i32 %id
              %in.b = getelementptr [{slot} x i8], ptr addrspace(1) %in, i32 1
              %in.c = getelementptr [{slot} x i8], ptr addrspace(1) %in, i32 2
              %out = getelementptr [{slot} x i8], ptr addrspace(1) %results, i32 %id
              %a = load $T, ptr addrspace(1) %in, align 16
              %b = load $T, ptr addrspace(1) %in.b, align 16
              %c = load $T, ptr addrspace(1) %in.c, align 16
              {body}
              store $R %r, ptr addrspace(1) %out, align 16
              ret void
            }}
            {module}"
        );
        text.replace("$T", operand).replace("$R", result)
    }

    fn slot(&self) -> usize {
        self.rows[0][0].len().max(LEAST_SLOT)
    }

    fn launch(&self) -> (Launch, Vec<Argument>) {
        let slot = |bytes: &Vec<u8>| [&bytes[..], &[0; SLOT][bytes.len()..self.slot()]].concat();
        let operands = self.rows.iter().flatten().flat_map(slot).collect();
        let launch = Launch::new([self.rows.len() as u32, 1, 1], [GROUP as u32, 1, 1]);
        (launch, vec![Argument::Buffer(operands), Argument::Buffer(vec![0; self.slot() * self.rows.len()])])
    }

    fn emulate(&self, text: &str) -> Result<Vec<Argument>, String> {
        let (launch, mut arguments) = self.launch();
        let file = compile(text, self.chip).map_err(|error| error.to_string())?;
        let run = CodeObject::load(&file).and_then(|mut object| object.run("test", &launch, &mut arguments));
        run.map(|_| arguments).map_err(|fault| fault.to_string())
    }

    /// The slot that each work-item of the compiled kernel writes.
    pub fn results(&self, ty: &str, body: &str) -> Vec<Vec<u8>> {
        match &self.emulate(&self.kernel(ty, ty, body)).unwrap_or_else(|error| panic!("{body}: {error}"))[1] {
            Argument::Buffer(bytes) => bytes.chunks(self.slot()).map(<[u8]>::to_vec).collect(),
            other => panic!("{other:?} is no buffer"),
        }
    }

    pub fn check(&mut self, ty: &str, body: &str) {
        self.convert(ty, ty, body);
    }

    pub fn convert(&mut self, operand: &str, result: &str, body: &str) {
        let text = self.kernel(operand, result, body);
        let verdict = self.emulate(&text).and_then(|actual| {
            let module = comber_formats::read(text.as_bytes(), &Default::default()).map_err(|it| it.to_string())?;
            let (launch, arguments) = self.launch();
            let expected = Interpreter::new(&module)
                .launch("test", &launch, &arguments)
                .map_err(|it| format!("interpreter: {it}"))?;
            expected.check_buffers(&actual).map_err(|difference| difference.to_string())
        });
        if let Err(problem) = verdict {
            self.fail(format!("{operand} to {result}: {}\n    {problem}", body.replace('\n', "; ")));
        }
    }

    pub fn fail(&mut self, message: String) {
        self.failures.push(format!("{} {} {message}", self.chip, self.attributes));
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        let shown = &self.failures[..self.failures.len().min(20)];
        assert!(
            std::thread::panicking() || shown.is_empty(),
            "{} cases fail:\n{}",
            self.failures.len(),
            shown.join("\n")
        );
    }
}
