//! Maps with a planted answer, in the families that mislead a search.
//!
//! The answers come from random play, so they favour no solver. They are seldom shortest ones.

use std::cmp::max_by_key;
use std::collections::BTreeMap;
use std::mem::take;

use itertools::{Itertools, iproduct};

use super::check::Move;
use super::map::{DADDY, Map, Place, Slide};
use super::random;
use crate::{Direction, Rng};

/// The effort of [`farthest_stop`]. Changing these changes the map that a seed gives.
const WALKS: usize = 500;
const STEPS_PER_WALK: usize = 1200;
/// A walk takes one in this many of its chances to drown a small seal.
const DROWNING_ODDS: usize = 60;

/// The effort of [`latest_stop`].
const BEAM_WIDTH: usize = 60;
const BEAM_DEPTH: usize = 200;
/// The fewest moves of an answer around which ice is sunk.
const LONG_ANSWER: usize = 45;

/// A map, and an answer to it.
pub(super) type Planted = (Map, Vec<Move>);

/// 24 to 27 seals on 2 to 6 rows of 100 to 300 cells.
pub(super) fn strip(rng: &mut Rng) -> Planted {
    farthest_stop(rng, |rng| {
        let (width, height) = (rng.within(102..=302), rng.within(4..=8));
        let seals = rng.within(24..=27);
        random::uniform(rng, width, height, seals)
    })
}

/// 24 to 27 seals on sides of 16 to 24, with up to an eighth of the ice sunk.
pub(super) fn crammed(rng: &mut Rng) -> Planted {
    farthest_stop(rng, |rng| {
        let (side, seals) = (rng.within(16..=24), rng.within(24..=27));
        let mut map = random::uniform(rng, side, side, seals);
        let percent = rng.within(0..=12);
        sink(&mut map, rng, percent, &[]);
        map
    })
}

/// 27 seals on sides of 40 to 62. Of the ice that the answer never touches, 30 to 90% is sunk.
pub(super) fn riddled(rng: &mut Rng) -> Planted {
    loop {
        let side = rng.within(40..=62);
        let mut map = random::uniform(rng, side, side, 27);
        let slides = latest_stop(&map, rng);
        let moves = slides.iter().map(|slide| slide.step).collect_vec();
        if moves.len() >= LONG_ANSWER {
            map.transmitter = slides[slides.len() - 1].to;
            let percent = rng.within(30..=90);
            let touched = slides.iter().flat_map(Played::places).collect_vec();
            sink(&mut map, rng, percent, &touched);
            // A seal whose moves were left out may stand in the way.
            if map.check(moves.iter().join("\n")).is_accepted() {
                return (map, moves);
            }
        }
    }
}

/// Sinks about `percent` of the bare ice that is not `spared`.
fn sink(map: &mut Map, rng: &mut Rng, percent: usize, spared: &[Place]) {
    let mut ice = (map.ice.iter())
        .map(|&is_ice| is_ice && rng.below(100) >= percent)
        .collect_vec();
    for &place in (spared.iter().chain(map.seals.values())).chain([&map.transmitter]) {
        ice[map.index(place)] = true;
    }
    map.ice = ice;
}

/// One of `make`'s maps, with the transmitter on the cell that Daddy took longest to reach.
fn farthest_stop(rng: &mut Rng, make: fn(&mut Rng) -> Map) -> Planted {
    loop {
        let map = make(rng);
        let mut paths = BTreeMap::new();
        (0..WALKS).for_each(|_| walk(&map, rng, &mut paths));
        let free = paths
            .into_iter()
            .filter(|&(place, _)| map.seal_at(place).is_none());
        if let Some((transmitter, moves)) = free.max_by_key(|(_, moves)| moves.len()) {
            return (Map { transmitter, ..map }, moves);
        }
    }
}

/// Plays at random, and keeps in `paths` the shortest one known to each place where Daddy rests.
fn walk(map: &Map, rng: &mut Rng, paths: &mut BTreeMap<Place, Vec<Move>>) {
    let mut seals = map.seals().collect_vec();
    let mut taken = vec![false; map.ice.len()];
    for &(_, place) in &seals {
        taken[map.index(place)] = true;
    }
    let mut moves = Vec::new();
    for _ in 0..STEPS_PER_WALK {
        let (mover, direction) = (rng.below(seals.len()), rng.pick(&Direction::ALL));
        let (seal, from) = seals[mover];
        match map.trace(from, direction, |place| taken[map.index(place)]) {
            Slide::Rests(column, row) if (column, row) != from => {
                seals[mover].1 = (column, row);
                taken[map.index((column, row))] = true;
            }
            Slide::Drowns(..) if seal != DADDY && rng.below(DROWNING_ODDS) == 0 => {
                seals.remove(mover);
            }
            _ => continue,
        }
        taken[map.index(from)] = false;
        moves.push(Move { seal, direction });
        let daddy = seals[0].1;
        if seal == DADDY
            && paths
                .get(&daddy)
                .is_none_or(|path| moves.len() < path.len())
        {
            paths.insert(daddy, moves.clone());
        }
    }
}

