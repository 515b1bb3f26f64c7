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

use crate::cargo::{Program, Workspace, wrapper};
use crate::rustc::{Rustc, save};
use crate::settings::Settings;
use crate::submission::Submission;

/// Writes a binary and its dependencies as one source file for an online judge, and prints its path.
#[derive(Parser)]
#[command(
    name = "cargo-submission",
    bin_name = "cargo submission",
    version,
    args_override_self = true,
    after_help = "Cargo.toml can set keep, limit, edition and minify, in [package.metadata.submission] or \
                  [workspace.metadata.submission].\nExits 0 if every file was written and compiles, otherwise 2."
)]
struct Options {
    /// A binary, its source file, or the package solver-NAME or NAME [default: every solver, or else every binary]
    name: Option<String>,
    #[command(flatten)]
    settings: Settings,
    /// Enable features of the binary's package
    #[arg(long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Where to write NAME.rs, or - to print it [default: submissions in Cargo's target folder]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Also build the executable NAME as the file's header says, and print its path instead
    #[arg(long)]
    compile: bool,
    /// As --compile, but the executable needs no shared library or loader
    #[arg(long = "static", conflicts_with = "compile")]
    is_static: bool,
    /// The judge's compiler, to check and build with [default: Cargo's]
    #[arg(long, value_name = "PATH", env = "BUNDLE_RUSTC")]
    rustc: Option<PathBuf>,
    /// Fail if the compiler warns
    #[arg(long)]
    deny_warnings: bool,
    /// The Cargo.toml of the package or workspace [default: found from the current folder]
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

impl Options {
    fn prints_the_file(&self) -> bool {
        self.out.as_ref().is_some_and(|out| out.as_os_str() == "-")
    }

    fn builds_an_executable(&self) -> bool {
        self.compile || self.is_static
    }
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
    let name = options.name.as_deref();
    let workspace = Workspace::load(options.manifest_path.as_deref(), name)?;
    let names = name.map_or_else(|| workspace.default_names(), |one| vec![one.to_owned()]);
    ensure!(!names.is_empty(), "the workspace has no binary");
    if options.prints_the_file() {
        ensure!(
            names.len() == 1,
            "--out - prints one file: name one of {}",
            names.join(", ")
        );
        ensure!(
            !options.builds_an_executable(),
            "an executable needs a folder, not --out -"
        );
    }

    let mut status = ExitCode::SUCCESS;
    for name in names {
        match bundle(&name, &workspace, options) {
            Ok(output) => match io::stdout().write_all(output.as_bytes()) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    return Err(error).context("cannot write to standard output");
                }
                _ => {}
            },
            Err(error) => {
                note("bundle", format_args!("cannot bundle {name}: {error:#}"));
                status = ExitCode::from(2);
            }
        }
    }
    Ok(status)
}

/// Returns what goes to standard output.
fn bundle(name: &str, workspace: &Workspace, options: &Options) -> Result<String> {
    let binary = workspace.find(name)?;
    let settings =
        (options.settings).with_manifests(&binary.package.metadata, workspace.metadata())?;
    let program = workspace.program(&binary, &options.features, &settings.keep)?;
    let rustc = Rustc::new(&program.compiler)?;
    let judge = options.rustc.as_deref().map(Rustc::new).transpose()?;
    let judge = judge.as_ref().unwrap_or(&rustc);

    let submission = submission::make(&program, &rustc, judge, &settings)?;
    let (name, text) = (&program.name, &submission.text);
    if let Some(warnings) = &submission.warnings {
        ensure!(!options.deny_warnings, "rustc warns {warnings}");
        note(name, format_args!("rustc warns {warnings}"));
    }
    // Only linking shows whether a foreign function exists.
    if text.contains("extern \"") && !options.builds_an_executable() {
        judge.build(
            &program,
            text,
            submission.edition,
            &["-Cdebug-assertions=off"],
            None,
        )?;
    }
    let output = match options.prints_the_file() {
        true => text.clone(),
        false => format!(
            "{}\n",
            write(&submission, &program, workspace, judge, options)?.display()
        ),
    };
    submission.notes.iter().for_each(|it| note(name, it));
    note(name, &submission.summary);
    Ok(output)
}

/// Writes the file, and the executable if one is wanted. Returns the path to print.
fn write(
    submission: &Submission,
    program: &Program,
    workspace: &Workspace,
    judge: &Rustc,
    options: &Options,
) -> Result<PathBuf> {
    let (name, text, edition) = (&program.name, &submission.text, submission.edition);
    let default_folder = workspace.target_folder().join("submissions");
    let folder = options.out.as_deref().unwrap_or(&default_folder);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let file = folder.join(format!("{name}.rs"));
    let is_source = |file| program.crates.iter().any(|it| it.inputs.contains(&file));
    ensure!(
        !file.canonicalize().is_ok_and(is_source),
        "{} is one of the program's source files: choose another --out",
        file.display()
    );

    let executable = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
    if options.is_static {
        let job = static_link::Job {
            program,
            rustc: judge,
            text,
            edition,
            executable: &executable,
        };
        let way = job.build(&workspace.target_folder().join("bundle/static"))?;
        let size = executable.metadata()?.len();
        note(
            name,
            format_args!("a static executable of {size} bytes, {way}"),
        );
    } else if options.compile {
        judge.build(
            program,
            text,
            edition,
            &program.release_flags(),
            Some(&executable),
        )?;
    }
    save(&file, text)?;
    Ok(if options.builds_an_executable() {
        executable
    } else {
        file
    })
}
