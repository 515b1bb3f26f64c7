//! `judge gen`.

use std::fs;

use judge_rules::Puzzle;
use judge_rules::seals::{Map, Search};

use crate::{judge, read};

/// Each kind's case for seed 1, with the kind and its line of `--list`.
fn generated(problem: Puzzle) -> Vec<(String, String)> {
    let (_, list) = judge(".", &["gen", problem.name(), "--list"]);
    let case = |line: &str| {
        let (code, case) = judge(
            ".",
            &[
                "gen",
                problem.name(),
                "--kind",
                line.split(' ').next().unwrap(),
            ],
        );
        assert_eq!(code, 0, "{case}");
        (line.to_owned(), case)
    };
    list.lines().map(case).collect()
}

#[test]
fn every_kind_makes_a_valid_case_and_the_same_one_for_ever() {
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let mut digests = Vec::new();
    for &problem in Puzzle::ALL {
        for (kind, case) in generated(problem) {
            assert_eq!(
                problem.clean_input(case.as_bytes()).as_ref(),
                Ok(&case),
                "{kind}"
            );
            if problem.name() == "seals" && !kind.contains("(hard") {
                assert!(
                    matches!(
                        Map::parse(&case).unwrap().search(100_000),
                        Search::Shortest(_)
                    ),
                    "{case}"
                );
            }
            let name = kind.split(' ').next().unwrap();
            digests.push(format!(
                "{problem} {name} {:08x}\n",
                case.bytes().fold(2_166_136_261, fnv)
            ));
        }
    }
    let (_, scramble) = judge(".", &["gen", "slide", "--size", "5x3"]);
    let digest = scramble.bytes().fold(2_166_136_261, fnv);
    digests.push(format!("slide --size 5x3 {digest:08x}\n"));
    let digests = digests.concat();
    assert!(
        digests == include_str!("seed-1-digests.txt"),
        "a new kind adds a line to seed-1-digests.txt, and no other may change:\n{digests}"
    );
}

#[test]
fn gen_fills_a_folder_and_overwrites_nothing() {
    let fixture = tempfile::tempdir().unwrap();
    let args = [
        "gen", "fifteen", "--kind", "near", "--seed", "7", "--count", "2", "--out", "my cases",
    ];
    assert_eq!(judge(&fixture, &args), (0, "2 cases in my cases\n".into()));
    let second = fixture.path().join("my cases/near-8.in");
    assert_eq!(
        read(&second),
        judge(
            &fixture,
            &["gen", "fifteen", "--kind", "near", "--seed", "8"]
        )
        .1
    );
    fs::write(&second, "mine").unwrap();
    assert_eq!(
        (judge(&fixture, &args).0, read(&second)),
        (2, "mine".into())
    );
    let (code, printed) = judge(&fixture, &["gen", "seals", "--kind", "near"]);
    assert!(
        code == 2 && printed.contains("its kinds are small, dense"),
        "{printed}"
    );
}
