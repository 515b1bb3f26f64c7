//! Building a workspace's solvers, against stand-ins for Cargo and the bundler.

use std::process::Output;

use crate::{Fixture, stderr};

const CARGO: &str = r#"echo "$*" >>calls
case $1 in
    metadata) echo '{"target_directory": "target", "packages": [
        {"name": "library", "targets": [{"name": "solver-echo", "kind": ["lib"]}]},
        {"name": "contest", "targets": [{"name": "other", "kind": ["bin"]}, {"name": "echo", "kind": ["bin"]}]}]}';;
    build) test -e broken && exit 101
        echo '{"package_id": "", "manifest_path": "", "filenames": [], "target": {"name": "echo", "kind": ["lib"]}, "executable": null}'
        echo '{"package_id": "", "manifest_path": "", "filenames": [], "target": {"name": "echo", "kind": ["bin"]}, "executable": "cat"}';;
esac"#;
const BUNDLER: &str = r#"echo "bundle $* $BUNDLE_RUSTC" >>work/calls; echo cat"#;

fn checkout() -> Fixture {
    let fixture = Fixture::with(&[
        ("work/judge-tests/echo/1.in", "1"),
        ("work/judge-tests/echo/1.ans", "1"),
    ]);
    fixture.write_script("work/scripts/cargo", CARGO);
    fixture.write_script("work/scripts/bundle.sh", BUNDLER);
    fixture
}

fn run(fixture: &Fixture, args: &[&str]) -> Output {
    let path = fixture.search_path("work/scripts");
    let mut judge = fixture.command(&["run", "--checkout", "work"]);
    judge.args(args).env("PATH", path).output().unwrap()
}

#[test]
fn only_the_solver_that_is_judged_is_built() {
    let fixture = checkout();
    assert!(run(&fixture, &["echo", "--cmd", "cat"]).status.success());
    assert!(!fixture.path("work/calls").exists());
    assert!(run(&fixture, &[]).status.success());
    let calls = fixture.read("work/calls");
    assert!(
        calls.contains("--package contest --bin echo") && !calls.contains("other"),
        "{calls}"
    );
}

#[test]
fn a_binary_that_a_problems_command_names_is_built() {
    let fixture = checkout();
    fixture.write("work/judge-tests/echo/problem.toml", "command = 'echo 1'");
    assert!(run(&fixture, &[]).status.success());
    assert!(fixture.read("work/calls").contains("--bin echo"));
}

#[test]
fn a_failed_build_is_not_a_verdict() {
    let fixture = checkout();
    fixture.write("work/broken", "");
    let output = run(&fixture, &["echo"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("cannot build echo"));
}

#[test]
fn a_bundle_is_compiled_by_the_compiler_that_is_named() {
    let fixture = checkout();
    assert!(
        run(&fixture, &["--bundle", "--rustc", "old"])
            .status
            .success()
    );
    assert_eq!(fixture.read("work/calls"), "bundle echo --compile old\n");
}
