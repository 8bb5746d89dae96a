//! The forms that `--arg` takes.

use std::path::PathBuf;

use comber::emulator::{Argument, Image};

use super::element::Element;
use super::image::{parse_image, parse_sampler};
use crate::failure::Failure;
use crate::files;

pub const HELP: &str = "\
SPEC is one of:
  f32:1.5         a value; i32:1,2,3,4 is a vector
  f32[]:1,2,3     a buffer that holds these, printed after the run
  f32[64]         a buffer of zeros, printed after the run; f32[64]:1,2 repeats the values
  buf:PATH        a buffer that is loaded from the file and written back to it
  hex:BYTES       a value, as its little-endian bytes
  lds:N           N bytes of dynamic LDS; after the last argument, the launch's own
  null            a null pointer
  u32:1/f32:2     values one after another, as in a struct or a shader's push constants
  image:rgba8:2d:4x4:u8[64]
                  an image: its GLSL format, shape, size (4x4/3 has three levels), and a buffer of its texels
  sampler:linear:repeat
                  a sampler: nearest or linear, then clamp, repeat, mirror or border
  unbound:f32[64] after the last argument, a buffer that is reached only by its address
  addr:K          a value: the address of unbound buffer K, from 0
The types are i8 to i64, u8 to u64, f16, bf16, f32 and f64.";

const MAX_TYPED_BYTES: usize = 1 << 30;

#[derive(Clone)]
pub enum Spec {
    File(PathBuf),
    /// A buffer that is printed after the run.
    Typed(Element, Vec<u8>),
    Plain(Argument),
    /// The next two hold a file or a typed buffer.
    Image(Image, Box<Spec>),
    Unbound(Box<Spec>),
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (form, value) = text.split_once(':').map_or((text, None), |(form, value)| (form, Some(value)));
        if let Some((name, length)) = form.strip_suffix(']').and_then(|form| form.split_once('[')) {
            return typed_buffer(Element::named(name)?, length, value);
        }
        Ok(Self::Plain(match (form, value) {
            ("null", None) => Argument::Null,
            ("buf", Some(path)) => return Ok(Self::File(path.into())),
            ("image", Some(description)) => {
                let (image, contents) = parse_image(description)?;
                return Ok(Self::Image(image, Self::contents(contents)?));
            }
            ("unbound", Some(contents)) => return Self::contents(contents).map(Self::Unbound),
            ("sampler", Some(description)) => Argument::Buffer(parse_sampler(description)?.descriptor()),
            ("lds", Some(bytes)) => Argument::Lds(bytes.parse().map_err(|_| "expected a number of bytes")?),
            (_, Some(_)) => Argument::Value(text.split('/').map(value_bytes).collect::<Result<Vec<_>, _>>()?.concat()),
            (_, None) => return Err("expected a form such as i32:5, f32[64] or buf:PATH".into()),
        }))
    }

    fn contents(text: &str) -> Result<Box<Self>, String> {
        match Self::parse(text)? {
            buffer @ (Self::File(_) | Self::Typed(..)) => Ok(buffer.into()),
            _ => Err(format!("`{text}` is no buffer such as u8[64] or buf:PATH")),
        }
    }

    /// The part that says where the bytes come from and go to.
    pub fn storage(&self) -> &Self {
        match self {
            Self::Image(_, contents) | Self::Unbound(contents) => contents,
            _ => self,
        }
    }

    fn bytes(&self) -> Result<Vec<u8>, Failure> {
        match self.storage() {
            Self::File(path) => files::read(path),
            Self::Typed(_, bytes) => Ok(bytes.clone()),
            _ => Ok(Vec::new()),
        }
    }
}

fn value_bytes(text: &str) -> Result<Vec<u8>, String> {
    match text.split_once(':').ok_or("expected a value such as i32:5")? {
        ("hex", digits) => hex_bytes(digits).ok_or_else(|| "expected two hexadecimal digits for each byte".into()),
        ("addr", index) => {
            let index = index.parse().map_err(|_| "expected the number of an unbound buffer")?;
            Ok(Argument::unbound_address(index).to_le_bytes().into())
        }
        (name, values) => Element::named(name)?.parse_list(values),
    }
}

fn typed_buffer(element: Element, length: &str, values: Option<&str>) -> Result<Spec, String> {
    let given = element.parse_list(values.unwrap_or("0"))?;
    if length.is_empty() {
        return values.map(|_| Spec::Typed(element, given)).ok_or_else(|| "a buffer needs a length or values".into());
    }
    let bytes =
        length.parse::<usize>().map_err(|_| format!("`{length}` is no length"))?.saturating_mul(element.bytes());
    if bytes > MAX_TYPED_BYTES {
        return Err("a buffer of more than 1 GiB must come from a file".into());
    }
    if values.is_some() && given.len() > bytes {
        return Err(format!("there are more than {length} values"));
    }
    Ok(Spec::Typed(element, given.into_iter().cycle().take(bytes).collect()))
}

fn hex_bytes(digits: &str) -> Option<Vec<u8>> {
    let (pairs, []) = digits.as_bytes().as_chunks::<2>() else { return None };
    let nibble = |digit: u8| char::from(digit).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((nibble(high)? << 4 | nibble(low)?) as u8)).collect()
}

/// Reads the files. One that is named twice is one buffer.
pub fn arguments(specs: &[Spec]) -> Result<Vec<Argument>, Failure> {
    let identity = |spec: &Spec| match spec {
        Spec::File(path) => Some(path.canonicalize().unwrap_or_else(|_| path.clone())),
        _ => None,
    };
    let identities: Vec<_> = specs.iter().map(identity).collect();
    let argument = |(index, spec): (usize, &Spec)| match spec {
        Spec::File(path) => match identities[..index].iter().position(|earlier| *earlier == identities[index]) {
            Some(earlier) => Ok(Argument::SameBuffer(earlier)),
            None => files::read(path).map(Argument::Buffer),
        },
        Spec::Typed(_, bytes) => Ok(Argument::Buffer(bytes.clone())),
        Spec::Plain(argument) => Ok(argument.clone()),
        Spec::Unbound(_) => spec.bytes().map(Argument::Unbound),
        Spec::Image(image, _) => {
            let mut image = image.clone();
            image.set_texels(&spec.bytes()?)?;
            Ok(Argument::Image(image))
        }
    };
    specs.iter().enumerate().map(argument).collect()
}
