//! Idle compilers, so that one Python object serves any number of threads at once and still works after a `fork`.
//!
//! The lock is never waited for: in a forked child, the thread that holds it may not exist.

use std::sync::Mutex;

use comber::Compiler;

#[derive(Default)]
pub struct Spares(Mutex<Vec<Spare>>);

struct Spare {
    compiler: Option<Compiler>,
    process: u32,
}

impl Spare {
    /// A parent's compiler may count on threads that a child does not have, so a child neither uses nor drops it.
    fn take(&mut self) -> Option<Compiler> {
        if self.process != std::process::id() {
            std::mem::forget(self.compiler.take());
        }
        self.compiler.take()
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        self.take();
    }
}

impl Spares {
    pub fn take(&self) -> Option<Compiler> {
        self.0.try_lock().ok()?.pop()?.take()
    }

    pub fn put(&self, compiler: Compiler) {
        if let Ok(mut spares) = self.0.try_lock() {
            spares.push(Spare { compiler: Some(compiler), process: std::process::id() });
        }
    }

    pub fn clear(&self) {
        if let Ok(mut spares) = self.0.try_lock() {
            spares.clear();
        }
    }
}
