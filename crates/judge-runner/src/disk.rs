//! Detects a full disk. Few programs check their writes, so they end normally with part of their output
//! missing, and that must not be taken for a wrong answer.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::run::Termination;
use crate::sys;

/// With less free space than this, a write is tried. A privileged user may have room in spite of it.
const LOW_BYTES: u64 = 4 << 20;

/// Fails if nothing more can be written in `folder`.
pub fn require_disk_space(folder: &Path) -> io::Result<()> {
    if sys::free_bytes(folder).is_none_or(|free| free >= LOW_BYTES) {
        return Ok(());
    }
    match tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[0; 4096])) {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded
            ) =>
        {
            Err(io::Error::other(format!(
                "the disk of {} is full",
                folder.display()
            )))
        }
        _ => Ok(()),
    }
}

/// Fails if a program that has just ended may have been unable to write its temporary or output files.
pub(crate) fn require_complete_output(termination: Termination, file_bytes: u64) -> io::Result<()> {
    let by_signal = [
        Termination::Signalled(libc::SIGXFSZ),
        Termination::Exited(128 + libc::SIGXFSZ),
    ];
    if sys::max_file_bytes()
        .is_some_and(|max| file_bytes >= max || by_signal.contains(&termination))
    {
        return Err(io::Error::other(
            "a file reached the size that `ulimit -f` allows",
        ));
    }
    require_disk_space(&std::env::temp_dir())
}
