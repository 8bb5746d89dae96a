//! Products, determinants and inverses. A matrix is its columns, one after another.

use comber_core::{Opcode, Result, Value};
use spirv::Op;

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::{Class, Scalars};

#[derive(Clone)]
pub struct Matrix {
    scalars: Scalars,
    rows: usize,
}

impl Matrix {
    fn columns(&self) -> usize {
        self.scalars.len() / self.rows
    }

    fn transposed(&self) -> Self {
        let rows = (0..self.rows).flat_map(|row| self.scalars[row..].iter().step_by(self.rows));
        Self { scalars: rows.copied().collect(), rows: self.columns() }
    }

    fn without(&self, row: usize, column: usize) -> Self {
        let kept = (0..self.scalars.len()).filter(|index| index % self.rows != row && index / self.rows != column);
        Self { scalars: kept.map(|index| self.scalars[index]).collect(), rows: self.rows - 1 }
    }
}

impl Emitter {
    /// Neither is empty.
    pub fn dot(&mut self, lefts: &[Value], rights: &[Value]) -> Value {
        let first = self.fmul(lefts[0], rights[0]);
        lefts.iter().zip(rights).skip(1).fold(first, |sum, (&left, &right)| self.multiply_add(left, right, sum))
    }

    fn cofactor(&mut self, matrix: &Matrix, row: usize, column: usize) -> Value {
        let minor = self.determinant(&matrix.without(row, column));
        if (row + column).is_multiple_of(2) { minor } else { self.unary(Opcode::FNeg, minor) }
    }

    /// Expands along the first column. Value numbering shares the minors.
    fn determinant(&mut self, matrix: &Matrix) -> Value {
        if matrix.rows == 1 {
            return matrix.scalars[0];
        }
        let cofactors: Scalars = (0..matrix.rows).map(|row| self.cofactor(matrix, row, 0)).collect();
        self.dot(&matrix.scalars[..matrix.rows], &cofactors)
    }
}

impl Reader<'_> {
    /// A vector is one column.
    fn matrix(&mut self) -> Result<Matrix> {
        let run = self.numbers_run(Class::Float)?;
        Ok(Matrix { scalars: self.scalars_of(run).into(), rows: self.types.rows_of(run.ty) })
    }

    pub(super) fn matrix_instruction(&mut self) -> Result<()> {
        let first = self.matrix()?;
        if self.op == Op::Transpose {
            return self.define(&first.transposed().scalars);
        }
        // The rows of the left factor, and the columns of the right.
        let (rows, columns) = match (self.op, self.matrix()?) {
            (Op::Dot | Op::VectorTimesMatrix, second) => (first, second),
            (Op::OuterProduct, second) => (first.transposed(), second.transposed()),
            (_, second) => (first.transposed(), second),
        };
        if rows.rows != columns.rows {
            return Err(self.wrong_length(columns.rows, rows.rows));
        }
        let start = self.scalars.len();
        for column in columns.scalars.chunks(columns.rows) {
            for row in rows.scalars.chunks(rows.rows) {
                self.scalars.push(self.emit.dot(row, column));
            }
        }
        self.define_from(start)
    }

    fn square_matrix(&mut self) -> Result<Matrix> {
        let matrix = self.matrix()?;
        if matrix.rows > 1 && matrix.rows == matrix.columns() {
            Ok(matrix)
        } else {
            Err(self.invalid("needs a square matrix"))
        }
    }

    pub(super) fn determinant(&mut self) -> Result<()> {
        let determinant = self.square_matrix().map(|matrix| self.emit.determinant(&matrix))?;
        self.define(&[determinant])
    }

    pub(super) fn inverse(&mut self) -> Result<()> {
        let matrix = self.square_matrix()?;
        let determinant = self.emit.determinant(&matrix);
        let scale = self.emit.reversed(Opcode::FDiv, 1.0, determinant);
        let inverse = (0..matrix.scalars.len()).map(|index| {
            let cofactor = self.emit.cofactor(&matrix, index / matrix.rows, index % matrix.rows);
            self.emit.fmul(cofactor, scale)
        });
        let inverse: Scalars = inverse.collect();
        self.define(&inverse)
    }
}
