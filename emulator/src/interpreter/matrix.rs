//! The matrix intrinsics: `D = A * B + C`, with each matrix spread over the lanes of a wave.
//!
//! A lane holds a run of one row of A, and the same run of one column of B; further runs follow in later lanes. So
//! an element of D needs only to know which lanes hold its row and its column. The name gives the shape and the types.

use comber_core::{Intrinsic, Type};

use super::datum::{Datum, Scalar};
use super::evaluate::Operation;
use super::products::{Element, Factor};
use super::wave::Wave;
use super::{undefined, unsupported};
use crate::Fault;
use crate::rules::ByteFloats;

const WMMA_SIDE: usize = 16;
const MFMA_LANES: usize = 64;

/// What a name such as `amdgcn.mfma.f32.16x16x32.fp8.bf8` says.
struct Shape<'n> {
    family: &'n str,
    result: &'n str,
    side: usize,
    depth: usize,
    factors: [&'n str; 2],
}

impl<'n> Shape<'n> {
    fn parse(name: &'n str) -> Option<Self> {
        let (family, rest) = name.strip_prefix("amdgcn.")?.split_once('.')?;
        let (result, rest) = rest.split_once('.')?;
        let (sizes, types) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != 'x')?);
        let sizes: Vec<usize> = sizes.split('x').filter_map(|size| size.parse().ok()).collect();
        let mut types = types.split('.').filter(|word| !matches!(*word, "" | "1k" | "tied"));
        let first = types.next()?;
        Some(Self {
            family,
            result,
            side: *sizes.first()?,
            depth: *sizes.get(2)?,
            factors: [first, types.next().unwrap_or(first)],
        })
    }
}

/// The factors as every lane holds them.
struct Product<'w, 'a> {
    lanes: Vec<&'w Operation<'a>>,
    factors: [Vec<Factor>; 2],
    /// Which operand is C.
    addend: usize,
    ty: Type,
    saturates: bool,
}

pub fn is_matrix_product(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic.name().split('.').nth(1), Some("wmma" | "swmmac" | "mfma" | "smfmac"))
}

impl<'a> Wave<'a> {
    /// The result in each lane.
    pub fn matrix_product(&self) -> Result<Vec<Datum>, Fault> {
        let lanes: Option<Vec<&Operation<'a>>> = self.lanes.iter().map(Option::as_ref).collect();
        let lanes = lanes.ok_or_else(|| undefined("a matrix product needs every lane of its wave"))?;
        let (intrinsic, variant) = Intrinsic::from_imm(lanes[0].imm);
        let member = intrinsic.matrix_shapes().get(usize::from(variant));
        let name = member.map_or(intrinsic.name().to_owned(), |shape| format!("{}.{shape}", intrinsic.name()));
        let result = Shape::parse(&name).and_then(|shape| {
            let product = Product::read(lanes, &shape, self.rules.byte_floats)?;
            if shape.family.contains("mfma") {
                product.mfma(&shape)
            } else {
                product.wmma(&shape, name.ends_with(".tied"))
            }
        });
        result.ok_or_else(|| {
            unsupported(format_args!("`llvm.{name}` with these arguments in a wave of {}", self.lanes.len()))
        })
    }
}

/// A sparse factor holds two of every four elements, and each has two bits of `indices` for its place.
fn expanded(Factor { numbers, doubt }: Factor, indices: &Scalar, skipped_bits: usize) -> Factor {
    let mut dense = vec![0.0; 2 * numbers.len()];
    for (index, number) in numbers.into_iter().enumerate() {
        dense[index / 2 * 4 + (indices.low_word() >> (skipped_bits + 2 * index) & 3) as usize] += number;
    }
    Factor { numbers: dense, doubt: doubt.depending_on([indices], 1) }
}

/// `xf32` keeps ten bits of a float's fraction.
fn shortened(mut factor: Factor) -> Factor {
    for number in factor.numbers.iter_mut().filter(|number| !number.is_nan()) {
        *number = f32::from_bits((*number as f32).to_bits() >> 13 << 13).into();
    }
    factor
}

impl<'w, 'a> Product<'w, 'a> {
    fn read(lanes: Vec<&'w Operation<'a>>, shape: &Shape<'_>, dialect: ByteFloats) -> Option<Self> {
        // A flag that says whether they are signed goes before each integer factor of a WMMA.
        let (own, has_signs) = (lanes[0], shape.factors[0].starts_with("iu"));
        let [a, b, addend] = if has_signs { [1, 3, 4] } else { [0, 1, 2] };
        let read = |name: &str, index: usize| {
            let element = Element::named(name, has_signs && own.scalar(index - 1).is_true(), dialect)?;
            let factors = lanes.iter().map(|lane| lane.factor(index, element));
            Some(factors.map(|factor| if name == "xf32" { shortened(factor) } else { factor }).collect::<Vec<_>>())
        };
        let (mut a, b) = (read(shape.factors[0], a)?, read(shape.factors[1], b)?);
        if shape.family.starts_with('s') {
            // `abid` picks one of the sets of indices that a register has room for, unless `cbsz` is set.
            let has_sets = shape.family == "smfmac" && !own.scalar(4).is_true();
            let skipped_bits =
                if has_sets { own.scalar(5).low_word() as usize * 2 * a[0].numbers.len() % 32 } else { 0 };
            a = a
                .into_iter()
                .zip(&lanes)
                .map(|(it, lane)| expanded(it, lane.scalar(addend + 1), skipped_bits))
                .collect();
        }
        let ty = if shape.result == "bf16" { Type::BF16 } else { own.ty.element() };
        let saturates = has_signs && own.scalar(own.operands.len() - 1).is_true();
        // CDNA 4's widest sparse products pair their factors across lanes.
        let is_wide_sparse = shape.family == "smfmac" && own.operand_type(0).bits() > u64::BITS;
        (a[0].numbers.len() == b[0].numbers.len() && !is_wide_sparse && shape.depth >= a[0].numbers.len())
            .then_some(Self { lanes, factors: [a, b], addend, ty, saturates })
    }

