//! Runs solutions on a problem's cases, and has their outputs checked.

pub(crate) mod answers;
mod case;
mod case_report;
mod expectations;
mod explain;
mod files;
mod interact;
mod points;
pub(crate) mod solution;
pub(crate) mod timing;
pub(crate) mod verify;

pub(crate) use case::output_of;
pub(crate) use case_report::{CaseReport, rounded};
pub(crate) use files::protect_cases_in;
pub(crate) use points::{Points, format_points};
