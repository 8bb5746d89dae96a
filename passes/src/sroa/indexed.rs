//! Moves small private arrays with variable indices into vector values (`amdgpu-promote-alloca`).
//!
//! An array is a table whose row is as long as the stride of its indices. Each column becomes one vector, so an
//! index chooses among rows only. The back end expands a variable index to a compare and a select for each row,
//! and that is weighed against scratch memory.

use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, Builder, Flags, Function, Opcode, Type, Value};
use smallvec::SmallVec;

use super::lanes::{as_lanes, gcd, granule, join, lane, lane_type, reinterpret, repeat_byte};
use super::objects::{Address, Object, PrivateMemory, accessed_type};
use crate::Context;
use crate::surgery::{SsaBuilder, Variable};

const PASS: &str = "amdgpu-promote-alloca";
const MAX_OBJECT_REGISTERS: u32 = 32;
const MAX_FUNCTION_REGISTERS: u32 = 96;
/// In instructions. A load stalls its wave for far longer, but other waves hide part of that.
const SCRATCH_LOAD_COST: u64 = 64;
const SCRATCH_STORE_COST: u64 = 16;
/// An access weighs eight times as much for each loop around it, up to this depth.
const MAX_WEIGHED_DEPTH: u32 = 4;

struct Table {
    cell: Type,
    row_bytes: u32,
    rows: u32,
    columns: SmallVec<[Variable; 4]>,
}

/// Splits what it can first, as `sroa` does.
pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = super::run(function, context);
    let cfg = Cfg::new(function, context.arena);
    let memory = PrivateMemory::survey(function, &cfg, context);
    changed |= memory.fold_comparisons(function);
    let mut ssa = SsaBuilder::new(context.arena);
    let tables = plan(function, &memory, &cfg, &mut ssa, context);
    if tables.iter().all(Option::is_none) {
        return changed;
    }
    let mut rewriter = Rewriter { memory: &memory, tables: &tables, ssa, block: Block::ENTRY };
    memory.accesses.iter().for_each(|&access| rewriter.rewrite(function, access));
    rewriter.ssa.finish(function, &cfg, context.arena);
    memory.remove_objects(function, |index| tables[index].is_some());
    true
}

/// For each object, its table if it is to be promoted.
fn plan(
    function: &Function,
    memory: &PrivateMemory<'_>,
    cfg: &Cfg<'_>,
    ssa: &mut SsaBuilder<'_>,
    context: &Context<'_>,
) -> Vec<Option<Table>> {
    let loops = Loops::new(cfg, &Dominators::new(cfg, context.arena), context.arena);
    let mut uses = vec![Vec::new(); memory.objects.len()];
    for &access in &memory.accesses {
        memory.addresses_of(function, access).for_each(|address| uses[address.object as usize].push((access, address)));
    }
    let mut free_registers = MAX_FUNCTION_REGISTERS;
    let decide = |(object, uses): (&Object, &Vec<(Value, Address)>)| {
        let remark = |message: &dyn Fn() -> String| context.remark(PASS, function.position(object.alloca), message);
        let Some(mut table) = lay_out(function, memory, object, uses) else {
            remark(&|| "left in scratch: its address escapes, or its accesses fit no array".into());
            return None;
        };
        let columns = table.row_bytes / table.cell.bytes();
        let registers = columns.saturating_mul(table.rows).saturating_mul(table.cell.dwords());
        let limit = free_registers.min(MAX_OBJECT_REGISTERS);
        if registers > limit {
            remark(&|| format!("left in scratch: {registers} registers over {limit}"));
            return None;
        }
        let (selects, scratch) = costs(function, memory, &loops, &table, uses);
        if selects > scratch {
            remark(&|| format!("left in scratch: indexing costs {selects} over {scratch}"));
            return None;
        }
        remark(&|| format!("promoted to {registers} registers: indexing costs {selects}, scratch {scratch}"));
        free_registers -= registers;
        table.columns = (0..columns).map(|_| ssa.add_variable(table.cell.vector(table.rows))).collect();
        Some(table)
    };
    memory.objects.iter().zip(&uses).map(decide).collect()
}

