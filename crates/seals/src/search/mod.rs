//! The searches that look for answers. Of these, only the breadth-first search can prove anything.

pub(crate) mod beam;
pub(crate) mod bfs;
pub(crate) mod random_walk;
pub(crate) mod rng;
