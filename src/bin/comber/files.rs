//! Reads inputs and writes outputs, with `-` for the standard streams.
//!
//! An output file appears whole or not at all: it is written beside its place and then renamed. A device or a pipe
//! cannot be replaced that way, and is written directly.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::failure::Failure;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What stands for an input in messages.
pub fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let read_standard_input = || {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_standard_stream(path) { read_standard_input() } else { fs::read(path) };
    bytes.map_err(|error| Failure::refused(format!("cannot read {}: {error}", input_name(path))))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = if is_standard_stream(path) {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else {
        write_file(path, bytes)
    };
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(|error| Failure::refused(format!("cannot write {}: {error}", path.display()))),
    }
}

fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match replaceable_file(path)? {
        Some(file) => replace(&file, bytes),
        None => fs::OpenOptions::new().append(true).open(path)?.write_all(bytes),
    }
}

/// The regular file, present or not, that `path` leads to; `None` for a device, a pipe or an open descriptor.
fn replaceable_file(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::symlink_metadata(&path) {
            Ok(entry) if entry.is_symlink() => {
                let folder = path.parent().unwrap_or(Path::new(""));
                // `/dev/stdout` and its kin lead here. Whoever opened the descriptor expects that very file to grow.
                if folder.canonicalize().is_ok_and(|folder| folder.starts_with("/proc")) {
                    return Ok(None);
                }
                path = folder.join(fs::read_link(&path)?);
            }
            Ok(entry) if !entry.is_file() => return Ok(None),
            _ => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = path.with_file_name(format!(".comber-{}-{number}.tmp", std::process::id()));
    let written = fs::File::create_new(&draft)?.write_all(bytes);
    written.and_then(|()| put_in_place(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn put_in_place(draft: &Path, path: &Path) -> io::Result<()> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if crate::linux::exchange_files(draft, path) {
        return fs::remove_file(draft);
    }
    fs::rename(draft, path)
}

/// A slip in a command must not cost the user their source.
pub fn check_distinct(input: &Path, output: &Path) -> Result<(), Failure> {
    let may_be_same = input.file_name() == output.file_name() && !is_standard_stream(input) && output.is_file();
    if may_be_same && input.canonicalize().ok() == output.canonicalize().ok() {
        return Err(Failure::wrong_call(format!("the output would overwrite the input {}", input.display())));
    }
    Ok(())
}
