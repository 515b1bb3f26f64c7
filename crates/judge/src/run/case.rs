//! Runs a solution on one case, and has its output checked.

use anyhow::{Result, bail};
use itertools::Itertools;
use judge_rules::Verdict;
use judge_runner::{Input, Limits, Program, Run};

use super::case_report::CaseReport;
use super::explain::explain;
use super::files::folder_of;
use crate::check::{CheckResult, PreparedCase};
use crate::problem::{Case, Problem};

impl Problem {
    /// Runs `solution` on one case and checks its output. A failure that is not the solution's is `JE`.
    pub fn judge(&self, case: &Case, solution: &Program) -> CaseReport {
        self.judge_and_explain(case, solution, false)
    }

    /// Like `judge`. With `explains`, the report of a failure has an explanation.
    pub fn judge_and_explain(&self, case: &Case, solution: &Program, explains: bool) -> CaseReport {
        let mut report = CaseReport::new(&self.name, case);
        if let Err(error) = self.fill_in(&mut report, case, solution, explains) {
            report.message = format!("{error:#}");
        }
        report
    }

    /// Reads a case's files. An error means that the test data is at fault.
    pub fn prepare<'a>(&'a self, case: &'a Case) -> Result<PreparedCase<'a>> {
        case.restore()?;
        case.require_plain_files()?;
        PreparedCase::new(&self.checker, case)
    }

    /// Runs the solution in the way that the problem asks for, and has the result checked.
    fn attempt(
        &self,
        prepared: &PreparedCase,
        solution: &Program,
        limits: Limits,
    ) -> Result<(Run, CheckResult)> {
        if let Some(interactor) = &self.interactor {
            return self.interact(interactor, prepared, solution, limits);
        }
        let (run, unwritten) =
            Run::with_retry(|| self.run_once(prepared.case, solution, prepared.input(), limits))?;
        let result = match unwritten.filter(|_| run.failure().is_none()) {
            Some(why) => CheckResult::new(Verdict::WrongAnswer, why),
            None => prepared.check_run(&run, solution)?,
        };
        Ok((run, result))
    }

    fn fill_in(
        &self,
        report: &mut CaseReport,
        case: &Case,
        solution: &Program,
        explains: bool,
    ) -> Result<()> {
        let prepared = self.prepare(case)?;
        report.reference = prepared.reference;
        let solution = solution.clone().args(&case.arguments);
        let (run, mut result) = self.attempt(&prepared, &solution, self.limits_for(case))?;
        report.record(&run);
        if self.shares_working_folder && !result.is_valid() {
            judge_runner::require_disk_space(folder_of(&solution))?;
        }
        result.apply_scoring(self.objective, case.max_points)?;
        (report.verdict, report.score) = (result.verdict, result.score);
        (report.points, report.feedback) = (result.points, result.feedback);
        if explains && !report.is_accepted() {
            report.explanation = explain(&prepared, &run, self.interactor.is_some());
        }
        let parts = [Some(result.message), run.repeat_note()];
        report.message = parts
            .iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .join("; ");
        Ok(())
    }
}

/// A program's output. Any failure of the program is an error.
pub(crate) fn output_of(program: &Program, input: &[u8], limits: Limits) -> Result<Vec<u8>> {
    let run = program.run(Input::Bytes(input), limits)?;
    match run.failure() {
        Some((verdict, why)) => bail!("`{program}` is {verdict}: {why}"),
        None => Ok(run.stdout),
    }
}
