//! `--out-dir`: compiles any number of inputs on several threads, in memory that does not grow with their number.

mod jobs;
mod ledger;
mod sorter;
mod tally;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use comber::{Compiler, Options};

use super::cache::Cache;
use super::{Arguments, digest};
use crate::failure::Failure;
use crate::files;
use jobs::Jobs;
use ledger::Ledger;
use tally::Tally;
use worker::Worker;

/// What is to be made of every input.
pub struct Plan {
    out_dir: PathBuf,
    chips: Vec<Chip>,
    cache: Option<Cache>,
    /// Where it cannot be read or written everything is compiled, which is slower but as right.
    ledger: Option<Mutex<Ledger>>,
    /// Nothing was asked for that only compiling gives, so an output that is up to date is left alone.
    may_skip: bool,
}

struct Chip {
    options: Options,
    folder: PathBuf,
    recipe: u128,
}

impl Chip {
    fn key(&self, source: &[u8]) -> u128 {
        digest::of_input(self.recipe, source)
    }
}

pub fn run(arguments: &Arguments, out_dir: &Path) -> Result<(), Failure> {
    let (all_options, program) = (arguments.options_for_each_chip()?, digest::of_program()?);
    all_options.iter().try_for_each(|options| Compiler::new(options.clone()).map(drop))?;
    let folder_for = |options: &Options| match &options.chip {
        Some(name) if all_options.len() > 1 => out_dir.join(name),
        _ => out_dir.into(),
    };
    let folders: Vec<_> = all_options.iter().map(folder_for).collect();
    let mut jobs = Jobs::find(&arguments.inputs, out_dir, &folders, arguments.emit.extension())?;
    if let Some(stats) = &arguments.stats {
        jobs.iter().try_for_each(|job| files::check_distinct(&job?.input, stats))?;
    }
    let (first, step) = arguments.shard.map_or((0, 1), |shard| (shard.index, shard.count));
    let count = jobs.count.saturating_sub(first).div_ceil(step);

    let threads = arguments.threads.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from);
    let workers = threads.min(count).max(1);
    let chip = |(mut options, folder): (Options, PathBuf)| {
        options.threads = threads / workers;
        Chip { recipe: digest::of_recipe(program, &options), options, folder }
    };
    files::make_folder(out_dir)?;
    let plan = Plan {
        out_dir: out_dir.into(),
        chips: all_options.into_iter().zip(folders).map(chip).collect(),
        cache: arguments.open_cache(),
        ledger: Ledger::open(out_dir).ok().map(Mutex::new),
        may_skip: !arguments.watches_passes() && arguments.stats.is_none(),
    };

    let queue = Mutex::new(jobs.iter().enumerate().filter(|(number, job)| number % step == first || job.is_err()));
    let tally = Mutex::new(Tally::new(count, arguments.stats.clone()));
    let wants_lines = tally::wants_lines(arguments.stats.as_deref());
    in_parallel(workers, &|| {
        let mut worker = Worker::new(&plan)?;
        loop {
            let Some((number, job)) = lock(&queue).next() else { return Ok(()) };
            let job = job?;
            let (input, outcomes) = (job.input.to_string_lossy(), worker.run(&job));
            if wants_lines {
                files::write("-".as_ref(), tally::json_line(&plan, &input, &outcomes).as_bytes())?;
            }
            lock(&tally).add(number, &input, &outcomes);
        }
    })?;
    tally.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
}

/// This thread is one of them and takes whatever the others leave, so one that cannot start costs only time.
fn in_parallel(threads: usize, work: &(dyn Fn() -> Result<(), Failure> + Sync)) -> Result<(), Failure> {
    thread::scope(|scope| {
        let others: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let own = work();
        others
            .into_iter()
            .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .fold(own, Result::and)
    })
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
