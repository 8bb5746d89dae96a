//! The types that programs use, and constants of them that lie on edges.

use std::fmt;

use super::{Choices, Features};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int(u32),
    Half,
    BFloat,
    Float,
    Double,
    /// Points, in this address space, to 16 bytes of the work-item's own integers, aligned to four.
    Pointer(u32),
    /// A struct whose leaves are [`MEMBERS`].
    Struct,
}

/// The index path and the type of each leaf of the struct.
pub const MEMBERS: [(&str, Type); 4] =
    [("0", Type::I32), ("1, 0", Type::int(16)), ("1, 1", Type::int(16)), ("2", Type::I64)];

pub const FLAT: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const LOCAL: u32 = 3;
pub const CONSTANT: u32 = 4;
pub const PRIVATE: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub element: Element,
    /// One for a scalar.
    pub lanes: u32,
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const FLOAT: Self = Self::of(Element::Float);
    pub const STRUCT: Self = Self::of(Element::Struct);

    pub const fn of(element: Element) -> Self {
        Self { element, lanes: 1 }
    }

    pub const fn int(width: u32) -> Self {
        Self::of(Element::Int(width))
    }

    pub const fn pointer(space: u32) -> Self {
        Self::of(Element::Pointer(space))
    }

    pub const fn scalar(self) -> Self {
        Self::of(self.element)
    }

    pub const fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes, ..self }
    }

    /// Integers in the same lanes.
    pub const fn with_width(self, width: u32) -> Self {
        Self::int(width).with_lanes(self.lanes)
    }

    pub const fn is_int(self) -> bool {
        matches!(self.element, Element::Int(_))
    }

    pub const fn is_float(self) -> bool {
        matches!(self.element, Element::Half | Element::BFloat | Element::Float | Element::Double)
    }

    pub const fn is_number(self) -> bool {
        self.is_int() || self.is_float()
    }

    pub const fn is_pointer(self) -> bool {
        matches!(self.element, Element::Pointer(_))
    }

    /// The bits of one lane.
    pub const fn width(self) -> u32 {
        match self.element {
            Element::Int(width) => width,
            Element::Half | Element::BFloat => 16,
            Element::Float | Element::Pointer(LOCAL | PRIVATE) => 32,
            Element::Double | Element::Pointer(_) => 64,
            Element::Struct => 128,
        }
    }

    pub const fn bits(self) -> u32 {
        self.width() * self.lanes
    }

    /// At least the distance between neighbours in an array.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8).next_power_of_two()
    }

    /// Any bytes in memory are a value of it, and a store of it leaves no padding.
    pub const fn is_plain_data(self) -> bool {
        self.is_int() && self.width().is_multiple_of(8)
    }

    /// As an intrinsic's name spells it.
    pub fn suffix(self) -> String {
        let element = match self.element {
            Element::BFloat => "bf16".into(),
            Element::Pointer(space) => format!("p{space}"),
            _ => format!("{}{}", if self.is_int() { 'i' } else { 'f' }, self.width()),
        };
        if self.lanes > 1 { format!("v{}{element}", self.lanes) } else { element }
    }

    /// A constant with the same scalar in each lane.
    pub fn splat(self, scalar: impl fmt::Display) -> String {
        self.with_each_lane(|| scalar.to_string())
    }

    /// An integer constant, wrapped to the width.
    pub fn number(self, number: i128) -> String {
        let unused = i128::BITS.saturating_sub(self.width());
        match number << unused >> unused {
            number if self.width() == 1 => self.splat(number != 0),
            number => self.splat(number),
        }
    }

    /// A float constant that every format holds exactly.
    pub fn real(self, number: f64) -> String {
        self.splat(format_args!("0x{:016X}", number.to_bits()))
    }

    fn with_each_lane(self, mut scalar: impl FnMut() -> String) -> String {
        if self.lanes == 1 {
            return scalar();
        }
        let lanes: Vec<String> = (0..self.lanes).map(|_| format!("{} {}", self.scalar(), scalar())).collect();
        format!("<{}>", lanes.join(", "))
    }

    /// A constant of any type but a pointer.
    pub fn any_constant(self, choices: &mut Choices<'_>, may_be_denormal: bool) -> String {
        if self.lanes > 1 && choices.chance(50) {
            return self.with_each_lane(|| self.scalar().any_constant(choices, may_be_denormal));
        }
        match self.element {
            Element::Int(width) => self.number(any_integer(width, choices)),
            _ if self.is_float() => self.splat(any_float(self.element, choices, may_be_denormal)),
            _ => "zeroinitializer".into(),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.element {
            _ if self.lanes > 1 => write!(out, "<{} x {}>", self.lanes, self.scalar()),
            Element::Int(width) => write!(out, "i{width}"),
            Element::Half => out.write_str("half"),
            Element::BFloat => out.write_str("bfloat"),
            Element::Float => out.write_str("float"),
            Element::Double => out.write_str("double"),
            Element::Pointer(FLAT) => out.write_str("ptr"),
            Element::Pointer(space) => write!(out, "ptr addrspace({space})"),
            Element::Struct => out.write_str("{ i32, [2 x i16], i64 }"),
        }
    }
}

