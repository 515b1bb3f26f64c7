//! Polygon's and Library Checker's packages, and a `problem.toml` that expresses the same.

use crate::{Fixture, assert_has, column};

const CHECKER: &str = r#"cmp -s "$2" "$3" || { echo wrong answer >&2; exit 1; }"#;
const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem>
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>30000</time-limit>
      <memory-limit>134217728</memory-limit>
      <test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test group="1" points="10"/><test group="1" points="15"/>
        <test group="2" points="0"/><test group="2" points="75"/>
      </tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points-policy="complete-group">
          <dependencies><dependency group="1"/></dependencies>
        </group>
      </groups>
    </testset>
  </judging>
  <assets>
    <checker type="testlib"><source path="check.sh"/></checker>
    <solutions>
      <solution tag="main"><source path="right.sh"/></solution>
      <solution tag="wrong-answer"><source path="wrong.sh"/></solution>
    </solutions>
  </assets>
</problem>"#;

/// The cases are `1` to `4`, each its own answer.
fn polygon(from: &str, to: &str) -> Fixture {
    let fixture = Fixture::with(&[
        ("p/problem.xml", &POLYGON.replace(from, to)),
        ("p/check.sh", CHECKER),
        ("p/right.sh", "cat"),
        ("p/wrong.sh", "tr 3 _"),
    ]);
    for number in 1..=4 {
        fixture.write(&format!("p/tests/0{number}"), format!("{number}\r\n"));
        fixture.write(&format!("p/tests/0{number}.a"), format!("{number}\r\n"));
    }
    fixture
}

fn expect_points_and_solutions(fixture: &Fixture) {
    for (wrong_on, points) in [(1, 15.0), (3, 25.0), (9, 100.0)] {
        let earned = fixture.points("p", &format!("tr {wrong_on} _"));
        assert_eq!(earned, [Some(points), Some(100.0)], "{wrong_on}");
    }
    let said = fixture.said(&[&["verify", "p"]], 0);
    assert_has(&said, "p (30 s, 128 MB)");
    assert_has(&said, "wrong.sh ok WA on 03; 25 of 100 points");
    fixture.write("p/wrong.sh", "exit 1");
    assert_has(&fixture.said(&[&["verify", "p"]], 1), "DIFFERS RE on 01");
}

#[test]
fn a_polygon_package_has_limits_groups_and_solutions() {
    expect_points_and_solutions(&polygon("", ""));
}

#[test]
fn problem_toml_can_say_the_same() {
    let fixture = polygon("judging", "unreadable");
    fixture.write(
        "p/problem.toml",
        "time_limit = 30
        memory_limit = 128
        checker = { type = 'testlib', source = 'check.sh' }
        group = [{ name = '1', scoring = 'sum' }, { name = '2', points = 75, requires = ['1'] }]
        solution = [{ source = 'right.sh', verdict = 'AC' }, { source = 'wrong.sh', verdict = 'WA' }]
        case = [
            { name = '01', input = 'tests/01', answer = 'tests/01.a', group = '1', points = 10 },
            { name = '02', input = 'tests/02', answer = 'tests/02.a', group = '1', points = 15 },
            { name = '03', input = 'tests/03', answer = 'tests/03.a', group = '2' },
            { name = '04', input = 'tests/04', answer = 'tests/04.a', group = '2' },
        ]",
    );
    expect_points_and_solutions(&fixture);
}

