//! The shove quine's checker, on right entries and on programs that only look like one.

use std::fs;

use judge_rules::shove_quine::{Blocks, Entry, Grid, Language};
use judge_rules::{CheckOptions, Direction, Judgement, Puzzle, Verdict};
use judge_runner::Program;

use crate::{judge, read, stored};

/// The stored example, with one piece of its code replaced by another of the same length.
fn example(from: &str, to: &str) -> Blocks {
    let [tile, empty] =
        ["tile", "empty"].map(|block| read(stored(&format!("shove-quine/example.{block}"))));
    assert!(tile.contains(from) && from.len() == to.len());
    Blocks::new(&tile.replace(from, to), &empty.replace(from, to)).unwrap()
}

fn grid(rows: &str) -> Grid {
    Grid::parse(rows.replace('/', "\n")).unwrap()
}

fn check(rows: &str, program: &str, solution: Option<&str>) -> Judgement {
    let mut options = CheckOptions::default();
    options.solution = solution.map(|line| Program::shell(line).in_folder(stored("shove-quine")));
    let problem: Puzzle = "shove-quine".parse().unwrap();
    problem.check(
        grid(rows).to_string().as_bytes(),
        program.as_bytes(),
        &options,
    )
}

#[track_caller]
fn expect(judgement: Judgement, verdict: Verdict, words: &str) {
    assert!(
        judgement.verdict == verdict && judgement.message.contains(words),
        "{judgement:?}"
    );
}

#[test]
fn a_right_entry_passes_from_its_block_files_however_they_were_saved() {
    let fixture = tempfile::tempdir().unwrap();
    for block in ["tile", "empty"] {
        let text = read(stored(&format!("shove-quine/example.{block}")));
        fs::write(
            fixture.path().join(block),
            format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        )
        .unwrap();
    }
    let (code, printed) = judge(&fixture, &["entry", "tile", "empty"]);
    assert!(
        code == 0 && printed.starts_with("AC area 1216, blocks of 64x19"),
        "{printed}"
    );
    let (code, printed) = judge(
        &fixture,
        &["entry", "tile", "empty", "--cmd", "no-such-interpreter"],
    );
    assert!(
        code == 2 && printed.contains("cannot run the entry"),
        "{printed}"
    );
}

#[test]
fn the_blocks_are_recovered_from_a_program() {
    let program = |rows| example("", "").lay_out(&grid(rows));
    assert_eq!(
        check("TTT/TET/EET", &program("TTT/TET/EET"), None).score,
        Some(64 * 19)
    );
    for (rows, offered, words) in [
        (
            "TTE",
            program("TET"),
            "row 1 column 1 and row 1 column 2 are both tiles, but their blocks differ",
        ),
        ("TE", program("TT"), "the two blocks are identical"),
        (
            "TE",
            program("ET"),
            "row 1 column 1 is empty, and should be a tile",
        ),
        (
            "T/E",
            program("TE"),
            "the program is 128x19 characters, which is not 1x2 equal blocks",
        ),
        ("TE", String::new(), "the program is empty"),
        ("TE", "fn main(){}fn main(){;".into(), "it does not compile"),
    ] {
        let judgement = check(rows, &offered, None);
        assert!(judgement.verdict == Verdict::WrongAnswer, "{judgement:?}");
        assert!(judgement.message.contains(words), "{judgement:?}");
    }
}

#[test]
fn a_block_that_the_case_hides_is_asked_for() {
    let tiles = example("", "").lay_out(&grid("TT"));
    let with_empty = |empty: &str| {
        format!("read cell; if [ $cell = T ]; then cat example.tile; else {empty}; fi")
    };
    expect(
        check("TT", &tiles, None),
        Verdict::Accepted,
        "shows only one",
    );
    expect(
        check("TT", &tiles, Some(&with_empty("cat example.empty"))),
        Verdict::Accepted,
        "64x19",
    );
    for (solution, words) in [
        (with_empty("cat example.tile"), "identical"),
        (with_empty("echo short"), "unequal"),
        (with_empty("exit 4"), "exit code 4"),
        (
            "cat example.empty".into(),
            "is not the block that this case's program repeats",
        ),
    ] {
        expect(
            check("TT", &tiles, Some(&solution)),
            Verdict::WrongAnswer,
            words,
        );
    }
}

#[test]
fn an_entry_may_rewrite_itself_and_may_need_a_name() {
    let follow = |blocks, command: &str| {
        Entry::new(blocks, Language::Command(command.into()))
            .follow(&grid("TE/ET"), &Direction::ALL)
    };
    expect(
        follow(example("'next.pl'", "$0       "), "perl"),
        Verdict::Accepted,
        "",
    );
    expect(
        follow(example("$0; ", "'f';"), "perl {f}"),
        Verdict::Accepted,
        "",
    );
    expect(
        follow(example("$0; ", "'f';"), "perl {}"),
        Verdict::WrongAnswer,
        "generation 1",
    );
    expect(
        follow(example("'next.pl'", "'a;b $c '"), "perl {}"),
        Verdict::Accepted,
        "",
    );
}

#[test]
fn an_entry_may_forbid_the_final_newline() {
    // It copies itself, so it is right just as long as nothing can move.
    let code = r#"<STDIN>;open F,$0;$_=join"",<F>;/\n\z/&&die;open G,">",$0;print G;exit;#"#;
    expect(check("T", &format!("{code}T"), None), Verdict::Accepted, "");
    expect(
        check("T", &format!("{code}T\n"), None),
        Verdict::WrongAnswer,
        "exit code",
    );

    let fixture = tempfile::tempdir().unwrap();
    for cell in ["T", "E"] {
        fs::write(fixture.path().join(cell), format!("{code}{cell}\n")).unwrap();
    }
    let (code, printed) = judge(&fixture, &["entry", "T", "E"]);
    assert!(
        code == 1 && printed.contains("should be empty") && printed.ends_with("T\nE\n"),
        "{printed}"
    );
}

#[test]
fn rust_is_compiled_and_may_read_its_source_as_it_runs() {
    let code = r#"fn main(){std::io::stdin().read_line(&mut String::new());std::fs::copy(file!(),"o");}//T"#;
    assert_eq!(check("T", code, None).score, Some(code.len() as u64));
}

#[test]
fn no_program_is_run_twice() {
    let fixture = tempfile::tempdir().unwrap();
    let log = fixture.path().join("log");
    let command = format!(
        "echo >> {}; perl {{f}}",
        shlex::try_quote(log.to_str().unwrap()).unwrap()
    );
    let entry = Entry::new(example("", ""), Language::Command(command));
    let shoves = [Direction::Left, Direction::Right].repeat(10);
    assert!(
        entry.follow(&grid("TE"), &shoves).is_accepted() && entry.check(&grid("ET")).is_accepted()
    );
    assert_eq!(read(log).len(), 2 * Direction::ALL.len());
}
