//! The ways in which Cargo can be set up to build, each with inlined and with kept crates.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, package};

/// Each has a name and lines for `.cargo/config.toml`. The wrapper sets the option `wrapped`.
const SETUPS: [(&str, &str); 7] = [
    ("build folder", "build.build-dir = '{workspace-root}/elsewhere'"),
    ("target", "build.target = 'host-tuple'"),
    ("wrapper", "build.rustc-wrapper = './wrap'"),
    ("workspace wrapper", "build.rustc-workspace-wrapper = './wrap'"),
    ("folder for each crate", "unstable.build-dir-new-layout = true"),
    ("metadata outside the rlib", "unstable.no-embed-metadata = true"),
    (
        "all at once",
        "build = { build-dir = 'elsewhere', target = 'host-tuple', rustc-wrapper = './wrap', rustc-workspace-wrapper = './wrap' }
         unstable = { build-dir-new-layout = true, no-embed-metadata = true }",
    ),
];

#[test]
#[ignore = "slow: builds a project in each setup"]
fn every_setup_of_cargo_gives_cargos_program() {
    for (name, settings) in SETUPS {
        let main = r#"fn main() { print!("{} {}", outer::two(), cfg!(wrapped)) }"#;
        let mut project = Project::tiny("[dependencies]\nouter.path = 'outer'", main);
        project.write(
            "outer/Cargo.toml",
            package("outer") + "[dependencies]\ninner.path = '../inner'",
        );
        project.write(
            "outer/src/lib.rs",
            "pub fn two() -> u8 { inner::one() + 1 }",
        );
        project.write("inner/Cargo.toml", package("inner"));
        project.write("inner/src/lib.rs", "pub fn one() -> u8 { 1 }");
        project.write("wrap", "#!/bin/sh\nexec \"$@\" --cfg wrapped\n");
        fs::set_permissions(project.path("wrap"), fs::Permissions::from_mode(0o755)).unwrap();
        project.write(".cargo/config.toml", settings);
        project.set("RUSTC_BOOTSTRAP", "1");

        let expected = format!("2 {}", settings.contains("wrap"));
        for keep in ["--keep=nothing", "--keep=outer"] {
            let bundle = project.bundle(&["--compile", keep]);
            assert_eq!(
                project.succeed(&bundle.path, &[]).0,
                expected,
                "{name}, {keep}"
            );
            assert_eq!(bundle.text.contains("fn two"), keep == "--keep=nothing");
        }
    }
}

#[test]
fn a_workspace_that_shares_its_folders_is_not_taken_for_another() {
    let projects = ["one", "other"]
        .map(|word| Project::tiny("", &format!("fn main() {{ print!({word:?}) }}")));
    projects[0].write(".cargo/config.toml", "build.build-dir = 'shared'");
    for (project, word) in projects.iter().zip(["\"one\"", "\"other\""]) {
        let manifest = format!("--manifest-path={}", project.path("Cargo.toml").display());
        assert!(projects[0].bundle(&[&manifest]).text.contains(word));
    }
}

#[test]
fn a_binary_gets_the_features_that_it_requires() {
    let manifest = "[features]\nextra = []\n[[bin]]\nname = 'a'\npath = 'src/main.rs'\nrequired-features = ['extra']";
    let main = r#"#[cfg(feature = "extra")] fn main() { print!("with extra") }"#;
    let project = Project::tiny(manifest, main);
    assert!(project.bundle(&[]).text.contains("with extra"));
}
