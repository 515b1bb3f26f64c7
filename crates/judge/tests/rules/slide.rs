//! The `slide` problem, through the commands.

use std::fs;

use crate::judge;

#[test]
fn a_right_answer_of_more_than_8_mb_is_accepted() {
    let fixture = tempfile::tempdir().unwrap();
    fs::create_dir(fixture.path().join("cases")).unwrap();
    fs::write(fixture.path().join("cases/b.in"), "1 2 3\n0 4 5\n").unwrap();
    let answer = format!("L{}L", " ".repeat(9 << 20));
    fs::write(fixture.path().join("answer"), answer).unwrap();

    let (code, printed) = judge(&fixture, &["run", "slide", "cases", "--cmd", "cat answer"]);
    assert_eq!(code, 0, "{printed}");
    let (_, shown) = judge(
        &fixture,
        &["show", "slide", "cases/b.in", "--cmd", "cat answer"],
    );
    assert!(
        shown.contains("move 2 of 2: L") && shown.contains("AC  2 moves"),
        "{shown}"
    );
}

#[test]
fn only_slide_takes_a_size() {
    let fixture = tempfile::tempdir().unwrap();
    let (code, _) = judge(&fixture, &["gen", "slide", "--size", "5x3", "--out", "."]);
    assert!(code == 0 && fixture.path().join("5x3-1.in").is_file());
    for (problem, size, cause) in [
        ("seals", "5x3", "takes no --size"),
        ("slide", "1x9", "a side is 2 to 100"),
    ] {
        let (code, printed) = judge(&fixture, &["gen", problem, "--size", size]);
        assert!(code == 2 && printed.contains(cause), "{printed}");
    }
}
