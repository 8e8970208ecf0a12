//! Spreads independent work over the machine's cores. Build scripts run unoptimised, so it counts.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{mem, thread};

/// Below this many items for each thread, starting it costs more than it saves.
const ITEMS_PER_THREAD: usize = 8;

/// As much as a main thread has. Unoptimised code needs it for the deepest schemas that are allowed.
const STACK_BYTES: usize = 8 << 20;

/// The result of `work` for each number below `count`, in order.
pub(crate) fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut results = Vec::with_capacity(count);
    stream(count, work, |result| results.push(result));
    results
}

/// Gives `take` the result of `work` for each number below `count`, in order, while later ones are made.
pub(crate) fn stream<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync, take: impl FnMut(T) + Send) {
    let mut slots = Vec::with_capacity(count);
    for _ in 0..count {
        slots.push(Mutex::new(None));
    }
    let swap = |at: usize, value| mem::replace(&mut *slots[at].lock().expect("a swap cannot panic"), value);
    let taker = Mutex::new((0, take));
    // A thread that finds another at it goes back to work.
    let take_ready = || {
        let Ok(mut taker) = taker.try_lock() else { return };
        let (next, take) = &mut *taker;
        while *next < count
            && let Some(result) = swap(*next, None)
        {
            take(result);
            *next += 1;
        }
    };
    each(count, &|at| {
        swap(at, Some(work(at)));
        take_ready();
    });
    take_ready();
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_result_comes_once_and_in_order() {
        for count in [0, 1, 10_000] {
            assert_eq!(super::map(count, |number| number), Vec::from_iter(0..count));
        }
    }
}
