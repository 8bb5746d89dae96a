//! Kernels that are built by calls compute what Rust computes, and misuse is an error.

use comber::builder::{Atomic, Axis, Binary, Compare, KernelBuilder, Type, Unary, Value};
use comber::{Emit, ErrorKind, Level, Library, Module};

use crate::harness::{compiler, run};

/// A kernel that replaces each `u32` of its buffer by what `body` makes of it.
fn mapping(body: impl FnOnce(&mut KernelBuilder, Value) -> Value) -> Result<Module, comber::Error> {
    let mut kernel = KernelBuilder::new("map", &[("data", Type::GLOBAL_POINTER)]);
    let (data, index) = (kernel.argument(0), kernel.global_id(Axis::X));
    let old = kernel.load(Type::U32, data, index);
    let new = body(&mut kernel, old);
    kernel.store(data, index, new);
    kernel.finish()
}

#[track_caller]
fn check(module: &Module, input: &[u32], expected: &[u32]) {
    for level in [Level::O0, Level::O2] {
        let output = compiler(|it| (it.level, it.verify) = (level, true)).compile_module(module, &[]).unwrap();
        assert_eq!(run(&output, input.len() as u32, input, &[]), expected, "{level:?}");
    }
}

#[test]
fn variables_follow_loops_and_branches_and_take_no_memory() {
    let module = mapping(|kernel, start| {
        let [zero, one, three] = [0, 1, 3].map(|number| kernel.constant(Type::U32, number));
        let (number, steps) = (kernel.variable(start), kernel.variable(zero));
        let goes_on = |kernel: &mut KernelBuilder| {
            let now = kernel.get(number);
            kernel.compare(Compare::Greater, now, one)
        };
        let is_zero = kernel.compare(Compare::Equal, start, zero);
        kernel.if_then(is_zero, KernelBuilder::ret);
        kernel.while_loop(goes_on, |kernel| {
            let (now, taken) = (kernel.get(number), kernel.get(steps));
            let (low_bit, taken) = (kernel.binary(Binary::And, now, one), kernel.add(taken, one));
            let is_odd = kernel.convert(low_bit, Type::BOOL);
            let (tripled, halved) = (kernel.mul(now, three), kernel.binary(Binary::Shr, now, one));
            let grown = kernel.add(tripled, one);
            kernel.if_else(is_odd, |kernel| kernel.set(number, grown), |kernel| kernel.set(number, halved));
            kernel.set(steps, taken);
        });
        kernel.get(steps)
    });
    let module = module.unwrap();
    check(&module, &[0, 1, 2, 3, 27], &[0, 0, 1, 7, 111]);
    let ir = compiler(|it| (it.level, it.emit) = (Level::O0, Emit::Ir)).compile_module(&module, &[]).unwrap().bytes;
    let ir = String::from_utf8(ir).unwrap();
    assert!(ir.contains(" = phi i32 ") && !ir.contains("alloca"), "{ir}");
}