/// A slide that was made.
#[derive(Clone, Copy)]
struct Played {
    step: Move,
    blocker: char,
    from: Place,
    to: Place,
}

impl Played {
    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let between = |a: usize, b: usize| a.min(b)..=a.max(b);
        iproduct!(
            between(self.from.0, self.to.0),
            between(self.from.1, self.to.1)
        )
    }
}

/// A sequence of slides, and where it leaves the seals.
#[derive(Clone)]
struct BeamState {
    slides: Vec<Played>,
    seals: Vec<(char, Place)>,
}

impl BeamState {
    /// The slides that can come next. `names` is scratch space, indexed by cell, and is left all `None`.
    fn choices(&self, map: &Map, names: &mut [Option<char>]) -> Vec<Played> {
        let (mut in_column, mut in_row) = (vec![0; map.width], vec![0; map.height]);
        for &(name, place) in &self.seals {
            names[map.index(place)] = Some(name);
            in_column[place.0] += 1;
            in_row[place.1] += 1;
        }
        let may_be_blocked =
            |&(&(_, (column, row)), direction): &(&(char, Place), Direction)| match direction {
                Direction::Up | Direction::Down => in_column[column] > 1,
                Direction::Left | Direction::Right => in_row[row] > 1,
            };
        let slide = |(&(seal, from), direction): (&(char, Place), Direction)| {
            let is_taken = |place| names[map.index(place)].is_some();
            let Slide::Rests(column, row) = map.trace(from, direction, is_taken) else {
                return None;
            };
            let to = (column, row);
            let blocker = names[map.index(map.beside(to, direction))]?;
            let step = Move { seal, direction };
            (to != from).then_some(Played {
                step,
                blocker,
                from,
                to,
            })
        };
        let choices = iproduct!(&self.seals, Direction::ALL)
            .filter(may_be_blocked)
            .filter_map(slide)
            .collect();
        for &(_, place) in &self.seals {
            names[map.index(place)] = None;
        }
        choices
    }

    fn then(&self, slide: Played) -> BeamState {
        let mut state = self.clone();
        state.slides.push(slide);
        for (_, place) in state
            .seals
            .iter_mut()
            .filter(|seal| seal.0 == slide.step.seal)
        {
            *place = slide.to;
        }
        state
    }

    /// The slides that the last one depends on.
    fn dependencies(&self) -> Vec<Played> {
        let mut needed = Vec::new();
        let mut dependencies = Vec::new();
        for slide in self.slides.iter().rev() {
            if dependencies.is_empty() || needed.contains(&slide.step.seal) {
                needed.extend([slide.step.seal, slide.blocker]);
                dependencies.push(*slide);
            }
        }
        dependencies.reverse();
        dependencies
    }
}

/// A randomised beam search, which favours states that have slides left and that reach new cells.
/// Returns the longest of the paths by which Daddy first came to a cell.
fn latest_stop(map: &Map, rng: &mut Rng) -> Vec<Played> {
    let mut beam = vec![BeamState {
        slides: Vec::new(),
        seals: map.seals().collect(),
    }];
    let mut names = vec![None; map.ice.len()];
    let mut visits = vec![0_usize; map.ice.len()];
    let mut longest = Vec::new();
    for _ in 0..BEAM_DEPTH {
        let mut ranked = Vec::new();
        for state in &beam {
            let choices = state.choices(map, &mut names);
            for &slide in &choices {
                let familiarity = (visits[map.index(slide.to)] + 1).ilog2() as usize;
                let rank = 2 * familiarity + rng.below(6) + 20_usize.saturating_sub(choices.len());
                ranked.push((rank, state, slide));
            }
        }
        ranked.sort_by_key(|&(rank, ..)| rank);
        let distinct = ranked
            .into_iter()
            .unique_by(|(.., slide)| (slide.from, slide.to, rng.below(4)));
        let next = distinct.take(BEAM_WIDTH).map(|(_, state, slide)| {
            let state = state.then(slide);
            let is_new = visits[map.index(slide.to)] == 0 && map.seal_at(slide.to).is_none();
            if is_new && slide.step.seal == DADDY {
                longest = max_by_key(take(&mut longest), state.dependencies(), Vec::len);
            }
            visits[map.index(slide.to)] += 1;
            state
        });
        beam = next.collect();
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_planted_answers_are_right() {
        for plant in [strip, crammed, riddled] {
            let (map, moves) = plant(&mut Rng::new(1));
            let map = Map::parse(map.to_string()).unwrap();
            let judgement = map.check(moves.iter().join("\n"));
            assert!(judgement.is_accepted(), "{}\n{map}", judgement.message);
        }
    }
}
