//! The entries and their twins, compiled and run by the judge.
//!
//! For each program the judge tries all four directions, with the input left open, and demands that
//! the direction is read and that the exit code is 0.

use std::fs;
use std::process::Command;
use std::time::Duration;

use itertools::Itertools;
use judge_rules::shove_quine::{Blocks, Entry as Judged, Grid, Language};
use judge_rules::{Direction, Rng};
use judge_runner::{scratch_folder, Input, Limits, Program};
use shove_quine::{Entry, MAX_SIDE};

use crate::common::{assert_accepted, golfed};
use crate::{answer, SAMPLE};

fn twin(entry: Entry) -> Judged {
    let (tile, marker, other) = match entry {
        Entry::PERL => (twin_text(entry, "pl"), "'tile'", "'TILE'"),
        Entry::PERL_FULL => (twin_text(entry, "pl"), "marker=0", "marker=1"),
        Entry::RUST_GOLF => (one_line(&twin_text(entry, "rs")), "\"m.", "\"7."),
        Entry::RUST_SHORT => (one_line(&twin_text(entry, "rs")), "$N", "$u"),
        _ => (one_line(&twin_text(entry, "rs")), "$T", "$U"),
    };
    let blocks = Blocks::new(&tile, &tile.replacen(marker, other, 1)).unwrap();
    match entry {
        Entry::PERL | Entry::PERL_FULL => Judged::new(blocks, Language::Perl),
        _ => Judged::new(blocks, Language::Rust),
    }
}

fn twin_text(entry: Entry, extension: &str) -> String {
    let (folder, name) = (env!("CARGO_MANIFEST_DIR"), entry.name());
    fs::read_to_string(format!("{folder}/entries/{name}.twin.{extension}")).unwrap()
}

/// A Rust twin's code as a block of the width that it expects.
fn one_line(source: &str) -> String {
    let lines = source.lines().map(str::trim);
    let code = lines.filter(|line| !line.starts_with("//")).join(" ");
    format!("{:<1000}", code + "//")
}

