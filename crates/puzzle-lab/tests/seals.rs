//! `puzzle-lab seals`, `seals-make` and `train seals` as users run them.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use itertools::iproduct;
use judge_rules::seals::{Map, Search, random};
use judge_rules::{Direction, Rng};
use puzzle_lab::seals::lunar_lockout::{self, Outcome};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../judge-tests/seals/{name}.in"))
}

fn lab(map: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzle-lab"));
    command.arg("seals").arg(map);
    command
}

fn stderr(output: &Output) -> &str {
    str::from_utf8(&output.stderr).unwrap()
}

/// The length of a right answer.
fn replay(map: &Path, output: &Output) -> u64 {
    let map = Map::parse(fs::read(map).unwrap()).unwrap();
    let judgement = map.check(&output.stdout);
    assert!(judgement.is_accepted(), "{}", judgement.message);
    judgement.score.unwrap()
}

#[test]
fn proves_the_shortest_on_any_number_of_threads() {
    let map = case("wide/wide10");
    for jobs in ["1", "3"] {
        let output = lab(&map)
            .args(["-j", jobs, "--memory", "64"])
            .output()
            .unwrap();
        assert_eq!((output.status.code(), replay(&map, &output)), (Some(0), 13));
        assert!(stderr(&output).ends_with("proven shortest, of length 13\n"));
    }
}

