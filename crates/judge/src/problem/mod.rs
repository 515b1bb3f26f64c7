//! The model of a problem: its limits, cases, checker, groups and own solutions.
//!
//! Each module in `formats` reads one layout or package format into `Settings`, which has the keys of
//! `problem.toml`. `assemble` then validates the settings and makes a [`Problem`] of them.

mod assemble;
mod case;
mod checker;
mod formats;
mod groups;
pub(crate) mod limits;
mod model;
mod objective;
mod settings;
mod solution;

pub(crate) use case::Case;
pub(crate) use checker::{Checker, Convention, External};
pub(crate) use formats::loader::Loader;
pub(crate) use formats::pairing::{answer_beside, files_of_cases_in};
pub(crate) use formats::zip::is_zip;
pub(crate) use groups::{Earned, POINTS_TOLERANCE, Results, Total};
pub(crate) use model::{Problem, pick_cases};
pub(crate) use objective::{Objective, serialize_number, total_score};
pub(crate) use settings::Timing;
pub(crate) use solution::{Expectation, Solution};