/// The three tests of every entry and twin, as a module.
macro_rules! suite {
    ($(#[$ignore:meta])? $name:ident, $entry:expr) => {
        mod $name {
            use super::*;

            #[test]
            $(#[$ignore])?
            fn every_grid_up_to_2x2() {
                let entry = $entry;
                Grid::all_up_to(2, 2).for_each(|grid| assert_accepted(entry.check(&grid), &grid));
            }

            #[test]
            $(#[$ignore])?
            fn random_grids() {
                let (entry, mut rng) = ($entry, Rng::new(6));
                for (width, height) in [(1, 9), (11, 1), (13, 10)] {
                    let grid = Grid::random(&mut rng, width, height);
                    assert_accepted(entry.check(&grid), &grid);
                }
            }

            #[test]
            $(#[$ignore])?
            fn twenty_generations() {
                let mut rng = Rng::new(7);
                let shoves = (0..20).map(|_| Direction::ALL[rng.below(4)]).collect_vec();
                let grid = Grid::parse("ETET\nTEEE\nETTT").unwrap();
                assert_accepted($entry.follow(&grid, &shoves), &grid);
            }
        }
    };
}

suite! { rust, golfed(Entry::RUST) }
suite! { #[ignore = "slow: runs rustc"] rust_short, golfed(Entry::RUST_SHORT) }
suite! { #[ignore = "slow: runs rustc"] rust_golf, golfed(Entry::RUST_GOLF) }
suite! { perl, golfed(Entry::PERL) }
suite! { perl_twin, twin(Entry::PERL) }
suite! { perl_full, golfed(Entry::PERL_FULL) }
suite! { perl_full_twin, twin(Entry::PERL_FULL) }
suite! { #[ignore = "slow: runs rustc"] rust_legacy, golfed(Entry::RUST_LEGACY) }
suite! { #[ignore = "slow: runs rustc"] rust_twin, twin(Entry::RUST) }
suite! { #[ignore = "slow: runs rustc"] rust_short_twin, twin(Entry::RUST_SHORT) }
suite! { #[ignore = "slow: runs rustc"] rust_golf_twin, twin(Entry::RUST_GOLF) }
suite! { #[ignore = "slow: runs rustc"] rust_legacy_twin, twin(Entry::RUST_LEGACY) }

#[test]
fn those_with_ignored_suites_shove_one_grid() {
    let grid = Grid::parse("ETE\nTEE\nETT").unwrap();
    let twins = [
        Entry::RUST,
        Entry::RUST_SHORT,
        Entry::RUST_GOLF,
        Entry::RUST_LEGACY,
    ]
    .map(twin);
    for entry in twins
        .into_iter()
        .chain([Entry::RUST_SHORT, Entry::RUST_GOLF, Entry::RUST_LEGACY].map(golfed))
    {
        assert_accepted(entry.check(&grid), &grid);
    }
}

/// A sideways walk meets the markers one step later in each row, so it comes round after as many
/// rows as a block has characters.
#[test]
fn rust_with_as_many_rows_as_its_block_is_wide() {
    let grid = Grid::from_fn(2, Entry::RUST.area(), |x, y| (x + y) % 2 == 0);
    assert_accepted(golfed(Entry::RUST).check(&grid), &grid);
}

/// Here each walk passes every byte of the block, and comes round to the markers twice.
#[test]
fn rust_short_with_twice_as_many_rows_as_its_block_is_wide() {
    let grid = Grid::random(&mut Rng::new(5), 3, 2 * Entry::RUST_SHORT.area());
    assert_accepted(golfed(Entry::RUST_SHORT).check(&grid), &grid);
}

#[test]
#[ignore = "takes several seconds"]
fn perl_full_at_65536_along_each_side_in_the_memory_of_a_row() {
    for (width, height, megabytes) in [(MAX_SIDE, 2, 128), (2, MAX_SIDE, 16)] {
        let grid = Grid::random(&mut Rng::new(8), width, height);
        let limits = Limits::new(Duration::from_secs(60), megabytes);
        assert_accepted(
            golfed(Entry::PERL_FULL)
                .with_limits(limits)
                .follow(&grid, &[Direction::Down]),
            &grid,
        );
    }
}

/// Compiles `entry` as `file`, shoves it down, compiles the file that it wrote under that file's own
/// name, and shoves that right. The second executable runs with no source beside it, unless it is
/// the one that reads its source.
fn assert_works_as(entry: Entry, rustc: &str, file: &str, written: [&str; 2]) {
    let folder = scratch_folder().unwrap();
    let program = answer(&["--entry", entry.name()], SAMPLE);
    fs::write(folder.path().join(file), program).unwrap();
    let [first, second] = written;
    let stem = |name: &str| name.split('.').next().unwrap().to_owned();
    let elsewhere = if entry == Entry::RUST_SHORT {
        "."
    } else {
        "alone"
    };
    let script = format!(
        "{rustc} {file} && echo 2 | ./{} && {rustc} {first} && mkdir alone \
         && mv {} {elsewhere}/next && cd {elsewhere} && echo 4 | ./next && cat {second}",
        stem(file),
        stem(first),
    );
    let shell = Program::shell(&script).in_folder(folder.path());
    let limits = Limits::new(Duration::from_secs(60), 4096);
    let run = shell.run(Input::Bytes(b""), limits).unwrap();
    assert_eq!(run.failure(), None);
    assert_eq!(answer(&["grid"], run.stdout), "EET\nETT\nTTT\n");
}

/// These are the names that could clash with the files written. `rust` works without `-O` too.
#[test]
fn rust_entries_take_awkward_names() {
    assert_works_as(Entry::RUST, "rustc", "o.rs", ["o.", "o."]);
    assert_works_as(Entry::RUST_SHORT, "rustc -O", "o.rs", ["o.", "o."]);
    assert_works_as(Entry::RUST_GOLF, "rustc -O", "m.rs", ["m.", "7."]);
}

#[test]
#[ignore = "installs rustc 1.63"]
fn old_compiler_takes_the_legacy_entry() {
    let installer = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/old-rustc");
    let path = Command::new(installer).output().unwrap().stdout;
    let rustc = &format!("'{}' -O", String::from_utf8(path).unwrap().trim());
    assert_works_as(Entry::RUST_LEGACY, rustc, "entry.rs", ["o.", "o."]);
}

#[test]
fn the_manual_gives_the_true_areas() {
    let manual = include_str!("../../README.md");
    for entry in Entry::ALL {
        let row = format!("\n| `{}` | {} |", entry.name(), entry.area());
        assert!(manual.contains(&row), "README.md lacks {row:?}");
    }
}
