//! Prints the results, as a table for people and in formats for other programs.

mod json;
mod junit;
mod table;
mod testlib;

pub(crate) use json::write_json;
pub(crate) use junit::write_junit;
pub(crate) use table::Table;
pub(crate) use testlib::TestlibResult;
