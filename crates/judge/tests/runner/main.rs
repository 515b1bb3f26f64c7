//! `judge run` and `judge check`, used as a person would use them.
//!
//! No test depends on how fast the machine is: a program that must pass gets a generous limit, and
//! one that must fail would go on for minutes.

mod cache;
mod cargo;
mod checkers;
mod checkout;
mod compare;
mod files;
mod folders;
mod interaction;
mod kattis;
mod kattis_specification;
mod misbehaviour;
mod new_problem;
mod packages;
mod perf;
mod points;
mod reports;
mod scores;
mod settings;
mod sources;
mod stress;
mod zips;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// One move from the goal: `E` solves it.
const BOARD: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";

/// A temporary folder, in which the judge is run.
struct Fixture(TempDir);

impl Fixture {
    fn with(files: &[(&str, &str)]) -> Self {
        let fixture = Self(
            tempfile::Builder::new()
                .prefix("โต๊ะ it's ")
                .tempdir()
                .unwrap(),
        );
        files
            .iter()
            .for_each(|(name, text)| fixture.write(name, text));
        fixture
    }

    /// The folder `echo` holds one case, whose answer is its input.
    fn echo() -> Self {
        Self::with(&[("echo/1.in", "hello\n"), ("echo/1.ans", "hello\n")])
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Cases whose input and answer are both `text`.
    fn write_cases(&self, folder: &str, cases: &[(&str, &str)]) {
        for (name, text) in cases {
            self.write(&format!("{folder}/{name}.in"), format!("{text}\n"));
            self.write(&format!("{folder}/{name}.ans"), format!("{text}\n"));
        }
    }

    /// Writes an executable script. Another process makes it, since a file that this one has had open for
    /// writing cannot be run while another test's fork holds it.
    fn write_script(&self, name: &str, script: &str) {
        let text = format!("{name}.txt");
        self.write(&text, format!("#!/bin/sh\n{script}\n"));
        let install = Command::new("install")
            .args([self.path(&text), self.path(name)])
            .status();
        assert!(install.unwrap().success());
    }

    /// `PATH`, with this folder of the fixture first.
    fn search_path(&self, folder: &str) -> String {
        format!(
            "{}:{}",
            self.path(folder).display(),
            std::env::var("PATH").unwrap()
        )
    }

    /// A file's absolute path, as a word for a shell. A solution's own working folder may be private.
    fn quoted(&self, name: &str) -> String {
        judge_runner::Program::new(self.path(name)).to_string()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
        command.args(args).current_dir(&self.0);
        command.env("XDG_CACHE_HOME", self.path(".cache"));
        command.env("XDG_CONFIG_HOME", self.path(".config"));
        command
    }

    fn judge(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// Requires this exit code, and returns all that was printed.
    #[track_caller]
    fn said(&self, args: &[&[&str]], code: i32) -> String {
        let output = self.judge(&args.concat());
        let said = String::from_utf8_lossy(&output.stdout).into_owned() + &stderr(&output);
        assert_eq!(output.status.code(), Some(code), "{said}");
        said
    }

    /// The points that `command` earns on `problem`, and the maximum.
    #[track_caller]
    fn points(&self, problem: &str, command: &str) -> [Option<f64>; 2] {
        let output = self.judge(&["run", problem, "--json", "-", "--cmd", command]);
        let report: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", stderr(&output)));
        ["points", "max_points"].map(|key| report[key].as_f64())
    }

    /// The cases of `judge run`'s JSON report. The exit code must agree with them.
    fn run(&self, args: &[&str]) -> Vec<Value> {
        let output = self.judge(&[&["run", "--json", "-"], args].concat());
        let report: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", stderr(&output)));
        let cases = report["cases"].as_array().unwrap().clone();
        let has_failure = cases.iter().any(|case| case["verdict"] != "AC");
        assert_eq!(output.status.code(), Some(has_failure.into()));
        cases
    }

    /// Requires this verdict on the only case, and a message that holds `words`.
    #[track_caller]
    fn expect(&self, args: &[&str], verdict: &str, words: &str) -> Value {
        let [case] = self.run(args).try_into().unwrap();
        assert_eq!(case["verdict"], verdict, "{args:?}: {case}");
        assert!(
            case["message"].as_str().unwrap().contains(words),
            "{args:?}: {case}"
        );
        case
    }

    /// Requires that `judge run` refuses to start, and says `words`.
    #[track_caller]
    fn expect_refusal(&self, args: &[&str], words: &str) {
        let output = self.judge(&[&["run"], args].concat());
        assert_eq!(output.status.code(), Some(2), "{args:?}");
        assert!(
            stderr(&output).contains(words),
            "{args:?}: {}",
            stderr(&output)
        );
        assert!(output.stdout.is_empty());
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn assert_has(said: &str, words: &str) {
    let squeezed = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains(words), "no `{words}` in:\n{said}");
}

fn column<'a>(cases: &'a [Value], key: &str) -> Vec<&'a str> {
    cases
        .iter()
        .map(|case| case[key].as_str().unwrap())
        .collect()
}
