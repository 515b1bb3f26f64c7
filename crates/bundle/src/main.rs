//! `cargo submission` writes a Cargo binary and its dependencies as one source file that bare
//! `rustc` compiles. The command is the only public interface; the README describes it.
//!
//! `cargo` finds out how each crate is compiled, and `inline` joins the crates into one text. `prune`
//! and `minify` make that text smaller, and `check` has the compiler validate each of their passes.
//! `submission` runs these stages in order.

mod cargo;
mod check;
mod diagnostics;
mod edition;
mod header;
mod inline;
mod markers;
mod minify;
mod prune;
mod readable;
mod rustc;
mod settings;
mod source;
mod static_link;
mod submission;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::cargo::{Workspace, wrapper};
use crate::edition::Edition;
use crate::rustc::{Rustc, save};
use crate::settings::Settings;

/// Writes a binary and its dependencies as one source file for an online judge, and prints its path.
#[derive(Parser)]
#[command(
    name = "cargo-submission",
    bin_name = "cargo submission",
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

fn main() -> ExitCode {
    let outcome = if wrapper::is_called() {
        wrapper::run()
    } else {
        let mut arguments: Vec<_> = env::args_os().collect();
        // Cargo passes the subcommand's name as the first argument.
        if arguments.get(1).is_some_and(|first| first == "submission") {
            arguments.remove(1);
        }
        run(&Options::parse_from(arguments))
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
    let settings = Settings {
        minify: options.minify,
        limit: options.limit,
        edition: options.edition,
    };
    let submission = submission::make(&program, judge, &settings)?;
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
        let way = static_link::Job {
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
    } else if text.contains("extern \"") {
        // Only linking shows whether a foreign function exists.
        judge.build(&program, text, edition, &["-Cdebug-assertions=off"], None)?;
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