#[test]
fn polygons_files_interactors_and_percentages_are_followed() {
    let fixture = polygon(
        r#"input-file="" output-file="""#,
        r#"input-file="i" output-file="o""#,
    );
    fixture.expect(&["p/tests/01", "--cmd", "cp i o"], "AC", "");
    fixture.expect(&["p/tests/01", "--cmd", "cat i"], "WA", "no file o");

    let fixture = polygon(
        "<assets>",
        r#"<assets><interactor><source path="talk.sh"/></interactor>"#,
    );
    fixture.write("p/talk.sh", r#"echo hello; head -n 1 >"$2""#);
    fixture.expect(&["p/tests/02", "--cmd", "read word; echo 2"], "AC", "");
    fixture.expect(&["p/tests/02", "--cmd", "head -n 1"], "WA", "");

    let fixture = polygon(
        "<judging",
        r#"<judging treat-points-from-checker-as-percent="true""#,
    );
    fixture.write("p/check.sh", "echo points 40 >&2; exit 7");
    assert_eq!(fixture.points("p", "cat")[0], Some(40.0));
    fixture.write("p/check.sh", "echo $4 $5 $6 $7 # checker.group()");
    fixture.expect(
        &["p/tests/03", "--cmd", "cat"],
        "AC",
        "--testset tests --group 2",
    );
}

#[test]
fn polygons_sources_are_built_as_their_types_say() {
    for (kind, language) in [
        ("cpp.g++14", "cpp14"),
        ("cpp.ms2017", "cpp17"),
        ("cpp.gcc14-64-msys2-g++23", "cpp23"),
        ("python.2", "python2"),
    ] {
        let fixture = polygon(
            r#"path="wrong.sh""#,
            &format!(r#"path="wrong.sh" type="{kind}""#),
        );
        let commands = format!("{language} = {{ version = ':', build = 'true', run = 'echo 1' }}");
        fixture.write(".config/judge/languages.toml", commands);
        assert_has(
            &fixture.said(&[&["verify", "p"]], 0),
            "wrong.sh ok WA on 02",
        );
    }
}

#[test]
fn unsupported_polygon_features_are_refused() {
    let grader = r#"<files><resources><file path="g.cpp"><assets><asset name="solution"/></assets>
        </file></resources></files></problem>"#;
    for (from, to, words) in [
        ("<judging", r#"<judging run-count="2""#, "multi-pass"),
        ("</problem>", grader, "graders are not supported: g.cpp"),
        ("<assets>", "<assets><scorer/>", "<scorer>"),
        (
            "%02d.a",
            "%03d.a",
            "not generated yet (tests/001.a is missing)",
        ),
        ("each-test", "by-mood", "`by-mood`"),
        ("30000", "soon", "line 5: <time-limit>"),
        ("</tests>", "", "problem.xml"),
    ] {
        polygon(from, to).expect_refusal(&["p", "--cmd", "cat"], words);
    }
}

#[test]
fn a_library_checker_problem_is_judged_once_it_is_generated() {
    let fixture = Fixture::with(&[
        (
            "math/p/info.toml",
            "title = 'Echo'
            timelimit = 30.0
            checker = 'checker.sh'
            tests = [{ name = 'example.in', number = 1 }, { name = 'random.cpp', number = 1 }]
            solutions = [{ name = 'wa.sh', expect = 'WA' }, { name = 're.sh', allow_re = true }]
            [params]
            N_MAX = 9",
        ),
        (
            "common/echo.h",
            "#include <stdio.h>\n#define ECHO putchar(getchar())",
        ),
        ("math/p/checker.sh", CHECKER),
        (
            "math/p/sol/correct.cpp",
            "#include \"echo.h\"\nint main() { ECHO; }",
        ),
        ("math/p/sol/wa.sh", "printf 1"),
        ("math/p/sol/re.sh", "exit 1"),
        // Any machine with Rust has a C compiler.
        (
            ".config/judge/languages.toml",
            "cpp17.build = 'cc -x c {includes} -o {out} {sources}'",
        ),
    ]);
    fixture.expect_refusal(&["math/p", "--cmd", "cat"], "generate.py");
    for (name, text) in [("example_00", "1"), ("random_00", "2")] {
        fixture.write(&format!("math/p/in/{name}.in"), text);
        fixture.write(&format!("math/p/out/{name}.out"), text);
    }
    let cases = fixture.run(&["math/p", "--cmd", "printf 1"]);
    assert_eq!(column(&cases, "name"), ["example_00", "random_00"]);
    assert_eq!(column(&cases, "verdict"), ["AC", "WA"]);
    assert_has(&fixture.said(&[&["verify", "math"]], 0), "3 of 3 agree");
}

#[test]
fn polygons_points_may_come_from_the_checker_alone() {
    let fixture = polygon("", "");
    let zeroed = ["10", "15", "75"]
        .iter()
        .fold(POLYGON.to_owned(), |xml, points| {
            xml.replace(&format!("points=\"{points}\""), "points=\"0.0\"")
        });
    fixture.write("p/problem.xml", zeroed);
    fixture.write(
        "p/check.sh",
        format!("{CHECKER}; echo points $(cat \"$2\") >&2; exit 7"),
    );
    // The first group adds up 1 and 2, and the second takes the minimum of 3 and 4.
    assert_eq!(fixture.points("p", "cat"), [Some(6.0), None]);
    assert_has(&fixture.said(&[&["verify", "p"]], 0), "2 of 2 agree");
}

#[test]
fn a_polygon_package_gets_its_missing_answers_written() {
    let fixture = polygon("%02d.a", "%02d.out");
    fixture.said(&[&["answers", "p", "--cmd", "cat"]], 0);
    assert_eq!(fixture.read("p/tests/04.out"), "4\n");
    std::fs::remove_file(fixture.path("p/tests/02")).unwrap();
    let said = fixture.said(&[&["answers", "p", "--cmd", "cat"]], 2);
    assert_has(&said, "tests/02 is missing");
}
