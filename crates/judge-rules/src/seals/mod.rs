//! Seals on an iceberg: slide them until Daddy is at rest on the transmitter.
//!
//! ```
//! use judge_rules::seals::{Map, Search};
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
//! # Ok::<(), judge_rules::InputError>(())
//! ```

mod cases;
mod check;
mod map;
mod oracle;
mod planted;
pub mod random;
mod read;
mod replay;
mod shrink;
mod unsolvable;

pub use check::Move;
pub use map::{Map, Slide};
pub use oracle::Search;

use std::time::Duration;

use judge_runner::Limits;

use crate::replay::Replay;
use crate::rules::{Kind, Rules};
use crate::{CheckOptions, InputError, Judgement};

pub(crate) struct Seals;

impl Rules for Seals {
    type Case = Map;

    const NAME: &'static str = "seals";
    const LIMITS: Limits = Limits::new(Duration::from_secs(2), 256);
    const KINDS: &'static [Kind<Map>] = cases::KINDS;

    fn read(input: &[u8]) -> Result<Map, InputError> {
        let map = Map::parse(input)?;
        if map.width.max(map.height) > read::MAX_SIDE {
            let cause = format!(
                "with its missing sea border, a side passes {}",
                read::MAX_SIDE
            );
            return Err(InputError::without_line(cause));
        }
        Ok(map)
    }

    fn check(map: &Map, output: &[u8], _: &CheckOptions) -> Judgement {
        map.check(output)
    }

    fn prove_unsolvable(map: &Map) -> Option<InputError> {
        let proof = map.unsolvability_proof()?;
        Some(InputError::without_line(format!(
            "the map has no answer: {proof}"
        )))
    }

    fn shrink(map: Map) -> impl Iterator<Item = Map> {
        shrink::shrink(map)
    }

    fn replay(map: &Map, answer: Option<&[u8]>, _: &CheckOptions) -> Result<Replay, String> {
        Ok(replay::replay(map, answer))
    }
}
