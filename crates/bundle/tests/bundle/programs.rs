//! The programs in `programs/`: each bundle prints what Cargo's build prints, in every edition in
//! which it compiles, and those are the ones that it names.
//!
//! `=== NAME [EDITION] [CRATE=EDITION…]` starts a program, with `app/src/main.rs`. `//- PATH` starts
//! another file. `app` depends on the other folders, and `util` on `geo`. These paths are special:
//!
//! - `refused` has the words of a refusal, and `absent` has words that the bundle must not have.
//! - `cfg` has an option with which the bundle must also print what Cargo's build then does.
//! - A path that ends in `+` adds lines to a manifest.
//!
//! The variable `PROGRAM` picks programs by the starts of their names.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::{BUNDLE, Project};

fn lay_out(settings: &str, files: &BTreeMap<&str, &str>) -> Project {
    let project = Project::new();
    project.write(
        "Cargo.toml",
        "[workspace]\nresolver = '2'\nmembers = ['app']",
    );
    let crates: BTreeSet<_> = files
        .keys()
        .filter_map(|it| Some(it.split_once('/')?.0))
        .filter(|it| !it.starts_with('.'))
        .collect();
    for &name in &crates {
        let mut words = settings.split(' ');
        let own = words
            .clone()
            .find_map(|it| it.strip_prefix(name)?.strip_prefix('='));
        let edition = own.or(words.nth(1)).unwrap_or("2021");
        let uses = crates
            .iter()
            .filter(|&&it| it != "app" && name == "app" || (name, it) == ("util", "geo"));
        let uses: String = uses.map(|it| format!("{it}.path = '../{it}'\n")).collect();
        let manifest = format!(
            "package = {{ name = '{name}', version = '1.2.3', edition = '{edition}' }}\n[dependencies]\n{uses}"
        );
        project.write(format!("{name}/Cargo.toml"), manifest);
    }
    for (path, text) in files {
        match path.strip_suffix('+') {
            Some(path) => project.write(path, format!("{}\n{text}", project.read(path))),
            None => project.write(path, text),
        }
    }
    project
}

fn check(program: &str, tries_every_edition: bool) {
    let (settings, body) = program.split_once('\n').unwrap();
    if std::env::var("PROGRAM")
        .is_ok_and(|wanted| !wanted.split(' ').any(|it| settings.starts_with(it)))
    {
        return;
    }
    println!("{settings}");
    let body = format!("app/src/main.rs\n{body}");
    let files: BTreeMap<_, _> = body
        .split("\n//- ")
        .map(|it| it.split_once('\n').unwrap())
        .collect();
    let project = lay_out(settings, &files);
    if let Some(cause) = files.get("refused") {
        return project.assert_refused(&["app"], cause.trim());
    }
    let (expected, _) = project.succeed(env!("CARGO"), &["run", "--quiet", "--release"]);
    let (_, note) = project.succeed(BUNDLE, &["app", "--minify", "--out=out", "--compile"]);
    let answer = || project.succeed(project.path("out/app"), &[]).0;
    assert_eq!(answer(), expected, "{note}");
    let text = project.read("out/app.rs");
    for word in files.get("absent").iter().flat_map(|it| it.lines()) {
        assert!(!text.contains(word), "{text}");
    }
    if let Some(option) = files.get("cfg").map(|it| format!("--cfg={}", it.trim())) {
        project.succeed(
            env!("CARGO"),
            &["rustc", "--release", "-papp", "--", &option],
        );
        project.succeed(
            "rustc",
            &["out/app.rs", "-oout/app", "--edition=2021", &option],
        );
        assert_eq!(
            answer(),
            project.succeed(project.path("target/release/app"), &[]).0
        );
    }
    for edition in ["2015", "2018", "2021", "2024"]
        .iter()
        .filter(|_| tries_every_edition)
    {
        let compiles = project
            .run("rustc", &["out/app.rs", "-oout/app", "--edition", edition])
            .status
            .success();
        assert_eq!(
            compiles,
            note.lines().last().unwrap().contains(edition),
            "{edition}: {note}"
        );
        assert!(!compiles || answer() == expected, "{edition}: {note}");
    }
}

fn check_all(programs: &str, tries_every_edition: bool) {
    let fails =
        |program: &&str| std::panic::catch_unwind(|| check(program, tries_every_edition)).is_err();
    let failed: Vec<_> = programs
        .split("\n=== ")
        .skip(1)
        .filter(fails)
        .filter_map(|it| it.lines().next())
        .collect();
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
fn a_bundle_keeps_its_meaning() {
    check_all(include_str!("../programs/quick.txt"), true);
}

#[test]
#[ignore = "slow: builds each program twice"]
fn inlining_keeps_the_meaning() {
    check_all(include_str!("../programs/inlining.txt"), false);
}

#[test]
#[ignore = "slow: builds each program twice"]
fn later_passes_keep_the_meaning() {
    check_all(include_str!("../programs/passes.txt"), false);
}

#[test]
#[ignore = "slow: builds each program twice"]
fn conditions_and_profiles_keep_their_meaning() {
    check_all(include_str!("../programs/conditions.txt"), false);
}

#[test]
#[ignore = "slow: builds each program twice"]
fn only_what_the_program_reaches_counts() {
    check_all(include_str!("../programs/reachability.txt"), false);
}

#[test]
#[ignore = "slow: builds each program in every edition"]
fn a_bundle_compiles_only_where_it_is_the_same_program() {
    check_all(include_str!("../programs/editions.txt"), true);
}