fn lay_out(
    function: &Function,
    memory: &PrivateMemory<'_>,
    object: &Object,
    uses: &[(Value, Address)],
) -> Option<Table> {
    if object.escapes || object.is_chosen || object.stride == 0 || object.size == 0 {
        return None;
    }
    let (mut cell_bytes, mut model, mut align) = (0, Type::I32, function.imm(object.alloca));
    for &(access, address) in uses {
        let ty = accessed_type(function, access);
        if ty.is_aggregate() {
            return None;
        }
        let bytes = if ty == Type::VOID { memory.access_bytes(function, access) as u32 } else { granule(ty).bytes() };
        cell_bytes = gcd(cell_bytes, gcd(bytes, address.offset.unsigned_abs()));
        model = if ty == Type::VOID { model } else { ty };
        align = if address.stride == 0 { align } else { align.min(function.access(access).align) };
    }
    cell_bytes = gcd(cell_bytes, if granule(model).bytes() == 8 { 8 } else { 4 });
    // Where indices count less than a cell, alignment may still show that they land on cells.
    let row_bytes =
        if object.stride < cell_bytes && align.is_multiple_of(cell_bytes) { cell_bytes } else { object.stride };
    let cell_bytes = gcd(cell_bytes, row_bytes);
    let rows = object.size.div_ceil(row_bytes);
    Some(Table { cell: lane_type(model, cell_bytes), row_bytes, rows, columns: SmallVec::new() })
}

/// What the accesses cost in registers and in scratch memory.
fn costs(
    function: &Function,
    memory: &PrivateMemory<'_>,
    loops: &Loops<'_>,
    table: &Table,
    uses: &[(Value, Address)],
) -> (u64, u64) {
    let (mut selects, mut scratch) = (0, 0);
    for &(access, address) in uses {
        let weight = 8u64.pow(loops.depth(function.block_of(access)).min(MAX_WEIGHED_DEPTH));
        let cells = memory.access_bytes(function, access) / u64::from(table.cell.bytes());
        if address.stride != 0 {
            selects += weight * u64::from(table.rows) * (1 + cells * u64::from(table.cell.dwords()));
        }
        scratch += weight * if function.reads_memory(access) { SCRATCH_LOAD_COST } else { SCRATCH_STORE_COST };
    }
    (selects, scratch)
}

/// A place in a table: `offset` bytes after the start of the row `row`.
#[derive(Clone, Copy)]
struct Site<'a> {
    table: &'a Table,
    row: Option<Value>,
    offset: i64,
    /// The address may have wrapped on its way, so only the low bits of `row` count.
    may_wrap: bool,
}

impl Site<'_> {
    /// The column and the row of the cell `bytes` further on.
    fn cell(self, builder: &mut Builder<'_>, bytes: u32) -> (Variable, Value) {
        let (offset, row_bytes) = (self.offset + i64::from(bytes), i64::from(self.table.row_bytes));
        let column = self.table.columns[(offset.rem_euclid(row_bytes) as u32 / self.table.cell.bytes()) as usize];
        let row = match (self.row, offset.div_euclid(row_bytes)) {
            (None, row) => builder.function.make_int(Type::I32, row),
            (Some(row), 0) => row,
            (Some(row), further) => builder.binary_with(Opcode::Add, row, further),
        };
        let mask = i64::from(self.table.rows.next_power_of_two()) - 1;
        (column, if self.may_wrap { builder.binary_with(Opcode::And, row, mask) } else { row })
    }
}

struct Rewriter<'a> {
    memory: &'a PrivateMemory<'a>,
    tables: &'a [Option<Table>],
    ssa: SsaBuilder<'a>,
    block: Block,
}

