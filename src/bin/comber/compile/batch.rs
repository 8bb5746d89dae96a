//! `--out-dir`: finds a batch's inputs, and compiles them on several threads.
//!
//! Inputs are listed in sorted order, so the shards of one batch on different machines add up to exactly the batch.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

use comber::{Compiler, Options, Output};

use super::{Arguments, Job};
use crate::failure::Failure;
use crate::files;

/// The files that are taken from a folder. One that is named by itself may end in anything.
const INPUT_EXTENSIONS: &[&str] = &["ll", "bc", "spv"];

pub fn find_jobs(arguments: &Arguments, out_dir: &Path) -> Result<Vec<Job>, Failure> {
    let mut jobs = Vec::new();
    let mut add = |input: PathBuf, name: &Path| {
        jobs.push(Job { output: out_dir.join(name).with_extension(arguments.emit.extension()), input });
    };
    for input in &arguments.inputs {
        if files::is_standard_stream(input) {
            return Err(Failure::wrong_call("standard input has no name to give its output; use -o"));
        } else if input.is_dir() {
            let names = files_under(input, out_dir)
                .map_err(|error| Failure::refused(format!("cannot list {}: {error}", input.display())))?;
            names.iter().for_each(|name| add(input.join(name), name));
        } else {
            add(input.clone(), input.file_name().map_or(input, Path::new));
        }
    }
    if jobs.is_empty() {
        return Err(Failure::refused(format!("found no file that ends in .{}", INPUT_EXTENSIONS.join(", ."))));
    }
    check_outputs(&jobs)?;
    let (index, count) = arguments.shard.map_or((0, 1), |shard| (shard.index, shard.count));
    Ok(jobs.into_iter().skip(index).step_by(count).collect())
}

/// Relative to `root`. Links to folders are not followed, and earlier output inside `root` is not input.
fn files_under(root: &Path, out_dir: &Path) -> io::Result<Vec<PathBuf>> {
    let out_dir = out_dir.canonicalize().ok();
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder))? {
            let entry = entry?;
            let name = folder.join(entry.file_name());
            if entry.file_type()?.is_dir() {
                folders.extend((Some(entry.path().canonicalize()?) != out_dir).then_some(name));
            } else if name.extension().is_some_and(|extension| INPUT_EXTENSIONS.iter().any(|known| extension == *known))
            {
                found.push(name);
            }
        }
    }
    found.sort();
    Ok(found)
}

fn check_outputs(jobs: &[Job]) -> Result<(), Failure> {
    let mut inputs = HashMap::new();
    for Job { input, output } in jobs {
        files::check_distinct(input, output)?;
        if let Some(earlier) = inputs.insert(output, input) {
            let message =
                format!("{} and {} would both become {}", earlier.display(), input.display(), output.display());
            return Err(Failure::wrong_call(message));
        }
    }
    Ok(())
}

/// One outcome for each job. A failure does not stop the others.
pub fn run(jobs: &[Job], options: &Options) -> Result<Vec<Result<Output, Failure>>, Failure> {
    let threads = match options.threads {
        usize::MAX => thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    };
    let workers = threads.min(jobs.len()).max(1);
    let mut options = options.clone();
    options.threads = threads / workers;
    let outcomes: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || -> Result<(), Failure> {
        let mut compiler = Compiler::new(options.clone())?;
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return Ok(()) };
            outcomes[index].get_or_init(|| make_folder_for(&job.output).and_then(|()| job.run(&mut compiler)));
        }
    };
    thread::scope(|scope| {
        // This thread takes whatever the others leave, so one that cannot start costs only time.
        (1..workers).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work()
    })?;
    Ok(outcomes.into_iter().filter_map(OnceLock::into_inner).collect())
}

fn make_folder_for(output: &Path) -> Result<(), Failure> {
    let folder = output.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|error| Failure::refused(format!("cannot create {}: {error}", folder.display())))
}
