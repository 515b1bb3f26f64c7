//! The search as the submission runs it: on one thread, with work and memory for a judge's limits.

use std::fs;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use puzzle_core::command::clock_allowed;

use crate::ledger::{Bounds, Outcome};
use crate::map::Map;
use crate::meter::Budget;
use crate::search::{search_within, Resources};

const RESOURCES: Resources = Resources {
    threads: 1,
    memory_bytes: 200 << 20,
};

/// About 0.5 s and 50 s on a fast machine. The first leaves room for one three times as slow.
const BUDGET: Budget = Budget {
    with_answer: 35_000_000,
    without: 3_000_000_000,
};

/// The safety nets, for a machine on which the budget takes far longer.
const CPU_WITH_ANSWER: Duration = Duration::from_millis(1700);
const WALL_WITHOUT: Duration = Duration::from_secs(59);

/// Searches for a second or so, or while there is no answer at all for up to a minute, in under
/// 256 MB. It stops on counted work, so the same map gives the same outcome.
pub fn solve(map: &Map) -> Outcome {
    let started = clock_allowed().then(Instant::now);
    // What the thread had used before the search. Most maps end before anybody asks.
    let earlier = Mutex::new(None);
    let halt = |bounds| {
        started.map_or(false, |started| {
            let wall = started.elapsed();
            let first = || cpu_time().unwrap_or_default().saturating_sub(wall);
            let earlier = earlier
                .lock()
                .map_or(Duration::ZERO, |mut it| *it.get_or_insert_with(first));
            is_late(bounds, wall, || cpu_time()?.checked_sub(earlier))
        })
    };
    search_within(map, RESOURCES, BUDGET, &halt)
}

/// One thread's CPU time is at most its wall time, which stands in where the system does not tell.
fn is_late(bounds: Bounds, wall: Duration, cpu: impl Fn() -> Option<Duration>) -> bool {
    let may_be_late = bounds.upper.is_some() && wall > CPU_WITH_ANSWER;
    wall > WALL_WITHOUT || may_be_late && cpu().map_or(true, |cpu| cpu > CPU_WITH_ANSWER)
}

/// All that this thread has used, as Linux tells it.
fn cpu_time() -> Option<Duration> {
    cpu_time_in(&fs::read_to_string("/proc/thread-self/stat").ok()?)
}

/// The 14th and 15th fields are user and system time, in hundredths of a second. The second field
/// is a name in brackets, which may hold anything.
fn cpu_time_in(stat: &str) -> Option<Duration> {
    let times = stat.rsplit(')').next()?.split(' ').skip(12).take(2);
    let hundredths: Option<u64> = times.map(|time| time.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(
        hundredths.filter(|&sum| sum > 0)? * 10,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_machine_trips_the_net_and_a_busy_one_does_not() {
        let late = |upper, wall, cpu: Option<u64>| {
            let cpu = || cpu.map(Duration::from_secs);
            is_late(Bounds { lower: 1, upper }, Duration::from_secs(wall), cpu)
        };
        assert!(late(Some(9), 2, Some(2)) && late(Some(9), 2, None) && late(None, 60, Some(1)));
        assert!(
            !late(Some(9), 30, Some(1)) && !late(Some(9), 1, None) && !late(None, 30, Some(30))
        );
    }

    #[test]
    fn user_and_system_time_both_count() {
        let stat = "71 (a) b) R 1 71 71 0 -1 4194304 90 0 0 0 150 25 0 0 20 0 1 0 4711";
        assert_eq!(cpu_time_in(stat), Some(Duration::from_millis(1750)));
        assert_eq!(cpu_time_in("71 (a) R"), None);
    }
}
