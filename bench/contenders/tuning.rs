//! What every contender's server runs on.

use tokio::runtime::{Builder, Runtime};

#[cfg(feature = "tuned")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// One thread, unless the benchmark asks a tuned build for one on each core.
pub fn runtime() -> std::io::Result<Runtime> {
    #[cfg(feature = "tuned")]
    if std::env::var_os("BENCH_ALL_CORES").is_some() {
        return Builder::new_multi_thread().enable_all().build();
    }
    Builder::new_current_thread().enable_all().build()
}
