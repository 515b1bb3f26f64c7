//! Runs the real command on the workspace in `fixture/`, and on small ones that it must refuse.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

#[path = "../src/stand_in/fxhash.rs"]
mod stand_in;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        Project(
            tempfile::Builder::new()
                .prefix("a folder ")
                .tempdir()
                .unwrap(),
        )
    }

    fn fixture() -> Self {
        let project = Project::new();
        project.copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixture"),
            Path::new(""),
        );
        project
    }

    /// The package `solver-tiny`, with more lines for its manifest.
    fn tiny(manifest: &str, main: &str) -> Self {
        let project = Project::new();
        project.write(
            "Cargo.toml",
            format!("{}{manifest}\n[workspace]\n", package("solver-tiny")),
        );
        project.write("src/main.rs", main);
        project
    }

    fn copy(&self, from: &Path, to: &Path) {
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let to = to.join(entry.file_name());
            match entry.path().is_dir() {
                true => self.copy(&entry.path(), &to),
                false => self.write(to, fs::read(entry.path()).unwrap()),
            }
        }
    }

    fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Output {
        self.write("input", "3 4 5\n");
        Command::new(program.as_ref())
            .args(arguments)
            .current_dir(self.0.path())
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_TARGET_DIR", self.path("target"))
            .stdin(fs::File::open(self.path("input")).unwrap())
            .output()
            .unwrap()
    }

    /// Standard output and standard error of a run that must succeed.
    fn succeed(&self, program: impl AsRef<Path>, arguments: &[&str]) -> (String, String) {
        let output = self.run(program, arguments);
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{err}");
        (out, err)
    }

    fn bundle(&self, arguments: &[&str]) -> Bundle {
        let (path, note) = self.succeed(BUNDLE, &[&["--deny-warnings"], arguments].concat());
        let path = PathBuf::from(path.trim_end());
        Bundle {
            text: fs::read_to_string(path.with_extension("rs")).unwrap(),
            path,
            note,
        }
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &[&str], cause: &str) {
        let output = self.run(BUNDLE, arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(message.contains(cause), "{message}");
        assert!(!self.path("target/submissions/tiny.rs").exists());
    }
}

struct Bundle {
    path: PathBuf,
    text: String,
    note: String,
}

const BUNDLE: &str = env!("CARGO_BIN_EXE_bundle");

fn package(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

#[test]
fn both_forms_answer_as_the_cargo_binary() {
    let project = Project::fixture();
    let (expected, _) = project.succeed(env!("CARGO"), &["run", "--quiet"]);
    assert!(
        expected.starts_with("    24 size 48 Square { side: 12 }\n144\n1.2.3 "),
        "{expected}"
    );

    let readable = project.bundle(&["--compile"]);
    assert_eq!(project.succeed(&readable.path, &[]).0, expected);
    let head = "// sums: Adds up the numbers on a line\n// Compile with: rustc -O sums.rs\n";
    assert!(readable.text.starts_with(head));
    assert!(
        !readable.text.to_lowercase().contains("dropped"),
        "{}",
        readable.text
    );
    assert!(readable.text.contains("fn only_for_small_machines"));

    let minified = project.bundle(&["sums", "--compile", "--minify"]);
    assert_eq!(project.succeed(&minified.path, &[]).0, expected);
    assert!(minified.text.starts_with(head));
    assert!(
        minified.note.ends_with(" bytes, minified\n"),
        "{}",
        minified.note
    );
}

#[test]
fn legibility_goes_only_as_far_as_the_limit_needs() {
    let project = Project::fixture();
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
        (limit, kept) = (bundle.text.len() - 1, found.len());
    }
    project.assert_refused(
        &["--edition=2015", &format!("--limit={limit}")],
        "try --minify",
    );
}

