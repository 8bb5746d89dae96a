//! Makes kernels that are valid, terminate, have no data race, and give one result under any correct compiler.
//!
//! Each work-item folds what it computes into a checksum and stores that in a record of its own. A value that may be
//! poison or unspecified is *tainted*: it gets a slot in the record, and never reaches the checksum, a branch or an
//! address. Each program draws a few features and types, since a narrow mix meets rare combinations sooner.

mod choices;
mod control;
mod cycles;
mod float;
mod function;
mod integer;
mod memory;
mod observe;
mod packed;
mod pointers;
mod traps;
mod types;
mod values;
mod vector;
mod wave;
mod writer;

use std::collections::BTreeSet;

use arbitrary::{Arbitrary, Unstructured};

use choices::Choices;
use function::Callee;
use types::Type;
use writer::Writer;

/// An action, and how often it is chosen.
type Weighted<Generator> = (u32, fn(&mut Generator));

/// A module with one kernel, `test`. Its first line is a comment that gives the launch and the seed of its inputs.
///
/// Each pointer argument needs a buffer of 256 bytes for each work-item, and at least 4096. Any contents will do.
#[derive(Clone, PartialEq, Eq)]
pub struct Program(String);

impl Program {
    pub fn from_seed(seed: u64) -> Self {
        Self::from_seed_within(seed, usize::MAX)
    }

    /// A program made of at most this many random bytes. A statement takes about ten.
    pub fn from_seed_within(seed: u64, most_bytes: usize) -> Self {
        let bytes = choices::expand(seed);
        Self::from_bytes(&bytes[..bytes.len().min(most_bytes)])
    }

    /// The program that a fuzzer's input stands for. Any bytes give one, and fewer give a shorter one.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(Generator::new(Choices::new(bytes)).module())
    }

    /// The module, as LLVM IR.
    pub fn text(&self) -> &str {
        &self.0
    }
}

impl<'a> Arbitrary<'a> for Program {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Ok(Self::from_bytes(input.bytes(input.len())?))
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Features: u32 {
        const BRANCHES = 1 << 0;
        const LOOPS = 1 << 1;
        /// Breaks out of any depth, and early returns.
        const JUMPS = 1 << 2;
        const IRREDUCIBLE = 1 << 3;
        const SWITCHES = 1 << 4;
        const TAINT = 1 << 5;
        const FLOATS = 1 << 6;
        const VECTORS = 1 << 7;
        const ODD_WIDTHS = 1 << 8;
        const AGGREGATES = 1 << 9;
        const PRIVATE_MEMORY = 1 << 10;
        const LOCAL_MEMORY = 1 << 11;
        const POINTERS = 1 << 12;
        const ATOMICS = 1 << 13;
        const CALLS = 1 << 14;
        const WAVE_OPERATIONS = 1 << 15;
        const PRESSURE = 1 << 16;
        const DIVISION = 1 << 17;
        const RARE_INTRINSICS = 1 << 18;
    }
}

struct Generator<'a> {
    choices: Choices<'a>,
    features: Features,
    /// The types that most values have.
    palette: Vec<Type>,
    group_size: u32,
    /// Only one work-item in this many does the work, which reaches high lanes at the price of few.
    worker_stride: u32,
    /// How many more statements the current function may get.
    budget: u32,
    /// The bytes of the record that slots have taken.
    slot_bytes: u32,
    /// Of a hundred instructions, how many are to have only uniform operands.
    uniform_share: u32,
    flushes_denormals: bool,
    /// Intrinsics and variables.
    declarations: BTreeSet<String>,
    callees: Vec<Callee>,
    function: Writer,
}

/// The size of a work-group and the stride of its workers. A short input gets few workers, so that it runs quickly.
fn group_shape(choices: &mut Choices<'_>, features: Features) -> (u32, u32) {
    const SHORT_INPUT_BYTES: usize = 1000;
    const FEW_WORKERS: u32 = 5;
    let is_short = choices.bytes_left() < SHORT_INPUT_BYTES;
    let size = choices.pick(&[3, 7, 12, 33, 36, 40, 64, 67]);
    // Barriers and wave operations count on every lane, and private arrays belong in the first block.
    let may_idle = !features.intersects(Features::LOCAL_MEMORY | Features::WAVE_OPERATIONS | Features::PRIVATE_MEMORY);
    if size > 32 && may_idle && choices.chance(60) {
        return (size, choices.pick(&[9, 16, 21]));
    }
    (if is_short { size.min(FEW_WORKERS) } else { size }, 1)
}

