//! The cache folder, and what can go wrong with it.

use std::io::{BufRead, BufReader};

use super::*;

#[track_caller]
fn assert_solves_sample(run: &Run, words: &str) {
    assert_says(run, 0, words);
    assert!(run.stdout.starts_with("11 "), "{run:?}");
}

#[track_caller]
fn assert_holds(cache: &Cache, expected: &[&str]) {
    let entries = fs::read_dir(cache.folder()).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, expected);
}

fn with_bit_flipped(at: usize) -> Vec<u8> {
    let mut bytes = TABLES.clone();
    bytes[at] ^= 4;
    bytes
}

#[test]
fn two_first_runs_build_once_and_later_runs_are_silent() {
    let cache = Cache::empty();
    let children = [(); 2].map(|()| feed(spawn(&mut cache.command()), SAMPLE));
    let runs = children.map(finish);
    runs.iter().for_each(|run| assert_solves_sample(run, ""));
    let builds = |run: &&Run| run.stderr.contains("building the small tables: 3 MB in ");
    assert_eq!(runs.iter().filter(builds).count(), 1, "{runs:?}");
    assert_holds(&cache, &["fifteen-small.lock", "fifteen-small.tables"]);
    assert_eq!(run(&mut cache.command(), SAMPLE).stderr, "");
}

#[test]
fn verify_names_each_kind_of_damage_and_changes_nothing() {
    let verify = |cache: &Cache| run(cache.command().arg("--verify"), "");
    let length = TABLES.len();
    let mut half_written = TABLES.clone();
    half_written[length / 2..].fill(0);
    for (bytes, cause) in [
        (Vec::new(), "has 0 bytes"),
        (TABLES[..length - 1].to_vec(), "bytes instead of"),
        ([&TABLES[..], &[0]].concat(), "bytes instead of"),
        (half_written, "checksum"),
        (with_bit_flipped(0), "not a file of tables"),
        (with_bit_flipped(24), "another version"),
        (with_bit_flipped(32), "checksum"),
        (with_bit_flipped(40), "checksum"),
        (with_bit_flipped(length - 1), "checksum"),
    ] {
        let cache = Cache::holding(&bytes);
        assert_says(&verify(&cache), 1, cause);
        assert!(fs::read(cache.file()).unwrap() == bytes);
    }
    assert_eq!(verify(&Cache::holding(&TABLES)).code, Some(0));
    assert_says(&verify(&Cache::empty()), 2, "cannot read");
}

#[test]
fn one_wrong_bit_has_the_tables_rebuilt_over_any_leftovers() {
    let cache = Cache::holding(&with_bit_flipped(1_000_000));
    fs::write(cache.file().with_extension("partial"), "left over").unwrap();
    let run = run(cache.command().args(["-j", "3"]), SAMPLE);
    assert_solves_sample(&run, "do not match its checksum");
    assert!(fs::read(cache.file()).unwrap() == *TABLES);
    assert_holds(&cache, &["fifteen-small.lock", "fifteen-small.tables"]);
}

#[test]
fn an_interrupted_build_does_not_hold_up_the_next() {
    let cache = Cache::empty();
    let mut child = feed(spawn(&mut cache.command()), SAMPLE);
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("building"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_solves_sample(&run(&mut cache.command(), SAMPLE), "");
    assert_holds(&cache, &["fifteen-small.lock", "fifteen-small.tables"]);
}

#[test]
fn a_folder_that_cannot_be_written_costs_a_warning() {
    // Permissions do not stop root, but nobody can make a folder inside a file.
    let cache = Cache::holding(b"");
    let folder = cache.file().join("folder");
    let run = run(cache.command().arg("--cache").arg(folder), SAMPLE);
    assert_solves_sample(&run, "cannot save");
}

#[cfg(unix)]
#[test]
fn what_is_no_regular_file_is_refused_and_left_alone() {
    for (maker, extension) in [
        ("mkfifo", "tables"),
        ("mkfifo", "lock"),
        ("mkdir", "tables"),
    ] {
        let cache = Cache::empty();
        fs::create_dir_all(cache.folder()).unwrap();
        let path = cache.file().with_extension(extension);
        assert!(Command::new(maker).arg(&path).status().unwrap().success());
        let words = format!("{extension} is no regular file");
        assert_says(&run(&mut cache.command(), SAMPLE), 2, &words);
        assert_says(&run(cache.command().arg("--verify"), ""), 2, "cannot read");
        assert!(path.exists() && !path.is_file());
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_space_leaves_nothing_behind() {
    let cache = Cache::empty();
    // The limit counts blocks of 512 or 1,024 bytes.
    let script = r#"ulimit -f 1000 && exec "$0" fifteen --tables small --cache "$1""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, PROGRAM]).arg(cache.folder());
    assert_solves_sample(&run(&mut shell, SAMPLE), "cannot save");
    assert_holds(&cache, &["fifteen-small.lock"]);
}
