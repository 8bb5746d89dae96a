//! The tree that the metadata is, and its two spellings: MessagePack in a note, YAML in assembly.

use std::fmt::{self, Write};

use rmp::Marker;
use rmp::encode::{self, ByteBuf};

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Number(u32),
    /// Any number of a front end's that fits in 64 bits, with a sign or without.
    Integer(i128),
    Flag(bool),
    /// One of the format's own words, which YAML cannot take for anything else.
    Word(&'a str),
    /// Any text from the input.
    Text(&'a str),
    List(&'a [Node<'a>]),
    /// In the order of the keys.
    Map(&'a [(&'static str, Node<'a>)]),
    /// A map whose keys are numbers or text from the input.
    Table(&'a [(Node<'a>, Node<'a>)]),
}

impl Node<'_> {
    pub fn encode(&self, out: &mut ByteBuf) {
        // Writing to memory cannot fail.
        match *self {
            Self::Number(number) => drop(encode::write_uint(out, number.into())),
            Self::Integer(number @ ..0) => drop(encode::write_sint(out, number as i64)),
            Self::Integer(number) => drop(encode::write_uint(out, number as u64)),
            Self::Flag(flag) => drop(encode::write_bool(out, flag)),
            Self::Word(text) | Self::Text(text) => encode_text(text, out),
            Self::List(items) => {
                let _ = encode::write_array_len(out, items.len() as u32);
                items.iter().for_each(|item| item.encode(out));
            }
            Self::Map(entries) => {
                let _ = encode::write_map_len(out, entries.len() as u32);
                for (key, value) in entries {
                    encode_text(key, out);
                    match *value {
                        Self::Word(text) | Self::Text(text) => encode_text(text, out),
                        _ => value.encode(out),
                    }
                }
            }
            Self::Table(entries) => {
                let _ = encode::write_map_len(out, entries.len() as u32);
                entries.iter().flat_map(|(key, value)| [key, value]).for_each(|node| node.encode(out));
            }
        }
    }

    /// Continues the current line, and indents any further ones by `indent`.
    pub fn print(&self, indent: usize, out: &mut String) -> fmt::Result {
        let start_line =
            |index: usize, out: &mut String| if index == 0 { Ok(()) } else { write!(out, "{:indent$}", "") };
        match *self {
            Self::Number(number) => writeln!(out, "{number}"),
            Self::Integer(number) => writeln!(out, "{number}"),
            Self::Flag(flag) => writeln!(out, "{flag}"),
            Self::Word(word) => writeln!(out, "{word}"),
            Self::Text(text) => print_text(text, out),
            Self::List([]) => writeln!(out, "[]"),
            Self::List(items) => items.iter().enumerate().try_for_each(|(index, item)| {
                start_line(index, out)?;
                out.push_str("- ");
                item.print(indent + 2, out)
            }),
            Self::Map(entries) => entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                start_line(index, out)?;
                out.push_str(key);
                value.print_after_key(indent, out)
            }),
            Self::Table([]) => writeln!(out, "{{}}"),
            Self::Table(entries) => entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                start_line(index, out)?;
                key.print(indent, out)?;
                out.pop();
                value.print_after_key(indent, out)
            }),
        }
    }

    fn print_after_key(&self, indent: usize, out: &mut String) -> fmt::Result {
        match self {
            Self::List([_, ..]) | Self::Map(_) | Self::Table([_, ..]) => write!(out, ":\n{:indent$}  ", "")?,
            _ => out.push_str(": "),
        }
        self.print(indent + 2, out)
    }
}

/// Nearly every text is short enough to have its length in its marker.
#[inline(always)]
fn encode_text(text: &str, out: &mut ByteBuf) {
    const LONGEST_FIXSTR: usize = 31;
    if text.len() > LONGEST_FIXSTR {
        // Writing to memory cannot fail.
        let _ = encode::write_str(out, text);
        return;
    }
    let bytes = out.as_mut_vec();
    bytes.push(Marker::FixStr(text.len() as u8).to_u8());
    bytes.extend_from_slice(text.as_bytes());
}

/// Without the tag, LLVM reads even a quoted `"1"` or `"n"` as a number or a flag.
fn print_text(text: &str, out: &mut String) -> fmt::Result {
    out.push_str("!str \"");
    for character in text.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            ' '..='~' => out.push(character),
            _ => write!(out, "\\U{:08x}", u32::from(character))?,
        }
    }
    writeln!(out, "\"")
}
