//! `--source`: builds, their cache, and the user's own commands.

use std::fs::File;

use crate::{Desk, assert_has};

const HELLO_C: &str = "#include <stdio.h>\n#include \"word.h\"\nint main() { puts(WORD); }";

fn expect_hello(desk: &Desk, source: &str) {
    desk.expect(&["echo", "--source", source, "--time-limit=30"], "AC", "");
}

/// Changes a file and leaves its date as it was.
fn edit_unseen(desk: &Desk, name: &str, text: &str) {
    let date = desk.path(name).metadata().unwrap().modified().unwrap();
    desk.write(name, text);
    let file = File::options().write(true).open(desk.path(name)).unwrap();
    file.set_modified(date).unwrap();
}

#[test]
fn a_build_is_kept_until_anything_that_it_read_changes() {
    let desk = Desk::echo();
    let settings = "c.build = 'cc {flags} -MD -MF - -o {out} {sources} && echo >>builds'";
    desk.write(".config/judge/languages.toml", settings);
    desk.write("-my sol.c", HELLO_C);
    desk.write("word.h", "#define WORD \"hello\"");
    let expect = |verdict, builds| {
        desk.expect(&["echo", "--source=-my sol.c"], verdict, "");
        assert_eq!(desk.read("builds").len(), builds);
    };
    expect("AC", 1);
    expect("AC", 1);
    edit_unseen(&desk, "word.h", "#define WORD \"jello\"");
    expect("WA", 2);
    desk.write("echo/problem.toml", "language.c.flags = '-Dputs=atoi -w'");
    expect("WA", 3);
    edit_unseen(&desk, "-my sol.c", "int main() { return 1; }");
    expect("RE", 4);
}

#[test]
fn a_rust_module_is_part_of_the_build() {
    let desk = Desk::echo();
    desk.write(
        "a b.rs",
        r#"mod word; fn main() { println!("{}", word::IT) }"#,
    );
    desk.write("word.rs", r#"pub const IT: &str = "hello";"#);
    expect_hello(&desk, "a b.rs");
    edit_unseen(&desk, "word.rs", r#"pub const IT: &str = 5;"#);
    desk.expect_refusal(&["echo", "--source", "a b.rs"], "mismatched types");
}

#[test]
fn a_source_that_cannot_be_built_gets_no_verdict() {
    let desk = Desk::echo();
    let settings = "zig = { extensions = ['zig'], run = 'no-such-tool {main}' }";
    desk.write(".config/judge/languages.toml", settings);
    for (source, words) in [
        ("a.c", "compile error\na.c:1"),
        ("a.cobol", "no language is set up for .cobol"),
        ("a.zig", "no-such-tool is not installed"),
    ] {
        desk.write(source, "nonsense");
        desk.expect_refusal(&["echo", "--source", source], words);
    }
    desk.expect_refusal(&["echo", "--source", "lost.c"], "lost.c");
    desk.write(
        "echo/problem.toml",
        "checker = { type = 'testlib', source = '../a.c' }",
    );
    let said = desk.said(&[&["run", "echo", "--cmd", "cat"]], 2);
    assert_has(&said, "the checker: cannot build");
}

#[test]
#[ignore = "needs g++, python3 and a JDK"]
fn cpp_python_and_java_are_built_and_their_errors_shown() {
    let desk = Desk::echo();
    let java = r#"public class Main { public static void main(String[] a) { System.out.println("hello"); } }"#;
    for (source, text) in [
        (
            "a.cpp",
            "#include <cstdio>\n#ifdef ONLINE_JUDGE\nint main() { std::puts(\"hello\"); }\n#endif",
        ),
        ("a.py", "print(input())"),
        ("any name.java", java),
    ] {
        desk.write(source, text);
        expect_hello(&desk, source);
        desk.write(source, format!("{text}\n)"));
        desk.expect_refusal(&["echo", "--source", source], "compile error");
    }
}
