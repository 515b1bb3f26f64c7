//! Gives a run its working folder and its files, and keeps the cases safe from it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use judge_runner::{Input, Limits, Program, Run};
use walkdir::WalkDir;

use crate::backup;
use crate::output;
use crate::problem::{Case, Problem, files_of_cases_in};
use crate::workdir::Pool;

static SOLUTION_FOLDERS: Pool = Pool::new();

impl Case {
    fn input_and_answer(&self) -> impl Iterator<Item = &Path> {
        self.answer.iter().chain([&self.input]).map(AsRef::as_ref)
    }

    /// Undoes whatever a solution has done to this case's files.
    pub(super) fn restore(&self) -> Result<()> {
        self.input_and_answer().try_for_each(backup::restore)
    }
}

impl Problem {
    /// Protects the cases from solutions and from reports. Call it before any solution runs.
    pub fn protect_cases(&self) -> Result<()> {
        let answers = self.all_cases().filter_map(|case| case.answer.as_deref());
        answers.for_each(output::note_input);
        self.protect_cases_but_allow_new_answers()
    }

    /// Like `protect_cases`, except that the judge itself may replace the answers.
    pub fn protect_cases_but_allow_new_answers(&self) -> Result<()> {
        self.all_cases().try_for_each(|case| {
            output::note_input(&case.input);
            let own_files = case
                .files
                .iter()
                .flat_map(|it| WalkDir::new(it).follow_links(true));
            (own_files.flatten()).for_each(|it| output::note_input(it.path()));
            case.input_and_answer().try_for_each(backup::protect)
        })
    }

    /// Lets a command that runs one case at a time use its real working folder, as it would in a shell.
    /// That is refused if cases lie there, even another problem's, since a solution that opens `sum.out`
    /// would hit one.
    pub fn share_working_folder_with(&mut self, command: &Program) {
        let own = output::file_id(folder_of(command));
        let files = self.all_cases().flat_map(Case::input_and_answer);
        let holds_cases =
            (files.map(output::folder_of).unique()).any(|it| output::file_id(it) == own);
        self.shares_working_folder =
            !holds_cases && files_of_cases_in(folder_of(command)).is_empty();
    }

    /// Runs `solution` once, with its output file as the run's `stdout`. The second value is an
    /// error message, if that file was not written.
    pub(super) fn run_once(
        &self,
        case: &Case,
        solution: &Program,
        input: Input,
        limits: Limits,
    ) -> Result<(Run, Option<String>)> {
        self.in_working_folder(case, solution, |solution| {
            let path = |name: &String| folder_of(solution).join(name);
            let (input_file, output_file) = (
                self.input_file.as_ref().map(path),
                self.output_file.as_ref().map(path),
            );
            for file in input_file.iter().chain(&output_file) {
                let _ = fs::remove_file(file);
            }
            if let Some(file) = &input_file {
                write_input(file, input).context("cannot write the input file")?;
            }
            let stdin = input_file.map_or(input, |_| Input::Bytes(b""));
            let mut run = solution.run_once(stdin, limits, output_file.as_deref())?;
            let (Some(name), Some(file)) = (&self.output_file, output_file) else {
                return Ok((run, None));
            };
            run.stdout.clear();
            if !file.is_file() {
                return Ok((run, Some(format!("it writes no file {name}"))));
            }
            if run.exceeded_limit().is_none() {
                run.stdout = fs::read(file)?;
            }
            Ok((run, None))
        })
    }

    /// Calls `work` with `solution` moved to the folder that it is to run in.
    pub fn in_working_folder<T>(
        &self,
        case: &Case,
        solution: &Program,
        work: impl FnOnce(&Program) -> Result<T>,
    ) -> Result<T> {
        let has_files =
            self.input_file.is_some() || self.output_file.is_some() || case.files.is_some();
        let result = if self.shares_working_folder && !has_files {
            work(solution)
        } else {
            SOLUTION_FOLDERS.with_private(folder_of(solution), |folder| {
                if let Some(files) = &case.files {
                    copy_into(folder, files)
                        .with_context(|| format!("cannot copy {}", files.display()))?;
                }
                work(&solution.clone().in_folder(folder))
            })
        };
        case.restore()?;
        result
    }
}

/// Protects the cases directly in `folder`, for a command that does not load them.
pub(crate) fn protect_cases_in(folder: &Path) -> Result<()> {
    let files = files_of_cases_in(folder);
    files.iter().try_for_each(|file| {
        output::note_input(file);
        backup::protect(file)
    })
}

pub(super) fn folder_of(program: &Program) -> &Path {
    program.folder().unwrap_or(".".as_ref())
}

fn write_input(file: &Path, input: Input) -> std::io::Result<()> {
    let mut file = fs::File::create_new(file)?;
    match input {
        Input::File(case) => std::io::copy(&mut fs::File::open(case)?, &mut file),
        Input::Bytes(mut bytes) | Input::Typed(mut bytes) => std::io::copy(&mut bytes, &mut file),
    }
    .map(drop)
}

/// Copies the contents of `files` into a private folder, in place of what that has under the same names.
fn copy_into(folder: &Path, files: &Path) -> Result<()> {
    for entry in WalkDir::new(files).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(files)?);
        // This never follows a link, so nothing is written through one.
        let _ = fs::remove_file(&copy).or_else(|_| fs::remove_dir_all(&copy));
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            ensure!(
                entry.file_type().is_file(),
                "{} is not a regular file",
                entry.path().display()
            );
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
