//! The stores in Redis and PostgreSQL: real servers on loopback, shared by real replicas, with real faults.

#![cfg(target_os = "linux")]

mod audit;
mod client;
mod failover;
mod faults;
mod fleet;
mod keys;
mod load;
mod moving;
mod outages;
mod postgres;
mod proxy;
mod replicas;
mod settings;
mod suite;
