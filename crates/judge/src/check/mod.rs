//! Checks a solution's output: token by token, by a built-in puzzle's rules, or with an external checker.

mod conventions;
mod external;
mod prepared;
mod result;
mod tokens;

pub(crate) use prepared::PreparedCase;
pub(crate) use result::{CasePoints, CheckResult};
pub(crate) use tokens::as_compared;
