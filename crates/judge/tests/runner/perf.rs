//! What `scripts/perf.sh` runs, on a repository with one small solver.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::SystemTime;

use serde_json::Value;

use crate::compare::figure;
use crate::{BOARD, Fixture, stderr};

const PLAN: &str = "work/.ci/perf.toml";
const MANIFEST: &str =
    "[package]\nname = \"solver-fifteen\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n";
const LOCK: &str = "version = 4\n[[package]]\nname = \"solver-fifteen\"\nversion = \"0.1.0\"\n";

/// Its first commit has no solver, and its second has.
pub struct Repository(pub Fixture);

impl Repository {
    fn new() -> Self {
        let repository = Self(Fixture::with(&[
            ("work/judge-tests/fifteen/one.in", BOARD),
            ("work/.gitignore", "/target\n"),
            (PLAN, "version = 1\nbase = \"HEAD\"\n"),
        ]));
        repository.git(&["init"]);
        repository.commit();
        repository.0.write("work/Cargo.toml", MANIFEST);
        repository.0.write("work/Cargo.lock", LOCK);
        repository.write_solver(100, "E");
        repository.commit();
        repository
    }

    fn write_solver(&self, work: u32, answer: &str) {
        let spin = format!("for i in 0..{work}0_000 {{ std::hint::black_box(i); }}");
        let main = format!("fn main() {{ spin(); println!(\"{answer}\"); }}");
        self.0.write(
            "work/src/main.rs",
            format!("#[inline(never)] fn spin() {{ {spin} }} {main}"),
        );
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=",
            "-c",
            "commit.gpgsign=false",
        ]);
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        let output = git
            .args(args)
            .current_dir(self.0.path("work"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=Change"]);
    }

    pub fn perf(&self, args: &[&str]) -> Command {
        let mut judge = self
            .0
            .command(&["perf", "--rounds=5", "--json=-", "--checkout"]);
        judge.arg(self.0.path("work")).args(args);
        judge.env("CARGO_TARGET_DIR", self.0.path("work/target"));
        judge
    }

    /// A refusal comes before any counting, so any program will do for Valgrind.
    #[track_caller]
    fn expect_refusal(&self, args: &[&str], words: &str) {
        if fs::create_dir(self.0.path("tools")).is_ok() {
            symlink(env!("CARGO_BIN_EXE_judge"), self.0.path("tools/valgrind")).unwrap();
        }
        let path = format!(
            "{}:{}",
            self.0.path("tools").display(),
            std::env::var("PATH").unwrap()
        );
        let output = self.perf(args).env("PATH", path).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{}", stderr(&output));
        assert!(stderr(&output).contains(words), "{}", stderr(&output));
    }

    /// Returns the figure, and the table.
    #[track_caller]
    fn expect(&self, args: &[&str], metric: &str, status: &str) -> (Value, String) {
        let before = self.git(&["status", "--porcelain"]);
        let output = self.perf(args).output().unwrap();
        assert_eq!(
            output.status.code(),
            Some((status == "failed").into()),
            "{}",
            stderr(&output)
        );
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let figure = figure(&report["problems"][0], metric);
        assert_eq!(figure["status"], status);
        assert_eq!(self.git(&["status", "--porcelain"]), before);
        (figure.clone(), stderr(&output))
    }
}

#[test]
fn a_base_that_cannot_be_compared_is_refused() {
    let repository = Repository::new();
    repository.expect_refusal(&["nowhere"], "unknown revision `nowhere`");
    repository.expect_refusal(&[&"1".repeat(40)], "unknown revision");
    repository.expect_refusal(&["--problem=sixteen"], "no problem `sixteen`");

    repository.git(&["clone", "--no-local", "--depth=1", ".", "../shallow"]);
    fs::rename(repository.0.path("work"), repository.0.path("deep")).unwrap();
    fs::rename(repository.0.path("shallow"), repository.0.path("work")).unwrap();
    repository.expect_refusal(&["HEAD~"], "git fetch --unshallow");
}

