//! Every case in `judge-tests/` is valid, and every wrong answer there gets its rejection.

use std::path::PathBuf;

use itertools::Itertools;
use judge_rules::seals::{Map, Search};
use judge_rules::{CheckOptions, Puzzle};
use walkdir::WalkDir;

use crate::{judge, read, stored};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(stored(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|item| item.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// Each wrong answer's file name, with the verdict and the message that it must get.
fn rejections(problem: &str, extension: &str) -> Vec<(String, String)> {
    let table = read(stored(&format!("{problem}/wrong/rejections.tsv")));
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split_once('\t').unwrap());
    let rows = rows
        .map(|(file, rejection)| (file.to_owned(), rejection.replace('\t', " ")))
        .collect_vec();
    let listed = rows
        .iter()
        .map(|(file, _)| stored(&format!("{problem}/wrong/{file}")))
        .sorted()
        .collect_vec();
    assert_eq!(
        listed,
        files(problem, extension)
            .into_iter()
            .filter(|file| file.parent().unwrap().ends_with("wrong"))
            .collect_vec()
    );
    rows
}

#[test]
fn cases_are_in_the_statements_format_and_their_answers_are_right() {
    for &problem in Puzzle::ALL {
        let cases = files(problem.name(), "in");
        assert!(cases.len() >= 5, "{problem}");
        for case in cases {
            let input = read(&case);
            assert_eq!(
                problem.clean_input(input.as_bytes()).as_ref(),
                Ok(&input),
                "{case:?}"
            );
            if let Ok(answer) = std::fs::read(case.with_extension("ans")) {
                let score =
                    problem.reference_score(input.as_bytes(), &answer, &CheckOptions::default());
                assert!(matches!(score, Ok(Some(_))), "{case:?}: {score:?}");
            }
        }
    }
}

#[test]
fn the_oracle_agrees_with_the_reference_answers_that_it_can_reach() {
    let mut compared = 0;
    for case in files("seals", "in") {
        let map = Map::parse(read(&case)).unwrap();
        if map.seals().count() > 8 || map.size().0.max(map.size().1) > 30 {
            continue;
        }
        match map.search(20_000) {
            Search::Shortest(moves) => {
                let reference = map.check(read(case.with_extension("ans")));
                assert_eq!(map.check(moves.iter().join("\n")), reference, "{case:?}");
                compared += 1;
            }
            Search::Unsolvable => panic!("{case:?} has an answer"),
            Search::TooLarge => {}
        }
    }
    assert!(compared >= 30, "{compared}");
}

#[test]
fn wrong_answers_get_their_rejections() {
    for name in ["fifteen", "seals"] {
        let problem: Puzzle = name.parse().unwrap();
        for (file, rejection) in rejections(name, "wrong") {
            let case = file.split('.').next().unwrap();
            let input = read(stored(&format!("{name}/{case}.in")));
            let output = read(stored(&format!("{name}/wrong/{file}")));
            let judgement = problem.check(
                input.as_bytes(),
                output.as_bytes(),
                &CheckOptions::default(),
            );
            assert_eq!(
                format!("{} {}", judgement.verdict, judgement.message),
                rejection,
                "{file}"
            );
        }
    }
}

#[test]
fn wrong_entries_get_their_rejections() {
    for (tile, rejection) in rejections("shove-quine", "tile") {
        let empty = tile.replace(".tile", ".empty");
        let args = [
            "entry",
            &tile,
            &empty,
            "--cmd",
            "perl {}",
            "--time-limit",
            "1",
        ];
        let (code, printed) = judge(stored("shove-quine/wrong"), &args);
        assert_eq!(
            (code, printed.lines().next()),
            (1, Some(&*rejection)),
            "{tile}"
        );
    }
}
