//! Nothing that the judge remembers between runs may change a result.

use std::fs::{self, File};

use judge_rules::Rng;

use crate::{Fixture, assert_has, stderr};

/// Changes a file and leaves its date as it was.
fn edit_unseen(fixture: &Fixture, name: &str, text: &str) {
    let date = fixture.path(name).metadata().and_then(|it| it.modified());
    fixture.write(name, text);
    let file = File::options()
        .write(true)
        .open(fixture.path(name))
        .unwrap();
    date.map_or(Ok(()), |date| file.set_modified(date)).unwrap();
}

/// What the solution prints, or that it does not compile.
fn result(fixture: &Fixture, source: &str, cache: &str) -> String {
    let mut judge = fixture.command(&["run", "echo", source, "--json=-", "--time-limit=30"]);
    let output = judge
        .env("XDG_CACHE_HOME", fixture.path(cache))
        .output()
        .unwrap();
    match serde_json::from_slice::<serde_json::Value>(&output.stdout) {
        Ok(report) => report["cases"][0]["message"].to_string(),
        Err(_) => {
            assert_has(&stderr(&output), "compile error");
            "compile error".into()
        }
    }
}

#[test]
fn a_build_is_reused_until_an_input_changes() {
    let fixture = Fixture::echo();
    fixture.write(
        "-my sol.c",
        "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }",
    );
    fixture.write("word.h", "#define WORD \"hello\"");
    let counter = format!(
        "case $* in *' -o '*) echo >>{};; esac",
        fixture.quoted("builds")
    );
    fixture.write_script(
        "bin/gcc",
        &format!("{counter}; PATH=${{PATH#*:}} exec gcc \"$@\""),
    );
    let expect = |code, builds| {
        let mut judge = fixture.command(&["run", "echo", "--source=-my sol.c"]);
        // These would rightly turn the cache off.
        judge.env_remove("LIBRARY_PATH").env_remove("LD_PRELOAD");
        let output = judge
            .env("PATH", fixture.search_path("bin"))
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), fixture.read("builds").len()),
            (Some(code), builds)
        );
    };
    expect(0, 1);
    expect(0, 1);
    edit_unseen(&fixture, "word.h", "#define WORD \"jello\"");
    expect(1, 2);
    edit_unseen(&fixture, "word.h", "#define WORD \"hello\"");
    expect(0, 2);
}

#[test]
fn after_random_edits_the_cache_changes_no_result() {
    const SOURCE: &str = r#"int printf(const char *, ...);
        #include "lib/v.h"
        #if __has_include(<extra.h>)
        #define EXTRA 1
        #else
        #define EXTRA 0
        #endif
        int linked(void) __attribute__((weak));
        int main() { printf("%d,%d,%d,%d\n", V, EXTRA, linked ? linked() : 0, FLAG); }"#;
    const HEADERS: [&str; 4] = ["lib/v.h", "first/lib/v.h", "first/extra.h", "last/extra.h"];
    let fixture = Fixture::echo();
    let configure = |flags: &str| {
        let settings =
            format!("build.include = ['../first', '../last']\nlanguage.c.flags = '{flags}'");
        fixture.write("echo/problem.toml", settings);
    };
    fixture.write("a.c", SOURCE);
    fixture.write("last/lib/v.h", "#define V 0");
    configure("-DFLAG=0");

    let (mut rng, mut seen) = (Rng::new(3), std::collections::HashSet::new());
    for step in 0..18 {
        let (header, value) = (HEADERS[rng.below(HEADERS.len())], rng.below(3));
        match step % 6 {
            // The last two edits of each round change only the library.
            4 | 5 => {
                fixture.write(
                    "linked.s.c",
                    format!("int linked(void) {{ return {step}; }}"),
                );
                let mut gcc = std::process::Command::new("gcc");
                gcc.args(["-c", "linked.s.c", "-o", "linked.o"])
                    .current_dir(&fixture.0);
                assert!(gcc.status().unwrap().success());
                configure("-DFLAG=0 linked.o");
            }
            0 => configure(&format!("-DFLAG={value}")),
            _ if value == 0 && fixture.path(header).exists() => {
                fs::remove_file(fixture.path(header)).unwrap()
            }
            _ => edit_unseen(&fixture, header, &format!("#define V {value}")),
        }
        let fresh = result(&fixture, "--source=a.c", &format!(".fresh-{step}"));
        assert_eq!(
            result(&fixture, "--source=a.c", ".cache"),
            fresh,
            "step {step}"
        );
        seen.insert(fresh);
    }
    assert!(seen.len() > 8, "{seen:?}");
}

#[test]
fn a_rust_build_follows_its_modules() {
    let fixture = Fixture::echo();
    fixture.write(
        "a b.rs",
        r#"mod word; fn main() { println!("{}", word::IT) }"#,
    );
    let result = || result(&fixture, "--source=a b.rs", ".cache");
    for word in ["one", "two"] {
        edit_unseen(
            &fixture,
            "word.rs",
            &format!("pub const IT: &str = {word:?};"),
        );
        assert_has(&result(), word);
    }
    fixture.write("word/mod.rs", "");
    assert_eq!(result(), "compile error");
}

#[test]
fn a_model_that_fails_sets_no_time_limit_and_is_timed_again() {
    let fixture = Fixture::echo();
    let settings =
        "timing = { factor = 1, step = 30 }\n[[solution]]\nsource = 'model.sh'\nverdict = 'AC'";
    fixture.write("echo/problem.toml", settings);
    fixture.write("echo/model.sh", "sh helper");
    for (helper, heading) in [("exit 1", "(2 s"), ("cat", "(30 s"), ("echo wrong", "(2 s")] {
        fixture.write("helper", helper);
        let said = fixture.said(&[&["run", "echo", "--cmd=cat"]], 0);
        assert_has(&said, heading);
        assert_eq!(
            said.contains("model.sh sets no time limit"),
            helper != "cat",
            "{said}"
        );
    }
}
