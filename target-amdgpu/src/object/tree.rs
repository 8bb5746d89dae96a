//! A MessagePack document that can be changed: the description of a pipeline, which a front end starts and the back
//! end completes.

use std::collections::BTreeMap;

use bumpalo::Bump;
use rmp::{Marker, decode};

use super::document::Node;

const MAX_NESTING: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tree {
    Integer(i128),
    Flag(bool),
    Text(String),
    List(Vec<Tree>),
    Map(BTreeMap<Tree, Tree>),
}

impl Default for Tree {
    fn default() -> Self {
        Self::Map(BTreeMap::new())
    }
}

impl From<&str> for Tree {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<u32> for Tree {
    fn from(number: u32) -> Self {
        Self::Integer(number.into())
    }
}

impl From<bool> for Tree {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl Tree {
    /// `None` if the bytes are malformed, or hold a kind of value that no field of a pipeline has.
    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        Self::read(&mut bytes, MAX_NESTING).filter(|_| bytes.is_empty())
    }

    fn read(bytes: &mut &[u8], depth: u32) -> Option<Self> {
        use Marker::*;
        let member = |bytes: &mut &[u8]| Self::read(bytes, depth.checked_sub(1)?);
        let key = |bytes: &mut &[u8]| member(bytes).filter(|key| matches!(key, Self::Integer(_) | Self::Text(_)));
        Some(match Marker::from_u8(*bytes.first()?) {
            True | False => Self::Flag(decode::read_bool(bytes).ok()?),
            FixStr(_) | Str8 | Str16 | Str32 => {
                let length = decode::read_str_len(bytes).ok()? as usize;
                str::from_utf8(bytes.split_off(..length)?).ok()?.into()
            }
            FixArray(_) | Array16 | Array32 => {
                Self::List((0..decode::read_array_len(bytes).ok()?).map(|_| member(bytes)).collect::<Option<_>>()?)
            }
            FixMap(_) | Map16 | Map32 => {
                let entries = (0..decode::read_map_len(bytes).ok()?).map(|_| key(bytes).zip(member(bytes)));
                Self::Map(entries.collect::<Option<_>>()?)
            }
            _ => Self::Integer(decode::read_int(bytes).ok()?),
        })
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(entries) = self { entries.get(&key.into()) } else { None }
    }

    /// The member of a map, which is added if it is absent. Anything else turns into a map first.
    pub fn at(&mut self, key: impl Into<Self>) -> &mut Self {
        match self {
            Self::Map(entries) => entries.entry(key.into()).or_default(),
            _ => {
                *self = Self::default();
                self.at(key)
            }
        }
    }

    /// The same for the first member of a list.
    pub fn first(&mut self) -> &mut Self {
        if !matches!(self, Self::List(items) if !items.is_empty()) {
            *self = Self::List(vec![Self::default()]);
        }
        let Self::List(items) = self else { unreachable!("it has just become a list") };
        &mut items[0]
    }

    pub fn set(&mut self, key: impl Into<Self>, value: impl Into<Self>) {
        *self.at(key) = value.into();
    }

    /// Adds bits to those that a number has.
    pub fn include(&mut self, bits: u32) {
        *self = Self::Integer(i128::from(bits) | if let Self::Integer(own) = *self { own } else { 0 });
    }

    pub fn to_node<'a>(&self, arena: &'a Bump) -> Node<'a> {
        match self {
            Self::Integer(number) => Node::Integer(*number),
            Self::Flag(flag) => Node::Flag(*flag),
            Self::Text(text) => Node::Text(arena.alloc_str(text)),
            Self::List(items) => Node::List(arena.alloc_slice_fill_iter(items.iter().map(|item| item.to_node(arena)))),
            Self::Map(entries) => {
                Node::Table(arena.alloc_slice_fill_iter(
                    entries.iter().map(|(key, value)| (key.to_node(arena), value.to_node(arena))),
                ))
            }
        }
    }
}
