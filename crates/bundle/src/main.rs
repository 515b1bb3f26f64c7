//! Writes a solver and its path dependencies as one source file that bare `rustc` compiles.

mod inline;
mod minify;
mod prune;
mod readable;
mod rustc;
mod source;
mod submission;
mod workspace;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::rustc::Rustc;
use crate::submission::Bundler;
use crate::workspace::{Solver, Workspace};

/// Writes each solver as one source file for an online judge, and prints its path.
#[derive(Parser)]
#[command(
    version,
    args_override_self = true,
    after_help = "Exits 0 if every file was written and compiles, otherwise 2."
)]
struct Options {
    /// The solver in the package solver-PROBLEM or PROBLEM [default: every solver]
    problem: Option<String>,
    /// Shorten names, and drop comments and layout
    #[arg(long)]
    minify: bool,
    /// The largest size allowed; a file gives up comments, then layout, to fit
    #[arg(long, value_name = "BYTES", default_value_t = 65_000)]
    limit: usize,
    /// Where to write PROBLEM.rs [default: submissions in Cargo's target folder]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Also build the executable PROBLEM with `rustc -O`, and print its path instead
    #[arg(long)]
    compile: bool,
    /// The compiler to check and build with
    #[arg(
        long,
        value_name = "PATH",
        env = "BUNDLE_RUSTC",
        default_value = "rustc"
    )]
    rustc: PathBuf,
    /// The judge's edition [default: check every edition that the compiler knows]
    #[arg(long, value_name = "YEAR")]
    edition: Option<String>,
    /// Fail if the compiler warns
    #[arg(long)]
    deny_warnings: bool,
    /// The workspace's Cargo.toml [default: found from the current folder]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        note(format_args!("bundle: {error:#}"));
        ExitCode::from(2)
    })
}

fn note(message: std::fmt::Arguments) {
    _ = writeln!(io::stderr(), "{message}");
}

/// One solver's failure does not stop the others.
fn run(options: &Options) -> Result<ExitCode> {
    let workspace = Workspace::load(options.manifest_path.as_deref())?;
    let problems = options
        .problem
        .clone()
        .map_or_else(|| workspace.problems(), |one| vec![one]);
    ensure!(
        !problems.is_empty(),
        "no package is named solver-PROBLEM or has cases in judge-tests/"
    );
    let bundler = Bundler {
        rustc: Rustc::new(&options.rustc, options.edition.as_deref())?,
        minify: options.minify,
        limit: options.limit,
    };
    let folder = options
        .out
        .clone()
        .unwrap_or_else(|| workspace.submissions_folder());

    let mut status = ExitCode::SUCCESS;
    for problem in problems {
        match workspace
            .solver(&problem)
            .and_then(|solver| write(&solver, &bundler, &folder, options))
        {
            // A closed pipe only means that nobody wants the paths.
            Ok(path) => _ = writeln!(io::stdout(), "{}", path.display()),
            Err(error) => {
                note(format_args!("bundle: cannot bundle {problem}: {error:#}"));
                status = ExitCode::from(2);
            }
        }
    }
    Ok(status)
}

fn write(solver: &Solver, bundler: &Bundler, folder: &Path, options: &Options) -> Result<PathBuf> {
    let problem = &solver.problem;
    let submission = bundler.bundle(solver)?;
    if !submission.warnings.is_empty() {
        ensure!(
            !options.deny_warnings,
            "rustc warns {}",
            submission.warnings
        );
        note(format_args!(
            "{problem}: rustc warns {}",
            submission.warnings
        ));
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let executable = options
        .compile
        .then(|| folder.join(format!("{problem}{}", env::consts::EXE_SUFFIX)));
    bundler
        .rustc
        .build(problem, &submission.text, executable.as_deref())?;

    let file = folder.join(format!("{problem}.rs"));
    fs::write(&file, &submission.text)
        .with_context(|| format!("cannot write {}", file.display()))?;
    note(format_args!(
        "{problem}: {} bytes, {}",
        submission.text.len(),
        submission.form
    ));
    Ok(executable.unwrap_or(file))
}
