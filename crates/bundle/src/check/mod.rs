//! Translation validation: uses the compiler to show that a pass leaves the program unchanged.

mod compiler;
mod drop_order;
mod ir;
mod pass;
#[cfg(test)]
mod tests;

pub(crate) use self::compiler::{Analysis, Checker, Compiler, Configuration};
pub(crate) use self::drop_order::{changed_functions, sensitive_functions};
pub(crate) use self::ir::Ir;
pub(crate) use self::pass::Pass;
