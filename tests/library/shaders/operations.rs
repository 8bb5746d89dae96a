//! Control flow, memory and arithmetic.

use comber::{Emit, Level};

use super::*;

#[test]
fn calls_switches_tables_barriers_and_device_addresses() {
    let classify = |number: u32| match number % 4 {
        0 => 7,
        3 => number.isqrt() + 1,
        _ => number,
    };
    let rest = |index: u32| index / 4 + if index % 4 == 1 { 1000 } else { 0 };
    let group = (0..96).map(|index| classify(95 - index) + classify(96 - index) + rest(index) + 2 + 2 * 30_000);
    let expected: Vec<u32> = [96 * 95].into_iter().chain(group.clone()).chain(group).collect();
    let node = |next: u64, number: u64| Argument::Unbound([next, number].map(u64::to_le_bytes).concat());
    for level in [Level::O0, Level::O2] {
        let head = Argument::Value(Argument::unbound_address(0).to_le_bytes().into());
        let arguments = [buffer(&[0; 193]), head, node(Argument::unbound_address(1), 1), node(0, 30_000)];
        assert_eq!(words(&dispatch(&compile(FLOW, |options| options.level = level), 2, arguments)[0]), expected);
    }
}

#[test]
fn glsl_functions_give_what_the_host_does() {
    let (x, y, a) = (0.25f32, -2.75f32, 0x8123_bc00u32);
    let (mut float_inputs, mut integer_inputs) = ([0; 26], [0; 16]);
    float_inputs[..2].copy_from_slice(&[x, y].map(f32::to_bits));
    integer_inputs[..2].copy_from_slice(&[a, 32]);
    let [float_results, integer_results] =
        dispatch(&compile(MATH, |_| {}), 1, [buffer(&float_inputs), buffer(&integer_inputs)]);

    let (determinant, sine) = (8.0 + x * y, 0.5 * x / x.hypot(y));
    let expected = [
        &[x.tan(), x.asin(), (-x).acos(), y.atan(), x.atan2(y), y.sinh(), y.cosh(), y.tanh(), 1.0, y.asinh()][..],
        &[(-y).acosh(), x.atanh(), x.powf(y), 0.25, 0.125 * 0.125 * 2.75, -0.75, -2.0, -0.6875, 2.0],
        &[4.0 / determinant, x / determinant, sine, -(1.0 - sine * sine).sqrt(), -1.0, -1.0, -1.0],
    ];
    for (index, (got, wanted)) in floats(&float_results).into_iter().zip(expected.concat()).enumerate() {
        assert!((got - wanted).abs() <= 2e-6 * wanted.abs().max(1.0), "{index}: {got} is not {wanted}");
    }
    let (high, modulo) = ((u64::from(a).pow(2) >> 32) as u32, (a as i32).rem_euclid(7) as u32);
    let fields = [a, 0xffff_ff81, 0xc0, 0x8123_b500, 5, 30, 10, u32::MAX];
    let others = [a << 1, 1, high, modulo, 0xffff_0040, 0x8001_2000, 0xc180_3400, a >> 1];
    assert_eq!(words(&integer_results), [fields, others].concat());
}

fn run_entry(chip: &str, entry: &str, inputs: [u32; 4]) -> Vec<u32> {
    let shader =
        compile(ENTRIES, |options| (options.chip, options.entry_point) = (Some(chip.into()), Some(entry.into())));
    words(&dispatch(&shader, 1, [buffer(&inputs)])[0])
}

#[test]
fn dot_products_variable_pointers_and_cleared_shared_memory() {
    // The first chip has no dot product instructions.
    for chip in ["gfx1010", "gfx1030", "gfx1100"] {
        let results = run_entry(chip, "integers", [0x02ff_0304, 0xffff_fffe, 9, 9]);
        assert_eq!(results, [-12i32 as u32, 4 * 254 + 4 * 255, u32::MAX, 0], "{chip}");
    }
}

#[test]
fn contraction_rounding_and_denormals_are_as_the_module_asks() {
    let x = 1.0f32 + 7.0 / 16384.0;
    assert_ne!(x * x - 1.0, x.mul_add(x, -1.0));
    // To the nearest half, the square would round up and the number down.
    let (unfused, halves) = ((x * x - 1.0).to_bits(), 0x3c01_3c00);
    assert_eq!(run_entry("gfx1030", "floats", [x.to_bits(), 0, 3, 0]), [unfused, halves, 0, 0]);
    assert_eq!(run_entry("gfx1030", "denormals", [x.to_bits(), 0, 3, 0]), [unfused, halves, 6, 0]);
}

#[test]
fn neighbours_in_a_buffer_merge_though_their_indices_wrap() {
    let arguments = [buffer(&[1, 2, 12, 17, 10, 20, 30, 5]), value(&[u32::MAX])];
    assert_eq!(words(&dispatch(&compile(NEIGHBOURS, |_| {}), 1, arguments)[0]), [16, 32, 12, 17, 16, 65, 30, 5]);
    let assembly = String::from_utf8(compile(NEIGHBOURS, |options| options.emit = Emit::Assembly).bytes).unwrap();
    assert_eq!(assembly.matches("global_load").count(), 1, "{assembly}");
}

#[test]
fn far_points_have_their_angles_and_device_addresses_take_negative_indices() {
    let points = [[1e38f32, 1e38], [3e38, -1e38], [-2e38, -2e38], [2.0, 1.0]];
    let middle = Argument::unbound_address(0) + 12;
    for level in [Level::O0, Level::O2] {
        let arguments = [
            Argument::Buffer(float_bytes(points.as_flattened())),
            value(&[middle as u32, (middle >> 32) as u32, -1i32 as u32]),
            Argument::Unbound(word_bytes(&[5, 6, 7, 8])),
        ];
        let [angles, _, numbers] = dispatch(&compile(EXTREMES, |options| options.level = level), 1, arguments);
        for ([x, y], got) in points.into_iter().zip(floats(&angles).into_iter().step_by(2)) {
            assert!((got - y.atan2(x)).abs() < 2e-6, "{level:?}: atan({y}, {x}) is not {got}");
        }
        let Argument::Unbound(numbers) = &numbers else { panic!("a buffer stays one") };
        assert_eq!(to_words(numbers), [5, 6, 6, 8], "{level:?}");
    }
}
