//! Long runs of billed calls on three replicas. Each prints its figures, and asserts none of the times.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::sleep;
use toolcat_test_support::{DURABLE, RedisServer};

use super::client::{User, Wire};
use super::fleet::{Fleet, METERED_RATE, sign_up, with_replicas};
use super::replicas::PATIENT;
use crate::harness::{ms, seconds};

const MIB: f64 = (1 << 20) as f64;

fn length(variable: &str, usual: u64) -> Duration {
    seconds(std::env::var(variable).map_or(usual, |number| number.parse().unwrap()))
}

/// The figures include the wait for the disk.
fn redis_on_disk() -> (RedisServer, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (RedisServer::start(&format!("{DURABLE} --dir {}", folder.path().display())), folder)
}

/// Connections that have all made a call at once, so that the replicas have their buffers.
async fn warm_wires(fleet: &Fleet, users: &[User], count: usize) -> Vec<Wire> {
    let (mut wires, mut calls) = (Vec::new(), JoinSet::new());
    for number in 0..count {
        wires.push(fleet.wire(number).await);
    }
    for (mut wire, user) in wires.into_iter().zip(users.iter().cycle().cloned()) {
        calls.spawn(async move {
            billed_call(&mut wire, &user).await;
            wire
        });
    }
    calls.join_all().await
}

async fn crowd(fleet: &Fleet, size: usize, plan: &'static str, credits: u64) -> Vec<User> {
    let mut clerks = JoinSet::new();
    for clerk in 0..128 {
        let store = fleet.store.clone();
        clerks.spawn(async move {
            let mut users = Vec::new();
            for number in (clerk..size).step_by(128) {
                users.push(sign_up(&store, &format!("account-{number}"), plan, credits).await.1);
            }
            users
        });
    }
    clerks.join_all().await.concat()
}

/// Makes a call that must succeed, and gives how long it took.
async fn billed_call(wire: &mut Wire, user: &User) -> Duration {
    let began = Instant::now();
    assert_eq!(wire.call(user, 1, "five", json!({})).await.unwrap().code(), "ok");
    began.elapsed()
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.1?}, 99th percentile {:.1?}", times[times.len() / 2], times[times.len() * 99 / 100])
}

async fn all_credits(fleet: &Fleet) -> u64 {
    fleet.store.accounts().await.unwrap().iter().map(|account| account.balance - account.reserved).sum()
}

