//! The searches that look for answers. Of these, only the breadth-first search can prove anything.

pub(crate) mod beam;
pub(crate) mod bfs;
pub(crate) mod evaluator;
pub(crate) mod go_explore;
pub(crate) mod rng;