#[test]
fn the_type_chooses_the_operation() {
    let as_float = |operation: fn(f32) -> f32| move |bits: u32| operation(f32::from_bits(bits)).to_bits();
    type Reference<'a> = &'a dyn Fn(u32) -> u32;
    let cases: [(Type, Binary, Reference<'_>); 9] = [
        (Type::U32, Binary::Div, &|x| x / 3),
        (Type::I32, Binary::Div, &|x| (x as i32 / 3) as u32),
        (Type::I32, Binary::Rem, &|x| (x as i32 % 3) as u32),
        (Type::U32, Binary::Shr, &|x| x >> 3),
        (Type::I32, Binary::Shr, &|x| (x as i32 >> 3) as u32),
        (Type::U32, Binary::Min, &|x| x.min(3)),
        (Type::I32, Binary::Max, &|x| (x as i32).max(3) as u32),
        (Type::F32, Binary::Div, &as_float(|x| x / 3.0)),
        (Type::F32, Binary::Min, &as_float(|x| x.min(3.0))),
    ];
    let input = [(-7.5f32).to_bits(), 100f32.to_bits(), 2];
    for (ty, operation, expected) in cases {
        let module = mapping(|kernel, bits| {
            let (left, right) = (kernel.bitcast(bits, ty), kernel.constant(ty, 3));
            kernel.binary(operation, left, right)
        });
        check(&module.unwrap(), &input, &input.map(expected));
    }
}

#[test]
fn conversions_and_vectors_keep_the_value() {
    let module = mapping(|kernel, word| {
        let byte = kernel.convert(word, Type::I8);
        let negated = kernel.unary(Unary::Neg, byte);
        let pair = kernel.vector(&[byte, negated]);
        let floats = [Type::F16, Type::BF16, Type::F64].iter().fold(pair, |it, ty| kernel.convert(it, ty.vector(2)));
        let (first, second) = (kernel.element(floats, 0), kernel.element(floats, 1));
        let size = kernel.unary(Unary::Abs, second);
        let result = kernel.fma(first, size, second);
        kernel.convert(result, Type::I32)
    });
    check(&module.unwrap(), &[5, 0x1fd], &[20, -6i32 as u32]);
}

#[test]
fn arrays_barriers_atomics_and_intrinsics_work_across_waves() {
    let module = mapping(|kernel, number| {
        let (shared, private) = (kernel.shared_array(Type::U32, 64), kernel.private_array(Type::U32, 64));
        let (item, last) = (kernel.local_id(Axis::X), kernel.constant(Type::U32, 63));
        let mirror = kernel.sub(last, item);
        kernel.store(shared, item, number);
        kernel.barrier();
        kernel.atomic(Atomic::Add, shared, mirror, item);
        kernel.barrier();
        let sum = kernel.load(Type::U32, shared, mirror);
        kernel.store(private, item, sum);
        let (sum, first) =
            (kernel.load(Type::U32, private, item), kernel.intrinsic("llvm.amdgcn.readfirstlane", Type::U32, &[item]));
        kernel.add(sum, first)
    });
    let input: Vec<_> = (0..64).map(|item| 100 * item).collect();
    check(&module.unwrap(), &input, &(0..64).map(|item| 100 * (63 - item) + item + item / 32 * 32).collect::<Vec<_>>());
}

#[test]
fn a_call_reaches_a_linked_library() {
    let module = mapping(|kernel, number| {
        let square = kernel.call("square", Type::U32, &[number]);
        kernel.call("square", Type::U32, &[square])
    });
    let library = Library::new("square.ll", &b"define i32 @square(i32 %x) { %y = mul i32 %x, %x\nret i32 %y }"[..]);
    let output = compiler(|options| options.libraries = vec![library]).compile_module(&module.unwrap(), &[]).unwrap();
    assert_eq!(run(&output, 2, &[2, 3], &[]), [16, 81]);
}

#[test]
fn misuse_is_an_error_at_the_callers_line() {
    type Body = fn(&mut KernelBuilder, Value) -> Value;
    let cases: [(Body, u32, &str); 10] = [
        (|kernel, _| kernel.argument(1), line!(), "no argument at this position"),
        (|kernel, _| kernel.constant(Type::U8, 256), line!(), "u8 cannot be 256"),
        (|kernel, it| kernel.unary(Unary::Sqrt, it), line!(), "u32 has no Sqrt"),
        (|kernel, it| kernel.fma(it, it, it), line!(), "`llvm.fma` cannot take (i32, i32, i32)"),
        (|kernel, it| kernel.load(Type::U32, it, it), line!(), "expected a pointer and an integer"),
        (|kernel, it| kernel.element(it, 0), line!(), "no such lane"),
        (|kernel, _| kernel.shared_array(Type::F32.vector(0), 1), line!(), "cannot hold a void value"),
        (|kernel, it| kernel.intrinsic("llvm.sin", Type::U32, &[it]), line!(), "`llvm.sin` returns"),
        (|kernel, it| (kernel.ret(), kernel.add(it, it)).1, line!(), "has already ended"),
        (|kernel, it| kernel.add(it, KernelBuilder::new("k", &[]).local_id(Axis::X)), line!(), "another builder"),
    ];
    for (body, line, message) in cases {
        let error = mapping(body).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.message().contains(message), "{error}");
        assert!(error.to_string().starts_with(&format!("{}:{line}:", file!())), "{error}");
    }
}

