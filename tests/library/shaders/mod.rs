//! SPIR-V compute shaders, run in the emulator. `sources/assemble` makes the modules.

mod images;
mod interface;
mod malformed;
mod operations;
mod subgroups;

use comber::emulator::{Argument, CodeObject, Launch};
use comber::{Options, Output};

use crate::harness::compiler;

const BLUR: &[u8] = include_bytes!("../../../examples/blur.spv");
const BOUNDS: &[u8] = include_bytes!("sources/bounds.spv");
const CHOICE: &[u8] = include_bytes!("sources/choice.spv");
const COHERENT: &[u8] = include_bytes!("sources/coherent.spv");
const ENTRIES: &[u8] = include_bytes!("sources/entries.spv");
const EXTREMES: &[u8] = include_bytes!("sources/extremes.spv");
const FLOW: &[u8] = include_bytes!("sources/flow.spv");
const IMAGES: &[u8] = include_bytes!("sources/images.spv");
const LARGE_COPY: &[u8] = include_bytes!("sources/large_copy.spv");
const LAYOUT: &[u8] = include_bytes!("sources/layout.spv");
const MATH: &[u8] = include_bytes!("sources/math.spv");
const NEIGHBOURS: &[u8] = include_bytes!("sources/neighbours.spv");
const SUBGROUPS: &[u8] = include_bytes!("sources/subgroups.spv");
const TURNS: &[u8] = include_bytes!("sources/turns.spv");
const WIDE_INDICES: &[u8] = include_bytes!("sources/wide_indices.spv");

fn compile(module: &[u8], choose: impl FnOnce(&mut Options)) -> Output {
    let mut compiler = compiler(|options| {
        options.verify = true;
        choose(options);
    });
    compiler.compile("shader.spv", module).unwrap()
}

fn dispatch<const N: usize>(shader: &Output, groups: u32, mut arguments: [Argument; N]) -> [Argument; N] {
    let reflection = shader.reflection.as_ref().unwrap();
    let [width, height, depth] = reflection.workgroup_size;
    let launch = Launch::new([groups * width, height, depth], reflection.workgroup_size);
    CodeObject::load(&shader.bytes).unwrap().run(&reflection.entry_point, &launch, &mut arguments).unwrap();
    arguments
}

fn word_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn float_bytes(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

fn buffer(words: &[u32]) -> Argument {
    Argument::Buffer(word_bytes(words))
}

fn value(words: &[u32]) -> Argument {
    Argument::Value(word_bytes(words))
}

fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn words(argument: &Argument) -> Vec<u32> {
    let Argument::Buffer(bytes) = argument else { panic!("a buffer stays one") };
    to_words(bytes)
}

fn floats(argument: &Argument) -> Vec<f32> {
    words(argument).into_iter().map(f32::from_bits).collect()
}
