//! The process table on macOS, read through libproc.

use std::mem;
use std::time::Duration;

use libc::{c_int, c_void, pid_t};

use super::Process;

const MOST_LISTED: usize = 4096;

/// Finds a program's processes. macOS gives orphans to `launchd`, so one that has also left the
/// program's process group is out of sight.
#[derive(Default)]
pub(super) struct Table {}

impl Table {
    /// The members of the leader's process group, and their descendants.
    pub fn descendants(&mut self, leader: pid_t) -> Vec<Process> {
        let mut pids = list(libc::proc_listpgrppids, leader);
        let mut visited = 0;
        while let Some(&parent) = pids.get(visited) {
            let mut children = list(libc::proc_listchildpids, parent);
            children.retain(|child| !pids.contains(child));
            pids.extend(children);
            visited += 1;
        }
        pids.into_iter().filter_map(process).collect()
    }
}

/// Whether this is `argv[0]`.
pub(super) fn is_own_name(name: &str) -> bool {
    std::env::args_os().next().is_some_and(|own| own == name)
}

/// The memory that the system charges to a process, which leaves out pages shared with others.
pub(super) fn fair_share_kb(pid: pid_t) -> Option<u64> {
    Some(usage(pid)?.ri_phys_footprint / 1024)
}

fn list(call: unsafe extern "C" fn(pid_t, *mut c_void, c_int) -> c_int, of: pid_t) -> Vec<pid_t> {
    let mut pids: Vec<pid_t> = vec![0; MOST_LISTED];
    // SAFETY: the pointer and the size in bytes describe `pids`.
    unsafe {
        call(
            of,
            pids.as_mut_ptr().cast(),
            size_of_val(&pids[..]) as c_int,
        )
    };
    pids.retain(|&pid| pid > 1);
    pids
}

fn process(pid: pid_t) -> Option<Process> {
    let usage = usage(pid)?;
    let own = usage.ri_user_time + usage.ri_system_time;
    Some(Process {
        pid,
        cpu: duration(own + usage.ri_child_user_time + usage.ri_child_system_time),
        own_cpu: duration(own),
        resident_kb: usage.ri_resident_size / 1024,
        busy: runnable_threads(pid) > 0,
    })
}

fn usage(pid: pid_t) -> Option<libc::rusage_info_v2> {
    // SAFETY: the structure is plain integers, and is the one that this flavour fills.
    unsafe {
        let mut usage: libc::rusage_info_v2 = mem::zeroed();
        let status = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (status == 0).then_some(usage)
    }
}

fn runnable_threads(pid: pid_t) -> i32 {
    // SAFETY: the structure is plain integers, and the call is told its size.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let size = size_of_val(&task) as c_int;
        libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        task.pti_numrunning
    }
}

/// Times come in ticks of the Mach clock, which are nanoseconds only on Intel.
fn duration(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
    }
    let mut fraction = [1, 1];
    // SAFETY: the call fills two 32-bit integers, numerator first.
    unsafe { mach_timebase_info(&mut fraction) };
    Duration::from_nanos(ticks) * fraction[0] / fraction[1]
}
