//! Storage and sampled images.

use comber::emulator::{Edge, Filter, Image, ImageShape, Sampler};

use super::*;

fn image(format: &str, shape: ImageShape, size: [u32; 3], levels: u32, texels: &[u8]) -> Argument {
    let mut image = Image::new(format, shape, size, levels).unwrap();
    image.set_texels(texels).unwrap();
    Argument::Image(image)
}

fn texels(argument: &Argument) -> Vec<u8> {
    let Argument::Image(image) = argument else { panic!("an image stays one") };
    image.texels()
}

#[test]
fn images_are_read_written_measured_and_filtered() {
    let sampler = || Argument::Buffer(Sampler::new(Filter::Linear, Edge::Repeat).descriptor());
    let ramp = float_bytes(&[0.0, 1.0, 2.0, 3.0, 10.0, 11.0, 12.0, 13.0, 100.0, 200.0]);
    for chip in ["gfx1030", "gfx1100"] {
        let arguments = [
            buffer(&[0; 36]),
            image("r32f", ImageShape::D2, [4, 2, 1], 2, &ramp),
            sampler(),
            // The shader's second row lies outside it.
            image("rgba8", ImageShape::D2, [2, 1, 1], 1, &[1, 2, 3, 4, 5, 6, 7, 8]),
            image("r32ui", ImageShape::D2Array, [1, 1, 2], 1, &word_bytes(&[1, 2])),
            image("r16f", ImageShape::D1, [3, 1, 1], 1, &[0, 0x3c, 0, 0, 0, 0x40]),
            image("r16f", ImageShape::D1, [2, 1, 1], 1, &[0, 0xc2, 0, 0x44]),
            image("r32f", ImageShape::Cube, [1, 1, 6], 1, &float_bytes(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0])),
            sampler(),
            image("r32f", ImageShape::D2, [2, 2, 1], 1, &float_bytes(&[0.1, 0.9, 0.9, 0.9])),
            sampler(),
        ];
        let after = dispatch(&compile(IMAGES, |options| options.chip = Some(chip.into())), 1, arguments);
        let results = floats(&after[0]);
        let expected = [
            [5.5, 0.0, 0.0, 1.0],
            [11.0, 12.0, 2.0, 1.0],
            [2.0, 1.0, 2.0, 2.0],
            [200.0, 13.0, 52.75, 100.0],
            [3.0, 4.0, 0.75, 0.0],
        ];
        assert_eq!(results[..20], expected.concat(), "{chip}");
        assert_eq!(results[32..], [1.0, -3.0, 2.0, 0.0], "{chip}");
        assert_eq!(texels(&after[3]), [2, 1, 128, 255, 6, 5, 128, 255], "{chip}");
        assert_eq!(to_words(&texels(&after[4])), [5, 42], "{chip}");
    }
}

/// The emulator has no caches, so only the instructions can show this.
#[test]
fn coherent_images_reach_past_the_caches_of_each_chip() {
    for (chip, on_loads, on_stores) in
        [("gfx1030", " glc dlc", ""), ("gfx1200", " scope:SCOPE_DEV", " scope:SCOPE_DEV")]
    {
        let output =
            compile(COHERENT, |options| (options.chip, options.emit) = (Some(chip.into()), comber::Emit::Assembly));
        let assembly = String::from_utf8(output.bytes).unwrap();
        for (name, policy) in [
            ("image_load", on_loads),
            ("buffer_load", on_loads),
            ("image_store", on_stores),
            ("buffer_store", on_stores),
        ] {
            let line = assembly.lines().find(|line| line.trim_start().starts_with(name)).unwrap();
            assert!(line.ends_with(policy), "{chip}: {line}");
        }
    }
}