impl<'a> Rewriter<'a> {
    fn site(&self, builder: &mut Builder<'_>, mut pointer: Value) -> Option<Site<'a>> {
        let address = self.memory.address(pointer)?;
        let table = self.tables[address.object as usize].as_ref()?;
        let unit = gcd(table.row_bytes, address.stride);
        let (mut row, mut may_wrap) = (None, false);
        while self.memory.address(pointer).is_some_and(|address| address.stride != 0) {
            let base = builder.function.operand(pointer, 0);
            if let Some([_, index]) = builder.function.matches(pointer, Opcode::Gep)
                && builder.function.signed_constant(index).is_none()
            {
                may_wrap |= !builder.function.flags(pointer).contains(Flags::NSW);
                let mut term = builder.resize(index, Type::I32, true);
                if builder.function.imm(pointer) != unit {
                    term = builder.binary_with(Opcode::Mul, term, (builder.function.imm(pointer) / unit).into());
                }
                row = Some(row.map_or(term, |sum| builder.binary(Opcode::Add, sum, term)));
            }
            pointer = base;
        }
        if unit != table.row_bytes {
            row = row.map(|sum| builder.binary_with(Opcode::AShr, sum, (table.row_bytes / unit).ilog2().into()));
        }
        Some(Site { table, row, offset: address.offset.into(), may_wrap })
    }

    fn rewrite(&mut self, function: &mut Function, access: Value) {
        self.block = function.block_of(access);
        let (opcode, ty, first) = (function.opcode(access), function.ty(access), function.operand(access, 0));
        if !matches!(opcode, Opcode::Load | Opcode::Store) {
            return self.rewrite_transfer(function, access);
        }
        let builder = &mut function.before(access);
        let Some(site) = self.site(builder, first) else { return };
        if opcode == Opcode::Load {
            let value = self.read(builder, site, 0, ty);
            function.replace(access, value);
        } else {
            self.write(builder, site, 0, builder.function.operand(access, 1));
            function.remove(access);
        }
    }

    fn rewrite_transfer(&mut self, function: &mut Function, transfer: Value) {
        let [destination, source] = function.args(transfer);
        let (bytes, access) = (self.memory.access_bytes(function, transfer) as u32, function.access(transfer));
        let is_fill = function.opcode(transfer) == Opcode::MemSet;
        let builder = &mut function.before(transfer);
        let (to, from) = (self.site(builder, destination), self.site(builder, source));
        let Some(ty) = to.iter().chain(&from).map(|site| site.table.cell).max_by_key(|cell| cell.bytes()) else {
            return;
        };
        let offsets = (0..bytes).step_by(ty.bytes() as usize);
        let fetch = |at: u32| match from {
            Some(from) => self.read(builder, from, at, ty),
            None if is_fill => repeat_byte(builder, source, ty),
            None => {
                let address = builder.offset(source, at.into(), Flags::empty());
                builder.load(ty, address, access.at_offset(at.into()))
            }
        };
        let values: Vec<Value> = offsets.clone().map(fetch).collect();
        for (at, value) in offsets.zip(values) {
            if let Some(to) = to {
                self.write(builder, to, at, value);
            } else {
                let address = builder.offset(destination, at.into(), Flags::empty());
                builder.store(address, value, access.at_offset(at.into()));
            }
        }
        function.remove(transfer);
    }

    fn read(&mut self, builder: &mut Builder<'_>, site: Site<'_>, at: u32, ty: Type) -> Value {
        let mut cells = SmallVec::<[Value; 16]>::new();
        for bytes in (at..at + ty.bytes()).step_by(site.table.cell.bytes() as usize) {
            let (column, row) = site.cell(builder, bytes);
            let vector = self.ssa.read(builder.function, column, self.block);
            cells.push(builder.emit(Opcode::ExtractElement, site.table.cell, &[vector, row], 0));
        }
        join(builder, &mut cells, ty)
    }

    fn write(&mut self, builder: &mut Builder<'_>, site: Site<'_>, at: u32, value: Value) {
        let cell_bytes = site.table.cell.bytes();
        let view = as_lanes(builder, value, cell_bytes);
        for index in 0..builder.function.ty(view).lanes() {
            let (column, row) = site.cell(builder, at + index * cell_bytes);
            let cell = lane(builder, view, index);
            let cell = reinterpret(builder, cell, site.table.cell);
            let old = self.ssa.read(builder.function, column, self.block);
            let new = builder.emit(Opcode::InsertElement, builder.function.ty(old), &[old, cell, row], 0);
            self.ssa.write(column, self.block, new);
        }
    }
}
