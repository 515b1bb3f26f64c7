//! Builds a bundle into a static executable, in the smallest way that the installed toolchain
//! allows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::cargo::{self, Program};
use crate::edition::Edition;
use crate::rustc::{Rustc, install, save};

const FLAGS: [&str; 7] = [
    "-O",
    "-Ctarget-feature=+crt-static",
    "-Crelocation-model=static",
    "-Clto",
    "-Ccodegen-units=1",
    "-Cpanic=abort",
    "-Cstrip=symbols",
];

/// These flags save a tenth of the size and do not slow `seals` down. They drop the unwinding
/// tables, the padding between segments, and the duplication of loops.
const SIZE_FLAGS: [&str; 3] = [
    "-Cforce-unwind-tables=no",
    "-Clink-arg=-Wl,-z,noseparate-code,--no-eh-frame-hdr,--build-id=none",
    "-Cllvm-args=-unswitch-threshold=0 -unroll-runtime=false",
];

/// What to build.
pub(crate) struct Job<'a> {
    pub(crate) program: &'a Program,
    pub(crate) rustc: &'a Rustc,
    pub(crate) text: &'a str,
    pub(crate) edition: Edition,
    pub(crate) executable: &'a Path,
}

impl Job<'_> {
    /// Builds the executable and describes how. A rebuilt std is kept in the folder `cache`.
    pub(crate) fn build(&self, cache: &Path) -> Result<String> {
        let version = Command::new(&self.rustc.path).arg("-vV").output()?.stdout;
        let version = String::from_utf8_lossy(&version);
        let host = version
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .context("rustc names no host")?;
        let (machine, _) = host
            .split_once("-unknown-linux-")
            .context("--static makes executables for Linux, on Linux")?;
        let target = format!("{machine}-unknown-linux-musl");
        let rustlib = self.rustc.sysroot()?.join("lib/rustlib");
        let musl = [
            format!("/usr/lib/{machine}-linux-musl").into(),
            "/usr/lib/musl/lib".into(),
        ];
        let musl = musl
            .into_iter()
            .find(|it: &PathBuf| it.join("libc.a").is_file());
        let source =
            env::var_os("RUST_SRC_PATH").map_or(rustlib.join("src/rust/library"), PathBuf::from);

        // Kept crates were built for the host and its own std, so they rule out another one.
        let can_change_std = self.program.kept.is_empty();
        let smaller = match musl {
            _ if !can_change_std => "--keep rules out a smaller one".to_owned(),
            Some(musl) if source.join("std").is_dir() => {
                match self.rebuild_std(&target, &source, &musl, cache) {
                    Ok(()) => {
                        return Ok(
                            "on musl and a rebuilt std, whose panics abort without a message"
                                .to_owned(),
                        );
                    }
                    Err(error) => format!("std could not be rebuilt for a smaller one: {error:#}"),
                }
            }
            Some(_) => "`rustup component add rust-src` gives a smaller one".to_owned(),
            None => {
                "musl's development files and `rustup component add rust-src` give a smaller one"
                    .to_owned()
            }
        };
        self.rustc.build(
            self.program,
            self.text,
            self.edition,
            &FLAGS,
            Some(self.executable),
        )?;
        Ok(format!(
            "on the system's C library and the stock std; {smaller}"
        ))
    }

    /// Cargo's `-Zbuild-std` is not stable, so this may fail with another version.
    fn rebuild_std(&self, target: &str, source: &Path, musl: &Path, cache: &Path) -> Result<()> {
        let (name, edition) = (&self.program.name, self.edition);
        let package = cache.join("packages").join(name);
        fs::create_dir_all(&package)?;
        save(&package.join("main.rs"), self.text)?;
        let manifest = format!(
            "package = {{ name = {name:?}, edition = \"{edition}\" }}\n\
             bin = [{{ name = {name:?}, path = \"main.rs\" }}]\n\
             profile.release = {{ lto = true, codegen-units = 1, strip = true }}\n\
             workspace = {{}}\n"
        );
        save(&package.join("Cargo.toml"), &manifest)?;
        // Std links this library, but calls nothing in it when panics abort at once.
        save(&cache.join("libunwind.a"), "!<arch>\n")?;

        let mut flags = Vec::from(
            [
                "-Zunstable-options",
                "-Cpanic=immediate-abort",
                "-Zlocation-detail=none",
                "-Crelocation-model=static",
                "-Clink-self-contained=no",
                "-Clink-arg=-nostartfiles",
            ]
            .map(String::from),
        );
        flags.extend([cache, musl].map(|folder| format!("-Lnative={}", folder.display())));
        flags.extend(
            ["crt1.o", "crti.o", "libc.a", "crtn.o"]
                .map(|file| format!("-Clink-arg={}", musl.join(file).display())),
        );
        let mut cargo = cargo::command();
        cargo.args(["rustc", "--release", "--quiet", "--target", target]);
        cargo.args(["-Zbuild-std=std,panic_abort", "-Zbuild-std-features="]);
        cargo
            .arg("--manifest-path")
            .arg(package.join("Cargo.toml"))
            .arg("--target-dir")
            .arg(cache);
        cargo.arg("--").args(SIZE_FLAGS).args(
            self.program
                .has_overflow_checks
                .then_some("-Coverflow-checks"),
        );
        cargo
            .env("RUSTC", &self.rustc.path)
            .env("RUSTC_BOOTSTRAP", "1");
        // Cargo has no other way to be told of a source outside the toolchain.
        cargo
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        let output = cargo.output().context("cannot run Cargo")?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "{}",
            said.lines()
                .find(|line| line.starts_with("error"))
                .unwrap_or(&said)
        );
        install(
            &cache.join(target).join("release").join(name),
            self.executable,
        )
    }
}
