//! The settings that shape a bundle.

use crate::edition::Edition;

pub(crate) struct Settings {
    pub(crate) minify: bool,
    /// The maximum size in bytes.
    pub(crate) limit: usize,
    /// The judge's edition, if the user has named it.
    pub(crate) edition: Option<Edition>,
}
