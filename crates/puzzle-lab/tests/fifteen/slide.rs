//! `puzzle-lab slide`, held to the judge's plain rules.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Command;

use itertools::{Itertools, iproduct};
use judge_rules::{CheckOptions, Puzzle, Rng};

use super::{Cache, PROGRAM, Run, SAMPLE, TABLES, assert_says, feed, finish, run, spawn};

fn command(cache: &Cache, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.arg("slide").args(arguments);
    command.env("PUZZLE_LAB_CACHE", cache.folder());
    command
}

fn slide(arguments: &[&str], input: &str) -> Run {
    run(&mut command(&Cache::holding(&TABLES), arguments), input)
}

/// The length of a right answer, or the judge's complaint.
fn judged(board: &str, answer: &str, goal: &str) -> Result<u64, String> {
    let mut options = CheckOptions::default();
    options.set(
        Puzzle::all_settings().find(|it| it.key == "goal").unwrap(),
        goal,
    );
    let rules: Puzzle = "slide".parse().unwrap();
    let judgement = rules.check(board.as_bytes(), answer.as_bytes(), &options);
    judgement.score.ok_or(judgement.message)
}

fn shuffled(width: usize, height: usize, rng: &mut Rng) -> String {
    let mut tiles = (0..width * height).collect_vec();
    rng.shuffle(&mut tiles);
    let rows = tiles.chunks(width).map(|row| row.iter().join(" ") + "\n");
    rows.collect()
}

fn solvable(width: usize, height: usize, rng: &mut Rng) -> String {
    let mut boards = std::iter::repeat_with(|| shuffled(width, height, rng));
    let is_solvable =
        |board: &String| judged(board, "", "blank-last").is_err_and(|why| !why.contains("parity"));
    boards.find(is_solvable).unwrap()
}

#[test]
fn the_judge_accepts_every_size_goal_and_spelling_and_agrees_on_parity() {
    let mut rng = Rng::new(1);
    let sizes = iproduct!(2..=5, 2..=3).chain([(3, 4), (2, 7), (6, 6), (13, 11), (2, 40)]);
    let sizes = sizes.flat_map(|size| [size; 3]).collect_vec();
    for (goal, form) in [
        ("blank-last", "-j2"),
        ("blank-first", "--tiles"),
        ("spiral", "--notation=slidy"),
    ] {
        let boards = sizes
            .iter()
            .map(|&(x, y)| shuffled(x, y, &mut rng))
            .collect_vec();
        let run = slide(
            &["--goal", goal, "--effort", "0.002", form],
            &boards.join("Next\n"),
        );
        assert_says(&run, 1, "the board is unsolvable");
        for (board, answer) in boards.iter().zip_eq(run.stdout.lines()) {
            match judged(board, answer, goal) {
                Ok(length) => assert!(answer.starts_with(&length.to_string())),
                Err(why) => assert!(answer == "unsolvable" && why.contains("parity"), "{why}"),
            }
        }
    }
}

#[test]
fn small_boards_are_proven_and_expected_lengths_only_reported() {
    let run = slide(&[], SAMPLE);
    assert_eq!(
        (run.code, &run.stdout[..3], &*run.stderr),
        (Some(0), "11 ", "")
    );
    assert_eq!(slide(&["--tiles"], "1 2 3\n0 4 5").stdout, "2 4 5\n");
    assert_eq!(
        slide(&["--notation", "slidy"], "1 2 3\n0 4 5").stdout,
        "2 L2\n"
    );
    assert_eq!(
        slide(&["--goal", "spiral"], "1 2 3 8 0 4 7 6 5").stdout,
        "0\n"
    );
    let farthest = slide(&["--size", "3x3"], "8 6 7 2 5 4 3 0 1 29");
    assert_says(
        &farthest,
        0,
        "line 1: proven shortest, of length 31; 2 more than the expected 29",
    );
}

#[test]
fn more_effort_gives_shorter_answers_above_a_lower_bound() {
    let board = solvable(6, 6, &mut Rng::new(2));
    let lengths = ["--seconds=0", "--effort=0.01", "--effort=0.2"].map(|limit| {
        let run = slide(&[limit], &board);
        assert_says(&run, 3, "line 1: stopped before a proof: lower bound ");
        judged(&board, &run.stdout, "blank-last").unwrap()
    });
    assert!(lengths.is_sorted_by(|a, b| a > b), "{lengths:?}");
}

#[test]
fn the_largest_board_is_answered() {
    let board = solvable(100, 100, &mut Rng::new(3));
    let run = slide(&["--effort", "0"], &board);
    assert!(judged(&board, &run.stdout, "blank-last").unwrap() < 3_000_000);
}

