//! The options, the messages and the refusals.

use std::fs;

use crate::project::{BUNDLE, Bundle, Project, package};

#[test]
fn both_forms_answer_as_the_cargo_binary() {
    let project = Project::copy_of("fixture");
    let (expected, _) = project.succeed(env!("CARGO"), &["run", "--quiet"]);
    assert!(
        expected.starts_with("    24 size 48 Square { side: 12 }\n144\n1.2.3 "),
        "{expected}"
    );

    let readable = project.bundle(&["--compile"]);
    assert_eq!(project.succeed(&readable.path, &[]).0, expected);
    let header = "// sums: Adds up the numbers on a line\n// Compile with: rustc -O sums.rs\n";
    assert!(readable.text.starts_with(header));
    assert!(
        !readable.text.to_lowercase().contains("dropped"),
        "{}",
        readable.text
    );
    assert!(readable.text.contains("fn only_for_small_machines"));

    let minified = project.bundle(&["sums", "--compile", "--minify"]);
    assert_eq!(project.succeed(&minified.path, &[]).0, expected);
    assert!(minified.text.starts_with(header));
    assert!(
        minified
            .note
            .ends_with(" bytes, minified, for editions 2015, 2018, 2021 and 2024\n"),
        "{}",
        minified.note
    );
}

#[test]
#[ignore = "slow: bundles at every size"]
fn legibility_goes_only_as_far_as_the_limit_needs() {
    let project = Project::copy_of("fixture");
    let markers = [
        "ITEM_DOC",
        "MODULE_DOC",
        "PLAIN_COMMENT",
        "\n\t",
        "left + right",
        "doubled",
        "fn longer_side",
        "fingerprint",
    ];
    let (mut limit, mut kept) = (65_000, markers.len());
    while kept > 0 {
        let bundle = project.bundle(&["--edition=2015", &format!("--limit={limit}")]);
        let found: Vec<_> = markers
            .into_iter()
            .filter(|marker| bundle.text.contains(marker))
            .collect();
        assert!(
            markers.ends_with(&found) && found.len() + 1 >= kept,
            "{found:?}: {}",
            bundle.note
        );
        (limit, kept) = (bundle.text.replace('\n', "\r\n").len() - 1, found.len());
    }
    let smallest = project.bundle(&["--edition=2015", &format!("--limit={limit}")]);
    assert!(smallest.note.contains("minified"), "{}", smallest.note);
    project.assert_refused(&["--limit=1000"], "over the limit of 1000");
}

#[test]
#[ignore = "slow: bundles twice"]
fn the_same_source_gives_the_same_bytes_wherever_and_however_it_is_saved() {
    let (plain, windows) = (Project::copy_of("fixture"), Project::copy_of("fixture"));
    for file in ["solver-sums/src/main.rs", "solver-sums/src/odd/place.rs"] {
        let text = fs::read_to_string(windows.path(file)).unwrap();
        windows.write(file, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let arguments = ["--edition=2021", "--minify"];
    assert_eq!(
        plain.bundle(&arguments).text,
        windows.bundle(&arguments).text
    );
}

#[test]
fn a_pass_that_fails_is_skipped_only_there() {
    let main = r#"macro_rules! show { ($($t:tt)*) => { print!("{}", stringify!($($t)*)) } }
        fn never_called() {}
        fn main() { show!(1 + 2); print!( "!" ); }"#;
    let project = Project::tiny("", main);
    let Bundle { path, text, note } = project.bundle(&["--compile", "--minify"]);
    assert!(note.contains("respacing is skipped for `show`"), "{note}");
    assert!(
        text.contains(r#"print!("!")"#) && !text.contains("never_called"),
        "{text}"
    );
    assert_eq!(project.succeed(path, &[]).0, "1 + 2!");
}

#[test]
fn a_contests_binaries_are_bundled_by_name_with_cargo_submission() {
    let project = Project::new();
    project.write("Cargo.toml", package("round") + "[workspace]");
    project.write("src/bin/a.rs", "fn main() { print!(\"a\") }");
    project.write(
        "src/bin/b.rs",
        "fn main() { print!(\"{:?}\", u8::try_from(7)) }",
    );
    let command = env!("CARGO_BIN_EXE_cargo-submission");
    let (path, note) = project.succeed(command, &["submission", "b", "--compile"]);
    assert!(note.ends_with("for editions 2021 and 2024\n"), "{note}");
    assert_eq!(project.succeed(path.trim_end(), &[]).0, "Ok(7)");
    project.assert_refused(&["c"], "the binaries are: a, b");
    project.assert_refused(&["b", "--edition=2018"], "does not compile in edition 2018");
}

#[test]
fn settings_come_from_the_manifests_and_the_command_line_overrides_them() {
    let settings = "[package.metadata.submission]\nedition = 2021\nkeep = ['rand']\n\
                    [workspace.metadata.submission]\nminify = true\nlimit = 100\nedition = '2018'";
    let project = Project::new();
    project.write("Cargo.toml", package("round") + settings);
    project.write(
        "src/bin/a.rs",
        "fn main() { let count = 1; print!(\"{count}\") }",
    );
    project.assert_refused(&["a"], "over the limit of 100");
    let (text, _) = project.succeed(BUNDLE, &["src/bin/a.rs", "--limit=1000", "--out", "-"]);
    assert!(
        text.contains("--edition 2021 a.rs") && text.contains("fn main(){"),
        "{text}"
    );
    assert!(!text.contains("rand") && !project.path("-").exists());
    project.assert_refused(
        &["a", "--limit=1000", "--out=src/bin"],
        "one of the program's source files",
    );
    project.write(
        "Cargo.toml",
        package("round") + &settings.replace("keep", "kept"),
    );
    project.assert_refused(&["a"], "unknown field `kept`");
}

#[test]
fn what_a_judge_could_not_build_is_refused_with_the_cause() {
    for (main, cause) in [
        ("fn main() {}\nfn f( {}", "src/main.rs:2"),
        (
            "fn main() { print!(env!(\"CARGO_MANIFEST_DIR\")); }",
            "the judge will not have this folder",
        ),
        (
            "fn f<const N: u8>() { const { assert!(N > 0) } } fn main() { f::<0>() }",
            "does not compile",
        ),
        ("fn main() { let idle = 1; }", "unused variable"),
    ] {
        Project::tiny("", main).assert_refused(&["--deny-warnings"], cause);
    }
}