    fn addends(&self) -> Vec<Datum> {
        self.lanes.iter().map(|lane| lane.operands[self.addend].into()).collect()
    }

    /// How many lanes share a row of A.
    fn runs(&self, shape: &Shape<'_>) -> usize {
        shape.depth / self.factors[0][0].numbers.len()
    }

    /// Adds the products of the given lanes of A and B to one element.
    fn accumulate(&self, element: &mut Scalar, lanes: impl Iterator<Item = [usize; 2]>) {
        let pairs: Vec<_> = lanes.map(|[a, b]| [&self.factors[0][a], &self.factors[1][b]]).collect();
        *element = self.lanes[0].sum_of_products(&pairs, element, self.ty, self.saturates);
    }

    /// RDNA 3 repeats the factors in every 16 lanes, and deals the rows out to those groups in turn. RDNA 4 holds
    /// each element once, and gives a group neighbouring rows.
    fn wmma(&self, shape: &Shape<'_>, keeps_other_half: bool) -> Option<Vec<Datum>> {
        let (mut results, groups, runs) = (self.addends(), self.lanes.len() / WMMA_SIDE, self.runs(shape));
        let rows_in_lane = WMMA_SIDE / groups;
        // On RDNA 3 a 16-bit result takes the half of each register that the last argument names.
        let spacing = if runs == 1 && self.ty.bits() == 16 { 2 } else { 1 };
        let half = usize::from(spacing == 2 && self.lanes[0].scalar(self.addend + 1).is_true());
        if results[0].len() != rows_in_lane * spacing || !(1..=groups).contains(&runs) {
            return None;
        }
        for (row, column) in (0..WMMA_SIDE).flat_map(|row| (0..WMMA_SIDE).map(move |column| (row, column))) {
            let (group, index) = match runs {
                1 => (row % groups, row / groups),
                _ => (row / 8 + 2 * (row % 8 / rows_in_lane), row % rows_in_lane),
            };
            let own = &mut results[group * WMMA_SIDE + column];
            let starts = if runs == 1 { group..group + 1 } else { 0..runs }.map(|run| run * WMMA_SIDE);
            self.accumulate(&mut own[index * spacing + half], starts.map(|start| [start + row, start + column]));
            if spacing == 2 && !keeps_other_half {
                own[index * spacing + 1 - half] = Scalar::unspecified(16);
            }
        }
        Some(results)
    }

    /// Several blocks, each a product of its own, may lie side by side. A lane holds bands of four rows of D.
    fn mfma(&self, shape: &Shape<'_>) -> Option<Vec<Datum>> {
        let (mut results, side, runs) = (self.addends(), shape.side, self.runs(shape));
        let blocks = MFMA_LANES.checked_div(side * runs)?;
        if self.lanes.len() != MFMA_LANES || results[0].len() * MFMA_LANES != blocks * side * side {
            return None;
        }
        let [broadcast_size, broadcast_block, lane_pattern] = [3, 4, 5]
            .map(|index| if shape.family == "mfma" { self.lanes[0].scalar(index).low_word() as usize % 16 } else { 0 });
        let is_double = self.ty == Type::F64;
        if is_double && lane_pattern != 0 || !is_double && (1 << broadcast_size > blocks || broadcast_block >= blocks) {
            return None;
        }
        let band = if is_double { 1 } else { 4 };
        let (bands_across, blocks_across) =
            ((MFMA_LANES / side).min(side / band), (MFMA_LANES * band).div_ceil(side * side));
        for cell in 0..blocks * side * side {
            let (block, row, column) = (cell / (side * side), cell / side % side, cell % side);
            let lane = (row / band % bands_across * blocks_across + block % blocks_across) * side + column;
            let index = block * (side * side / MFMA_LANES) + row / band / bands_across * band + row % band;
            let is_broadcast = !is_double && broadcast_size != 0;
            let block_of_a =
                if is_broadcast { block >> broadcast_size << broadcast_size | broadcast_block } else { block };
            let lanes = (0..runs).map(|run| {
                let lane_of_b = (run * blocks + block) * side + column;
                [(run * blocks + block_of_a) * side + row, permuted_lane(lane_of_b, lane_pattern)]
            });
            self.accumulate(&mut results[lane][index], lanes);
        }
        Some(results)
    }
}

/// `blgp` takes each group of 16 lanes of B from another.
fn permuted_lane(lane: usize, pattern: usize) -> usize {
    const GROUPS: [[usize; 4]; 8] =
        [[0, 1, 2, 3], [0, 1, 0, 1], [2, 3, 2, 3], [1, 2, 3, 0], [0; 4], [1; 4], [2; 4], [3; 4]];
    GROUPS[pattern % GROUPS.len()][lane / 16] * 16 + lane % 16
}