#[test]
fn a_goal_comes_from_a_file() {
    let folder = Cache::empty();
    let file = folder.folder().join("goal.txt");
    let name = file.to_str().unwrap();
    for goal in ["5 0 4\n3 2 1\n", "5,0,4,3,2,1"] {
        fs::write(&file, goal).unwrap();
        assert_eq!(slide(&["--goal", name], "5 2 4\n0 3 1").stdout, "2 EN\n");
        assert_eq!(judged("5 2 4\n0 3 1", "2 EN", name), Ok(2));
    }
    fs::write(&file, "5 0\n4 3\n2 1").unwrap();
    assert_says(
        &slide(&["--goal", name], "5 2 4\n0 3 1"),
        2,
        "the board is 3x2, but the goal is 2x3",
    );
    assert_says(
        &slide(&["--goal", "spirl"], SAMPLE),
        2,
        "the goal spirl is not",
    );
}

#[test]
fn what_cannot_be_solved_is_refused_with_the_cause() {
    assert_says(&slide(&["--size", "101x2"], ""), 2, "a side is 2 to 100");
    assert_says(
        &slide(&[], &shuffled(2, 101, &mut Rng::new(4))),
        2,
        "line 1: the size is 2x101",
    );
    let run = slide(&[], "0 1\n2 3");
    assert_says(&run, 1, "it is solvable with --goal blank-first");
    assert_eq!(run.stdout, "unsolvable\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_answers_so_far() {
    let (cache, board) = (Cache::holding(&TABLES), solvable(7, 7, &mut Rng::new(5)));
    let child = spawn(&mut command(&cache, &["--seconds", "3600"]));
    let mut child = feed(child, &format!("1 2\n3 0\nNext\n{board}Next\n{board}"));
    // Once the first answer is out, the signal is caught.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "0");
    // SAFETY: this only sends a signal, to our own child.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    let answers = lines.map(|line| judged(&board, &line.unwrap(), "blank-last").unwrap());
    assert_eq!(answers.count(), 2);
    assert_says(&finish(child), 3, "line 12: stopped before a proof");
}

#[test]
fn boards_of_up_to_16_cells_are_proven_by_default_with_tables_that_recover_from_damage() {
    let (cache, mut rng) = (Cache::empty(), Rng::new(6));
    let boards = [(5, 2), (2, 6), (5, 3), (3, 5)].map(|(x, y)| solvable(x, y, &mut rng));
    let prove = || {
        run(
            &mut command(&cache, &["--effort=0"]),
            &boards.join("Next\n"),
        )
    };
    let first = prove();
    assert_says(&first, 0, "building the small tables: 2 MB in ");
    assert_eq!(
        first.stderr.lines().count(),
        1,
        "one file serves 5x3 and 3x5"
    );
    for (board, answer) in boards.iter().zip_eq(first.stdout.lines()) {
        judged(board, answer, "blank-last").unwrap();
    }
    let file = cache.folder().join("3x5-blank14-small.tables");
    let mut bytes = fs::read(&file).unwrap();
    bytes[1_000_000] ^= 1;
    fs::write(&file, bytes).unwrap();
    let second = prove();
    assert_says(&second, 0, "do not match its checksum");
    assert_eq!(second.stdout, first.stdout);
}

#[test]
fn a_proof_of_a_larger_board_is_made_on_request_and_can_be_cut_short() {
    let cache = Cache::empty();
    let board = "1 10 6 2\n5 3 0 4\n13 9 11 8\n19 14 7 12\n17 18 15 16\n";
    let unproven = run(
        &mut command(&cache, &["--effort=0"]),
        &solvable(4, 5, &mut Rng::new(7)),
    );
    assert_says(&unproven, 3, "stopped before a proof");
    assert_eq!(fs::read_dir(cache.folder()).unwrap().count(), 0);

    let prove = |more: &[&str], board: &str| {
        run(
            command(&cache, &["--prove", "--tables=small"]).args(more),
            board,
        )
    };
    let proven = prove(&[], board);
    assert_says(&proven, 0, "building the small tables");
    assert_eq!(judged(board, &proven.stdout, "blank-last"), Ok(28));

    let hard = "0 19 18 17\n16 15 14 13\n12 11 10 9\n8 7 6 5\n4 3 1 2\n";
    let stopped = prove(&["--seconds=0.2"], hard);
    assert_says(&stopped, 3, "stopped before a proof: lower bound ");
    judged(hard, &stopped.stdout, "blank-last").unwrap();

    let too_large = prove(&[], &solvable(13, 2, &mut Rng::new(8)));
    assert_says(
        &too_large,
        2,
        "the board is 13x2, but --prove is for boards of up to 25 cells",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn too_little_memory_for_the_tables_is_an_error() {
    let cache = Cache::empty();
    let script = r#"ulimit -v 1000000 && exec "$0" slide --prove -j1 --cache "$1""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, PROGRAM]).arg(cache.folder());
    let run = run(&mut shell, &solvable(5, 5, &mut Rng::new(9)));
    assert_says(&run, 2, "--tables small needs less memory): it takes 2");
}
