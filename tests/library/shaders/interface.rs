//! Arguments, layouts, reflection, specialisation, entry points and bounds.

use comber::reflection::ArgumentKind::*;
use comber::{Constant, ErrorKind};

use super::*;

#[test]
fn arguments_follow_sets_and_bindings_then_push_constants_then_sizes() {
    let shader = compile(LAYOUT, |_| {});
    let arguments = &shader.reflection.as_ref().unwrap().arguments;
    let described: Vec<_> = arguments.iter().map(|it| (it.kind, it.binding, it.is_writable)).collect();
    let [results, mixed, camera] = [(0, 2), (0, 5), (1, 0)].map(Some);
    let addresses = [(StorageBuffer, results, true), (StorageBuffer, mixed, false), (UniformBuffer, camera, false)];
    let sizes = [results, mixed, camera].map(|binding| (BufferSize, binding, false));
    assert_eq!(described, [&addresses[..], &[(PushConstants, None, false)], &sizes].concat());

    let in_metadata = shader.kernels[0].arguments.iter().map(|it| (it.offset, it.size));
    assert!(in_metadata.take(arguments.len()).eq(arguments.iter().map(|it| (it.offset, it.size))));
    let members: Vec<_> = arguments[2].members.iter().map(|it| (&*it.name, it.offset, it.size, it.stride)).collect();
    assert_eq!(members, [("rows", 0, 48, 16), ("columns", 48, 32, 16), ("spaced", 80, 48, 16)]);
}

#[test]
fn layout_decorations_say_where_each_scalar_lies() {
    // Each float of the uniform block is its own index.
    let camera = float_bytes(&std::array::from_fn::<_, 32, _>(|index| index as f32));
    let mut mixed = vec![0; 32];
    mixed[10..19].copy_from_slice(&[0xfd, 0, 0x34, 0x12, 0x00, 0x3e, 7, 8, 9]);
    mixed[24..].copy_from_slice(&(11u64 << 33).to_le_bytes());
    let [results, ..] = dispatch(
        &compile(LAYOUT, |_| {}),
        1,
        [
            buffer(&[0; 12]),
            Argument::Buffer(mixed),
            Argument::Buffer(camera),
            value(&[1, 2]),
            value(&[48]),
            value(&[32]),
            value(&[128]),
        ],
    );
    assert_eq!(floats(&results), [100.0, 504.0, 908.0, 9.0, 16.0, 28.0, -3.0, 4660.0, 1.5, 9.0, 11.0, 12.0]);
}

#[test]
fn constants_are_set_by_id_or_by_name_and_may_size_the_group() {
    let mut compiler = compiler(|options| options.constants = vec![("0".into(), 8.into()), ("77".into(), 1.into())]);
    let blur = compiler.read("blur.spv", BLUR).unwrap();
    for (constants, expected) in [
        (&[][..], [0.0, 0.0, 5.0, 5.0, 5.0, 0.0]),
        (&[("RADIUS", Constant::from(2))], [0.0, 3.0, 3.0, 3.0, 3.0, 3.0]),
        (&[("RADIUS", 2.into()), ("1", vec![0; 4].into())], [0.0, 0.0, 0.0, 15.0, 0.0, 0.0]),
    ] {
        let shader = compiler.compile_module(&blur, constants).unwrap();
        assert_eq!(shader.reflection.as_ref().unwrap().workgroup_size, [8, 1, 1]);
        let spike = Argument::Buffer(float_bytes(&[0.0, 0.0, 0.0, 15.0, 0.0, 0.0]));
        assert_eq!(floats(&dispatch(&shader, 1, [spike, buffer(&[0; 6]), value(&[6])])[1]), expected);
    }
    for (constant, kind, reason) in [
        (("RADIO", Constant::from(2)), ErrorKind::Options, "no specialisation constant is named 'RADIO'"),
        (("1", 2.5.into()), ErrorKind::Input, "does not fit"),
        (("1", vec![2, 0].into()), ErrorKind::Input, "1 is of type i32, and cannot be 2 bytes"),
        (("1", vec![2, 0, 0, 0, 1, 0, 0, 0].into()), ErrorKind::Input, "cannot be 8 bytes"),
        (("1", Constant::Bytes(Vec::new())), ErrorKind::Input, "cannot be 0 bytes"),
        (("0", 2000.into()), ErrorKind::Input, "1 to 1024 invocations"),
    ] {
        let error = compiler.compile_module(&blur, &[constant]).unwrap_err();
        assert!(error.kind() == kind && error.message().contains(reason), "{error}");
    }
}

