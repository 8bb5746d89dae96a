//! The table of metadata, and its attachments. Debug information only holds its place in the numbering.

use comber_core::{GlobalId, Result};
use hashbrown::HashMap;

use super::Reader;
use super::bits::Bits;
use super::codes::metadata;
use super::record::Record;
use crate::llvm::Emitter;
use crate::llvm::metadata::{Attachment, Item, Items, ModuleList, Node, Nodes};

/// A [`Node`] is where its length stands in [`Metadata::operands`]. The first has none.
const EMPTY_NODE: Node = Node(0);
const NULL: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Entry<'a> {
    Text(&'a [u8]),
    /// The numbers of a type and of a value.
    Value(u64, u64),
    Node(Node),
}

pub struct Metadata<'a> {
    entries: Vec<Entry<'a>>,
    /// For each node, its length and then the numbers of its operands.
    operands: Vec<u32>,
    /// How much of those two is the module's.
    module_lengths: (usize, usize),
    /// The kinds that are of any use.
    kinds: HashMap<u64, Attachment>,
    /// The name that the next named node has.
    next_list: Option<ModuleList>,
    lists: Vec<(ModuleList, Node)>,
    /// Scratch space for a name.
    name: Vec<u8>,
}

impl Default for Metadata<'_> {
    fn default() -> Self {
        const USEFUL_KINDS: usize = 28;
        Self {
            entries: Vec::new(),
            operands: vec![0],
            module_lengths: (0, 0),
            kinds: HashMap::with_capacity(USEFUL_KINDS),
            next_list: None,
            lists: Vec::new(),
            name: Vec::new(),
        }
    }
}

impl Metadata<'_> {
    /// Forgets the last body's metadata.
    pub fn begin_body(&mut self) {
        self.entries.truncate(self.module_lengths.0);
        self.operands.truncate(self.module_lengths.1);
    }

    /// `bias` is what the record adds to each number, to make room for null.
    fn add_node(&mut self, numbers: &[u64], bias: u32) -> Node {
        let node = Node(self.operands.len() as u32);
        self.operands.push(numbers.len() as u32);
        self.operands.extend(numbers.iter().map(|&number| (number as u32).wrapping_sub(bias)));
        node
    }

    fn spell(&mut self, characters: &[u64]) -> &[u8] {
        self.name.clear();
        self.name.extend(characters.iter().map(|&character| character as u8));
        &self.name
    }
}

impl<'a> Nodes<'a> for Reader<'a> {
    fn emitter(&mut self) -> &mut Emitter {
        &mut self.ir
    }

    fn items(&mut self, Node(start): Node) -> Result<Items<'a>> {
        let (start, length) = (start as usize, self.metadata.operands[start as usize] as usize);
        self.charge(length)?;
        (start + 1..=start + length).map(|at| self.item(self.metadata.operands[at])).collect()
    }
}

impl<'a> Reader<'a> {
    pub(super) fn metadata_record(&mut self, record: &Record<'a>) -> Result<()> {
        let (table, mut operands) = (&mut self.metadata, record.operands());
        match record.code() {
            metadata::STRINGS => return self.metadata_strings(record),
            metadata::VALUE => table.entries.push(operands.array().map(|[ty, value]| Entry::Value(ty, value))?),
            metadata::NODE | metadata::DISTINCT_NODE => {
                let node = table.add_node(operands.rest, 1);
                table.entries.push(Entry::Node(node));
            }
            metadata::NAME => table.next_list = ModuleList::named(table.spell(operands.rest)),
            metadata::NAMED_NODE => {
                let list = table.next_list.take().map(|list| (list, table.add_node(operands.rest, 0)));
                table.lists.extend(list);
            }
            metadata::KIND => {
                let number = operands.next()?;
                if let Some(kind) = Attachment::named(table.spell(operands.rest)) {
                    table.kinds.insert(number, kind);
                }
            }
            metadata::GLOBAL_ATTACHMENT | metadata::INDEX_OFFSET | metadata::INDEX => {}
            _ => table.entries.push(Entry::Node(EMPTY_NODE)),
        }
        Ok(())
    }

    /// The blob is a bitstream of the lengths, and then the characters.
    fn metadata_strings(&mut self, record: &Record<'a>) -> Result<()> {
        let [count, start] = record.operands().array()?;
        let cut_short = || super::malformed(record.position, "the strings of the metadata are cut short");
        let (bytes, mut characters) = record.blob.split_at_checked(start as usize).ok_or_else(cut_short)?;
        let mut lengths = Bits { bytes, at: 0 };
        for _ in 0..count {
            let text = characters.split_off(..lengths.variable(6) as usize).filter(|_| lengths.at <= 8 * start);
            self.metadata.entries.push(Entry::Text(text.ok_or_else(cut_short)?));
        }
        Ok(())
    }

    pub(super) fn module_metadata(&mut self) -> Result<()> {
        self.metadata.module_lengths = (self.metadata.entries.len(), self.metadata.operands.len());
        let mut lists = std::mem::take(&mut self.metadata.lists).into_iter();
        lists.try_for_each(|(list, node)| self.apply_module_list(list, node))
    }

    pub(super) fn item(&mut self, number: u32) -> Result<Item<'a>> {
        Ok(match self.metadata.entries.get(number as usize) {
            Some(&Entry::Text(text)) => self.charge(text.len()).map(|()| Item::Text(text))?,
            Some(&Entry::Node(node)) => Item::Node(node),
            Some(&Entry::Value(ty, value)) => Item::Constant(self.ty(ty)?, self.literal(value).map(|(_, bits)| bits)),
            None if number == NULL => Item::Null,
            None => return Err(self.malformed("a metadata node is not defined")),
        })
    }

    /// Pairs of a kind and a node, after the number of an instruction unless they are the function's own.
    pub(super) fn attachments(&mut self, function: GlobalId, record: &Record<'a>) -> Result<()> {
        let mut operands = record.operands();
        let instruction = if operands.rest.len() % 2 == 1 { Some(operands.next()?) } else { None };
        for pair in operands.rest.chunks_exact(2) {
            let Some(&kind) = self.metadata.kinds.get(&pair[0]) else { continue };
            let Item::Node(node) = self.item(pair[1] as u32)? else {
                return Err(self.malformed("an attachment is no node"));
            };
            match instruction.map(|number| self.locals.instructions.get(number as usize)) {
                None => self.attach_to_function(function, kind, node)?,
                Some(Some(it)) => it.row.get().map_or(Ok(()), |row| self.attach_to_instruction(row, kind, node))?,
                Some(None) => return Err(self.malformed("metadata is attached to no instruction")),
            }
        }
        Ok(())
    }
}
