//! Seals on an iceberg: slide them until Daddy is at rest on the transmitter.
//!
//! ```
//! use judge::seals::{Map, Search};
//!
//! let map = Map::parse(
//!     "7,3
//!      .......
//!      .D#*a#.
//!      .......",
//! )?;
//! assert_eq!(map.check("D,R").score, Some(1));
//! assert_eq!(map.check("a,R\na,L").message, "move 2 (a,L): seal a drowned at move 1");
//! assert!(matches!(map.search(1000), Search::Shortest(moves) if moves.len() == 1));
//! # Ok::<(), judge::InputError>(())
//! ```

mod check;
mod map;
mod oracle;
pub mod random;
mod read;
mod refute;

pub use check::Move;
pub use map::{Map, Slide};
pub use oracle::Search;

use std::time::Duration;

use crate::problem::{CheckOptions, Facts, Rules};
use crate::{Grade, InputError};

pub(crate) struct Seals;

impl Rules for Seals {
    type Case = Map;

    const FACTS: Facts = Facts {
        name: "seals",
        time_limit: Duration::from_secs(2),
        memory_limit_mb: 256,
        has_reference_answers: true,
    };

    fn read(input: &[u8]) -> Result<Map, InputError> {
        Map::parse(input)
    }

    fn check(map: &Map, output: &[u8], _: &CheckOptions) -> Grade {
        map.check(output)
    }

    fn refute(map: &Map) -> Option<InputError> {
        let proof = map.refutation()?;
        Some(InputError::new(format!("the map has no answer: {proof}")))
    }
}
