//! The forms of `--arg` that describe an image or a sampler.

use comber::emulator::{Edge, Filter, Image, ImageShape, Sampler};

/// Reads `FORMAT:SHAPE:SIZE[/LEVELS]:`, and gives what follows it too.
pub fn parse_image(text: &str) -> Result<(Image, &str), String> {
    let [format, shape, size, contents] = text.splitn(4, ':').collect::<Vec<_>>()[..] else {
        return Err("expected image:FORMAT:SHAPE:SIZE:BUFFER, as in image:rgba8:2d:4x4:u8[64]".into());
    };
    let (shape, axes): (_, &[usize]) = match shape {
        "1d" => (ImageShape::D1, &[0]),
        "2d" => (ImageShape::D2, &[0, 1]),
        "3d" => (ImageShape::D3, &[0, 1, 2]),
        "cube" => (ImageShape::Cube, &[0, 1, 2]),
        "1darray" => (ImageShape::D1Array, &[0, 2]),
        "2darray" => (ImageShape::D2Array, &[0, 1, 2]),
        _ => return Err("the shapes are 1d, 2d, 3d, cube, 1darray and 2darray".into()),
    };
    let (sides, levels) = size.split_once('/').unwrap_or((size, "1"));
    let sides: Option<Vec<u32>> = sides.split('x').map(|side| side.parse().ok()).collect();
    let (Some(sides), Ok(levels)) = (sides.filter(|sides| sides.len() == axes.len()), levels.parse()) else {
        return Err(format!("`{size}` is no size of {} numbers joined by x", axes.len()));
    };
    let mut size = [1; 3];
    axes.iter().zip(sides).for_each(|(&axis, side)| size[axis] = side);
    Ok((Image::new(format, shape, size, levels).map_err(|fault| fault.to_string())?, contents))
}

/// Reads `FILTER:EDGE`.
pub fn parse_sampler(text: &str) -> Result<Sampler, &'static str> {
    let (filter, edge) = text.split_once(':').unwrap_or((text, "clamp"));
    let filter = match filter {
        "nearest" => Filter::Nearest,
        "linear" => Filter::Linear,
        _ => return Err("the filters are nearest and linear"),
    };
    let edge = match edge {
        "clamp" => Edge::Clamp,
        "repeat" => Edge::Repeat,
        "mirror" => Edge::Mirror,
        "border" => Edge::Border,
        _ => return Err("the edges are clamp, repeat, mirror and border"),
    };
    Ok(Sampler::new(filter, edge))
}
