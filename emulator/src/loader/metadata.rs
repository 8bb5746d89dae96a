//! The part of the MessagePack metadata note that the runtime needs to launch a kernel.

use rmpv::ValueRef;

use super::malformed;
use crate::Fault;

const MAX_NESTING: usize = 32;

/// One entry of `amdhsa.kernels`.
#[derive(Debug)]
pub(crate) struct KernelMetadata {
    pub name: String,
    /// The symbol of its descriptor.
    pub symbol: String,
    pub parameters: Vec<Parameter>,
    pub kernarg_bytes: u32,
    pub max_group_items: u32,
    pub required_block: Option<[u32; 3]>,
}

/// One entry of `.args`.
#[derive(Debug)]
pub(crate) struct Parameter {
    /// Its `.value_kind`, such as `global_buffer` or `hidden_block_count_x`.
    pub kind: String,
    pub offset: u32,
    pub size: u32,
    pub pointee_align: u32,
}

impl Parameter {
    /// The runtime supplies its value, not the caller.
    pub fn is_hidden(&self) -> bool {
        self.kind.starts_with("hidden_")
    }
}

pub(super) fn parse(mut note: &[u8]) -> Result<Vec<KernelMetadata>, Fault> {
    let root = rmpv::decode::read_value_ref_with_max_depth(&mut note, MAX_NESTING).map_err(malformed)?;
    list(&root, "amdhsa.kernels").iter().map(kernel).collect()
}

fn kernel(entry: &ValueRef) -> Result<KernelMetadata, Fault> {
    let required_block: Vec<u32> = list(entry, ".reqd_workgroup_size").iter().filter_map(as_number).collect();
    Ok(KernelMetadata {
        name: text(entry, ".name")?,
        symbol: text(entry, ".symbol")?,
        parameters: list(entry, ".args").iter().map(parameter).collect::<Result<_, _>>()?,
        kernarg_bytes: number(entry, ".kernarg_segment_size")?,
        max_group_items: number(entry, ".max_flat_workgroup_size")?,
        required_block: required_block.try_into().ok(),
    })
}

fn parameter(entry: &ValueRef) -> Result<Parameter, Fault> {
    Ok(Parameter {
        kind: text(entry, ".value_kind")?,
        offset: number(entry, ".offset")?,
        size: number(entry, ".size")?,
        pointee_align: field(entry, ".pointee_align").and_then(as_number).unwrap_or(1).max(1),
    })
}

fn field<'a, 'note>(map: &'a ValueRef<'note>, key: &str) -> Option<&'a ValueRef<'note>> {
    let ValueRef::Map(entries) = map else { return None };
    entries.iter().find(|(name, _)| as_text(name) == Some(key)).map(|(_, value)| value)
}

/// An absent list is an empty one.
fn list<'a, 'note>(map: &'a ValueRef<'note>, key: &str) -> &'a [ValueRef<'note>] {
    match field(map, key) {
        Some(ValueRef::Array(items)) => items,
        _ => &[],
    }
}

fn text(map: &ValueRef, key: &str) -> Result<String, Fault> {
    field(map, key).and_then(as_text).map(str::to_owned).ok_or_else(|| missing(key))
}

fn number(map: &ValueRef, key: &str) -> Result<u32, Fault> {
    field(map, key).and_then(as_number).ok_or_else(|| missing(key))
}

fn as_text<'a>(value: &'a ValueRef) -> Option<&'a str> {
    let ValueRef::String(text) = value else { return None };
    text.as_str()
}

fn as_number(value: &ValueRef) -> Option<u32> {
    value.as_u64()?.try_into().ok()
}

fn missing(key: &str) -> Fault {
    malformed(format_args!("its metadata has no usable `{key}`"))
}
