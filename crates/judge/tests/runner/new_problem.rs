//! Follows "Adding a problem" in a scratch copy of the workspace.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::compare::figure;
use crate::perf::Repository;
use crate::{Fixture, stderr};

const SETTINGS: &str =
    "objective = 'minimize'\nchecker = { type = 'atcoder', command = 'sh score.sh' }";
/// An answer is a list of coins that add up to the input, and its score is their number.
const SCORER: &str =
    r#"awk -v sum="$(cat "$1")" '{ sum -= $1 } END { print "Score = " (sum ? 0 : NR) }' "$2""#;

fn solver(coins: &str) -> String {
    format!(
        r#"//! Pays a sum in few coins.
fn main() {{
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mut sum: u32 = line.trim().parse().unwrap();
    for &coin in &{coins} {{
        while sum >= coin {{
            println!("{{}}", coin);
            sum -= coin;
        }}
    }}
}}
"#
    )
}

#[track_caller]
fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs valgrind, and builds the bundler"]
fn a_new_solver_is_judged_bundled_and_gated() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let repository = Repository(Fixture::with(&[
        ("work/.ci/perf.toml", "version = 1\nbase = 'HEAD'\n"),
        ("work/judge-tests/coins/problem.toml", SETTINGS),
        ("work/judge-tests/coins/score.sh", SCORER),
        ("work/judge-tests/coins/small.in", "7\n"),
        ("work/judge-tests/coins/large.in", "38\n"),
    ]));
    let fixture = &repository.0;
    let shell = |script: &str| {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env("ROOT", &root);
        shell.env("CARGO_NET_OFFLINE", "true");
        stdout(shell.current_dir(fixture.path("work")).output().unwrap())
    };
    shell(r#"for it in Cargo.toml Cargo.lock .gitignore crates; do cp -R "$ROOT/$it" .; done"#);
    shell(r#"cp "$ROOT/.ci/bundles" .ci"#);
    repository.git(&["init"]);

    let manual = include_str!("../../docs/adding-a-problem.md");
    let commands = manual.split("```").nth(1).unwrap().trim_start_matches("sh");
    shell(&commands.replace("NAME", "coins"));
    fixture.write("work/crates/coins/src/main.rs", solver("[10, 5, 1]"));
    let metadata = shell("cargo metadata --no-deps --format-version=1");
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|it| it["name"] == "coins").unwrap();
    assert_eq!(
        [&package["edition"], &package["rust_version"]],
        ["2021", "1.63"]
    );
    assert_eq!(shell(".ci/bundles --list"), "coins coins coins\n");

    // The scripts would build the tools afresh in the copy, so the real ones are pointed at it.
    let total = |options: &[&str]| {
        let mut judge = fixture.command(&["run", "coins", "--checkout=work"]);
        judge.env("CARGO_TARGET_DIR", fixture.path("work/target"));
        stdout(judge.args(options).output().unwrap())
    };
    assert!(total(&[]).contains("total score 10"));
    let bundle = shell(
        r#""$ROOT/scripts/bundle.sh" coins --manifest-path Cargo.toml --out target/out --compile"#,
    );
    let bundle = fixture.path("work").join(bundle.trim());
    let command = shlex::try_quote(bundle.to_str().unwrap()).unwrap();
    assert!(total(&["--cmd", &command]).contains("total score 10"));

    repository.commit();
    fixture.write("work/crates/coins/src/main.rs", solver("[5, 1]"));
    let mut perf = repository.perf(&[]);
    let output = perf
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let score = figure(&report["problems"][0], "score");
    assert_eq!([&score["base"], &score["now"]], [10, 13]);
    assert_eq!(score["status"], "failed");
}
