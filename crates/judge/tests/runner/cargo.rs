//! `--source` with a binary of a Cargo package.

use std::process::Command;

use crate::{Fixture, assert_has, stderr};

const MAIN: &str = r#"fn main() { println!("{}", abc::WORD) }"#;

/// A package in `folder` whose library holds `word`, with a broken sibling binary.
fn write_package(fixture: &Fixture, folder: &str, word: &str) {
    let manifest = "[package]\nname = 'abc'\nedition = '2021'\n[workspace]";
    fixture.write(&format!("{folder}/Cargo.toml"), manifest);
    fixture.write(
        &format!("{folder}/src/lib.rs"),
        format!("pub const WORD: &str = {word:?};"),
    );
    fixture.write(&format!("{folder}/src/bin/a.rs"), MAIN);
    fixture.write(&format!("{folder}/src/bin/b.rs"), "not written yet");
}

#[track_caller]
fn expect(fixture: &Fixture, args: &[&str], code: i32) -> String {
    let mut judge = fixture.command(args);
    for name in [
        "CARGO_TARGET_DIR",
        "CARGO_BUILD_BUILD_DIR",
        "RUSTC_WORKSPACE_WRAPPER",
    ] {
        judge.env_remove(name);
    }
    let output = judge.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{}", stderr(&output));
    stderr(&output)
}

#[test]
fn a_binary_is_built_by_cargo_in_every_command() {
    let fixture = Fixture::echo();
    write_package(&fixture, "p", "hello");
    let source = "--source=p/src/bin/a.rs";
    expect(&fixture, &["run", "echo", source], 0);
    expect(
        &fixture,
        &[
            "stress",
            "--gen=echo {seed}",
            "--ref=echo hello",
            "--cases=2",
            source,
        ],
        0,
    );
    assert_has(
        &expect(&fixture, &["run", "echo", "--source=p/src/bin/b.rs"], 2),
        "cannot build",
    );
    assert_has(
        &expect(&fixture, &["run", "echo", source, "--json=p/src/lib.rs"], 2),
        "reads it",
    );

    fixture.write("p/src/lib.rs", r#"pub const WORD: &str = "edited";"#);
    expect(&fixture, &["answers", "echo", "--overwrite", source], 0);
    assert_eq!(fixture.read("echo/1.ans"), "edited\n");
}

#[test]
fn packages_of_one_name_stay_apart_in_shared_build_folders() {
    let fixture = Fixture::echo();
    fixture.write(
        ".cargo/config.toml",
        "[build]\ntarget-dir = 'out'\nbuild-dir = 'shared'",
    );
    write_package(&fixture, "right", "hello");
    write_package(&fixture, "wrong", "jello");
    for (package, code) in [("right", 0), ("wrong", 1), ("right", 0)] {
        expect(
            &fixture,
            &["run", "echo", &format!("--source={package}/src/bin/a.rs")],
            code,
        );
    }
}

#[test]
fn only_a_cargo_binary_can_be_bundled() {
    let fixture = Fixture::echo();
    write_package(&fixture, ".", "hello");
    let said = expect(
        &fixture,
        &["run", "echo", "--source=src/lib.rs", "--bundle"],
        2,
    );
    assert_has(&said, "not a binary of a Cargo package");
}

#[test]
fn the_submission_is_what_the_bundler_beside_the_judge_compiles() {
    let fixture = Fixture::echo();
    write_package(&fixture, "p", "never built");
    fixture.write_script(
        "bin/cargo-submission",
        r#"echo "$*" >call; test ! -e broken && echo ../bin/bundled"#,
    );
    fixture.write_script("bin/bundled", "cat");
    let copy = Command::new("cp")
        .arg(env!("CARGO_BIN_EXE_judge"))
        .arg(fixture.path("bin"))
        .status();
    assert!(copy.unwrap().success());
    let exit_code = || {
        let mut judge = Command::new(fixture.path("bin/judge"));
        judge.args([
            "run",
            "echo",
            "--source=p/src/bin/a.rs",
            "--bundle",
            "--rustc=old",
        ]);
        judge
            .current_dir(&fixture.0)
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(exit_code(), Some(0));
    assert_has(
        &fixture.read("p/call"),
        "/p/src/bin/a.rs --compile --rustc old",
    );
    fixture.write("p/broken", "");
    assert_eq!(exit_code(), Some(2));
}
