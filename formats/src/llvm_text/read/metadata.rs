//! Metadata. The first sweep notes where each node is, and a node is parsed only when something needs it.

use comber_core::{Position, Result, Value};
use hashbrown::HashMap;

use super::{Name, Reader};
use crate::llvm::Emitter;
use crate::llvm::metadata::{Attachment, Item, Items, ModuleList, Node, Nodes};

#[derive(Default)]
pub struct Index {
    /// Where each numbered node's text starts.
    nodes: HashMap<u32, Position>,
    lists: Vec<(ModuleList, Position)>,
}

/// The attachments of a function. A [`Node`] is the place where it is named or written.
pub type FunctionMetadata = Vec<(Attachment, Node)>;

impl<'a> Nodes<'a> for Reader<'a> {
    fn emitter(&mut self) -> &mut Emitter {
        &mut self.ir
    }

    fn items(&mut self, node: Node) -> Result<Items<'a>> {
        self.items_at(Position(node.0))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn note_metadata(&mut self) -> Result<()> {
        let name = self.metadata_name()?;
        self.text.expect(b'=')?;
        self.text.eat_word("distinct");
        let place = self.text.position();
        match name {
            Name::Number(number) => {
                if self.metadata.nodes.is_empty() {
                    const BYTES_PER_NODE: usize = 32;
                    const MOST_RESERVED: usize = 1024;
                    self.metadata.nodes.reserve((self.text.rest().len() / BYTES_PER_NODE).min(MOST_RESERVED));
                }
                self.metadata.nodes.insert(number, place);
            }
            Name::Text(name) => self.metadata.lists.extend(ModuleList::named(name).map(|list| (list, place))),
        }
        self.skip_node().map(drop)
    }

    /// A `!` and the name after it, which may hold escapes that nothing needs to undo.
    fn metadata_name(&mut self) -> Result<Name<'a>> {
        let name = self.name()?;
        while self.text.peek() == b'\\' {
            self.name()?;
        }
        Ok(name)
    }

    /// Steps over `!7`, `!{...}` or `!DIThing(...)`, and says where it was.
    #[inline]
    fn skip_node(&mut self) -> Result<Position> {
        self.text.eat_word("distinct");
        let start = self.text.position();
        if self.text.peek() != b'!' {
            return Err(self.text.expected("a metadata node"));
        }
        self.text.advance(1);
        let is_reference = self.text.peek().is_ascii_digit();
        self.text.word();
        if !is_reference {
            self.text.skip_group()?;
        }
        Ok(start)
    }

    /// The operands of the node that is named or written at `place`; none for debug information.
    fn items_at(&mut self, place: Position) -> Result<Items<'a>> {
        self.visit(place, |reader| {
            reader.text.advance(1);
            if reader.text.peek().is_ascii_digit() {
                let node = reader.metadata.nodes.get(&reader.text.number::<u32>()?).copied();
                reader.text.seek(node.ok_or_else(|| reader.name_error(place, "is not defined"))?);
                reader.text.advance(1);
            }
            let mut items = Items::new();
            if reader.text.eat(b'{') {
                while reader.text.has_item(items.is_empty(), b'}')? {
                    items.push(reader.item()?);
                }
            }
            Ok(items)
        })
    }

    fn item(&mut self) -> Result<Item<'a>> {
        if self.text.rest().starts_with(b"!\"") {
            return self.name().map(|name| if let Name::Text(text) = name { Item::Text(text) } else { Item::Null });
        }
        if self.text.peek() == b'!' || self.text.peek_word() == b"distinct" {
            return self.skip_node().map(|place| Item::Node(Node(place.0)));
        }
        if self.text.eat_word("null") {
            return Ok(Item::Null);
        }
        let ty = self.ty()?;
        let bits = self.text.literal(ty)?;
        while bits.is_none() && !matches!(self.text.peek(), b',' | b'}') {
            self.skip_token()?;
        }
        Ok(Item::Constant(ty, bits))
    }

    fn skip_token(&mut self) -> Result<()> {
        match self.text.peek() {
            b'(' | b'[' | b'{' => self.text.skip_group(),
            b'<' if self.text.seek_outside_text(b'>', b'>') => self.text.expect(b'>'),
            b'@' | b'%' => self.name().map(drop),
            _ => self.bare_name().map(drop),
        }
    }

    /// The string in an argument of type `metadata`; empty if there is none.
    pub(super) fn metadata_argument(&mut self) -> Result<&'a [u8]> {
        if self.text.peek() != b'!' {
            return Err(self.text.error("a value as a metadata argument is not supported"));
        }
        let item = self.item()?;
        self.string_in(item)
    }

    pub(super) fn module_metadata(&mut self) -> Result<()> {
        let mut lists = std::mem::take(&mut self.metadata.lists).into_iter();
        lists.try_for_each(|(list, place)| self.apply_module_list(list, Node(place.0)))
    }

    /// A `!kind` and its node, if that kind is of any use.
    #[inline]
    pub(super) fn attachment(&mut self) -> Result<Option<(Attachment, Node)>> {
        if self.text.peek() != b'!' {
            return Err(self.text.expected("metadata"));
        }
        let kind = if let Name::Text(kind) = self.metadata_name()? { Attachment::named(kind) } else { None };
        let node = Node(self.skip_node()?.0);
        Ok(kind.map(|kind| (kind, node)))
    }

    /// The metadata that ends an instruction. The comma before the first may have been read.
    pub(super) fn attachments(&mut self, inst: Option<Value>) -> Result<()> {
        while self.text.eat(b',') || self.text.peek() == b'!' {
            if let (Some((kind, node)), Some(inst)) = (self.attachment()?, inst) {
                self.attach_to_instruction(inst, kind, node)?;
            }
        }
        Ok(())
    }
}