#[test]
fn out_of_time_it_gives_its_bounds_and_exits_3() {
    let output = lab(&case("scatter/scatter06"))
        .args(["--seconds", "0"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(stderr(&output).contains("stopped before a proof: lower bound "));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_answer_so_far() {
    let map = case("scatter/scatter06");
    let mut child = lab(&map)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut reports = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(reports.any(|line| line.contains("upper bound")));
    let kill = format!("kill -INT {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );

    let last = reports.last().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(
        last.ends_with(&format!("upper bound {}", replay(&map, &output))),
        "{last}"
    );
}

#[test]
fn unsolvable_and_bad_maps_have_their_exit_codes() {
    let folder = tempfile::tempdir().unwrap();
    let map = folder.path().join("map.in");
    for (text, code, cause) in [
        ("5,1\nD#*#a\n", 1, "the map is unsolvable"),
        (
            "5,1\nD#*#D\n",
            2,
            "map.in: line 2, column 5: a second Daddy",
        ),
    ] {
        fs::write(&map, text).unwrap();
        let output = lab(&map).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

fn run(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_puzzle-lab"));
    command.args(arguments.split(' '));
    command
}

#[test]
fn a_made_map_has_the_size_the_seals_and_the_length_requested() {
    let folder = tempfile::tempdir().unwrap();
    let answer = folder.path().join("map.ans");
    for (width, height, seals, moves) in [(7, 7, 5, 9), (3, 12, 4, 3), (40, 30, 4, 6), (5, 3, 2, 1)]
    {
        let order = format!("seals-make --size {width}x{height} --seals {seals} --moves {moves}");
        let output = run(&order).arg("--answer").arg(&answer).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        let map = Map::parse(&output.stdout).unwrap();
        assert_eq!((map.size(), map.seals().count()), ((width, height), seals));
        assert!(matches!(map.search(1_000_000), Search::Shortest(found) if found.len() == moves));
        assert_eq!(
            map.check(fs::read(&answer).unwrap()).score,
            Some(moves as u64)
        );
        assert_eq!(run(&order).output().unwrap().stdout, output.stdout);
    }
}

#[test]
fn a_request_that_cannot_be_met_gets_no_map() {
    for (options, code, cause) in [
        (
            "--size 7,7 --seals 3 --moves 9 --seconds 0",
            3,
            "the closest length found is 1",
        ),
        (
            "--size 4,4 --seals 2 --moves 1",
            2,
            "a side must be 5 or more",
        ),
        ("--size 5,5 --seals 9 --moves 1", 2, "too little ice"),
        ("--size 7,7 --seals 2 --moves 2", 2, "with two seals"),
        ("--size 7 --seals 2 --moves 1", 2, "two numbers"),
    ] {
        let output = run(&format!("seals-make {options}")).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

/// Whatever changes this result changes that of the full training too, so remake both.
#[test]
fn a_short_training_gives_the_same_weights_as_ever() {
    let output = run("train seals --boards 32 -j 3").output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{}", stderr(&output));
    assert_eq!(
        twox_hash::XxHash3_64::oneshot(&output.stdout),
        9_129_472_260_577_991_834
    );
}

/// The length of a shortest answer without drowning, by breadth-first search on the judge's rules.
fn plain_length_without_drowning(start: &Map) -> Option<usize> {
    let key = |map: &Map| map.seals().collect::<Vec<_>>();
    let mut visited = HashSet::from([key(start)]);
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((map, length)) = queue.pop_front() {
        if map.is_solved() {
            return Some(length);
        }
        for ((seal, _), direction) in iproduct!(key(&map), Direction::ALL) {
            let mut next = map.clone();
            next.slide(seal, direction);
            if next.seals().count() == start.seals().count() && visited.insert(key(&next)) {
                queue.push_back((next, length + 1));
            }
        }
    }
    None
}

#[test]
fn lengths_without_drowning_equal_those_of_a_plain_search() {
    let (mut rng, mut lengths) = (Rng::new(1), Vec::new());
    for round in 0..1500 {
        let mut map = match round % 3 {
            0 => random::holes(&mut rng),
            _ => random::uniform(&mut rng, 7, 7, 5),
        };
        if map.seals().count() > 5 {
            continue;
        }
        let (text, expected) = (map.to_string(), plain_length_without_drowning(&map));
        let card = seals::Map::read_card(text.as_bytes()).unwrap();
        match lunar_lockout::search(&card, 1 << 24, |_| false) {
            Outcome::Shortest(moves) => {
                assert_eq!(Some(moves.len()), expected, "{text}");
                let count = map.seals().count();
                for (seal, direction) in moves {
                    map.slide(seal, Direction::ALL[direction.index()]);
                }
                assert!(map.is_solved() && map.seals().count() == count, "{text}");
            }
            Outcome::Unsolvable => assert_eq!(None, expected, "{text}"),
            _ => panic!("{text}"),
        }
        lengths.push(expected);
    }
    assert!(lengths.contains(&None));
    assert!(lengths.iter().filter(|&&it| it > Some(3)).count() > 20);
}

#[test]
fn a_search_without_drowning_that_ends_early_gives_a_true_lower_bound() {
    let text = "5,5\nb#c#d\n#####\n##*##\n####a\n#D###\n";
    let shortest = plain_length_without_drowning(&Map::parse(text).unwrap()).unwrap();
    let card = seals::Map::read_card(text.as_bytes()).unwrap();
    let stopped = lunar_lockout::search(&card, 1 << 24, |_| true);
    assert!(matches!(stopped, Outcome::Stopped(1)));
    let bounds =
        (0..).map_while(
            |words| match lunar_lockout::search(&card, 40 * words, |_| false) {
                Outcome::OutOfMemory(lower_bound) => Some(lower_bound),
                _ => None,
            },
        );
    assert_eq!(bounds.max(), Some(shortest));
}

#[test]
fn no_drowning_follows_the_rules_of_lunar_lockout() {
    let folder = tempfile::tempdir().unwrap();
    let card = folder.path().join("card.txt");
    for (text, code, answer, words) in [
        // Only drowning `v` clears the way.
        ("7,1\nl*#v#D#", 1, "", "unsolvable without drowning"),
        // A robot starts on the centre, and has to make way.
        (
            "5,5\n##c##\n#####\nb#a#D\n#####\n#####",
            0,
            "a,L\nD,L\n",
            "length 2",
        ),
        ("3,1\naD#", 0, "", "length 0"),
        ("3,1\na#D", 2, "", "no transmitter"),
    ] {
        fs::write(&card, text).unwrap();
        let output = lab(&card).arg("--no-drowning").output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{text}");
        assert_eq!(output.stdout, answer.as_bytes(), "{text}");
        assert!(stderr(&output).contains(words), "{}", stderr(&output));
    }
}
