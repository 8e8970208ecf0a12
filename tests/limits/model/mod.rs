//! Random interleavings of calls, endings and time, played on a server and on a plain model.
//!
//! After every step, each call must be in the same state on both, with the same code, wait, cost and
//! balance. So no limit is exceeded, no slot leaks, and no call is refused that had room.

mod billing;
mod catalog;
mod reference;
mod run;

use serde_json::json;
use toolcat::{Caller, Clock, Store};

use self::run::play;
use crate::harness::*;

/// How many interleavings to play on each store, in place of the usual numbers.
pub const INTERLEAVINGS: &str = "TOOLCAT_INTERLEAVINGS";

fn interleavings(usual: u64) -> u64 {
    std::env::var(INTERLEAVINGS).map_or(usual, |number| number.parse().unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_server_in_memory_agrees_with_the_model() {
    play(0, interleavings(10_000), |_| Store::memory()).await;
}

#[tokio::test(start_paused = true)]
async fn a_server_on_a_lasting_store_agrees_with_the_model() {
    let folder = tempfile::tempdir().unwrap();
    play(1_000_000, interleavings(500), |seed| open_store(&folder.path().join(format!("{seed}.db")))).await;
}

#[tokio::test(start_paused = true)]
async fn repeats_and_controls_on_a_server_in_memory_agree_with_the_model() {
    billing::play(0..interleavings(2000), Store::memory()).await;
}

#[tokio::test(start_paused = true)]
async fn repeats_and_controls_on_a_lasting_store_agree_with_the_model() {
    let folder = tempfile::tempdir().unwrap();
    billing::play(0..interleavings(200), open_store(&folder.path().join("store.db"))).await;
}

/// The model takes one step at a time. Here calls are cancelled at any point, from other threads.
#[tokio::test(flavor = "multi_thread", worker_threads = 3)]
async fn racing_cancellations_leak_nothing() {
    let site = Site::serve(observatory(), tempfile::tempdir().unwrap(), Clock::manual(time(NOON)));
    site.store.create_account("ada", Some("institute")).await.unwrap();
    site.store.add_credits("ada", 9700, "payment").await.unwrap();
    let mut workers = tokio::task::JoinSet::new();
    for worker in 0..12 {
        let (limiter, mut random) = (site.server.limiter().clone(), fastrand::Rng::with_seed(worker));
        workers.spawn(async move {
            let caller = Caller::new("ada", format!("ada-{}", worker % 3)).with_plan("institute");
            let mut charged = 0;
            for _ in 0..150 {
                let route = limiter.tool_route(["slew", "focus", "expose"][random.usize(..3)]).unwrap();
                let (none, patience) = (Default::default(), random.u32(..400));
                let give_up = async {
                    for _ in 0..patience {
                        tokio::task::yield_now().await;
                    }
                };
                tokio::select! {
                    () = give_up => {}
                    Ok(permit) = route.admit(&caller, &none) => {
                        charged += permit.settle(toolcat::limits::Outcome::Success { work: 0 }).await.unwrap().cost;
                    }
                }
            }
            charged
        });
    }
    let charged: u64 = workers.join_all().await.into_iter().sum();
    let charges = site.ledger().await.iter().filter(|(_, amount)| *amount < 0).count() as u64;
    let paid_for = Spent { balance: 10_000 - charged, exposures: charges, ..Spent::default() };
    eventually("the cancelled calls gave all back", async || site.spent("institute").await == paid_for).await;
    assert_eq!(code(&call(&site.ada("institute"), "slew", json!({})).await), "ok");
}
