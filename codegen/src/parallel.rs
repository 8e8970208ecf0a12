//! Spreads independent work over the machine's cores. Build scripts run unoptimised, so it counts.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Below this many items for each thread, starting it costs more than it saves.
const ITEMS_PER_THREAD: usize = 8;

/// As much as a main thread has. Unoptimised code needs it for the deepest schemas that are allowed.
const STACK_BYTES: usize = 8 << 20;

/// The result of `work` for each number below `count`, in order.
pub(crate) fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut slots = Vec::with_capacity(count);
    for _ in 0..count {
        slots.push(Mutex::new(None));
    }
    each(count, &|at| *slots[at].lock().expect("a slot has one user") = Some(work(at)));
    let mut results = Vec::with_capacity(count);
    for slot in slots {
        results.push(slot.into_inner().ok().flatten().expect("all work is done"));
    }
    results
}

/// It is not generic, so that the code for threads is compiled once.
fn each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    let next = AtomicUsize::new(0);
    let take_work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.take_while(|number| *number < count).for_each(work);
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(count / ITEMS_PER_THREAD);
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_work).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        take_work();
        for other in others {
            other.join().unwrap_or_else(|panic| resume_unwind(panic));
        }
    });
}
