//! Makes types and signatures within the limits of the IR, and spells them for messages.

use std::hash::BuildHasher;

use comber_core::{Aggregate, Error, Opcode, Position, Result, Signature, SignatureId, Type};
use hashbrown::{HashMap, HashTable};

use super::type_names::describe_type;
use super::{Emitter, MAX_NESTING, too_deep};

#[derive(Default)]
pub struct Interned {
    /// How deep each aggregate nests; names let a type nest deeper than its spelling does.
    depths: HashMap<Type, u32>,
    signatures: HashTable<SignatureId>,
}

impl Emitter {
    #[inline(always)]
    pub fn integer_type(bits: u64, place: Position) -> Result<Type> {
        match (1..=Type::MAX_INT_BITS.into()).contains(&bits) {
            true => Ok(Type::int(bits as u32)),
            false => Err(Error::new(place, format!("an integer must have 1 to {} bits", Type::MAX_INT_BITS))),
        }
    }

    pub fn vector_type(element: Type, lanes: u64, place: Position) -> Result<Type> {
        if !(1..=Type::MAX_LANES.into()).contains(&lanes) {
            return Err(Error::new(place, format!("a vector must have 1 to {} elements", Type::MAX_LANES)));
        }
        if element.is_vector() || element.is_aggregate() {
            return Err(Error::new(place, "a vector's elements must be integers, floats or pointers"));
        }
        Ok(element.vector(lanes as u32))
    }

    pub fn intern(&mut self, aggregate: Aggregate) -> Result<Type> {
        let members = match &aggregate {
            Aggregate::Array { element, .. } => std::slice::from_ref(element),
            Aggregate::Struct { fields, .. } => fields,
        };
        let inner = members.iter().filter(|member| member.is_aggregate());
        let depth = inner.map(|member| 1 + self.interned.depths.get(member).copied().unwrap_or(1)).max();
        if depth > Some(MAX_NESTING) {
            return Err(too_deep(self.statement));
        }
        let ty = self.globals.types.intern(aggregate);
        self.interned.depths.extend(depth.map(|depth| (ty, depth)));
        Ok(ty)
    }

    pub fn intern_signature(&mut self, signature: Signature) -> SignatureId {
        let (hasher, globals) = (self.interned.depths.hasher(), &mut self.globals);
        let hash = hasher.hash_one(&signature);
        if let Some(&known) = self.interned.signatures.find(hash, |&id| globals[id] == signature) {
            return known;
        }
        let id = globals.add_signature(signature);
        self.interned.signatures.insert_unique(hash, id, |&id| hasher.hash_one(&globals[id]));
        id
    }

    /// A type's spelling, for a message.
    pub fn show(&self, ty: Type) -> String {
        describe_type(&self.globals.types, ty)
    }

    #[cold]
    pub fn mismatch(&self, place: Position, wanted: Type, found: Type) -> Error {
        Error::new(place, format!("expected the type {}, found {}", self.show(wanted), self.show(found)))
    }

    #[inline(always)]
    pub fn require(&self, holds: bool, opcode: Opcode, wanted: &str, found: Type) -> Result<()> {
        if holds { Ok(()) } else { Err(self.wrong_operand(opcode, wanted, found)) }
    }

    #[cold]
    fn wrong_operand(&self, opcode: Opcode, wanted: &str, found: Type) -> Error {
        self.error(format!("`{}` needs {wanted}, not {}", opcode.name(), self.show(found)))
    }
}
