//! Work on many items, on all cores.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

const MOST_THREADS: usize = 8;

/// The result for each item, in their order. A thread takes `batch` items at a time, and none is
/// started for fewer.
pub fn map<T: Sync, R: Send>(items: &[T], batch: usize, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if items.len() <= batch {
        return items.iter().map(work).collect();
    }
    let mut results = Vec::from_iter(items.chunks(batch).map(|_| Vec::new()));
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let helpers = cores.min(MOST_THREADS).min(results.len()) - 1;
    let batches = Mutex::new(items.chunks(batch).zip(&mut results));
    let next = || batches.lock().ok()?.next();
    let drain = || {
        while let Some((items, results)) = next() {
            results.extend(items.iter().map(&work));
        }
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            // With no thread to be had, this one does all of it.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    results.into_iter().flatten().collect()
}
