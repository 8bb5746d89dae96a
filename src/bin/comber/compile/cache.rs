//! `--cache`: a folder of results, each in a file that is named by the digest of its input and recipe.
//!
//! A file is a header, a checksum, one line of JSON for the kernels, and the output. Files appear whole, so any number
//! of processes may share the folder, and any of them may be deleted at any time. One that is damaged is a miss,
//! and one that cannot be written is only missed later.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use serde_json::Value;

use super::digest::digest;
use crate::failure::diagnose;
use crate::files;

/// The stored format's version is part of it.
const HEADER: &[u8] = b"comber cache, format 1\n";

pub struct Cache {
    folder: PathBuf,
    warning: Once,
}

impl Cache {
    /// The folder is made along with its first entry.
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), warning: Once::new() }
    }

    /// The output, and its kernels.
    pub fn get(&self, key: u128) -> Option<(Vec<u8>, Vec<Value>)> {
        let file = fs::read(self.path(key)).ok()?;
        let (checksum, contents) = file.strip_prefix(HEADER)?.split_first_chunk()?;
        let line_end = contents.iter().position(|&byte| byte == b'\n').filter(|_| *checksum == seal(key, contents))?;
        Some((contents[line_end + 1..].to_vec(), serde_json::from_slice(&contents[..line_end]).ok()?))
    }

    pub fn put(&self, key: u128, output: &[u8], kernels: &[Value]) {
        let contents = [Value::from(kernels).to_string().as_bytes(), b"\n", output].concat();
        let entry = [HEADER, &seal(key, &contents), &contents].concat();
        if let Err(failure) = files::write_in_folders(&self.path(key), &entry) {
            self.warning.call_once(|| diagnose(&format!("warning: a result is not cached: {}\n", failure.message)));
        }
    }

    fn path(&self, key: u128) -> PathBuf {
        let name = format!("{key:032x}");
        self.folder.join(&name[..2]).join(&name[2..])
    }
}

fn seal(key: u128, contents: &[u8]) -> [u8; 16] {
    digest(&[&key.to_le_bytes(), contents]).to_le_bytes()
}
