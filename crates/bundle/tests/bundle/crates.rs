//! Code that we did not write: the programs in `contest/`, over crates from the registry.

use crate::project::{Bundle, Project};

fn contest() -> Project {
    let project = Project::copy_of("contest");
    project.succeed(env!("CARGO"), &["build", "--quiet", "--locked"]);
    project
}

fn same_as_cargos(project: &Project, name: &str, flags: &[&str]) -> Bundle {
    let bundle = project.bundle(&[&[name, "--compile"], flags].concat());
    let expected = project
        .succeed(project.path(format!("target/debug/{name}")), &[])
        .0;
    assert_eq!(
        project.succeed(&bundle.path, &[]).0,
        expected,
        "{name} {flags:?}"
    );
    bundle
}

#[test]
#[ignore = "slow, and downloads crates"]
fn real_crates_are_inlined_pruned_and_credited() {
    let project = contest();
    for (name, flag, max_bytes, notice) in [
        (
            "dsu",
            "--edition=2021",
            5_000,
            "ac-library-rs 0.2.0 (CC0-1.0)",
        ),
        ("algorithms", "--minify", 65_000, "CC0-1.0"),
        (
            "adaptors",
            "--edition=2021",
            30_000,
            "Permission is hereby granted",
        ),
        ("mixed", "--minify", 200_000, "The Rand Project Developers"),
    ] {
        let Bundle { text, note, .. } = same_as_cargos(&project, name, &[flag, "--limit=200000"]);
        assert!(text.len() < max_bytes && text.contains(notice), "{note}");
        assert!(note.contains(" 2021"), "{note}");
    }
    let kept = same_as_cargos(&project, "mixed", &["--keep=rand,proconio,itertools"]).text;
    assert!(kept.contains("must provide: itertools, proconio, rand") && !kept.contains("mod rand"));
    let unused = same_as_cargos(&project, "dsu", &["--keep=regex,rand"]).text;
    assert!(!unused.contains("must provide"));
}

#[test]
#[ignore = "slow, and downloads crates"]
fn a_small_part_of_a_large_or_old_crate_fits() {
    let project = Project::copy_of("contest");
    for (name, expected) in [
        ("gcd", "6\n"),
        ("union_find", "true\n"),
        ("old_itertools", "1 2 3\n"),
    ] {
        let Bundle { path, note, .. } = project.bundle(&[name, "--compile", "--features=large"]);
        assert_eq!(project.succeed(path, &[]).0, expected);
        assert!(!note.contains("is skipped"), "{note}");
    }
}

#[test]
#[ignore = "slow: links with std"]
#[cfg(target_os = "linux")]
fn a_static_executable_needs_no_loader() {
    let project = Project::tiny("", "fn main() { print!(\"{}\", 2f64.sqrt().ln()) }");
    let Bundle { path, note, .. } = project.bundle(&["--static"]);
    assert!(note.contains("a static executable of"), "{note}");
    assert!(project.succeed(&path, &[]).0.starts_with("0.3465"));
    let (headers, _) = project.succeed("readelf", &["--program-headers", path.to_str().unwrap()]);
    assert!(
        headers.contains("LOAD") && !headers.contains("INTERP"),
        "{headers}"
    );
}
