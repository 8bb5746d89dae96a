//! Finds a batch's inputs in files, folders and a list on standard input, and names their outputs.
//!
//! Jobs are sorted by output. Two that would collide are then neighbours, and the shards of one batch add up to
//! exactly the batch in whatever order each machine lists its folders.

use std::fs;
use std::io::{self, BufRead};
use std::path::{Component, Path, PathBuf};

use super::sorter::Sorter;
use crate::failure::Failure;
use crate::files;

/// The files that are taken from a folder. One that is named by itself may end in anything.
const INPUT_EXTENSIONS: &[&str] = &["ll", "bc", "spv"];
/// Parts a job's output from its input in a record. No path holds it.
const SEPARATOR: u8 = 0;

pub struct Job {
    pub input: PathBuf,
    /// The output's path below its folder.
    pub name: PathBuf,
}

pub struct Jobs {
    records: Sorter,
    extension: &'static str,
    pub count: usize,
}

impl Jobs {
    /// Each job has an output in every one of `folders`, which are in `out_dir`.
    pub fn find(
        inputs: &[PathBuf],
        out_dir: &Path,
        folders: &[PathBuf],
        extension: &'static str,
    ) -> Result<Self, Failure> {
        let mut jobs = Self { records: Sorter::default(), extension, count: 0 };
        for input in inputs {
            let added = if files::is_standard_stream(input) {
                jobs.add_list(io::stdin().lock())
            } else if input.is_dir() {
                jobs.add_folder(input, out_dir)
            } else {
                jobs.add(input, input.file_name().map_or(input, Path::new))
            };
            added.map_err(|error| Failure::refused(format!("cannot list {}: {error}", files::input_name(input))))?;
        }
        if jobs.count == 0 {
            return Err(Failure::refused(format!("found no file that ends in .{}", INPUT_EXTENSIONS.join(", ."))));
        }
        jobs.check_outputs(folders)?;
        Ok(jobs)
    }

    pub fn iter(&mut self) -> impl Iterator<Item = Result<Job, Failure>> + Send {
        self.records.sorted().map(|record| {
            let record =
                record.map_err(|error| Failure::refused(format!("cannot keep the list of inputs: {error}")))?;
            let end = record.iter().position(|&byte| byte == SEPARATOR).expect("`add` wrote one");
            Ok(Job { name: path_from(&record[..end]), input: path_from(&record[end + 1..]) })
        })
    }

    fn add(&mut self, input: &Path, name: &Path) -> io::Result<()> {
        self.count += 1;
        let name = name.with_extension(self.extension);
        let [name, input] = [&name, input].map(|path| path.as_os_str().as_encoded_bytes());
        self.records.push([name, &[SEPARATOR], input].concat())
    }

    /// Each file ends in a newline or a NUL. Its output has the same path, less any root, `.` and `..`.
    fn add_list(&mut self, list: impl BufRead) -> io::Result<()> {
        let mut line = Vec::new();
        for byte in list.bytes().chain([Ok(b'\n')]) {
            match byte? {
                b'\r' | b'\n' | 0 if line.is_empty() => {}
                b'\r' | b'\n' | 0 => {
                    let input = path_from(&std::mem::take(&mut line));
                    let name: PathBuf =
                        input.components().filter(|part| matches!(part, Component::Normal(_))).collect();
                    self.add(&input, &name)?;
                }
                other => line.push(other),
            }
        }
        Ok(())
    }

    /// Links to folders are not followed, and earlier output inside `root` is not input.
    fn add_folder(&mut self, root: &Path, out_dir: &Path) -> io::Result<()> {
        let out_dir = out_dir.canonicalize().ok();
        let mut open_folders = vec![(PathBuf::new(), fs::read_dir(root)?)];
        while let Some((folder, entries)) = open_folders.last_mut() {
            let Some(entry) = entries.next().transpose()? else {
                open_folders.pop();
                continue;
            };
            let (path, name) = (entry.path(), folder.join(entry.file_name()));
            let kind = entry.file_type()?;
            if kind.is_dir() {
                match fs::read_dir(&path) {
                    Ok(_) if out_dir.is_some() && path.canonicalize().ok() == out_dir => {}
                    Ok(entries) => open_folders.push((name, entries)),
                    // As a job it fails with the same error, and the rest go on.
                    Err(_) => self.add(&path, &name.join("*"))?,
                }
            } else if name.extension().is_some_and(|ending| INPUT_EXTENSIONS.iter().any(|known| ending == *known))
                && (kind.is_file() || !is_special(&path))
            {
                self.add(&path, &name)?;
            }
        }
        Ok(())
    }

    fn check_outputs(&mut self, folders: &[PathBuf]) -> Result<(), Failure> {
        let mut previous: Option<Job> = None;
        for job in self.iter() {
            let job = job?;
            folders.iter().try_for_each(|folder| files::check_distinct(&job.input, &folder.join(&job.name)))?;
            if let Some(earlier) = previous.filter(|earlier| earlier.name == job.name) {
                let output = folders[0].join(&job.name);
                let [first, second, output] = [&earlier.input, &job.input, &output].map(|path| path.display());
                return Err(Failure::wrong_call(format!("{first} and {second} would both become {output}")));
            }
            previous = Some(job);
        }
        Ok(())
    }
}

/// Whether a path leads to something other than a file, such as a pipe, which could be read for ever.
fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