#[test]
fn a_variable_cannot_be_read_where_it_may_not_exist() {
    let outcome = mapping(|kernel, number| {
        let (mut inner, is_set) = (None, kernel.convert(number, Type::BOOL));
        kernel.if_then(is_set, |kernel| inner = Some(kernel.variable(number)));
        kernel.get(inner.unwrap())
    });
    assert!(outcome.unwrap_err().message().contains("not defined on every path"));
}

#[test]
fn a_block_that_is_reached_must_end() {
    let outcome = mapping(|kernel, number| {
        let (empty, rest, is_set) = (kernel.block(), kernel.block(), kernel.convert(number, Type::BOOL));
        kernel.branch(is_set, empty, rest);
        kernel.enter(rest);
        number
    });
    assert!(outcome.unwrap_err().message().contains("does not end in a terminator"));
}

#[test]
fn the_limits_of_text_hold_here_too() {
    fn nest(kernel: &mut KernelBuilder, condition: Value, depth: u32) {
        if depth > 0 {
            kernel.while_loop(|_| condition, |kernel| nest(kernel, condition, depth - 1));
        }
    }
    let mut kernel = KernelBuilder::new("deep", &[("again", Type::BOOL)]);
    let condition = kernel.argument(0);
    nest(&mut kernel, condition, 257);
    assert_eq!(kernel.finish().unwrap_err().message(), "'deep' has 257 loops inside one another; the limit is 256");
}

#[test]
fn a_product_fuses_with_a_sum_only_under_fast_math() {
    // The square is 1 + 2^-11 + 2^-24, and rounding it loses the last term.
    let (number, rounded_square) = (1.0 + 1.0 / 4096f32, 1.0 + 1.0 / 2048f32);
    for (is_on, expected) in [(false, 0.0), (true, f32::EPSILON / 2.0)] {
        let module = mapping(|kernel, bits| {
            kernel.set_fast_math(is_on);
            let (factor, subtrahend) = (kernel.bitcast(bits, Type::F32), kernel.constant(Type::F32, rounded_square));
            let square = kernel.mul(factor, factor);
            kernel.sub(square, subtrahend)
        });
        let output = compiler(|_| {}).compile_module(&module.unwrap(), &[]).unwrap();
        assert_eq!(run(&output, 1, &[number.to_bits()], &[]), [expected.to_bits()], "fast math: {is_on}");
    }
}

#[test]
fn a_required_size_of_work_group_needs_no_hidden_argument() {
    let storing_its_size = |size| {
        let mut kernel = KernelBuilder::new("k", &[("data", Type::GLOBAL_POINTER)]);
        kernel.require_work_group_size(size);
        let (data, index, width) = (kernel.argument(0), kernel.global_id(Axis::X), kernel.group_size(Axis::X));
        kernel.store(data, index, width);
        kernel.finish()
    };
    let output = compiler(|_| {}).compile_module(&storing_its_size([3, 1, 1]).unwrap(), &[]).unwrap();
    assert_eq!((run(&output, 3, &[0; 3], &[]), output.kernels[0].arguments.len()), (vec![3; 3], 1));
    for size in [[0, 1, 1], [64, 32, 1]] {
        assert!(storing_its_size(size).unwrap_err().message().contains("from 1 to 1024 work-items"), "{size:?}");
    }
}
