//! Reads LLVM bitcode, as LLVM 14 to 22 write it.
//!
//! Opening a file decodes the module's tables and notes where each function body is. A type, a constant or a global
//! is interpreted only when something needs it, so a large library costs little more than the part that is used.
//! A position is the byte at which a record starts.

mod attributes;
mod bits;
mod body;
mod calls;
mod codes;
mod constants;
mod container;
mod expressions;
mod initializers;
mod instructions;
mod memory;
mod metadata;
mod record;
mod stream;
mod symbols;
mod types;
mod values;

use comber_core::{AddressSpace, Error, Module, Position, Result};

use crate::ReadOptions;
use crate::llvm::{Emitter, MAX_NESTING, to_text, too_deep};
use codes::{block, module};
use container::Container;
pub use container::is_bitcode;
use record::{Record, malformed};
use stream::{Entry, Extent, Stream};

/// Bitcode shares what text would repeat, so a small file could ask for an enormous module. Each use of something
/// shared is charged to an allowance of this much, and this much more for each byte of the file.
const BASE_ALLOWANCE: u64 = 1 << 21;
const ALLOWANCE_PER_BYTE: u64 = 32;
/// Copying a character, or an element of a list of numbers, costs this many times less than making a row.
const ELEMENTS_PER_CHARGE: usize = 16;
/// The first version with a string table.
const MODULE_VERSION: u64 = 2;

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Module> {
    let mut reader = Reader::open(bytes, *options)?;
    let functions = reader.define_all()?;
    Ok(Module { globals: reader.ir.globals, functions })
}

pub struct Reader<'a> {
    stream: Stream<'a>,
    options: ReadOptions,
    ir: Emitter,
    depth: u32,
    allowance: u64,
    alloca_space: AddressSpace,
    sections: Vec<Box<str>>,
    sync_scopes: Vec<Vec<u8>>,
    types: types::Types,
    attributes: attributes::Attributes,
    symbols: symbols::Symbols<'a>,
    constants: constants::Constants,
    metadata: metadata::Metadata<'a>,
    locals: values::Locals,
}

impl<'a> Reader<'a> {
    /// Reads the module's tables.
    pub fn open(bytes: &'a [u8], options: ReadOptions) -> Result<Self> {
        crate::limits::check_size(bytes)?;
        let Container { stream, module, strings } = Container::open(bytes)?;
        let mut reader = Self {
            stream,
            options,
            ir: Emitter::new(),
            depth: 0,
            allowance: BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * bytes.len() as u64,
            alloca_space: AddressSpace::FLAT,
            sections: Vec::new(),
            sync_scopes: Vec::new(),
            types: Default::default(),
            attributes: Default::default(),
            symbols: symbols::Symbols::new(strings),
            constants: Default::default(),
            metadata: Default::default(),
            locals: Default::default(),
        };
        reader.module(module)?;
        Ok(reader)
    }

    fn module(&mut self, extent: Extent) -> Result<()> {
        let (mut block, mut record, mut bodies) = (self.stream.enter(extent), Record::new(), Vec::new());
        if !self.stream.next_record(&mut block, &mut record)? || record.numbers[..] != [module::VERSION, MODULE_VERSION]
        {
            return Err(Error::new(record.position, "this bitcode is not in the form that LLVM 14 to 22 write"));
        }
        // That stepped over any blocks before the version.
        block = self.stream.enter(extent);
        loop {
            match self.stream.next(&mut block, &mut record)? {
                Entry::Record => self.module_record(&record)?,
                Entry::Block(inner) if inner.kind == block::FUNCTION => bodies.push(inner),
                Entry::Block(inner) => self.module_table(inner, &mut record)?,
                Entry::End => break,
            }
        }
        self.symbols.finish(&bodies, record.position)?;
        self.constants.end_module();
        self.module_metadata()
    }

    fn module_table(&mut self, extent: Extent, record: &mut Record<'a>) -> Result<()> {
        match extent.kind {
            block::INFO => self.stream.read_block_info(extent),
            block::CONSTANTS => self.constant_table(extent, record),
            block::TYPES => self.each_record(extent, record, Self::type_record),
            block::ATTRIBUTE_GROUPS => self.each_record(extent, record, Self::attribute_group),
            block::ATTRIBUTE_LISTS => self.each_record(extent, record, Self::attribute_list),
            block::METADATA | block::METADATA_KINDS => self.each_record(extent, record, Self::metadata_record),
            block::SYNC_SCOPES => self.each_record(extent, record, Self::sync_scope),
            _ => Ok(()),
        }
    }

    fn module_record(&mut self, record: &Record<'a>) -> Result<()> {
        self.ir.statement = record.position;
        match record.code() {
            module::TRIPLE => self.ir.set_triple(&record.text(), record.position)?,
            module::DATA_LAYOUT => self.alloca_space = alloca_space(&record.text()).unwrap_or(AddressSpace::FLAT),
            module::ASM if !record.text().trim_ascii().is_empty() => return Err(self.unsupported("`module asm`")),
            module::SECTION => self.sections.push(to_text(&record.text())),
            module::VARIABLE | module::FUNCTION | module::ALIAS => self.note_symbol(record)?,
            module::IFUNC => return Err(self.unsupported("`ifunc`")),
            module::OLD_ALIAS => return Err(record::unknown(record.position, "module record", record.code())),
            _ => {}
        }
        Ok(())
    }

    fn sync_scope(&mut self, record: &Record<'a>) -> Result<()> {
        self.sync_scopes.push(record.text());
        Ok(())
    }

    fn each_record(
        &mut self,
        extent: Extent,
        record: &mut Record<'a>,
        mut handle: impl FnMut(&mut Self, &Record<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut block = self.stream.enter(extent);
        while self.stream.next_record(&mut block, record)? {
            self.ir.statement = record.position;
            handle(self, record)?;
        }
        Ok(())
    }

    /// Interprets something that may hold more of its kind. This is also what stops a cycle.
    fn nested<T>(&mut self, interpret: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.ir.statement));
        }
        self.depth += 1;
        let result = interpret(self);
        self.depth -= 1;
        result
    }

    /// Pays for a use of something shared that has `size` parts; see [`BASE_ALLOWANCE`].
    #[inline]
    fn charge(&mut self, size: usize) -> Result<()> {
        let left = self.allowance.checked_sub(size as u64);
        self.allowance = left.ok_or_else(|| self.ir.error("this module is too large for the size of its file"))?;
        Ok(())
    }

    #[cold]
    fn malformed(&self, problem: &str) -> Error {
        malformed(self.ir.statement, problem)
    }

    #[cold]
    fn unsupported(&self, construct: &str) -> Error {
        self.ir.error(format!("{construct} is not supported"))
    }
}

/// The `A5` in a data layout.
fn alloca_space(layout: &[u8]) -> Option<AddressSpace> {
    let digits = layout.split(|&byte| byte == b'-').find_map(|part| part.strip_prefix(b"A"))?;
    str::from_utf8(digits).ok()?.parse().ok().map(AddressSpace)
}

fn address_space(number: u64, place: Position) -> Result<AddressSpace> {
    u16::try_from(number).map(AddressSpace).map_err(|_| Error::new(place, "this address space is too large"))
}
