//! The threads that work on code objects.

use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// This process's pool. Python programs fork, and a child would wait for ever on the threads of rayon's global one.
pub fn get() -> &'static ThreadPool {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let process = std::process::id();
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    known.take_if(|(owner, _)| *owner != process);
    let start = || {
        let pool = ThreadPoolBuilder::new().build().expect("threads can start");
        (process, &*Box::leak(Box::new(pool)))
    };
    known.get_or_insert_with(start).1
}
