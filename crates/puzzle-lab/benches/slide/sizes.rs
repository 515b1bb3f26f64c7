//! Length against size at the default effort, on generated boards.

use std::fmt::Write;
use std::time::Duration;

use itertools::Itertools;
use judge_rules::Rng;
use puzzle_lab::slide::{Size, Solver};

use super::{check, cpu_time, puzzle};

/// A side, and how many random square boards of it are solved.
const SQUARES: [(usize, usize); 11] = [
    (5, 5),
    (7, 5),
    (10, 5),
    (11, 5),
    (12, 5),
    (16, 5),
    (20, 5),
    (30, 5),
    (50, 3),
    (70, 1),
    (100, 1),
];
/// The columns and rows of other random boards.
const STRIPS: [(usize, usize); 3] = [(100, 2), (100, 3), (100, 10)];
/// A side, and the moves of a scramble.
const SCRAMBLES: [(usize, usize); 3] = [(12, 300), (100, 300), (50, 2000)];

/// Sums over some boards of one size.
#[derive(Default)]
struct Totals {
    distance: usize,
    constructed: usize,
    length: usize,
}

pub fn sample() {
    measure(12, 12, None, 1, 0.01);
}

pub fn all(plot: &str) {
    let squares = SQUARES.map(|(side, boards)| (side, measure(side, side, None, boards, 1.0)));
    for (width, height) in STRIPS {
        measure(width, height, None, 5, 1.0);
    }
    for (side, moves) in SCRAMBLES {
        measure(side, side, Some(moves), 5, 1.0);
    }
    std::fs::write(plot, svg(&squares)).unwrap();
}

/// Solves boards that are random, or scrambled by so many moves, and prints their means.
fn measure(
    width: usize,
    height: usize,
    scramble: Option<usize>,
    boards: usize,
    effort: f64,
) -> Totals {
    let size = Size::new(width, height).unwrap();
    let (mut solver, mut rng) = (Solver::new(None), Rng::new(size.cells() as u64));
    let (mut totals, mut longest, mut time) = (Totals::default(), 0, Duration::ZERO);
    for _ in 0..boards {
        let tiles = match scramble {
            Some(moves) => scrambled(size, moves, &mut rng),
            None => shuffled(size, &mut rng),
        };
        let (puzzle, started, mut constructed) = (puzzle(size, &tiles), cpu_time(), None);
        let work = effort * Solver::work_per_effort(&puzzle) as f64;
        let answer = solver.solve(&puzzle, |progress| {
            constructed.get_or_insert(progress.length);
            progress.work as f64 > work
        });
        time += cpu_time() - started;
        let answer = answer.unwrap();
        check(size, &tiles, &answer);
        let cells = tiles.iter().enumerate().filter(|(_, tile)| **tile != 0);
        let distances = cells.map(|(cell, &tile)| size.distance(cell, usize::from(tile) - 1));
        totals.distance += distances.sum::<usize>();
        totals.constructed += constructed.unwrap();
        totals.length += answer.moves.len();
        longest = longest.max(answer.moves.len());
    }
    println!(
        "{boards} of {size}, {}: {} moves (at most {longest}), {:.2} times the Manhattan distance, \
         in {:.1?}; constructed: {}",
        scramble.map_or("random".into(), |moves| format!("scrambled by {moves}")),
        totals.length / boards,
        totals.length as f64 / totals.distance as f64,
        time / boards as u32,
        totals.constructed / boards,
    );
    totals
}

fn shuffled(size: Size, rng: &mut Rng) -> Vec<u16> {
    let mut tiles = (0..size.cells() as u16).collect_vec();
    loop {
        rng.shuffle(&mut tiles);
        if puzzle(size, &tiles).is_solvable() {
            return tiles;
        }
    }
}

/// The goal after random moves, none of which undoes the one before.
fn scrambled(size: Size, moves: usize, rng: &mut Rng) -> Vec<u16> {
    let mut tiles = (1..size.cells() as u16).chain([0]).collect_vec();
    let (mut blank, mut previous) = (size.cells() - 1, size.cells());
    for _ in 0..moves {
        let cells = size.neighbours(blank).map(|(_, cell)| cell);
        let next = rng.pick(&cells.filter(|&cell| cell != previous).collect_vec());
        tiles.swap(blank, next);
        (previous, blank) = (blank, next);
    }
    tiles
}

/// Length over the Manhattan distance, against the side on a logarithmic axis.
fn svg(squares: &[(usize, Totals)]) -> String {
    let x = |side: usize| 50.0 + 400.0 * (side as f64 / 5.0).log10();
    let y = |ratio: f64| 240.0 - 60.0 * (ratio - 1.0);
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 290" width="720" height="290" font-family="sans-serif" font-size="12" fill="#222">
<title>Length over the Manhattan distance, against size</title>
<rect width="720" height="290" fill="#fff"/>
<text x="50" y="24" font-weight="bold">Random boards: moves over the Manhattan distance</text>
<text x="310" y="278" text-anchor="middle">side n</text>
"##,
    );
    for ratio in [1.0, 1.5, 2.0, 3.0, 4.0] {
        let y = y(ratio);
        writeln!(svg, r##"<path d="M50 {y}h521" stroke="#e4e4e4"/><text x="44" y="{y}" dy="4" text-anchor="end">{ratio}</text>"##).unwrap();
    }
    for side in [5, 10, 20, 50, 100] {
        let x = x(side);
        writeln!(svg, r##"<path d="M{x:.1} 40v200" stroke="#e4e4e4"/><text x="{x:.1}" y="258" text-anchor="middle">{side}</text>"##).unwrap();
    }
    // The tiles of a random board are (2/3)(n² − 1)/n steps from home on average.
    let parberry = |n: f64| 8.0 / 3.0 * n.powi(3) / (2.0 / 3.0 * (n * n - 1.0).powi(2) / n);
    let ratios = |length: fn(&Totals) -> usize| {
        let ratio = |(_, totals): &(_, Totals)| length(totals) as f64 / totals.distance as f64;
        squares.iter().map(ratio).collect_vec()
    };
    let published = squares.iter().map(|it| parberry(it.0 as f64)).collect();
    for (name, colour, shift, ratios) in [
        ("Parberry's (8/3)n³", "#d84315", -2, published),
        ("--effort 0", "#777", 10, ratios(|it| it.constructed)),
        ("default effort", "#1565c0", 4, ratios(|it| it.length)),
    ] {
        let point =
            |((side, _), &ratio): (&(usize, _), _)| format!("{:.1},{:.1}", x(*side), y(ratio));
        let points = squares.iter().zip(&ratios).map(point).join(" ");
        let end = y(ratios[ratios.len() - 1]);
        writeln!(
            svg,
            r#"<polyline fill="none" stroke="{colour}" stroke-width="2" points="{points}"/>"#
        )
        .unwrap();
        writeln!(
            svg,
            r#"<text x="580" y="{end:.1}" dy="{shift}" fill="{colour}">{name}</text>"#
        )
        .unwrap();
    }
    svg + "</svg>\n"
}
