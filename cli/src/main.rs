//! The `toolcat` command.

fn main() {}
