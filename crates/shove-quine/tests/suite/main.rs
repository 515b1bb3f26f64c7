//! The crate's tests, in one binary so that they link once. Expected grids come from the judge's
//! plain shove, which shares no code with this crate.

mod command;
#[path = "../common/mod.rs"]
mod common;
mod entries;
mod input;
mod native;

use std::io::Write;
use std::thread;

use self::common::spawn;

/// The statement's example.
const SAMPLE: &str = "TTT\nTET\nEET\n";

/// The exit code, standard output and standard error for `input`, sent `times` times over.
fn run_repeating(arguments: &[&str], input: &[u8], times: usize) -> (i32, String, String) {
    let mut child = spawn(arguments);
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may rightly stop reading, which ends this thread too.
        scope.spawn(move || (0..times).try_for_each(|_| stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let code = output.status.code().unwrap();
    (code, text(output.stdout), text(output.stderr))
}

/// The output of a run that must succeed in silence.
fn answer(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let (code, stdout, stderr) = run_repeating(arguments, input.as_ref(), 1);
    assert_eq!((code, &*stderr), (0, ""), "{arguments:?}");
    stdout
}

/// Checks for exit code 2, no output, and one line of error that holds `cause`.
fn assert_refused(arguments: &[&str], input: impl AsRef<[u8]>, times: usize, cause: &str) {
    let (code, stdout, stderr) = run_repeating(arguments, input.as_ref(), times);
    assert_eq!((code, &*stdout), (2, ""), "{cause}: {stderr}");
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    assert!(stderr.contains(cause), "{stderr:?} lacks {cause:?}");
}
