//! The tests of `puzzle-core`.

mod primitives;
mod text;
mod tiles;
