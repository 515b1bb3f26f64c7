//! All that a herd keeps up to date, against recomputation from its cells along random play.

use std::iter::successors;

use itertools::{iproduct, Itertools};
use judge_rules::seals::random;
use judge_rules::Rng;

use super::*;
use crate::map::Map;

fn seals_where(herd: &Herd, holds: impl Fn(Cell) -> bool) -> SealSet {
    let cells = herd.cells().iter();
    SealSet::from_flags(cells.map(|&cell| cell != Cell::GONE && holds(cell)))
}

/// Walks over the map's own cells, so that it owes nothing to the lanes either.
fn faced(map: &Map, herd: &Herd, seal: Seal, way: Way) -> Seal {
    successors(Some(herd.cell(seal).step(way)), |cell| Some(cell.step(way)))
        .take_while(|cell| !map.sea.get(cell.x(), cell.y()))
        .find_map(|cell| seals_where(herd, |other| other == cell).next())
        .unwrap_or(Seal::NOBODY)
}

fn assert_consistent(map: &Map, herd: &Herd) {
    let transmitter = map.transmitter;
    assert_eq!(herd.afloat(), seals_where(herd, |_| true));
    for (seal, way) in iproduct!(herd.afloat(), Way::ALL) {
        let other = faced(map, herd, seal, way);
        assert_eq!(herd.ahead(seal, way), other);
        assert_eq!(herd.facing(way).has(seal), other != Seal::NOBODY);
    }
    for n in 0..map.sea.width() + map.sea.height() {
        for axis in Axis::BOTH {
            let in_line = seals_where(herd, |cell| cell.line(axis) == n);
            assert_eq!(herd.in_line(Cell::new(n, n), axis), in_line);
        }
        let ring = seals_where(herd, |cell| cell.distance(transmitter) == n as i32);
        assert_eq!(herd.ring(n as i32), ring);
    }
    let quadrants = Axis::BOTH.iter().flat_map(|axis| {
        iproduct!(axis.ways(), axis.across().ways()).map(|(end, side)| {
            let holds = |cell| transmitter.gap(cell, end) > 0 && transmitter.gap(cell, side) >= 0;
            seals_where(herd, holds).size() as u8
        })
    });
    assert_eq!(quadrants.collect_vec(), herd.quadrants().counts());
    let shares = herd.afloat().map(|seal| cell_hash(seal, herd.cell(seal)));
    assert_eq!(herd.fingerprint(), shares.fold(0, |all, share| all ^ share));
}

#[test]
fn a_herd_agrees_with_its_cells_along_random_play() {
    let (mut slides, mut drownings) = (0, 0);
    for seed in 0..200 {
        let mut rng = Rng::new(seed);
        let plain = match seed % 4 {
            0 => random::uniform(&mut rng, 14, 11, 27),
            _ => random::small(&mut rng),
        };
        let map = Map::read(plain.to_string().as_bytes()).unwrap();
        let iceberg = Iceberg::new(&map);
        let mut herd = Herd::new(&iceberg);
        let mut history = vec![herd.cells().to_vec()];
        for _ in 0..150 {
            let (seal, way) = (rng.pick(&herd.afloat().collect_vec()), rng.pick(&Way::ALL));
            if herd.facing(way).has(seal) {
                let slide = herd.plan(seal, way);
                herd.make(&slide);
                if rng.below(4) == 0 {
                    herd.unmake(&slide);
                    assert_eq!(herd.cell(seal), slide.from);
                }
                slides += usize::from(slide.from != slide.to);
            } else if seal != Seal::DADDY && rng.below(8) == 0 {
                assert_eq!(herd.play(Move::new(seal, way)), Cell::GONE);
                drownings += 1;
            } else if rng.below(8) == 0 {
                let earlier = &history[rng.below(history.len())];
                herd.arrange(earlier);
                assert_eq!(herd.cells(), earlier);
            }
            assert_consistent(&map, &herd);
            history.push(herd.cells().to_vec());
        }
    }
    assert!(slides > 1000 && drownings > 500, "{slides}, {drownings}");
}

#[test]
fn the_fingerprint_tells_only_daddy_apart() {
    let map = Map::read("5,1\nD*a#b".as_bytes()).unwrap();
    let iceberg = Iceberg::new(&map);
    let mut herd = Herd::new(&iceberg);
    let (before, cells) = (herd.fingerprint(), herd.cells().to_vec());
    herd.arrange(&[cells[0], cells[2], cells[1]]);
    assert_eq!(herd.fingerprint(), before);
    herd.arrange(&[cells[1], cells[0], cells[2]]);
    assert_ne!(herd.fingerprint(), before);
}
