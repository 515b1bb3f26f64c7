//! Parses and validates limits, on the command line and in files.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

/// Reads a time limit from the command line.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    as_seconds(text.parse().ok())
}

/// Reads a size limit from the command line.
pub(crate) fn megabytes(text: &str) -> Result<u64, &'static str> {
    as_megabytes(text.parse().ok())
}

pub(super) fn as_seconds(number: Option<f64>) -> Result<Duration, &'static str> {
    let seconds = number.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    let duration = seconds.map(|seconds| Duration::from_micros((seconds * 1e6).round() as u64));
    duration.ok_or("expected a number of seconds from 0.001 to 86400, such as 2 or 0.5")
}

pub(super) fn as_megabytes(number: Option<f64>) -> Result<u64, &'static str> {
    let megabytes = number.filter(|size| size.fract() == 0.0 && (1.0..=1e6).contains(size));
    megabytes
        .map(|size| size as u64)
        .ok_or("expected a whole number of megabytes from 1 to 1000000, such as 256")
}

pub(super) fn time_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    as_seconds(f64::deserialize(from).ok())
        .map(Some)
        .map_err(de::Error::custom)
}

pub(super) fn size_limit<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    as_megabytes(f64::deserialize(from).ok())
        .map(Some)
        .map_err(de::Error::custom)
}