#[test]
fn a_faulty_config_is_refused() {
    let repository = Repository::new();
    let accept = |metric, reason| {
        format!(
            "version = 1\n[[accept]]\nproblem = 'fifteen'\nmetric = '{metric}'\npercent = 9\nreason = '{reason}'"
        )
    };
    for (plan, words) in [
        ("version = 1", "name a BASE"),
        ("version = 2", "only `version = 1`"),
        ("version = 1\nbasis = 'HEAD'", "unknown field `basis`"),
        (
            "version = 1\nbase = 'HEAD'\ncases.fifteen = ['two']",
            "fifteen has no case `two`",
        ),
        (
            "version = 1\nbase = 'HEAD'\ncases.fifteen = []",
            "empty list",
        ),
        (&accept("score", " "), "needs a reason"),
        (&accept("cpu_us", "why"), "must be in instructions"),
    ] {
        repository.0.write(PLAN, plan);
        repository.expect_refusal(&[], words);
    }
}

#[test]
#[ignore = "needs valgrind"]
fn planted_faults_fail_and_a_trade_off_is_accepted_once() {
    let repository = Repository::new();
    repository.expect(&[], "instructions", "passed");
    repository.write_solver(100, "EWE");
    let (score, _) = repository.expect(&[], "score", "failed");
    assert_eq!(score["cases"][0]["name"], "one");
    repository.write_solver(105, "E");
    let (count, table) = repository.expect(&["--markdown=perf.md"], "instructions", "failed");
    assert_eq!(count["cases"][0]["name"], "one");
    let culprit = count["functions"][0]["name"].as_str().unwrap();
    assert!(culprit.starts_with("solver_fifteen::spin"), "{count}");
    assert!(table.contains(culprit), "{table}");
    assert!(repository.0.read("perf.md").contains("fifteen::spin"));

    let accept =
        "[[accept]]\nproblem = 'fifteen'\nmetric = 'instructions'\npercent = 6\nreason = 'why'";
    repository.0.write(PLAN, repository.0.read(PLAN) + accept);
    repository.commit();
    repository.expect(&["HEAD~"], "instructions", "accepted");
    repository.write_solver(110, "E");
    repository.expect(&["HEAD"], "instructions", "failed");
}

#[test]
#[ignore = "needs valgrind"]
fn a_workload_must_keep_the_output_of_the_base() {
    let repository = Repository::new();
    let workload = "[[workload]]\nproblem = 'fifteen'\narguments = ['extra']\ninput = 'echo 1'";
    repository.0.write(PLAN, repository.0.read(PLAN) + workload);
    repository.write_solver(100, "EWE");
    let report: Value =
        serde_json::from_slice(&repository.perf(&[]).output().unwrap().stdout).unwrap();
    let workload = &report["problems"][1];
    assert_eq!(workload["problem"], "fifteen extra");
    assert!(
        workload["failures"][0].as_str().unwrap().contains("WA now"),
        "{workload}"
    );
}

