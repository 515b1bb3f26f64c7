//! Checks everything that a position updates incrementally against recomputation, along random play.

use std::iter::successors;

use itertools::{iproduct, Itertools};
use judge_rules::seals::random;
use judge_rules::Rng;

use super::*;

fn seals_where(position: &Position, holds: impl Fn(Cell) -> bool) -> SealSet {
    let cells = position.cells().iter();
    SealSet::from_flags(cells.map(|&cell| cell != Cell::DROWNED && holds(cell)))
}

/// Walks over the map's own cells, so that it owes nothing to the lanes either.
fn faced(map: &Map, position: &Position, seal: Seal, direction: Direction) -> Seal {
    successors(Some(position.cell(seal).step(direction)), |cell| {
        Some(cell.step(direction))
    })
    .take_while(|cell| !map.sea.get(cell.x(), cell.y()))
    .find_map(|cell| seals_where(position, |other| other == cell).next())
    .unwrap_or(Seal::NOBODY)
}

fn assert_consistent(map: &Map, position: &Position) {
    let transmitter = map.transmitter;
    assert_eq!(position.alive(), seals_where(position, |_| true));
    for (seal, direction) in iproduct!(position.alive(), Direction::ALL) {
        let other = faced(map, position, seal, direction);
        assert_eq!(position.ahead(seal, direction), other);
        assert_eq!(position.facing(direction).has(seal), other != Seal::NOBODY);
    }
    for n in 0..map.sea.width() + map.sea.height() {
        for axis in Axis::BOTH {
            let in_line = seals_where(position, |cell| cell.line(axis) == n);
            assert_eq!(position.in_line(Cell::new(n, n), axis), in_line);
        }
        let ring = seals_where(position, |cell| cell.distance(transmitter) == n as i32);
        assert_eq!(position.ring(n as i32), ring);
    }
    let quadrants = Axis::BOTH.iter().flat_map(|axis| {
        iproduct!(axis.directions(), axis.across().directions()).map(|(end, side)| {
            let holds = |cell| transmitter.gap(cell, end) > 0 && transmitter.gap(cell, side) >= 0;
            seals_where(position, holds).size() as u8
        })
    });
    assert_eq!(quadrants.collect_vec(), position.quadrants().counts());
    let keys = position
        .alive()
        .map(|seal| zobrist_key(seal, position.cell(seal)));
    assert_eq!(position.hash(), keys.fold(0, |all, key| all ^ key));
}

#[test]
fn a_position_agrees_with_its_cells_along_random_play() {
    let (mut slides, mut drownings) = (0, 0);
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let plain = match seed % 4 {
            0 => random::uniform(&mut rng, 14, 11, 27),
            _ => random::small(&mut rng),
        };
        let map = Map::read(plain.to_string().as_bytes()).unwrap();
        let iceberg = Iceberg::new(&map);
        let mut position = Position::new(&iceberg);
        let mut history = vec![position.cells().to_vec()];
        for _ in 0..150 {
            let (seal, direction) = (
                rng.pick(&position.alive().collect_vec()),
                rng.pick(&Direction::ALL),
            );
            if position.facing(direction).has(seal) {
                let slide = position.slide(seal, direction);
                position.make(&slide);
                if rng.below(4) == 0 {
                    position.unmake(&slide);
                    assert_eq!(position.cell(seal), slide.from);
                }
                slides += usize::from(slide.from != slide.to);
            } else if seal != Seal::DADDY && rng.below(8) == 0 {
                assert_eq!(position.play(Move::new(seal, direction)), Cell::DROWNED);
                drownings += 1;
            } else if rng.below(8) == 0 {
                let earlier = &history[rng.below(history.len())];
                position.set_cells(earlier);
                assert_eq!(position.cells(), earlier);
            }
            assert_consistent(&map, &position);
            history.push(position.cells().to_vec());
        }
    }
    assert!(slides > 1000 && drownings > 500, "{slides}, {drownings}");
}

#[test]
fn the_hash_tells_only_daddy_apart() {
    let map = Map::read("5,1\nD*a#b".as_bytes()).unwrap();
    let iceberg = Iceberg::new(&map);
    let mut position = Position::new(&iceberg);
    let (before, cells) = (position.hash(), position.cells().to_vec());
    position.set_cells(&[cells[0], cells[2], cells[1]]);
    assert_eq!(position.hash(), before);
    position.set_cells(&[cells[1], cells[0], cells[2]]);
    assert_ne!(position.hash(), before);
}
