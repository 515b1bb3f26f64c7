//! Breadth-first search in stages: tiles go home two at a time, and then stay there.
//!
//! A stage searches over the cells of its two tiles and the blank. A test runs every stage from
//! every such state, so this cannot fail.

/// The last tile goes alone.
#[rustfmt::skip]
const STAGES: [[usize; 2]; 8] = [
    [1, 2], [3, 4], [5, 6], [7, 8], [9, 13], [10, 14], [11, 12], [15, 15],
];

/// At most 162 moves for the blank, as `N`, `S`, `W` and `E`. The `tiles` are in reading order,
/// with 0 for the blank. `None` if they are unsolvable.
pub fn solve(mut tiles: [u8; 16]) -> Option<String> {
    let (mut moves, mut settled) = (String::new(), [false; 16]);
    for &pair in &STAGES {
        let cell = |tile| tiles.iter().position(|&held| held as usize == tile);
        let start = [cell(0)?, cell(pair[0])?, cell(pair[1])?];
        let (mut blank, homes) = (start[0], pair.map(|tile| tile - 1));
        for (letter, next) in bring_home(start, homes, settled)? {
            tiles.swap(blank, next);
            blank = next;
            moves.push(letter);
        }
        homes.iter().for_each(|&home| settled[home] = true);
    }
    Some(moves)
}

/// The blank's fewest moves, each a letter and a cell, that take two tiles to their `homes` and
/// avoid the `settled` cells. A state is the cells of the blank and of those two.
fn bring_home(
    start: [usize; 3],
    homes: [usize; 2],
    settled: [bool; 16],
) -> Option<Vec<(char, usize)>> {
    let mut seen = [[[false; 16]; 16]; 16];
    // Each state, with the letter that led to it and where in the queue it came from.
    let mut queue = vec![(start, ' ', 0)];
    let mut at = 0;
    while queue.get(at)?.0[1..] != homes {
        let [blank, first, second] = queue[at].0;
        let (row, column) = (blank / 4, blank % 4);
        let ways = [
            ('N', row > 0, blank.wrapping_sub(4)),
            ('S', row < 3, blank + 4),
            ('W', column > 0, blank.wrapping_sub(1)),
            ('E', column < 3, blank + 1),
        ];
        for &(letter, _, next) in ways.iter().filter(|way| way.1 && !settled[way.2]) {
            let slide = |cell| if cell == next { blank } else { cell };
            let seen = &mut seen[next][slide(first)][slide(second)];
            if !std::mem::replace(seen, true) {
                queue.push(([next, slide(first), slide(second)], letter, at));
            }
        }
        at += 1;
    }
    let mut moves = Vec::new();
    while at > 0 {
        let (state, letter, from) = queue[at];
        moves.insert(0, (letter, state[0]));
        at = from;
    }
    Some(moves)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use puzzle_core::board::Board;

    use super::*;

    /// The maximum moves that `pair` needs, over all placements on solvable boards.
    fn longest_stage(pair: [usize; 2], settled: [bool; 16]) -> usize {
        let loose = (0..16).filter(|&cell| !settled[cell]).collect_vec();
        let followed = [0, pair[0], pair[1]].map(|tile| tile as u8);
        let boards = loose.iter().permutations(loose.len().min(3)).map(|places| {
            let place = |board: Board, (tile, &cell)| board.swap(board.cell(tile), cell);
            followed.into_iter().zip(places).fold(Board::GOAL, place)
        });
        // With two other loose tiles to exchange, every placement occurs on a solvable board.
        boards
            .filter(|board| loose.len() >= 5 || board.is_solvable())
            .map(|board| followed.map(|tile| board.cell(tile)))
            .map(|start| bring_home(start, pair.map(|tile| tile - 1), settled))
            .map(|moves| moves.unwrap().len())
            .max()
            .unwrap()
    }

    #[test]
    fn every_stage_ends_from_every_state() {
        let (mut settled, mut longest) = ([false; 16], 0);
        for pair in STAGES {
            longest += longest_stage(pair, settled);
            pair.iter().for_each(|tile| settled[tile - 1] = true);
        }
        assert_eq!(longest, 162, "the bound that the README states");
    }
}
