//! The values of the options in a store's URL.

use std::time::Duration;

use super::StoreError;
use super::error::Result;
use crate::clock::parse_duration;

pub(super) fn duration(option: &str, value: &str) -> Result<Duration> {
    parse_duration(value)
        .filter(|length| (Duration::from_millis(100)..=Duration::from_secs(3600)).contains(length))
        .ok_or_else(|| invalid(format!("`{option}` must be from 100ms to 1h, such as 5s")))
}

pub(super) fn read(path: &str) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| invalid(format!("cannot read {path}: {error}")))
}

pub(super) fn invalid(problem: String) -> StoreError {
    StoreError::Invalid(format!("the store's URL is not valid: {problem}"))
}
