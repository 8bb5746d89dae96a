//! What a kernel's attributes fix about its launch: the bounds of work-item ids, the size of a work-group, and
//! whether the last one may be partial. The device library reads these from the dispatch packet and from the
//! implicit arguments of code object version 5 and later.

use comber_core::Opcode::*;
use comber_core::{FunctionAttributes, FunctionFlags, IntPredicate, Intrinsic, Range, Type, Value};

use super::memory::base_and_offset;
use super::{Combiner, Node};

const MAX_WORK_GROUP_SIZE: u32 = 1024;
const WORK_ITEM_IDS: [Intrinsic; 3] = [Intrinsic::WorkitemIdX, Intrinsic::WorkitemIdY, Intrinsic::WorkitemIdZ];
const WORK_GROUP_IDS: [Intrinsic; 3] = [Intrinsic::WorkgroupIdX, Intrinsic::WorkgroupIdY, Intrinsic::WorkgroupIdZ];

#[derive(Clone, Copy, PartialEq)]
enum Field {
    WholeGroups,
    GroupSize,
    Remainder,
}

/// Each field is an array of three: where it is, its first offset, and the type of an element.
const FIELDS: [(Field, Intrinsic, i64, Type); 4] = [
    (Field::WholeGroups, Intrinsic::ImplicitArgPtr, 0, Type::I32),
    (Field::GroupSize, Intrinsic::ImplicitArgPtr, 12, Type::I16),
    (Field::Remainder, Intrinsic::ImplicitArgPtr, 18, Type::I16),
    (Field::GroupSize, Intrinsic::DispatchPtr, 4, Type::I16),
];

/// A function that is no kernel may run under any launch.
fn kernel_attributes<'a>(combiner: &Combiner<'a>) -> Option<&'a FunctionAttributes> {
    let globals = combiner.context.globals;
    globals.is_kernel(combiner.id).then(|| &globals.declaration_of(combiner).attributes)
}

fn group_size_range(attributes: &FunctionAttributes, dimension: usize) -> Range {
    if let Some(sizes) = attributes.required_work_group_size.filter(|sizes| sizes[dimension] > 0) {
        return Range { min: sizes[dimension].into(), max: sizes[dimension].into() };
    }
    let flat = attributes.target_attribute("amdgpu-flat-work-group-size").and_then(|it| it.split_once(','));
    let max = flat.and_then(|(_, max)| max.trim().parse().ok()).filter(|max| (1..=MAX_WORK_GROUP_SIZE).contains(max));
    Range { min: 1, max: max.unwrap_or(MAX_WORK_GROUP_SIZE).into() }
}

/// The field and dimension that a load reads.
fn field_read_by(combiner: &Combiner<'_>, load: Value) -> Option<(Field, usize)> {
    let [address] = combiner.matches(load, Load)?;
    let (base, offset) = base_and_offset(combiner, address);
    let source =
        combiner.intrinsic(base).filter(|_| combiner.context.globals.code_object_version.is_none_or(|it| it >= 5))?;
    FIELDS.iter().filter(|&&(_, pointer, _, ty)| pointer == source && ty == combiner.ty(load)).find_map(
        |&(field, _, start, ty)| {
            let dimension = (0..3).position(|index| offset == start + index * i64::from(ty.bytes()))?;
            combiner.access(load).is_plain().then_some((field, dimension))
        },
    )
}

/// Gives a constant for a range of one number, and otherwise records the range if it says something new.
fn bound(combiner: &mut Combiner<'_>, node: &Node, range: Range) -> Option<Value> {
    if range.min == range.max {
        return Some(combiner.int(node.ty, range.min));
    }
    (combiner.bits(node.inst).max() >> 1 >= range.max).then(|| {
        combiner.function.ranges.insert(node.inst, range);
        node.inst
    })
}

pub fn work_item_id(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let dimension = WORK_ITEM_IDS.iter().position(|&id| combiner.intrinsic(node.inst) == Some(id))?;
    let size = group_size_range(kernel_attributes(combiner)?, dimension);
    bound(combiner, node, Range { min: 0, max: size.max - 1 })
}

#[inline]
pub fn load_of_launch_state(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.ty != Type::I16 {
        return None;
    }
    let (field, dimension) = field_read_by(combiner, node.inst)?;
    let attributes = kernel_attributes(combiner)?;
    let size = group_size_range(attributes, dimension);
    let range = match field {
        Field::Remainder if attributes.flags.contains(FunctionFlags::UNIFORM_WORK_GROUP_SIZE) => {
            Range { min: 0, max: 0 }
        }
        Field::Remainder => Range { min: 0, max: size.max - 1 },
        _ => size,
    };
    bound(combiner, node, range)
}

/// With uniform work-groups, every group's id is below the number of whole groups.
pub fn group_is_whole(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let id = combiner.intrinsic(node.left)?;
    let dimension = WORK_GROUP_IDS.iter().position(|&it| it == id)?;
    let is_whole = combiner.int_predicate(node.inst) == IntPredicate::ULT
        && field_read_by(combiner, node.right) == Some((Field::WholeGroups, dimension))
        && kernel_attributes(combiner)?.flags.contains(FunctionFlags::UNIFORM_WORK_GROUP_SIZE);
    is_whole.then(|| combiner.int(node.ty, 1))
}
