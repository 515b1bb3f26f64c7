//! Checks in Valgrind's log that the counts of all processes add up to the program's real work.
//!
//! A forked child starts with a copy of its parent's count, and `exec` throws the count away. So the
//! sum is right only if every child calls `exec` at once, and no other `exec` is called. That is how
//! shells, `system` and `std::process::Command` start a program.

use std::collections::BTreeMap;
use std::io::{self, BufRead};

/// A time slice is 100,000 blocks of code. One may end by chance just after a fork.
const SLICES_OF_WORK: u32 = 2;

#[derive(Default)]
pub(super) struct Log {
    processes: BTreeMap<u32, Process>,
}

#[derive(Default)]
struct Process {
    /// How many programs were loaded in it. A fork loads none.
    programs: u32,
    /// The time slices used up since it began, or loaded its program.
    slices: u32,
    /// It has no work of its own: it is a fresh fork, or the shell that reads the command line.
    only_launches: bool,
    has_lost_work: bool,
}

impl Log {
    pub fn read(from: impl BufRead) -> io::Result<Self> {
        let mut log = Self::default();
        for line in from.split(b'\n') {
            log.note(&String::from_utf8_lossy(&line?));
        }
        Ok(log)
    }

    /// Lines are `==PID== message` or `--PID-- trace`.
    fn note(&mut self, line: &str) -> Option<()> {
        let mark = line.get(..2).filter(|it| matches!(*it, "==" | "--"))?;
        let (id, text) = line[2..].split_once(mark)?;
        let is_first = self.processes.len() <= 1;
        let process = self.processes.entry(id.parse().ok()?).or_insert(Process {
            only_launches: true,
            ..Process::default()
        });
        if let Some(command) = text.strip_prefix(" Command: ") {
            process.has_lost_work |= !process.only_launches || process.slices >= SLICES_OF_WORK;
            process.programs += 1;
            process.slices = 0;
            process.only_launches = is_first && command.starts_with("/bin/sh -c ");
        } else if text.ends_with("acquired lock (VG_(scheduler):timeslice)") {
            process.slices += 1;
        }
        Some(())
    }

    pub fn processes(&self) -> impl Iterator<Item = u32> {
        self.processes.keys().copied()
    }

    pub fn inaccuracy(&self) -> Option<&'static str> {
        self.processes.values().find_map(|process| match process {
            Process { programs: 0, .. } => {
                Some("it forks, and the child repeats its parent's count")
            }
            _ if process.has_lost_work => Some("it calls exec, which loses the count so far"),
            _ => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLICE: &str = "--2--   SCHED[1]:  acquired lock (VG_(scheduler):timeslice)\n";

    fn inaccuracy(log: &str) -> &'static str {
        Log::read(log.as_bytes())
            .unwrap()
            .inaccuracy()
            .unwrap_or("none")
    }

    #[test]
    fn only_an_exec_that_follows_a_fork_at_once_keeps_the_count() {
        let spawn = |slices| format!("==1== Command: a\n{}==2== Command: b", SLICE.repeat(slices));
        assert_eq!(inaccuracy(&spawn(1)), "none");
        assert!(inaccuracy(&spawn(2)).contains("exec"));
        assert!(inaccuracy("==1== Command: a\n==1== Command: a").contains("exec"));
        assert!(inaccuracy("==1== Command: a\n==2== I   refs: 9").contains("forks"));
    }

    #[test]
    fn the_shell_of_a_command_line_may_hand_over_unless_it_has_worked() {
        let shell = |slices| {
            let work = SLICE.repeat(slices);
            format!("==2== Command: /bin/sh -c a\n--b--\n{work}==2== Command: a")
        };
        assert_eq!(inaccuracy(&shell(1)), "none");
        assert!(inaccuracy(&shell(2)).contains("exec"));
    }
}
