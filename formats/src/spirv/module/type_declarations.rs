//! The instructions that declare types.

use comber_core::{AddressSpace, Result, Type};
use spirv::{Decoration, Dim, Op, StorageClass};

use super::WHOLE;
use crate::spirv::Reader;
use crate::spirv::ids::Meaning;
use crate::spirv::types::{HANDLE, Image, Kind, MatrixLayout, StructMember, TypeId, TypeRow};

/// Bounds the recursion of whatever walks a type.
const MAX_DEPTH: u32 = 255;
const STORAGE_IMAGE: u32 = 2;

impl Reader<'_> {
    pub(super) fn declare_type(&mut self) -> Result<()> {
        let id = self.word()?;
        let row = match self.op {
            Op::TypeVoid | Op::TypeFunction => TypeRow::VOID,
            Op::TypeBool => TypeRow::single(Kind::Scalar, Type::I1),
            Op::TypeInt | Op::TypeFloat => TypeRow::single(Kind::Scalar, self.number_type()?),
            Op::TypeVector | Op::TypeMatrix => self.vector_or_matrix_type()?,
            Op::TypeArray | Op::TypeRuntimeArray => self.array_type(id)?,
            Op::TypeStruct => self.struct_type(id)?,
            Op::TypePointer | Op::TypeForwardPointer => self.pointer_type(id)?,
            Op::TypeImage => TypeRow::single(Kind::Image(self.image_type()?), HANDLE),
            Op::TypeSampler => TypeRow::single(Kind::Sampler, HANDLE),
            Op::TypeSampledImage => {
                let image = self.type_operand()?;
                let Kind::Image(image) = self.types[image].kind else { return Err(self.invalid("needs an image")) };
                TypeRow { scalar_count: 2, size: 16, ..TypeRow::single(Kind::SampledImage(image), HANDLE) }
            }
            _ => return Err(self.unsupported(format_args!("Op{:?} among a module's declarations", self.op))),
        };
        if row.depth > MAX_DEPTH {
            return Err(self.invalid(format_args!("nests types more than {MAX_DEPTH} deep")));
        }
        let row = TypeRow { id, ..row };
        match (self.ids.get(id), row.kind) {
            (Meaning::Unknown, _) => {
                let ty = self.types.add(row);
                self.bind(id, Meaning::Type(ty))
            }
            (Meaning::Type(ty), Kind::Pointer { .. }) if self.types[ty].scalar == row.scalar => {
                self.types.replace(ty, row);
                Ok(())
            }
            _ => Err(self.invalid(format_args!("defines %{id} a second time"))),
        }
    }

    fn number_type(&mut self) -> Result<Type> {
        Ok(match (self.op, self.word()?) {
            (Op::TypeInt, bits @ (8 | 16 | 32 | 64)) => Type::int(bits),
            (Op::TypeFloat, _) if !self.operands.is_empty() => {
                let encoding = self.enumerant("float encoding", spirv::FPEncoding::from_u32)?;
                return Err(self.unsupported(format_args!("the float encoding {encoding:?}")));
            }
            (Op::TypeFloat, 16) => Type::F16,
            (Op::TypeFloat, 32) => Type::F32,
            (Op::TypeFloat, 64) => Type::F64,
            (_, bits) => return Err(self.unsupported(format_args!("a number of {bits} bits"))),
        })
    }

    fn vector_or_matrix_type(&mut self) -> Result<TypeRow> {
        let (part, count) = (self.type_operand()?, self.word()?);
        let row = self.types[part];
        if !(2..=4).contains(&count) {
            return Err(self.unsupported(format_args!("a vector or matrix of {count} parts")));
        }
        let (kind, align) = match (self.op, row.kind) {
            (Op::TypeVector, Kind::Scalar) => {
                (Kind::Vector { element: part, lanes: count }, row.align << count.trailing_zeros())
            }
            (Op::TypeMatrix, Kind::Vector { .. }) if row.scalar.is_float() => {
                (Kind::Matrix { column: part, columns: count }, row.align)
            }
            _ => return Err(self.invalid(format_args!("cannot be made of %{}", row.id))),
        };
        Ok(TypeRow { kind, scalar_count: row.scalar_count * count, size: row.size * count, align, ..row })
    }

    fn array_type(&mut self, id: u32) -> Result<TypeRow> {
        let element = self.type_operand()?;
        let length = if self.op == Op::TypeArray { self.constant()? } else { 0 };
        if self.op == Op::TypeArray && length == 0 {
            return Err(self.invalid("has a length of zero"));
        }
        let row = self.types[element];
        let natural = row.size.checked_next_multiple_of(row.align).unwrap_or(u32::MAX);
        let stride = self.survey.decoration(id, WHOLE, Decoration::ArrayStride).unwrap_or(natural);
        Ok(TypeRow {
            kind: Kind::Array { element, length, stride },
            scalar: Type::VOID,
            scalar_count: row.scalar_count.saturating_mul(length),
            size: stride.saturating_mul(length),
            depth: row.depth + 1,
            ..row
        })
    }

    fn struct_type(&mut self, id: u32) -> Result<TypeRow> {
        let (first, count) = (self.types.members.len() as u32, self.operands.len() as u32);
        let mut whole = TypeRow { kind: Kind::Struct { first, count }, ..TypeRow::VOID };
        for index in 0..count {
            let ty = self.type_operand()?;
            let row = self.types[ty];
            let natural = whole.size.checked_next_multiple_of(row.align).unwrap_or(u32::MAX);
            let member = StructMember {
                ty,
                offset: self.survey.decoration(id, index, Decoration::Offset).unwrap_or(natural),
                first_scalar: whole.scalar_count,
                matrix: self.matrix_layout(id, index, ty),
                qualifiers: self.survey.qualifiers(id, index),
            };
            whole.scalar_count = whole.scalar_count.saturating_add(row.scalar_count);
            whole.size = whole.size.max(member.offset.saturating_add(self.types.member_size(&member)));
            (whole.align, whole.depth) = (whole.align.max(row.align), whole.depth.max(row.depth + 1));
            self.types.members.push(member);
        }
        Ok(whole)
    }

    fn matrix_layout(&self, id: u32, member: u32, ty: TypeId) -> MatrixLayout {
        if !matches!(self.types[self.types.innermost(ty)].kind, Kind::Matrix { .. }) {
            return MatrixLayout::default();
        }
        let stride = self.survey.decoration(id, member, Decoration::MatrixStride).unwrap_or(0);
        let is_row_major = stride != 0 && self.survey.decoration(id, member, Decoration::RowMajor).is_some();
        MatrixLayout { stride, is_row_major }
    }

    fn pointer_type(&mut self, id: u32) -> Result<TypeRow> {
        let class = self.enumerant("storage class", StorageClass::from_u32)?;
        let pointee = if self.op == Op::TypePointer { self.word()? } else { 0 };
        let space = match class {
            StorageClass::Workgroup => AddressSpace::LOCAL,
            StorageClass::Function | StorageClass::Private | StorageClass::Input => AddressSpace::PRIVATE,
            _ => AddressSpace::GLOBAL,
        };
        let stride = self.survey.decoration(id, WHOLE, Decoration::ArrayStride).unwrap_or(0);
        Ok(TypeRow::single(Kind::Pointer { pointee, stride }, Type::pointer(space)))
    }

    fn image_type(&mut self) -> Result<Image> {
        let (texel, dim) = (self.type_operand()?, self.enumerant("dimension", Dim::from_u32)?);
        let [_depth, arrayed, multisampled, sampled] = [self.word()?, self.word()?, self.word()?, self.word()?];
        Ok(Image {
            texel: self.types[texel].scalar,
            dim,
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            is_storage: sampled == STORAGE_IMAGE,
        })
    }

    pub fn pointee_of(&self, pointer: TypeId) -> Result<TypeId> {
        match self.types[pointer].kind {
            Kind::Pointer { pointee, .. } => self.type_named(pointee),
            _ => Err(self.wrong_id(self.types[pointer].id, "a pointer type")),
        }
    }
}