impl<'a> Generator<'a> {
    fn new(mut choices: Choices<'a>) -> Self {
        let share = choices.pick(&[20, 40, 60]);
        let mut features: Features = Features::all().iter().filter(|_| choices.chance(share)).collect();
        features |= [Features::BRANCHES, Features::LOOPS].into_iter().filter(|_| choices.chance(60)).collect();
        let (group_size, worker_stride) = group_shape(&mut choices, features);
        Self {
            features,
            palette: types::palette(&mut choices, features),
            group_size,
            worker_stride,
            budget: 0,
            slot_bytes: 0,
            uniform_share: choices.pick(&[10, 30, 70]),
            flushes_denormals: choices.chance(15),
            declarations: BTreeSet::new(),
            callees: Vec::new(),
            function: Writer::default(),
            choices,
        }
    }

    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    fn module(mut self) -> String {
        let (block, seed) = (self.group_size, self.choices.below(1 << 16));
        let grid = block * if block < 36 { self.choices.pick(&[1, 2]) } else { 1 };
        let helpers = if self.has(Features::CALLS) { self.choices.between(1, 3) } else { 0 };
        let mut functions: Vec<String> = (0..helpers).map(|_| self.helper()).collect();
        functions.push(self.kernel());
        let declarations: Vec<String> = self.declarations.into_iter().collect();
        format!(
            "; launch: grid={grid} block={block} seed={seed}\ntarget triple = \"amdgcn-amd-amdhsa\"\n\n{}\n\n{}",
            declarations.join("\n"),
            functions.join("\n")
        )
    }

    /// Runs one of the actions whose weight is not zero.
    fn one_of(&mut self, actions: &[Weighted<Self>]) {
        let mut ticket = self.choices.below(actions.iter().map(|(weight, _)| weight).sum());
        for &(weight, action) in actions {
            match ticket.checked_sub(weight) {
                Some(rest) => ticket = rest,
                None => return action(self),
            }
        }
    }

    /// The weight of an action that needs a feature.
    fn weight(&self, features: Features, weight: u32) -> u32 {
        if self.has(features) { weight } else { 0 }
    }

    /// Adds a few instructions that leave control flow alone.
    fn computation(&mut self) {
        self.function.wants_uniform = self.choices.chance(self.uniform_share);
        self.function.allows_taint = self.has(Features::TAINT) && self.choices.chance(20);
        let may_communicate = self.function.is_convergent && self.function.targets.is_empty();
        let may_synchronise = may_communicate && self.function.context.is_in_lockstep;
        self.one_of(&[
            (30, Self::integer_operation),
            (3, Self::kept_promise),
            (6, Self::comparison),
            (6, Self::selection),
            (8, Self::conversion),
            (12, Self::memory_access),
            (self.weight(Features::POINTERS, 4), Self::pointer_operation),
            (self.weight(Features::PRIVATE_MEMORY, 3), Self::copy_between_arrays),
            (self.weight(Features::PRIVATE_MEMORY, 1), Self::wrapping_access),
            (15 * u32::from(!self.function.counters.is_empty()), Self::strided_access),
            (self.weight(Features::FLOATS, 30), Self::float_operation),
            (self.weight(Features::VECTORS, 12), Self::vector_operation),
            (self.weight(Features::VECTORS, 10), Self::packed_operation),
            (self.weight(Features::AGGREGATES, 5), Self::aggregate_operation),
            (self.weight(Features::TAINT, 5), Self::guarded_poison),
            (self.weight(Features::ATOMICS, 5), Self::atomic),
            (self.weight(Features::CALLS, 5), Self::call),
            (self.weight(Features::PRESSURE, 1), Self::raise_pressure),
            (self.weight(Features::WAVE_OPERATIONS, 10 * u32::from(may_communicate)), Self::wave_operation),
            (self.weight(Features::LOCAL_MEMORY, 4 * u32::from(may_synchronise)), Self::exchange),
        ]);
        self.function.allows_taint = false;
    }
}
