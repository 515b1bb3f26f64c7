//! The system calls that std lacks, behind safe functions.

use std::ffi::CString;
use std::fs::File;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{io, mem};

use libc::pid_t;

/// A child that has ended. Its measurements include the children that it waited for.
pub(crate) struct Exited {
    pub pid: pid_t,
    pub status: ExitStatus,
    pub cpu: Duration,
    pub peak_kb: u64,
}

/// Collects one child that has ended, without waiting. It is an error to have no children.
pub(crate) fn reap() -> io::Result<Option<Exited>> {
    let duration = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    match unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) } {
        0 => Ok(None),
        ..0 => Err(io::Error::last_os_error()),
        pid => Ok(Some(Exited {
            pid,
            status: ExitStatus::from_raw(status),
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
            peak_kb: usage.ru_maxrss as u64,
        })),
    }
}

/// Kills a process, or the group `-pid`. It may have gone already.
pub(crate) fn kill(pid: pid_t) {
    assert!(pid.abs() > 1, "0 and -1 name processes that are not ours");
    // SAFETY: takes no pointers.
    unsafe { libc::kill(pid, libc::SIGKILL) };
}

pub(crate) fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zero is valid for `sigaction`, and without a new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Waits until a file is readable or has ended, and tells which are. A signal cuts the wait short.
pub(crate) fn poll<const N: usize>(files: [Option<BorrowedFd>; N], timeout: Duration) -> [bool; N] {
    let mut entries = files.map(|file| libc::pollfd {
        fd: file.map_or(-1, |file| file.as_raw_fd()),
        events: libc::POLLIN,
        revents: 0,
    });
    let milliseconds = timeout.as_micros().div_ceil(1000) as libc::c_int;
    // SAFETY: the pointer and the count describe `entries`.
    unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, milliseconds) };
    entries.map(|entry| entry.revents != 0)
}

pub(crate) fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the pointer is to a live string that ends in NUL.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Opens a named pipe for reading, without waiting for a writer: that may have come and gone.
pub(crate) fn open_fifo(path: &Path) -> io::Result<File> {
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(path)?;
    // SAFETY: takes no pointers. It clears the flag again, so that reads wait.
    unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, 0) };
    Ok(file)
}

/// The space that any user may still fill on the file system of `folder`; none if its inodes are used up.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    let path = CString::new(folder.as_os_str().as_encoded_bytes()).ok()?;
    // SAFETY: `statvfs` is plain integers, and the pointers are to live values of the right types.
    let disk = unsafe {
        let mut disk: libc::statvfs = mem::zeroed();
        (libc::statvfs(path.as_ptr(), &mut disk) == 0).then_some(disk)?
    };
    let has_inodes = disk.f_files == 0 || disk.f_favail > 0;
    Some((disk.f_bavail as u64).saturating_mul(disk.f_frsize as u64) * u64::from(has_inodes))
}

/// The limit of `ulimit -f`, if there is one.
pub(crate) fn max_file_bytes() -> Option<u64> {
    // SAFETY: `rlimit` is plain integers, and the pointer is to a live value of that type.
    let limit = unsafe {
        let mut limit: libc::rlimit = mem::zeroed();
        (libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) == 0).then_some(limit.rlim_cur)?
    };
    (limit != libc::RLIM_INFINITY).then_some(limit as u64)
}

/// Makes this process the parent of every orphan among its descendants.
pub(crate) fn adopt_orphans() {
    // SAFETY: takes no pointers.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
}

/// Gives the command its own process group, no core dumps, and a stack of up to `stack_bytes`.
///
/// Having a hook also makes std use `fork`, which passes on the few pages that the supervisor has
/// written, and not `vfork`, which would pass on the supervisor's whole peak.
pub(crate) fn isolate(command: &mut Command, stack_bytes: u64) {
    let hook = move || {
        let none = libc::rlimit {
            rlim_cur: 0,
            rlim_max: 0,
        };
        let mut stack = none;
        // SAFETY: the pointers are to live values of the right type.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &none);
            if libc::getrlimit(libc::RLIMIT_STACK, &mut stack) == 0 {
                stack.rlim_cur = stack.rlim_max.min(stack_bytes as libc::rlim_t);
                libc::setrlimit(libc::RLIMIT_STACK, &stack);
            }
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
        }
        Ok(())
    };
    command.process_group(0);
    // SAFETY: the hook only makes system calls, and a supervisor has no other thread.
    unsafe { command.pre_exec(hook) };
}