fn any_integer(width: u32, choices: &mut Choices<'_>) -> i128 {
    let power = 1i128 << choices.below(width.min(i128::BITS - 1));
    let sign = 1i128 << (width.min(i128::BITS) - 1);
    match choices.below(10) {
        0..=2 => choices.pick(&[1, 0, 2, -1, 3, 4, 7, 8]),
        // The hardware's inline constants end at -16 and 64.
        3 => {
            choices.pick(&[-17, -16, 15, 16, 24, 31, 32, 63, 64, 65, 255, 0xffff, 0xff_ffff, 0x3f80_0000, 0xffff_ffff])
        }
        4 => power,
        5 => choices.pick(&[power - 1, -power, !power]),
        6 => choices.pick(&[sign, !sign, sign + 1]),
        7 => choices.below(200).into(),
        _ => i128::from(choices.bits()) << 64 | i128::from(choices.bits()),
    }
}

fn any_float(element: Element, choices: &mut Choices<'_>, may_be_denormal: bool) -> String {
    let ty = Type::of(element);
    let fraction_bits = match element {
        Element::Half => 10,
        Element::BFloat => 7,
        Element::Float => 23,
        _ => 52,
    };
    let (sign, least_normal) = (1u64 << (ty.width() - 1), 1u64 << fraction_bits);
    let infinity = sign - least_normal;
    let magnitude = match choices.below(4) {
        0 | 1 => {
            return ty.real(choices.pick(&[1.0, 0.0, -0.0, 0.5, -1.0, 2.0, 4.0, -4.0, 3.0, 0.25, 1.5, 255.0, -2.0]));
        }
        2 => choices.pick(&[1, least_normal - 1, least_normal, infinity - 1, infinity, infinity | least_normal >> 1]),
        _ => choices.bits() % infinity,
    };
    let bits = if may_be_denormal { magnitude } else { magnitude.max(least_normal) } | choices.pick(&[0, sign]);
    match element {
        Element::Half => format!("0xH{bits:04X}"),
        Element::BFloat => format!("0xR{bits:04X}"),
        Element::Float => ty.real(f32::from_bits(bits as u32).into()),
        _ => ty.real(f64::from_bits(bits)),
    }
}

/// The types of one program.
pub fn palette(choices: &mut Choices<'_>, features: Features) -> Vec<Type> {
    use Element::*;
    let mut palette = vec![Type::I32, Type::I32, Type::I1, Type::int(choices.pick(&[32, 64, 16, 8, 64]))];
    if features.contains(Features::ODD_WIDTHS) {
        palette.extend(
            [0; 2].map(|_| Type::int(choices.pick(&[2, 3, 7, 8, 13, 16, 17, 24, 31, 33, 48, 63, 65, 96, 128, 160]))),
        );
    }
    if features.contains(Features::FLOATS) {
        palette
            .extend([0; 2].map(|_| Type::of(choices.pick(&[Float, Float, Float, Half, Half, Double, Double, BFloat]))));
    }
    if features.contains(Features::VECTORS) {
        let vectors = [0; 2].map(|_| choices.pick(&palette).with_lanes(choices.pick(&[2, 2, 4, 3, 4, 8, 5])));
        palette.extend(vectors.into_iter().filter(|vector| vector.bits() <= 512));
    }
    if features.contains(Features::AGGREGATES) {
        palette.push(Type::STRUCT);
    }
    palette
}