#[test]
#[ignore = "needs valgrind"]
fn a_solver_that_the_base_lacks_is_new_and_has_to_be_right() {
    let repository = Repository::new();
    for (answer, code) in [("E", 0), ("W", 1)] {
        repository.write_solver(1, answer);
        let output = repository.perf(&["HEAD~"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["problems"][0]["new"], true);
        assert_eq!(output.status.code(), Some(code), "{}", stderr(&output));
        assert!(stderr(&output).contains("the base has no solver"));
    }
}

#[test]
#[ignore = "needs valgrind"]
fn no_cargo_configuration_or_file_date_hides_a_slowdown() {
    let repository = Repository::new();
    let config = format!(
        "[build]\nbuild-dir = \"{}\"\n",
        repository.0.path("shared").display()
    );
    repository.0.write("cargo-home/config.toml", config);
    let exit_code = |variable: &str, folder| {
        let output = repository
            .perf(&[])
            .env(variable, repository.0.path(folder))
            .output();
        fs::remove_dir_all(repository.0.path("work/target")).unwrap();
        output.unwrap().status.code()
    };
    repository.write_solver(110, "E");
    assert_eq!(exit_code("CARGO_HOME", "cargo-home"), Some(1));
    assert_eq!(exit_code("CARGO_BUILD_BUILD_DIR", "shared"), Some(1));

    repository.write_solver(100, "E");
    let (_, table) = repository.expect(&[], "instructions", "passed");
    assert!(table.contains("identical builds"), "{table}");
    repository.write_solver(110, "E");
    let source = fs::File::open(repository.0.path("work/src/main.rs")).unwrap();
    source.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    repository.expect(&[], "instructions", "failed");
}

#[test]
#[ignore = "needs valgrind"]
fn a_cargo_configuration_applies_to_both_sides_unless_it_is_part_of_the_change() {
    let repository = Repository::new();
    let fixture = &repository.0;
    let main = r#"fn main() { println!("{}", option_env!("ANSWER").unwrap_or("E")) }"#;
    fixture.write("work/src/main.rs", main);
    repository.commit();
    let configure = |folder: &str, answer: &str| {
        let shared = fixture.path("shared");
        let config = format!(
            "env.ANSWER = '{answer}'\nbuild.build-dir = \"{}\"",
            shared.display()
        );
        fixture.write(&format!("{folder}/.cargo/config.toml"), config);
    };
    let scores = |status| {
        let (score, _) = repository.expect(&[], "score", status);
        ["base", "now"].map(|side| score[side].clone())
    };
    configure(".", "EWE");
    assert_eq!(scores("passed"), [3, 3]);
    configure("work", "EWEWE");
    assert_eq!(scores("failed"), [3, 5]);
    fixture.write("work/.gitignore", "/target\n/.cargo\n");
    assert_eq!(scores("passed"), [5, 5]);
    assert!(!fixture.path("shared/release").exists());
}

#[test]
fn a_base_that_is_built_from_the_working_tree_is_refused() {
    let repository = Repository::new();
    let fixture = &repository.0;
    fixture.write("work/lib/src/lib.rs", "");
    fixture.write(
        "work/lib/Cargo.toml",
        "[package]\nname = 'lib'\nedition = '2021'\n",
    );
    let dependency = format!(
        "[dependencies]\nlib.path = \"{}\"\n",
        fixture.path("work/lib").display()
    );
    fixture.write("work/Cargo.toml", format!("{MANIFEST}{dependency}"));
    let locked = "dependencies = ['lib']\n[[package]]\nname = 'lib'\nversion = '0.0.0'\n";
    fixture.write("work/Cargo.lock", format!("{LOCK}{locked}"));
    repository.commit();
    repository.expect_refusal(&[], "from the other side's");
}

#[test]
#[ignore = "needs valgrind"]
fn a_workload_of_any_binary_has_its_work_and_its_answers_gated() {
    let repository = Repository::new();
    let write_lab = |work: u32, answer: &str| {
        let main = format!(
            r#"fn main() {{
                std::fs::write(std::env::args().nth(1).unwrap() + "/tables", "").unwrap();
                for i in 0..{work}0_000 {{ std::hint::black_box(i); }}
                println!("{answer}");
                std::process::exit(3)
            }}"#
        );
        repository.0.write("work/src/bin/lab.rs", main);
    };
    let workload = "[[workload]]\nproblem = 'lab'\narguments = ['{scratch}']\nexit_code = 3\n\
        checker = 'slide'\ninput = 'cat boards'";
    repository
        .0
        .write("work/boards", "1 2 0 3\n1 2 3 4 5 6 7 0 8\n");
    repository.0.write(PLAN, repository.0.read(PLAN) + workload);
    write_lab(100, "1 E");
    repository.commit();
    let only = ["--problem=lab"];
    assert_eq!(repository.expect(&only, "score", "passed").0["now"], 2);
    write_lab(105, "1 E");
    repository.expect(&only, "instructions", "failed");
    write_lab(100, "3 EWE");
    repository.expect(&only, "score", "failed");
}

#[test]
fn moving_the_base_does_not_move_the_start_of_a_change() {
    let repository = Repository::new();
    let head = || repository.git(&["rev-parse", "HEAD"]);
    let record = |base: &str| {
        let plan = format!("version = 1\nbase = \"{}\"\n", base.trim());
        repository.0.write(PLAN, plan);
        repository.commit();
    };
    let ask = |which, known: &str| {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.ci/bases"));
        script.arg(which).env("CHANGE_START", known.trim());
        script.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        let output = script.current_dir(repository.0.path("work")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let old_base = head();
    record(&old_base);
    let start = head();
    repository.write_solver(200, "E");
    repository.commit();
    let slow = head();
    record(&slow);

    assert_eq!(ask("recorded", ""), slow);
    assert_eq!(ask("start", &start), start);
    assert_eq!(ask("start", &"0".repeat(40)), old_base);
    repository.git(&["update-ref", "refs/remotes/origin/main", start.trim()]);
    assert_eq!(ask("start", ""), start);
}
