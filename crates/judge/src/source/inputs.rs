//! Finds out what a build depends on, and whether that can be known at all.
//!
//! A list of the files that the last build read is not enough: a new header can shadow one of them, or
//! satisfy a `__has_include`. So, like ccache's preprocessor mode, the judge asks the compiler afresh
//! each time, with the language's `preprocess` command. Inputs that this does not show, such as the
//! user's libraries, make a build uncacheable.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::cache::{digest, stamp};

/// With one of these set, a compiler or linker looks for its parts in places that are not tracked.
const UNTRACKED_PATHS: [&str; 8] = [
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
    "LD_PRELOAD",
    "LD_RUN_PATH",
    "JDK_JAVAC_OPTIONS",
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
];

/// Source text that makes the assembler, the linker or the compiler read a file that no rule lists.
const HIDDEN_READS: [&str; 4] = [".incbin", ".include", "#[link", "pch_preprocess"];

/// The beginnings of options that name no input of their own, or only one that preprocessing shows.
const PLAIN_OPTIONS: [&str; 14] = [
    "-O",
    "-std=",
    "-D",
    "-U",
    "-I",
    "-g",
    "-w",
    "-W",
    "-m",
    "-f",
    "-pedantic",
    "-pipe",
    "-pthread",
    "--edition",
];
/// The exceptions among those.
const READING_OPTIONS: [&str; 7] = [
    "-Wl,", "-Wa,", "-Wp,", "plugin", "profile", "module", "use-ld",
];

/// Whether these flags are known to bring no hidden input into a build.
pub(super) fn are_plain(flags: &str) -> bool {
    let is_plain = |word: &str| {
        let is_option = PLAIN_OPTIONS.iter().any(|start| word.starts_with(start));
        let names_file = word.starts_with("-f") && word.contains(['/', '.']);
        let reads = names_file || READING_OPTIONS.iter().any(|part| word.contains(part));
        is_option && !reads || word.parse::<u32>().is_ok()
    };
    !flags.contains(['$', '`']) && flags.split_whitespace().all(is_plain)
}

/// A digest of the preprocessed text, of the files, and of the system's libraries. It is `None` if the
/// build reads more than that.
pub(super) fn fingerprint(preprocessed: &[u8], files: &[PathBuf]) -> Option<u64> {
    let visible = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        (!HIDDEN_READS.iter().any(|words| text.contains(words))).then(|| digest(bytes))
    };
    if UNTRACKED_PATHS
        .iter()
        .any(|name| env::var_os(name).is_some_and(|it| !it.is_empty()))
    {
        return None;
    }
    let of_file = |file: &PathBuf| match file.starts_with("/usr/include") {
        // The preprocessed text has what counts of these, and they are many.
        true => Some(0),
        false => visible(&std::fs::read(file).ok()?),
    };
    let files: Vec<u64> = files.iter().map(of_file).collect::<Option<_>>()?;
    // The package manager rewrites this file whenever it installs a library.
    let libraries = stamp(Path::new("/etc/ld.so.cache"));
    Some(digest((
        visible(preprocessed)?,
        files,
        libraries,
        env::var_os("PATH"),
    )))
}

/// The files that Makefile rules list as prerequisites.
pub(super) fn prerequisites(rules: &str) -> Vec<String> {
    let rules = rules.replace("\\\n", " ").replace("\\ ", "\0");
    let rules = rules.lines().filter(|line| !line.starts_with('#'));
    let names = rules
        .filter_map(|rule| rule.split_once(": "))
        .flat_map(|(_, list)| list.split_whitespace());
    let plain = |name: &str| (name.replace('\0', " ").replace("$$", "$")).replace("\\#", "#");
    names.unique().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_compilers_rules() {
        let rules = "out: a\\ b.c \\\n ../x$$.h\nout: c.c ../x$$.h\n\nc.c:\n# env-dep:N=a: b\n";
        assert_eq!(prerequisites(rules), ["a b.c", "../x$.h", "c.c"]);
    }

    #[test]
    fn only_flags_without_hidden_inputs_are_plain() {
        assert!(are_plain(
            "-O2 -std=c++23 -Wall -fsanitize=address,undefined -I../lib -DN=5 --edition 2021"
        ));
        for flags in [
            "-lgmp",
            "-L.",
            "lib.o",
            "@options",
            "-Wl,lib.a",
            "-fprofile-use",
            "-static",
            "-DN=$N",
            "--extern a=a.rlib",
            "-cp a.jar",
        ] {
            assert!(!are_plain(flags), "{flags}");
        }
    }
}
