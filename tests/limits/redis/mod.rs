//! The store in Redis: real servers on loopback, shared by real replicas, with real faults.

#![cfg(target_os = "linux")]

mod audit;
mod client;
mod failover;
mod faults;
mod fleet;
mod load;
mod moving;
mod outages;
mod proxy;
mod replicas;
mod settings;
mod suite;