#[test]
fn a_boolean_constant_has_one_byte_or_four() {
    for (bytes, expected) in [(vec![1], 7), (vec![0], 3), (vec![0, 0, 0, 1], 7), (vec![0; 4], 3)] {
        let shader = compile(CHOICE, |options| options.constants = vec![("0".into(), Constant::Bytes(bytes))]);
        assert_eq!(words(&dispatch(&shader, 1, [buffer(&[0])])[0]), [expected]);
    }
    let mut compiler = compiler(|options| options.constants = vec![("0".into(), Constant::Bytes(vec![1, 0]))]);
    let error = compiler.compile("choice.spv", CHOICE).unwrap_err();
    assert!(error.message().contains("cannot be 2 bytes"), "{error}");
}

#[test]
fn an_entry_point_must_be_chosen_and_must_be_a_compute_shader() {
    for (entry, reason) in [
        (None, r#"choose one of the entry points "integers", "floats", "denormals""#),
        (Some("paint"), "the execution model Fragment"),
        (Some("main"), r#"there is no entry point "main""#),
    ] {
        let error = compiler(|options| options.entry_point = entry.map(Into::into)).compile("a", ENTRIES).unwrap_err();
        assert!(error.message().contains(reason), "{error}");
    }
}

#[test]
fn robust_access_reads_zeros_and_drops_writes_beyond_a_buffer() {
    let shader = compile(BOUNDS, |options| options.robust_buffer_access = true);
    // The second buffer is longer than the size that is passed for it.
    let [results, numbers, ..] =
        dispatch(&shader, 1, [buffer(&[1; 4]), buffer(&[5, 6, 7, 8]), value(&[16]), value(&[8])]);
    assert_eq!((words(&results), words(&numbers)), (vec![505, 606, 0, 0], vec![6, 7, 7, 8]));
}

#[test]
fn robust_access_checks_all_64_bits_of_an_index() {
    let shader = compile(WIDE_INDICES, |options| options.robust_buffer_access = true);
    for (index, expected) in [([2, 0], [0, 0, 0, 7]), ([2, 1], [0; 4]), ([2, 1 << 30], [0; 4]), ([u32::MAX; 2], [0; 4])]
    {
        let [numbers, ..] = dispatch(&shader, 1, [buffer(&[0; 4]), value(&index), value(&[16])]);
        assert_eq!(words(&numbers), expected, "{index:?}");
    }
}

#[test]
fn robust_access_takes_a_large_value_whole_or_not_at_all() {
    let shader = compile(LARGE_COPY, |options| options.robust_buffer_access = true);
    let source: Vec<u32> = (1..=140).collect();
    for (readable, writable, rest) in [(560, 560, &source[70..]), (556, 560, &[0; 70]), (560, 556, &[9; 70])] {
        let arguments = [buffer(&source), buffer(&[9; 140]), value(&[readable]), value(&[writable])];
        let [_, copies, ..] = dispatch(&shader, 1, arguments);
        assert_eq!(words(&copies), [&source[..70], rest].concat());
    }
}

#[test]
fn both_byte_orders_give_the_same_code() {
    let swapped: Vec<u8> = to_words(BLUR).iter().flat_map(|word| word.to_be_bytes()).collect();
    assert_eq!(compile(&swapped, |_| {}).bytes, compile(BLUR, |_| {}).bytes);
}
