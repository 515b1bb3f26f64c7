//! The moves themselves, and the right answers that a careless checker would reject.

use std::collections::HashSet;

use itertools::Itertools;
use judge_rules::fifteen::Board;
use judge_rules::seals::{Map, Search, random};
use judge_rules::shove_quine::Grid;
use judge_rules::{Direction, Rng, Verdict};

#[test]
fn fifteen_turns_from_p_to_s_at_5000_moves() {
    let board = Board::GOAL.step(Direction::Left).unwrap();
    let judgement = |detours| board.check("NS".repeat(detours) + "E\r\n");
    assert_eq!(
        (judgement(2499).verdict, judgement(2499).score),
        (Verdict::Accepted, Some(4999))
    );
    assert_eq!(
        (judgement(2500).verdict, judgement(2500).score),
        (Verdict::Partial, Some(5001))
    );
    assert_eq!(Board::GOAL.check("\n").score, Some(0));
}

#[test]
fn moves_keep_a_board_solvable_and_a_swap_does_not() {
    let mut rng = Rng::new(1);
    for moves in 0..200 {
        let board = Board::scrambled(&mut rng, moves);
        assert!(board.is_solvable());
        let swapped = board.tiles().map(|tile| {
            if matches!(tile, 1 | 2) {
                3 - tile
            } else {
                tile
            }
        });
        assert!(!Board::new(swapped).unwrap().is_solvable());
    }
}

#[test]
fn only_the_final_position_counts_and_the_transmitter_is_ice() {
    let moves = |rows: &str, answer: &str| {
        let map = Map::parse(format!("{},1\n{rows}", rows.len())).unwrap();
        map.check(answer.replace(' ', "\r\n\n")).score
    };
    assert_eq!(
        moves("D#*ab", "a,R D,R"),
        Some(2),
        "a blocked move changes nothing"
    );
    assert_eq!(
        moves("Da*#b", "a,R D,R"),
        Some(2),
        "a small seal crosses it"
    );
    assert_eq!(
        moves("Da#*b", "a,R a,U D,R"),
        Some(3),
        "a small seal rests on it"
    );
    assert_eq!(moves("bD#*a", "D,R D,L D,R"), Some(3), "Daddy comes back");
    assert_eq!(moves("D#*a", "D,R a,U"), Some(2), "the blocker may leave");
    assert_eq!(moves("bD#*a", "D,R D,L"), None, "Daddy leaves");
}

/// Breadth first over whole maps, by the public move alone.
fn shortest_with_named_seals(start: &Map) -> Option<usize> {
    let mut seen = HashSet::from([start.seals().collect_vec()]);
    let mut level = vec![start.clone()];
    (1..).find_map(|moves| {
        let played = level.iter().flat_map(|map| {
            map.seals()
                .cartesian_product(Direction::ALL)
                .map(move |((seal, _), direction)| {
                    let mut next = map.clone();
                    next.slide(seal, direction);
                    next
                })
        });
        level = played
            .filter(|map| seen.insert(map.seals().collect()))
            .collect();
        let is_solved = level.iter().any(Map::is_solved);
        (is_solved || level.is_empty()).then_some(is_solved.then_some(moves))
    })?
}

#[test]
fn interchangeable_seals_lose_no_answer() {
    let mut rng = Rng::new(2);
    let maps =
        std::iter::repeat_with(|| random::small(&mut rng)).filter(|map| map.seals().count() <= 4);
    let mut solved = 0;
    for map in maps.take(400) {
        let length = match map.search(usize::MAX) {
            Search::Shortest(moves) => {
                Some(map.check(moves.iter().join("\n")).score.unwrap() as usize)
            }
            _ => None,
        };
        assert_eq!(length, shortest_with_named_seals(&map), "{map}");
        solved += usize::from(length.is_some());
    }
    assert!(solved > 30, "{solved}");
}

#[test]
fn scatter_maps_have_their_stated_shape() {
    for map in (0..300).map(|seed| random::scatter(&mut Rng::new(seed))) {
        let ((width, height), (column, row)) = (map.size(), map.transmitter());
        assert!((20..=27).contains(&map.seals().count()));
        for (side, at) in [(width, column), (height, row)] {
            assert!(
                (16..=60).contains(&side) && side <= 4 * at && 4 * (at + 1) <= 3 * side,
                "{map}"
            );
        }
    }
}

#[test]
fn shoves_match_the_statement() {
    let grid = Grid::parse("TTT\nTET\nEET").unwrap();
    let shoved =
        Direction::ALL.map(|direction| grid.shove(direction).to_string().replace('\n', " "));
    assert_eq!(
        shoved,
        [
            "TTT TET EET ",
            "EET TET TTT ",
            "TTT TTE TEE ",
            "TTT ETT EET "
        ]
    );
    assert_eq!(Grid::all_up_to(2, 2).unique().count(), 26);
}
