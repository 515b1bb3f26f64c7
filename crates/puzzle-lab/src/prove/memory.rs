//! Asks whether there is enough memory, before a large allocation could get the process killed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use memmap2::MmapMut;

/// Less than this is not worth the system calls.
const SMALL: usize = 8 << 20;

/// Room for the search's stacks, and for the rest of the program.
const MARGIN: usize = 100 << 20;

/// Fails, with a message that gives the figures, unless `bytes` more can be used.
pub fn require(bytes: usize) -> io::Result<()> {
    if bytes < SMALL {
        return Ok(());
    }
    let needed = bytes + MARGIN.min(bytes);
    let cause = match [system_room(), group_room()].into_iter().flatten().min() {
        Some(room) if room < needed => format!("only {} MB are free", room / 1_000_000),
        // A trial mapping finds a limit such as `ulimit -v`.
        _ if MmapMut::map_anon(needed).is_err() => "the system refuses that much".into(),
        _ => return Ok(()),
    };
    let message = format!(
        "it takes {} MB of memory, but {cause}",
        needed.div_ceil(1_000_000)
    );
    Err(io::Error::new(ErrorKind::OutOfMemory, message))
}

/// The number that follows `key` at the start of a line of a file.
fn field(file: impl AsRef<Path>, key: &str) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn system_room() -> Option<usize> {
    field("/proc/meminfo", "MemAvailable:")?.checked_mul(1024)
}

/// What a container's limit leaves: that of our control group, or of one above it.
fn group_room() -> Option<usize> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let group = groups.lines().find_map(|line| line.strip_prefix("0::/"))?;
    let room = |group: &Path| {
        let folder = Path::new("/sys/fs/cgroup").join(group);
        let limit = field(folder.join("memory.max"), "")?;
        Some(limit.saturating_sub(field(folder.join("memory.stat"), "anon ")?))
    };
    Path::new(group).ancestors().filter_map(room).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_memory_than_any_machine_has_is_refused() {
        let error = require(usize::MAX / 2).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(require(SMALL).is_ok());
    }
}
