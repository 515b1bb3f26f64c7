//! Building a workspace's solvers, against stand-ins for Cargo and the bundler.

use std::process::Output;

use crate::{Desk, stderr};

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

fn checkout() -> Desk {
    let desk = Desk::with(&[
        ("work/judge-tests/echo/1.in", "1"),
        ("work/judge-tests/echo/1.ans", "1"),
    ]);
    desk.write_script("work/scripts/cargo", CARGO);
    desk.write_script("work/scripts/bundle.sh", BUNDLER);
    desk
}

fn run(desk: &Desk, args: &[&str]) -> Output {
    let path = desk.search_path("work/scripts");
    let mut judge = desk.command(&["run", "--checkout", "work"]);
    judge.args(args).env("PATH", path).output().unwrap()
}

#[test]
fn only_the_solver_that_is_judged_is_built() {
    let desk = checkout();
    assert!(run(&desk, &["echo", "--cmd", "cat"]).status.success());
    assert!(!desk.path("work/calls").exists());
    assert!(run(&desk, &[]).status.success());
    let calls = desk.read("work/calls");
    assert!(
        calls.contains("--package contest --bin echo") && !calls.contains("other"),
        "{calls}"
    );
}

#[test]
fn a_binary_that_a_problems_command_names_is_built() {
    let desk = checkout();
    desk.write("work/judge-tests/echo/problem.toml", "command = 'echo 1'");
    assert!(run(&desk, &[]).status.success());
    assert!(desk.read("work/calls").contains("--bin echo"));
}

#[test]
fn a_failed_build_is_not_a_verdict() {
    let desk = checkout();
    desk.write("work/broken", "");
    let output = run(&desk, &["echo"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("cannot build echo"));
}

#[test]
fn a_bundle_is_compiled_by_the_compiler_that_is_named() {
    let desk = checkout();
    assert!(run(&desk, &["--bundle", "--rustc", "old"]).status.success());
    assert_eq!(desk.read("work/calls"), "bundle echo --compile old\n");
}
