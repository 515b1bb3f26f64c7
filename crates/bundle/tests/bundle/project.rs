//! A Cargo project in a temporary folder, and the command run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub struct Project(TempDir, Vec<(&'static str, &'static str)>);

impl Project {
    pub fn new() -> Self {
        Project(
            tempfile::Builder::new()
                .prefix("a folder ")
                .tempdir()
                .unwrap(),
            Vec::new(),
        )
    }

    pub fn copy_of(folder: &str) -> Self {
        let project = Project::new();
        project.copy(
            &Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("tests")
                .join(folder),
            Path::new(""),
        );
        project
    }

    /// The package `solver-tiny`, with more lines for its manifest.
    pub fn tiny(manifest: &str, main: &str) -> Self {
        let project = Project::new();
        project.write(
            "Cargo.toml",
            format!("{}{manifest}\n[workspace]\n", package("solver-tiny")),
        );
        project.write("src/main.rs", main);
        project
    }

    /// Sets an environment variable for every command.
    pub fn set(&mut self, name: &'static str, value: &'static str) {
        self.1.push((name, value));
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

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Output {
        self.write("input", "3 4 5\n");
        Command::new(program.as_ref())
            .args(arguments)
            .current_dir(self.0.path())
            .env("CARGO_TARGET_DIR", self.path("target"))
            .envs(self.1.iter().copied())
            .stdin(fs::File::open(self.path("input")).unwrap())
            .output()
            .unwrap()
    }

    /// Standard output and standard error of a run that must succeed.
    pub fn succeed(&self, program: impl AsRef<Path>, arguments: &[&str]) -> (String, String) {
        let output = self.run(program, arguments);
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{err}");
        (out, err)
    }

    pub fn bundle(&self, arguments: &[&str]) -> Bundle {
        let (path, note) = self.succeed(BUNDLE, &[&["--deny-warnings"], arguments].concat());
        let path = PathBuf::from(path.trim_end());
        Bundle {
            text: fs::read_to_string(path.with_extension("rs")).unwrap(),
            path,
            note,
        }
    }

    #[track_caller]
    pub fn assert_refused(&self, arguments: &[&str], cause: &str) {
        let output = self.run(BUNDLE, arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{message}");
        assert!(message.contains(cause), "{message}");
        assert!(output.stdout.is_empty());
    }
}

pub struct Bundle {
    pub path: PathBuf,
    pub text: String,
    pub note: String,
}

pub const BUNDLE: &str = env!("CARGO_BIN_EXE_cargo-submission");

pub fn package(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}