#[test]
fn the_same_source_gives_the_same_bytes_wherever_and_however_it_is_saved() {
    let (plain, windows) = (Project::fixture(), Project::fixture());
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
fn code_that_defeats_pruning_is_bundled_whole() {
    let main = "struct Error;
        trait Size { fn size(&self) -> u8 { 7 } }
        impl Size for std::fmt::Error {}
        fn main() { print!(\"{}\", <std::fmt::Result>::Err(Default::default()).unwrap_err().size()) }";
    let project = Project::tiny("", main);
    let bundle = project.bundle(&["--compile", "--edition=2015"]);
    assert!(
        bundle.note.contains("did not compile: pruning"),
        "{}",
        bundle.note
    );
    assert_eq!(project.succeed(&bundle.path, &[]).0, "7");
}

#[test]
fn what_cargo_alone_can_build_is_refused_by_name() {
    let main = "fn main() {}";
    Project::tiny("[dependencies]\nanyhow = \"1\"", main).assert_refused(&[], "the crate `anyhow`");
    Project::tiny("[features]\ndefault = [\"fast\"]\nfast = []", main)
        .assert_refused(&[], "feature `fast`");

    let project = Project::tiny("[dependencies]\ninner.path = \"inner\"", main);
    project.write("inner/src/lib.rs", "");
    project.write(
        "inner/Cargo.toml",
        package("inner") + "[lib]\nproc-macro = true",
    );
    project.assert_refused(&[], "`inner` is a procedural macro");
    project.write("inner/build.rs", main);
    project.assert_refused(&[], "`inner` has a build script");
    project.assert_refused(&["tinny"], "the problems are: tiny");
}

#[test]
fn source_that_would_not_compile_is_refused() {
    for (main, cause) in [
        ("fn main() {}\nfn f( {}", "main.rs: line 2"),
        ("mod gone; fn main() {}", "module `gone` has no file"),
        (
            "#[path = \"main.rs\"] mod again; fn main() {}",
            "contains itself",
        ),
        ("include!(\"main.rs\");", "includes itself"),
        ("fn main() { include_str!(\"gone.txt\"); }", "gone.txt"),
        ("fn main() { env!(\"OUT_DIR\"); }", "variable OUT_DIR"),
        (
            "fn main() { u8::try_from(1).ok(); }",
            "does not compile in edition 2015",
        ),
        (
            "fn main() { let gen = 1; dbg!(gen); }",
            "does not compile in edition 2024",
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

#[test]
fn the_stand_in_hashes_as_fxhash_does() {
    fn assert_same(value: impl std::hash::Hash) {
        use std::hash::{BuildHasher, BuildHasherDefault as Builder};
        assert_eq!(stand_in::hash(&value), fxhash::hash(&value));
        assert_eq!(stand_in::hash32(&value), fxhash::hash32(&value));
        assert_eq!(stand_in::hash64(&value), fxhash::hash64(&value));
        let narrow = Builder::<stand_in::FxHasher32>::new().hash_one(&value);
        assert_eq!(narrow, fxhash::hash32(&value).into());
        assert_eq!(
            Builder::<stand_in::FxHasher64>::new().hash_one(&value),
            fxhash::hash64(&value)
        );
    }
    let (mut word, mut bytes) = (1_u64, Vec::new());
    for _ in 0..100 {
        word = word.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        bytes.push((word >> 56) as u8);
        assert_same((word as u8, word as u16, word as u32, word, word as usize));
        assert_same((
            word as i8,
            word as i16,
            word as i32,
            word as i64,
            word as isize,
        ));
        assert_same((u128::from(word) << 37, &bytes, word.to_string()));
    }
    let ours: stand_in::FxHashMap<_, _> = bytes.iter().zip(0..).collect();
    let theirs: fxhash::FxHashMap<_, _> = bytes.iter().zip(0..).collect();
    assert!(ours.iter().eq(&theirs));
    assert!(
        stand_in::FxHashSet::from_iter(&bytes)
            .iter()
            .eq(&fxhash::FxHashSet::from_iter(&bytes))
    );
}
