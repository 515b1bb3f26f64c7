//! Runs a solution together with its interactor.

use std::io;

use crate::limits::Limits;
use crate::program::Program;
use crate::relay;
use crate::run::{Run, Termination};

/// How both sides of an interaction ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Interaction {
    /// The program's run. Its `stdout` is the first megabyte of the transcript: `> ` begins a line
    /// that it wrote, and `< ` one that it was sent.
    pub run: Run,
    /// The interactor's run.
    pub interactor: Run,
    /// Whether the interactor's end was not caused by the program's end. Either it came first, or it
    /// followed a crash, which an interactor cannot observe.
    pub interactor_ended_independently: bool,
    /// Whether the program was stopped because neither side did anything.
    pub is_deadlock: bool,
}

impl Program {
    /// Runs this program and `interactor` at once, the output of each being the input of the other.
    ///
    /// If the program fails, the interactor is stopped as soon as it waits. If the interactor ends first,
    /// the program is stopped unless `should_continue` says otherwise. Waiting for a busy
    /// interactor is free.
    /// A deadlock is the program's `TLE`, because the interactor gets at least twice the program's time.
    ///
    /// # Errors
    ///
    /// If either cannot be started.
    pub fn talk_to(
        &self,
        limits: Limits,
        (interactor, mut interactor_limits): (&Self, Limits),
        should_continue: impl Fn(&Run) -> bool,
    ) -> io::Result<Interaction> {
        interactor_limits.time = (interactor_limits.time).max(limits.idle_time().saturating_mul(2));
        let sides = [(self, limits), (interactor, interactor_limits)];
        let ([run, interactor], first) = relay::run_both(sides, |side, run| match side {
            0 => run.failure().is_none(),
            _ => should_continue(run),
        })?;
        let has_crashed = run.exceeded_limit().is_none() && run.crash().is_some();
        Ok(Interaction {
            interactor_ended_independently: first == 1
                || has_crashed && interactor.termination != Termination::Cancelled,
            is_deadlock: first == 0 && run.termination == Termination::IdleTooLong,
            run,
            interactor,
        })
    }
}
