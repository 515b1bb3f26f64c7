//! `puzzle-lab train`

use std::process::Command;

use solver_fifteen::internal::Weights;
use twox_hash::XxHash3_64;

use super::{Cache, PROGRAM, TABLES, run};

fn train(arguments: &[&str]) -> String {
    let cache = Cache::holding(&TABLES);
    let mut command = Command::new(PROGRAM);
    command.arg("train").args(arguments);
    let run = run(command.env("PUZZLE_LAB_CACHE", cache.folder()), "");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    run.stdout
}

/// Whatever changes this result changes that of the full training too: remake both.
#[test]
fn a_short_training_gives_the_same_weights_as_ever() {
    let text = train(&["--tables", "small", "--boards", "32", "-j", "3"]);
    assert!(Weights::parse(&text).is_some());
    assert_eq!(
        XxHash3_64::oneshot(text.as_bytes()),
        10_902_441_367_354_341_505
    );
}

/// As above: whatever changes this result changes the full training's.
#[test]
#[ignore = "takes ten seconds"]
fn a_short_slide_training_gives_the_same_weights_as_ever() {
    let text = train(&["slide", "--boards", "32", "-j", "3"]);
    assert_eq!(
        XxHash3_64::oneshot(text.as_bytes()),
        13_532_886_376_375_240_068
    );
}
