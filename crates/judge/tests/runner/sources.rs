//! `--source`: languages, compile errors, and the user's own commands.

use crate::{Fixture, assert_has};

fn expect_hello(fixture: &Fixture, source: &str) {
    fixture.expect(&["echo", "--source", source, "--time-limit=30"], "AC", "");
}

#[test]
fn a_source_that_cannot_be_built_gets_no_verdict() {
    let fixture = Fixture::echo();
    let settings = "zig = { extensions = ['zig'], run = 'no-such-tool {main}' }";
    fixture.write(".config/judge/languages.toml", settings);
    for (source, words) in [
        ("a.c", "compile error\na.c:1"),
        ("a.cobol", "no language is set up for .cobol"),
        ("a.zig", "no-such-tool is not installed"),
    ] {
        fixture.write(source, "nonsense");
        fixture.expect_refusal(&["echo", "--source", source], words);
    }
    fixture.expect_refusal(&["echo", "--source", "lost.c"], "lost.c");
    fixture.write(
        "echo/problem.toml",
        "checker = { type = 'testlib', source = '../a.c' }",
    );
    let said = fixture.said(&[&["run", "echo", "--cmd", "cat"]], 2);
    assert_has(&said, "the checker: cannot build");
}

#[test]
#[ignore = "needs g++, python3 and a JDK"]
fn cpp_python_and_java_are_built_and_their_errors_shown() {
    let fixture = Fixture::echo();
    let java = r#"public class Main { public static void main(String[] a) { System.out.println("hello"); } }"#;
    for (source, text) in [
        (
            "a.cpp",
            "#include <cstdio>\n#ifdef ONLINE_JUDGE\nint main() { std::puts(\"hello\"); }\n#endif",
        ),
        ("a.py", "print(input())"),
        ("any name.java", java),
    ] {
        fixture.write(source, text);
        expect_hello(&fixture, source);
        fixture.write(source, format!("{text}\n)"));
        fixture.expect_refusal(&["echo", "--source", source], "compile error");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn java_sees_online_judge_and_its_heap_fits_the_memory_limit() {
    let fixture = Fixture::echo();
    let java = r#"public class Main { public static void main(String[] a) {
        int[] table = new int[Integer.parseInt(new java.util.Scanner(System.in).next()) << 18];
        java.util.ArrayDeque<long[]> queue = new java.util.ArrayDeque<>();
        for (int i = 0; i < 50000; i++) { queue.add(new long[1000]); if (queue.size() > 2000) queue.poll(); }
        if (System.getProperty("ONLINE_JUDGE") != null && table[queue.size()] == 0) System.out.println("hello"); } }"#;
    fixture.write("Main.java", java);
    for (table_mb, verdict) in [("1", "AC"), ("150", "AC"), ("250", "MLE")] {
        fixture.write("echo/1.in", table_mb);
        fixture.expect(
            &["echo", "--source=Main.java", "--time-limit=60"],
            verdict,
            "",
        );
    }
}

#[test]
fn a_preferred_variant_is_used_if_it_is_installed_and_named_if_it_is_not() {
    let fixture = Fixture::echo();
    let variant = "[build]\nprefer = { bash = 'fast' }\n[language.fast]\nextensions = []\nrun = 'fast-sh {main}'";
    fixture.write("echo/problem.toml", variant);
    fixture.write("a.sh", "test -n \"$FAST\" && cat");
    let args = ["run", "echo", "--source=a.sh"];
    assert_has(
        &fixture.said(&[&args], 1),
        "meant for fast, which is not installed",
    );

    fixture.write_script("bin/fast-sh", "FAST=1 exec sh \"$@\"");
    let passes = || {
        fixture
            .command(&args)
            .env("PATH", fixture.search_path("bin"))
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(passes());
    fixture.write(".config/judge/languages.toml", "bash.flags = '-e'");
    assert!(!passes(), "the user's own setup comes first");
}

#[test]
fn constants_are_replaced_in_supplied_files_and_not_in_the_users() {
    let fixture = Fixture::echo();
    let build = "[build]\nconstants = { word = 'hello' }\nsupplied = { bash = 'include' }";
    fixture.write("echo/problem.toml", build);
    fixture.write(
        "echo/include/main.sh",
        ". ./mine.sh; test ${#mine} = 8 && echo {{word}}",
    );
    fixture.write("mine.sh", "mine='{{word}}'");
    expect_hello(&fixture, "mine.sh");
}
