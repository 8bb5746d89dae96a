//! `--cache`: a folder of results, each in a file that is named by the digest of its input and recipe.
//!
//! A file is a header, a checksum, one line of JSON for the kernels, and the output. Files appear whole, so any number
//! of processes may share the folder, and any of them may be deleted at any time. One that is damaged is a miss.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::digest::digest;
use crate::failure::Failure;
use crate::files;

/// The stored format's version is part of it.
const HEADER: &[u8] = b"comber cache, format 1\n";

pub struct Cache(PathBuf);

impl Cache {
    pub fn open(folder: &Path) -> Result<Self, Failure> {
        files::make_folder(folder).map(|()| Self(folder.into()))
    }

    /// The output, and its kernels.
    pub fn get(&self, key: u128) -> Option<(Vec<u8>, Vec<Value>)> {
        let file = fs::read(self.path(key)).ok()?;
        let (checksum, contents) = file.strip_prefix(HEADER)?.split_first_chunk()?;
        let line_end = contents.iter().position(|&byte| byte == b'\n').filter(|_| *checksum == seal(key, contents))?;
        Some((contents[line_end + 1..].to_vec(), serde_json::from_slice(&contents[..line_end]).ok()?))
    }

    pub fn put(&self, key: u128, output: &[u8], kernels: &[Value]) -> Result<(), Failure> {
        let contents = [Value::from(kernels).to_string().as_bytes(), b"\n", output].concat();
        files::write_in_folders(&self.path(key), &[HEADER, &seal(key, &contents), &contents].concat())
    }

    fn path(&self, key: u128) -> PathBuf {
        let name = format!("{key:032x}");
        self.0.join(&name[..2]).join(&name[2..])
    }
}

fn seal(key: u128, contents: &[u8]) -> [u8; 16] {
    digest(&[&key.to_le_bytes(), contents]).to_le_bytes()
}
