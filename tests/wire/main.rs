//! The server as its clients meet it: in process, over stdio and over HTTP.

mod access;
mod arguments;
mod bounds;
mod clients;
mod context;
mod discovery;
mod endings;
mod errors;
mod handshake;
mod hooks;
mod hosts;
mod issuer;
mod lab;
mod manual;
mod mutations;
mod oauth;
mod operations;
mod progress;
mod questions;
mod stateless;
mod stdio;
mod tools;
mod transports;
