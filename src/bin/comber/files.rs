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
    if !is_standard_stream(path) {
        return read_file(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes).map_err(|error| cannot("read", &input_name(path), &error))
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    fs::read(path).map_err(|error| cannot("read", &path.display(), &error))
}

pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| cannot("create", &folder.display(), &error))
}

/// Makes any folder that is missing. Where the file system allows, not even a kill leaves a draft behind.
pub fn write_in_folders(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let attempt = || {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if let Some(file) = replaceable_file(path)?
            && crate::linux::write_unnamed_then_link(&file, bytes).is_ok()
        {
            return Ok(());
        }
        write_file(path, bytes)
    };
    let written = match attempt() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            make_folder(path.parent().unwrap_or(path))?;
            attempt()
        }
        other => other,
    };
    written.map_err(|error| cannot("write", &path.display(), &error))
}

fn cannot(verb: &str, name: &dyn std::fmt::Display, error: &io::Error) -> Failure {
    Failure::refused(format!("cannot {verb} {name}: {error}"))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let written = if is_standard_stream(path) {
        let mut stream = io::stdout().lock();
        stream.write_all(bytes).and_then(|()| stream.flush())
    } else {
        write_file(path, bytes)
    };
    match written {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.map_err(|error| cannot("write", &path.display(), &error)),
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
    let has_one_name = || input.file_name() == output.file_name() || input.is_symlink() || output.is_symlink();
    let may_be_same = !is_standard_stream(input) && output.is_file() && has_one_name();
    if may_be_same && input.canonicalize().ok() == output.canonicalize().ok() {
        return Err(Failure::wrong_call(format!("the output would overwrite the input {}", input.display())));
    }
    Ok(())
}
