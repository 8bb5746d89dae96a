//! The names that values and blocks are printed with: their own where they have one, else LLVM's numbering.

use comber_core::{AddressSpace, Block, Function, Globals, Opcode, Type, Value};
use hashbrown::{HashMap, HashSet};

use crate::llvm::keywords::is_name_byte;

pub fn quote(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => text.push_str(&format!("\\{byte:02X}")),
        }
    }
    text + "\""
}

/// A name as it follows a sigil.
pub fn spell(name: &str) -> String {
    let is_plain = name.bytes().all(is_name_byte) && name.starts_with(|first: char| !first.is_ascii_digit());
    if is_plain { name.into() } else { quote(name.as_bytes()) }
}

/// With an AMDGPU triple, LLVM wants an `alloca` to be private, so a flat one prints as a cast of one.
pub fn is_cast_alloca(globals: &Globals, function: &Function, inst: Value) -> bool {
    function.opcode(inst) == Opcode::Alloca
        && function.ty(inst).address_space() != AddressSpace::PRIVATE
        && globals.triple.is_some()
}

/// How many unnamed values come before an instruction's own, when it prints as several.
fn temporary_count(globals: &Globals, function: &Function, inst: Value) -> usize {
    match function.opcode(inst) {
        Opcode::UMulHigh | Opcode::SMulHigh => 4,
        Opcode::BuildVector => function.operand_count(inst) - 1,
        Opcode::CmpXchg => 1,
        _ => is_cast_alloca(globals, function, inst).into(),
    }
}

pub struct LocalNames {
    values: Vec<String>,
    blocks: Vec<String>,
    first_temporaries: HashMap<Value, usize>,
    /// How many edges lead from one block to another, where that is more than one.
    repeated_edges: HashMap<(Block, Block), usize>,
}

#[derive(Default)]
struct Namer {
    next_number: usize,
    taken: HashSet<String>,
    last_suffix: usize,
}

impl Namer {
    fn name(&mut self, wish: Option<&str>) -> String {
        let Some(wish) = wish.filter(|wish| !wish.is_empty()) else {
            self.next_number += 1;
            return (self.next_number - 1).to_string();
        };
        let mut name = wish.to_owned();
        while !self.taken.insert(name.clone()) {
            self.last_suffix += 1;
            name = format!("{wish}.{}", self.last_suffix);
        }
        spell(&name)
    }
}

impl LocalNames {
    pub fn new(globals: &Globals, function: &Function) -> Self {
        let mut names = Self {
            values: vec![String::new(); function.value_count()],
            blocks: vec![String::new(); function.block_count()],
            first_temporaries: HashMap::new(),
            repeated_edges: HashMap::new(),
        };
        let mut namer = Namer::default();
        let own_name = |value| function.names.values.get(&value).map(|name| &**name);
        for param in function.params() {
            names.values[param.index()] = namer.name(own_name(param));
        }
        for block in printed_blocks(function) {
            names.blocks[block.index()] = namer.name(function.names.blocks.get(&block).map(|name| &**name));
            for inst in function.instructions(block).filter(|&inst| function.ty(inst) != Type::VOID) {
                if let count @ 1.. = temporary_count(globals, function, inst) {
                    names.first_temporaries.insert(inst, namer.next_number);
                    namer.next_number += count;
                }
                names.values[inst.index()] = namer.name(own_name(inst));
            }
            for &successor in function.successors(block).iter().filter(|_| function.successors(block).len() > 1) {
                *names.repeated_edges.entry((block, successor)).or_default() += 1;
            }
        }
        names
    }

    /// Empty for a row that stands in no block.
    pub fn value(&self, value: Value) -> &str {
        &self.values[value.index()]
    }

    /// Empty for a block that was emptied.
    pub fn block(&self, block: Block) -> &str {
        &self.blocks[block.index()]
    }

    pub fn temporary(&self, inst: Value, index: usize) -> String {
        format!("%{}", self.first_temporaries.get(&inst).map_or(0, |first| first + index))
    }

    /// LLVM's phis have an entry for each edge.
    pub fn edge_count(&self, from: Block, to: Block) -> usize {
        if self.block(from).is_empty() { 0 } else { self.repeated_edges.get(&(from, to)).copied().unwrap_or(1) }
    }
}

/// The blocks that have not been emptied, and those that an unreachable block still branches to.
pub fn printed_blocks(function: &Function) -> Vec<Block> {
    let mut is_target = vec![false; function.block_count()];
    function.blocks().flat_map(|block| function.successors(block)).for_each(|target| is_target[target.index()] = true);
    let is_printed = |&block: &Block| is_target[block.index()] || function.instructions(block).next().is_some();
    function.blocks().filter(is_printed).collect()
}
