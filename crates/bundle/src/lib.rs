//! Writes a Cargo binary and its dependencies as one source file that bare `rustc` compiles.
//!
//! The README describes the command, and how a file is made. This library only lets the command
//! have two names.

mod cargo;
mod check;
mod edition;
mod head;
mod inline;
mod minify;
mod prune;
mod readable;
mod rustc;
mod source;
mod standalone;
mod submission;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cargo::{Workspace, recorder};
use crate::edition::Edition;
use crate::rustc::Rustc;

/// Writes a binary and its dependencies as one source file for an online judge, and prints its path.
#[derive(Parser)]
#[command(
    version,
    args_override_self = true,
    after_help = "Exits 0 if every file was written and compiles, otherwise 2."
)]
struct Options {
    /// A binary, or the package solver-NAME or NAME [default: every solver, or else every binary]
    name: Option<String>,
    /// Shorten names, and drop comments and layout
    #[arg(long)]
    minify: bool,
    /// The largest size allowed, a line end counting as two; a file gives up comments, then layout, to fit
    #[arg(long, value_name = "BYTES", default_value_t = 65_000)]
    limit: usize,
    /// Leave out a crate that the judge provides
    #[arg(long, value_name = "CRATE", value_delimiter = ',')]
    keep: Vec<String>,
    /// Switch on features of the binary's package
    #[arg(long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Where to write NAME.rs [default: submissions in Cargo's target folder]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Also build the executable NAME with `rustc -O`, and print its path instead
    #[arg(long)]
    compile: bool,
    /// As --compile, but the executable needs no shared library or loader
    #[arg(long = "static", conflicts_with = "compile")]
    is_static: bool,
    /// The judge's compiler, to check and build with
    #[arg(
        long,
        value_name = "PATH",
        env = "BUNDLE_RUSTC",
        default_value = "rustc"
    )]
    rustc: PathBuf,
    /// The judge's edition: fail unless the file is the same program there
    #[arg(long, value_name = "YEAR")]
    edition: Option<Edition>,
    /// Fail if the compiler warns
    #[arg(long)]
    deny_warnings: bool,
    /// The workspace's Cargo.toml [default: found from the current folder]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

/// Runs the command. Cargo puts the name of a `subcommand` before its arguments.
#[doc(hidden)]
pub fn main(command: &'static str, subcommand: Option<&str>) -> ExitCode {
    let outcome = if recorder::is_called() {
        recorder::run()
    } else {
        let mut arguments: Vec<_> = env::args_os().collect();
        if subcommand.is_some_and(|name| arguments.get(1).is_some_and(|first| first == name)) {
            arguments.remove(1);
        }
        let matches = Options::command()
            .bin_name(command)
            .get_matches_from(arguments);
        run(&Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()))
    };
    outcome.unwrap_or_else(|error| {
        note("bundle", format_args!("{error:#}"));
        ExitCode::from(2)
    })
}

fn note(subject: &str, message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{subject}: {message}");
}

/// One binary's failure does not stop the others.
fn run(options: &Options) -> Result<ExitCode> {
    let workspace = Workspace::load(options.manifest_path.as_deref())?;
    let names = (options.name.clone()).map_or_else(|| workspace.default_names(), |one| vec![one]);
    ensure!(!names.is_empty(), "the workspace has no binary");
    let judge = Rustc::new(&options.rustc)?;

    let mut status = ExitCode::SUCCESS;
    for name in names {
        match write(&name, &workspace, &judge, options) {
            // A closed pipe only means that nobody wants the paths.
            Ok(path) => _ = writeln!(io::stdout(), "{}", path.display()),
            Err(error) => {
                note("bundle", format_args!("cannot bundle {name}: {error:#}"));
                status = ExitCode::from(2);
            }
        }
    }
    Ok(status)
}

fn write(name: &str, workspace: &Workspace, judge: &Rustc, options: &Options) -> Result<PathBuf> {
    let program = workspace.program(name, &options.features, &options.keep)?;
    let submission = submission::make(&program, judge, options)?;
    if let Some(warnings) = &submission.warnings {
        ensure!(!options.deny_warnings, "rustc warns {warnings}");
        note(name, format_args!("rustc warns {warnings}"));
    }

    let default_folder = workspace.target_folder().join("submissions");
    let folder = options.out.as_deref().unwrap_or(&default_folder);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let executable = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
    let (text, edition) = (&submission.text, submission.edition);
    if options.is_static {
        let cache = workspace.target_folder().join("bundle/static");
        let way = standalone::Job {
            program: &program,
            rustc: judge,
            text,
            edition,
            executable: &executable,
        }
        .build(&cache)?;
        let size = executable.metadata()?.len();
        note(
            name,
            format_args!("a static executable of {size} bytes, {way}"),
        );
    } else if options.compile {
        judge.build(&program, text, edition, &["-O"], Some(&executable))?;
    }

    let file = folder.join(format!("{name}.rs"));
    save(&file, text)?;
    submission.notes.iter().for_each(|it| note(name, it));
    note(name, &submission.summary);
    Ok(if options.compile || options.is_static {
        executable
    } else {
        file
    })
}

fn save(file: &Path, text: &str) -> Result<()> {
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}
