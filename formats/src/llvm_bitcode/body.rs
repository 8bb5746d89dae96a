//! A function's body: its blocks, the instructions that name blocks, and the tables around them.

use comber_core::{Block, Flags, GlobalId, GlobalKind, KernelArgumentInfo, Opcode, Result, Type, Value};

use super::Reader;
use super::codes::{block, flags_of, function, name};
use super::record::{Operands, Record, signed, to_bytes, unknown};
use super::stream::{Entry, Extent};
use super::values::{Instruction, Operand};
use crate::llvm::control::Phi;
use crate::llvm::{Subject, to_text};

/// A little under what LLVM's own output averages, so that the tables seldom grow.
const BITS_PER_ROW: u64 = 48;
/// No instruction is shorter.
const LEAST_INSTRUCTION_BITS: u64 = 3;

#[derive(Default)]
struct Progress {
    /// How many blocks have been ended.
    ended_blocks: usize,
    is_past_phis: bool,
    has_operand_bundle: bool,
}

impl<'a> Reader<'a> {
    /// Reads a body into the emitter's function. `list` is the number of its list of attributes.
    pub(super) fn body(&mut self, id: GlobalId, list: u64, extent: Extent) -> Result<()> {
        self.begin_body(id, list, extent)?;
        let (mut cursor, mut record, mut progress) = (self.stream.enter(extent), Record::new(), Progress::default());
        loop {
            let entry = self.stream.next(&mut cursor, &mut record)?;
            self.ir.statement = record.position;
            match entry {
                Entry::Record => self.statement(&record, &mut progress)?,
                Entry::Block(inner) => self.body_table(id, inner, &mut record)?,
                Entry::End => break,
            }
        }
        if progress.ended_blocks < self.ir.function.block_count() {
            return Err(self.malformed("the body ends before its last block does"));
        } else if self.locals.rows.len() > (self.locals.next - self.locals.first) as usize {
            return Err(self.malformed("a value is used and never defined"));
        }
        self.ir.finish_body(&|subject| match subject {
            Subject::Use(_) => "an operand".into(),
            Subject::Block(block) => block.0.to_string(),
        })
    }

    fn begin_body(&mut self, id: GlobalId, list: u64, extent: Extent) -> Result<()> {
        let expected_rows = (extent.bits() / BITS_PER_ROW) as usize;
        self.ir.begin_function(id, expected_rows);
        self.metadata.begin_body();
        let (params, locals) = (self.ir.function.params(), &mut self.locals);
        locals.first = (self.symbols.all.len() + self.constants.begin_body(params.len())) as u32;
        locals.next = locals.first + params.len() as u32;
        locals.limit = params.len() + (extent.bits() / LEAST_INSTRUCTION_BITS) as usize;
        locals.instructions.clear();
        locals.instructions.reserve(expected_rows);
        locals.rows.clear();
        locals.rows.reserve(expected_rows);
        locals.rows.extend(params);
        for param in self.ir.function.params() {
            let (_, range) = self.param(list, 1 + param.index(), self.ir.function.ty(param))?;
            self.ir.function.set_position(param, self.ir.statement);
            self.ir.set_range(param, range);
        }
        let (is_kernel, count) = (self.ir.globals.is_kernel(id), self.ir.function.params().len());
        *self.kernel_arguments(id) = vec![KernelArgumentInfo::default(); if is_kernel { count } else { 0 }];
        Ok(())
    }

    fn kernel_arguments(&mut self, id: GlobalId) -> &mut Vec<KernelArgumentInfo> {
        match &mut self.ir.globals[id].kind {
            GlobalKind::Function(declaration) => &mut declaration.attributes.kernel_arguments,
            _ => unreachable!("only a function has a body"),
        }
    }

    fn body_table(&mut self, id: GlobalId, extent: Extent, record: &mut Record<'a>) -> Result<()> {
        match extent.kind {
            block::CONSTANTS if self.locals.instructions.is_empty() => {
                self.constant_table(extent, record)?;
                self.locals.next = (self.symbols.all.len() + self.constants.len()) as u32;
                self.locals.rows.resize((self.locals.next - self.locals.first) as usize, Value::NONE);
                Ok(())
            }
            block::CONSTANTS => Err(self.malformed("constants come after instructions")),
            block::METADATA => self.each_record(extent, record, Self::metadata_record),
            block::ATTACHMENTS => self.each_record(extent, record, |reader, record| reader.attachments(id, record)),
            block::NAMES if self.options.keep_names || self.ir.globals.is_kernel(id) => {
                self.each_record(extent, record, |reader, record| reader.name(id, record))
            }
            _ => Ok(()),
        }
    }