/// Of the 1,000 connections, 800 make a call a second, 100 are slow, and 100 are one account's and
/// never pause. A run of 500 s or more has 100,000 accounts.
#[test]
#[ignore = "needs Redis"]
fn soak_memory_stays_flat_and_an_abusive_account_starves_nobody() {
    with_replicas(async {
        let (length, (node, _folder)) = (length("TOOLCAT_SOAK_SECONDS", 9), redis_on_disk());
        let fleet = Fleet::start(&node.url(PATIENT));
        let users =
            Arc::new(crowd(&fleet, (length.as_secs() as usize * 200).min(100_000), "metered", 0).await);
        let (_, abuser) = sign_up(&fleet.store, "abuser", "metered", 0).await;
        let mut wires = warm_wires(&fleet, &users, 1000).await;
        let abusers_wires = wires.split_off(900);
        let (credits, memory_at_start) = (all_credits(&fleet).await, node.figure("used_memory"));
        let (next_user, began) = (Arc::new(AtomicUsize::new(0)), Instant::now());
        let (mut ordinary, mut slow, mut abusive) = (JoinSet::new(), JoinSet::new(), JoinSet::new());
        for (number, mut wire) in wires.into_iter().enumerate() {
            let (users, next_user) = (users.clone(), next_user.clone());
            wire.stall = (number < 100).then_some(seconds(1));
            if number < 100 { &mut slow } else { &mut ordinary }.spawn(async move {
                let mut times = Vec::new();
                sleep(ms(number as u64)).await;
                while times.is_empty() || began.elapsed() < length {
                    times.push(
                        billed_call(&mut wire, &users[next_user.fetch_add(1, Relaxed) % users.len()]).await,
                    );
                    sleep(seconds(1)).await;
                }
                times
            });
        }
        for mut wire in abusers_wires {
            let abuser = abuser.clone();
            abusive.spawn(async move {
                let mut admitted_and_refused = [0, 0];
                while admitted_and_refused == [0, 0] || began.elapsed() < length {
                    let code = wire.call(&abuser, 1, "five", json!({})).await.unwrap().code();
                    assert!(["ok", "RATE_LIMITED", "ACCOUNT_BUSY"].contains(&code.as_str()), "{code}");
                    admitted_and_refused[usize::from(code != "ok")] += 1;
                }
                admitted_and_refused
            });
        }
        let mut resident = Vec::new();
        for _ in 0..9 {
            sleep(length / 9).await;
            resident.push(
                fleet.replicas.iter().map(|replica| replica.resident_bytes() as f64 / MIB).sum::<f64>(),
            );
        }
        let (ordinary, slow) = (ordinary.join_all().await.concat(), slow.join_all().await.concat());
        let abusive = abusive.join_all().await;
        let [admitted, refused] = [0, 1].map(|kind| abusive.iter().map(|counts| counts[kind]).sum::<u64>());
        let (took, charges) = (began.elapsed(), (ordinary.len() + slow.len()) as u64 + admitted);

        println!("soak: {took:.0?}, {} accounts, 1000 connections, 3 replicas", users.len());
        println!("  ordinary calls: {}, none refused; {}", ordinary.len(), percentiles(ordinary));
        println!("  calls on slow connections: {}, none refused", slow.len());
        println!("  the abusive account: {admitted} admitted, {refused} refused");
        println!("  resident MiB of all replicas, after each ninth of the run: {resident:.1?}");
        let memory = [memory_at_start, node.figure("used_memory")].map(|bytes| bytes / MIB);
        println!(
            "  Redis: {:.1} MiB with the accounts, {:.1} MiB after {charges} charges",
            memory[0], memory[1]
        );
        assert!(refused > 0 && admitted <= METERED_RATE * (took.as_secs() + 1));
        assert_eq!(credits - all_credits(&fleet).await, 5 * charges);
        let peak = |samples: &[f64]| samples.iter().copied().fold(0.0, f64::max);
        assert!(peak(&resident[6..]) <= peak(&resident[..6]) * 1.1, "memory grows: {resident:?}");
    });
}

/// 256 connections that never pause, each with an account of its own.
#[test]
#[ignore = "needs Redis"]
fn throughput_of_billed_calls_leaves_every_one_in_the_ledger() {
    with_replicas(async {
        let (length, (node, _folder)) = (length("TOOLCAT_LOAD_SECONDS", 2), redis_on_disk());
        let fleet = Fleet::start(&node.url(PATIENT));
        let users = crowd(&fleet, 256, "open", 1 << 40).await;
        let usage =
            || [node.figure("used_cpu_user") + node.figure("used_cpu_sys"), node.figure("used_memory")];
        let wires = warm_wires(&fleet, &users, users.len()).await;
        let (before, began, mut callers) = (usage(), Instant::now(), JoinSet::new());
        for (mut wire, user) in wires.into_iter().zip(users) {
            callers.spawn(async move {
                let mut times = Vec::new();
                while times.is_empty() || began.elapsed() < length {
                    times.push(billed_call(&mut wire, &user).await);
                }
                times
            });
        }
        let times = callers.join_all().await.concat();
        let (took, after, calls) = (began.elapsed(), usage(), times.len());
        let [cpu, memory] = [0, 1].map(|figure| (after[figure] - before[figure]) / calls as f64);
        println!("throughput: {calls} billed calls in {took:.1?}, 256 connections, 3 replicas");
        println!("  {:.0} calls a second; {}", calls as f64 / took.as_secs_f64(), percentiles(times));
        println!("  Redis, per call: {:.0} µs of CPU and {memory:.0} bytes of memory", cpu * 1e6);
        println!("  so one core of Redis carries at most {:.0} billed calls a second", 1.0 / cpu);
        assert_eq!(all_credits(&fleet).await, (256 << 40) - 5 * (256 + calls as u64));
    });
}
