//! The process table, read from `/proc`.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::DirEntryExt;
use std::time::Duration;

use libc::pid_t;

/// One running process, as the system's process table shows it.
pub(super) struct Process {
    pub pid: libc::pid_t,
    /// Its own CPU time and that of the children it has waited for.
    pub cpu: Duration,
    pub own_cpu: Duration,
    pub resident_kb: u64,
    /// Whether a thread of it is running, or waiting for a processor or a disk.
    pub busy: bool,
}

/// Finds the supervisor's descendants. Not every kernel lists a process's children, so this goes by
/// parents, and remembers unrelated processes so as to read each of them only once.
#[derive(Default)]
pub(super) struct ProcessTable {
    /// For each process ID, the inode of its folder, which changes when the ID is reused.
    unrelated: HashMap<pid_t, u64>,
}

impl ProcessTable {
    /// Everything below this process, including the orphans that it has adopted.
    pub fn descendants(&mut self) -> Vec<Process> {
        let supervisor = std::process::id() as pid_t;
        // The numbers in another namespace's `/proc` would name the wrong processes.
        if Stat::read("/proc/self/stat").is_none_or(|own| own.pid != supervisor) {
            return Vec::new();
        }
        let mut unknown = self.read_new_processes();
        unknown.retain(|(stat, _)| stat.pid != supervisor);
        let mut ours = HashSet::from([supervisor]);
        let mut found = Vec::new();
        // A parent nearly always has the lower number, so one pass settles nearly everything.
        loop {
            let before = unknown.len();
            unknown.retain(|(stat, inode)| {
                if ours.contains(&stat.parent) {
                    ours.insert(stat.pid);
                    found.push(stat.process());
                } else if stat.parent == 0 || self.unrelated.contains_key(&stat.parent) {
                    self.unrelated.insert(stat.pid, *inode);
                } else {
                    return true;
                }
                false
            });
            if unknown.len() == before {
                return found;
            }
        }
    }

    fn read_new_processes(&mut self) -> Vec<(Stat, u64)> {
        let known = std::mem::take(&mut self.unrelated);
        let mut unknown = Vec::new();
        for (pid, inode) in numbered_entries("/proc") {
            if known.get(&pid) == Some(&inode) {
                self.unrelated.insert(pid, inode);
            } else if let Some(stat) = Stat::read(&format!("/proc/{pid}/stat")) {
                unknown.push((stat, inode));
            }
        }
        unknown
    }
}

/// Whether this is `argv[0]`. Before `main`, `std::env::args` works only with glibc.
pub(super) fn is_own_name(name: &str) -> bool {
    let words = fs::read("/proc/self/cmdline").unwrap_or_default();
    words.split(|&byte| byte == 0).next() == Some(name.as_bytes())
}

/// A process's proportional set size: each shared page is divided among the processes that use it.
pub(super) fn proportional_kb(pid: pid_t) -> Option<u64> {
    let thread = Stat::read(&format!("/proc/{pid}/stat"))?.running_thread();
    // A parent in `vfork` shows as state D, and its child shows the very same pages as its own.
    if thread.state == 'D' {
        return None;
    }
    let rollup = format!("/proc/{pid}/task/{}/smaps_rollup", thread.pid);
    let rollup = fs::read_to_string(rollup).ok()?;
    let size = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    size.trim_end_matches("kB").trim().parse().ok()
}

/// The CPU time of a process without its children. Unlike `stat`, it is not rounded down to ticks.
fn cpu_clock(pid: pid_t) -> Option<Duration> {
    // SAFETY: `timespec` is plain integers, and the pointers are to live values of the right types.
    unsafe {
        let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
        let is_read = libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0;
        is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = (pid_t, u64)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())))
}

/// The fields of a `stat` file that matter here; see proc_pid_stat(5).
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stat {
    pid: pid_t,
    state: char,
    parent: pid_t,
    ticks: u64,
    threads: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(path: &str) -> Option<Self> {
        let mut line = [0; 1024];
        let length = File::open(path).ok()?.read(&mut line).ok()?;
        Self::parse(&String::from_utf8_lossy(&line[..length]))
    }

    fn parse(line: &str) -> Option<Self> {
        // Field 2 is the name in brackets, and may hold anything.
        let fields: Vec<&str> = line.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            pid: line.split_once(' ')?.0.parse().ok()?,
            state: fields[0].chars().next()?,
            parent: field(4)? as pid_t,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            threads: field(20)?,
            resident_pages: field(24)?,
        })
    }

    fn is_busy(&self) -> bool {
        matches!(self.state, 'R' | 'D')
    }

    fn each_thread(&self) -> impl Iterator<Item = Self> {
        let folder = format!("/proc/{}/task", self.pid);
        numbered_entries(&folder)
            .filter_map(move |(thread, _)| Self::read(&format!("{folder}/{thread}/stat")))
    }

    /// A process's own files show its first thread, which has no memory once it has ended.
    fn running_thread(self) -> Self {
        if self.state != 'Z' || self.threads <= 1 {
            return self;
        }
        self.each_thread()
            .find(|it| it.resident_pages > 0)
            .unwrap_or(self)
    }

    fn process(&self) -> Process {
        // SAFETY: takes no pointers.
        let setting = |name| unsafe { libc::sysconf(name) } as u64;
        Process {
            pid: self.pid,
            cpu: Duration::from_millis(self.ticks * 1000 / setting(libc::_SC_CLK_TCK)),
            own_cpu: cpu_clock(self.pid).unwrap_or_default(),
            resident_kb: self.running_thread().resident_pages * setting(libc::_SC_PAGESIZE) / 1024,
            busy: self.is_busy() || self.threads > 1 && self.each_thread().any(|it| it.is_busy()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_brackets_and_spaces_does_not_shift_the_fields() {
        let line =
            "42 (a) R 1 (b) S 7 42 42 0 -1 4194304 90 0 0 0 1 2 3 4 20 0 5 0 999 2600 230 18";
        let stat = Stat {
            pid: 42,
            state: 'S',
            parent: 7,
            ticks: 10,
            threads: 5,
            resident_pages: 230,
        };
        assert_eq!(Stat::parse(line), Some(stat));
    }
}