    /// The name of a value or a block. A kernel's metadata needs those of its parameters.
    fn name(&mut self, id: GlobalId, record: &Record<'_>) -> Result<()> {
        let mut operands = record.operands();
        let number = operands.next()? as u32;
        let (index, text) = (number.wrapping_sub(self.locals.first) as usize, || to_text(&to_bytes(operands.rest)));
        if let (name::VALUE, Some(argument)) = (record.code(), self.kernel_arguments(id).get_mut(index)) {
            argument.name.get_or_insert_with(text);
        }
        let (function, instructions) = (&mut self.ir.function, &self.locals.instructions);
        match record.code() {
            _ if !self.options.keep_names => {}
            name::BLOCK if (number as usize) < function.block_count() => {
                function.names.blocks.insert(Block(number), text());
            }
            name::VALUE => {
                let definition = instructions[..instructions.partition_point(|it| it.number <= number)].last();
                let row = if index < function.params().len() {
                    Some(Value::new(index))
                } else {
                    definition.and_then(|it| it.row.get())
                };
                function.names.values.extend(row.map(|row| (row, text())));
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn statement(&mut self, record: &Record<'_>, progress: &mut Progress) -> Result<()> {
        use function::*;
        let (code, mut operands) = (record.code(), record.operands());
        match code {
            LOCATION | SAME_LOCATION | FIRST_DEBUG_RECORD..=LAST_DEBUG_RECORD | BLOCK_ADDRESS_USERS => return Ok(()),
            DECLARE_BLOCKS => return self.declare_blocks(operands.next()?),
            OPERAND_BUNDLE => {
                progress.has_operand_bundle = true;
                return Ok(());
            }
            _ if progress.ended_blocks == self.ir.function.block_count() => {
                return Err(self.malformed("an instruction comes after the last block"));
            }
            PHI if progress.is_past_phis => return Err(self.ir.late_phi()),
            _ => self.ir.block = Block::new(progress.ended_blocks),
        }
        let first_row = self.ir.function.value_count();
        let value = self.instruction(code, &mut operands, std::mem::take(&mut progress.has_operand_bundle))?;
        let ends_block = matches!(code, BR | SWITCH | RET | UNREACHABLE);
        progress.is_past_phis = code != PHI && !ends_block;
        progress.ended_blocks += usize::from(ends_block);
        let row = self.ir.new_instruction(value, first_row).unwrap_or(Value::NONE);
        self.locals.instructions.push(Instruction { row, number: self.locals.next });
        if value == Value::NONE || self.ir.function.ty(value) == Type::VOID { Ok(()) } else { self.define_value(value) }
    }

    fn declare_blocks(&mut self, count: u64) -> Result<()> {
        if count > self.locals.limit as u64 {
            return Err(self.malformed("the body is too short for its blocks"));
        }
        while self.ir.function.block_count() < count as usize {
            self.ir.function.add_block();
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, code: u64, operands: &mut Operands<'_>, has_operand_bundle: bool) -> Result<Value> {
        use function::*;
        match code {
            BINARY => self.binary(operands),
            CAST => self.cast(operands),
            UNARY | FREEZE => self.unary(code, operands),
            COMPARE => self.operand_pair(operands).and_then(|pair| self.compare(pair, operands)),
            SELECT => self.select(operands),
            EXTRACT_ELEMENT | INSERT_ELEMENT => self.element_access(code, operands),
            SHUFFLE => {
                let pair = self.operand_pair(operands)?;
                self.shuffle(pair, self.relative_number(operands)?.into())
            }
            EXTRACT_VALUE | INSERT_VALUE => self.member_access(code, operands),
            GEP => self.gep(operands),
            ALLOCA => self.alloca(operands),
            LOAD | ATOMIC_LOAD => self.load(operands, code == ATOMIC_LOAD),
            STORE | ATOMIC_STORE => self.store(operands, code == ATOMIC_STORE),
            ATOMIC_RMW => self.atomic_rmw(operands),
            COMPARE_EXCHANGE => self.compare_exchange(operands),
            FENCE => self.fence(operands),
            CALL => self.call(operands, has_operand_bundle),
            PHI => self.phi(operands),
            BR => self.branch(operands),
            SWITCH => self.switch(operands),
            RET => self.ret(operands),
            UNREACHABLE => Ok(self.ir.emit(Opcode::Unreachable, Type::VOID, &[], 0, Flags::empty())),
            INVOKE | RESUME | LANDING_PAD..=CATCH_SWITCH => Err(self.unsupported("exception handling")),
            VA_ARG => Err(self.unsupported("the instruction `va_arg`")),
            INDIRECT_BR => Err(self.unsupported("the instruction `indirectbr`")),
            CALL_BR => Err(self.unsupported("the instruction `callbr`")),
            _ => Err(unknown(operands.position, "instruction", code)),
        }
    }

    /// The type, pairs of a signed distance and a block, and any flags.
    fn phi(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let (ty, mut entries) = (self.ty(operands.next()?)?, Phi::default());
        while operands.rest.len() >= 2 {
            let number = self.locals.next.wrapping_sub(signed(operands.next()?) as u32);
            let first_row = self.ir.function.value_count();
            let entry = (self.value(Operand { number, ty: Some(ty) })?, self.block_operand(operands)?);
            self.ir.add_phi_entry(&mut entries, entry, first_row, operands.position)?;
        }
        Ok(self.ir.phi(&entries, ty, flags_of(Opcode::Phi, operands.next_or_zero())))
    }

    fn branch(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let first = self.block_operand(operands)?;
        if operands.is_empty() {
            return Ok(self.ir.branch(None, &[first]));
        }
        let second = self.block_operand(operands)?;
        let condition = self.operand_of_type(operands, Type::I1)?;
        Ok(self.ir.branch(Some(condition), &[first, second]))
    }

    fn switch(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let ty = self.ty(operands.next()?)?;
        let (mut values, mut targets) =
            (vec![self.operand_of_type(operands, ty)?], vec![self.block_operand(operands)?]);
        while !operands.is_empty() {
            values.push(self.constant_of_type(operands.next()?, ty)?);
            targets.push(self.block_operand(operands)?);
        }
        self.ir.switch(values, &targets)
    }

    fn ret(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let value = if operands.is_empty() { None } else { Some(self.operand(operands)?) };
        let wanted = self.ir.globals.signature_of(&self.ir.function).result.ty;
        match value.map_or(Type::VOID, |value| self.ir.function.ty(value)) {
            found if found != wanted => Err(self.ir.mismatch(operands.position, wanted, found)),
            _ => Ok(self.ir.emit(Opcode::Ret, Type::VOID, value.as_slice(), 0, Flags::empty())),
        }
    }
}
