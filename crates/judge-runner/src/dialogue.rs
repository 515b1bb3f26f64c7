//! A program that talks with another, such as a solution with its interactor.

use std::io;

use crate::run::Ending;
use crate::{Limits, Program, Run, system};

/// How both sides of a dialogue ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dialogue {
    /// The program's run. Its `stdout` is the first megabyte of the transcript: `> ` begins a line
    /// that it wrote, and `< ` one that it was sent.
    pub run: Run,
    /// The partner's run.
    pub partner: Run,
    /// Whether the partner's end owes nothing to the program's. It came first; or it came after a
    /// crash, of which a partner is not told.
    pub partner_ended_unprompted: bool,
    /// Whether the program was stopped because neither side did anything.
    pub is_deadlock: bool,
}

impl Program {
    /// Runs this program and `partner` at once, the output of each being the input of the other.
    ///
    /// If the program fails, the partner is stopped as soon as it waits. If the partner ends first,
    /// the program is stopped unless `goes_on` says otherwise. Waiting for a busy partner is free.
    /// A deadlock is the program's `TLE`, for the partner gets at least twice the program's time.
    ///
    /// # Errors
    ///
    /// If either cannot be started.
    pub fn talk_to(
        &self,
        limits: Limits,
        (partner, mut partner_limits): (&Self, Limits),
        goes_on: impl Fn(&Run) -> bool,
    ) -> io::Result<Dialogue> {
        partner_limits.time = (partner_limits.time).max(limits.idle_time().saturating_mul(2));
        let sides = [(self, limits), (partner, partner_limits)];
        let ([run, partner], first) = system::talk(sides, |side, run| match side {
            0 => run.failure().is_none(),
            _ => goes_on(run),
        })?;
        let has_crashed = run.broken_limit().is_none() && run.crash().is_some();
        Ok(Dialogue {
            partner_ended_unprompted: first == 1
                || has_crashed && partner.ending != Ending::Dismissed,
            is_deadlock: first == 0 && run.ending == Ending::IdleTooLong,
            run,
            partner,
        })
    }
}

#[derive(Default)]
pub(crate) struct Transcript {
    bytes: Vec<u8>,
    /// The side whose line is unfinished.
    speaker: Option<usize>,
}

impl Transcript {
    const KEPT: usize = 1 << 20;

    pub fn add(&mut self, side: usize, words: &[u8]) {
        for line in words.split_inclusive(|&byte| byte == b'\n') {
            if self.bytes.len() >= Self::KEPT {
                return;
            }
            if self.speaker != Some(side) {
                self.bytes.extend(self.speaker.map(|_| b'\n'));
                self.bytes.extend([b"> ", b"< "][side]);
            }
            self.bytes.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(side);
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
