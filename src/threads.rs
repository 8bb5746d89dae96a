//! Chooses where a module's functions are compiled: on the calling thread, in the caller's pool, or in a pool that is
//! started only when a module can use it.

use comber_core::Module;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Starting a pool costs about as much as compiling this many instructions.
const MIN_SHAREABLE_ROWS: usize = 1000;

pub struct Threads {
    limit: usize,
    pool: Option<ThreadPool>,
}

impl Threads {
    pub fn new(limit: usize) -> Self {
        Self { limit, pool: None }
    }

    /// Runs `work` in the pool or on this thread, and tells it how many threads it has.
    pub fn run<T: Send>(&mut self, module: &mut Module, work: impl FnOnce(&mut Module, usize) -> T + Send) -> T {
        // The largest function takes as long on any number of threads.
        let rows = || module.functions.iter().map(|function| function.value_count());
        if self.limit <= 1 || rows().sum::<usize>() - rows().max().unwrap_or(0) < MIN_SHAREABLE_ROWS {
            return work(module, 1);
        }
        if rayon::current_thread_index().is_some() {
            return work(module, rayon::current_num_threads());
        }
        match self.own_pool() {
            Some(pool) => pool.install(|| work(module, pool.current_num_threads())),
            None => work(module, 1),
        }
    }

    fn own_pool(&mut self) -> Option<&ThreadPool> {
        if self.pool.is_none() {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let count = self.limit.min(cores);
            // Where no thread can be started, this one does the work.
            self.pool = (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count).build().ok()).flatten();
            self.limit = if self.pool.is_some() { count } else { 1 };
        }
        self.pool.as_ref()
    }
}
