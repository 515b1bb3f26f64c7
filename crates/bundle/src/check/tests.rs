//! Plants bad changes, which the check must reject, and good ones, which it must accept.

use std::path::Path;

use super::compiler::{Checker, Compiler};
use super::pass::Pass;
use crate::cargo::Program;
use crate::edition::Edition;
use crate::rustc::Rustc;

const PROGRAM: &str = r#"
trait Last { fn last(&self) -> Option<&u8>; }
impl Last for Vec<u8> { fn last(&self) -> Option<&u8> { self.iter().max() } }
#[derive(Debug)] enum Answer { Yes }
struct Guard;
impl Drop for Guard { fn drop(&mut self) { println!("bye") } }
static TABLE: [u8; 3] = [1, 9, 2];
static mut ONE: u8 = 0;
static mut OTHER: u8 = 0;
fn never_called() {}
fn minus(left: u8, right: u8) -> u8 { assert!(left > right); left - right }
fn main() {
    let _guard = Guard;
    unsafe { ONE += 1; OTHER += 2; ONE += 3; }
    println!("{:?} {:?}", TABLE.to_vec().last(), Answer::Yes);
    println!("{} {}", minus(3, 1), stringify!(1 + 2));
    println!("{}", concat!("assertion failed: ", stringify!(3 + 4)));
}"#;

/// Each change has a name, a text to find, and its replacement.
const GOOD: [[&str; 3]; 4] = [
    ["dead code", "fn never_called() {}", ""],
    ["a function's name", "minus", "m"],
    ["a name in an assertion", "right", "r"],
    ["lines", "struct Guard;", "\n\nstruct Guard;"],
];
const BAD: [[&str; 3]; 10] = [
    [
        "another method",
        "for Vec<u8>",
        "for Vec<u8> where for<'a> &'a u8: Drop",
    ],
    ["a printed name", "Yes", "Y"],
    [
        "a destructor",
        r#"impl Drop for Guard { fn drop(&mut self) { println!("bye") } }"#,
        "",
    ],
    ["data", "[1, 9, 2]", "[1, 8, 2]"],
    ["another static", "ONE += 3", "OTHER += 3"],
    ["a constant", "(3, 1)", "(3, 2)"],
    ["an operator", "left - ", "left + "],
    ["printed spacing", "1 + 2", "1+2"],
    ["a text like an assertion's", "3 + 4", "3+4"],
    ["an error", "let _guard", "let _guard: u8"],
];

fn with_checker(test: impl FnOnce(&Checker)) {
    let program = Program {
        name: "planted".to_owned(),
        ..Program::default()
    };
    let rustc = Rustc::new(Path::new("rustc")).unwrap();
    let compiler = Compiler {
        rustc: &rustc,
        program: &program,
        edition: Edition::E2021,
        configuration: &[],
    };
    let original = compiler
        .ir(&compiler.compile(PROGRAM, true).unwrap())
        .unwrap();
    test(&Checker {
        compiler,
        originals: vec![(Vec::new(), original)],
    });
}

fn pass(changes: Vec<[&'static str; 3]>) -> Pass<'static> {
    Pass::new(
        changes.iter().map(|it| it[0].to_owned()).collect(),
        move |chosen| {
            let chosen = changes.iter().zip(chosen).filter(|it| *it.1);
            chosen.fold(PROGRAM.to_owned(), |text, ([_, old, new], _)| {
                text.replace(old, new)
            })
        },
    )
}

#[test]
fn every_planted_fault_is_found() {
    with_checker(|checker| {
        for change in BAD {
            let text = pass(vec![change]).everywhere();
            assert!(checker.check(&text).unwrap().is_err(), "{}", change[0]);
            let compiles = || {
                checker
                    .compiler
                    .compile(&text, false)
                    .unwrap()
                    .errors
                    .is_none()
            };
            assert!(change[0] != "another method" || compiles());
        }
    });
}

#[test]
fn a_pass_is_skipped_only_where_it_fails() {
    with_checker(|checker| {
        let mixed = pass([&GOOD[..2], &BAD[1..3], &GOOD[2..]].concat());
        let (text, left) = mixed.bisect(|text| Ok(checker.check(text)?.err())).unwrap();
        assert_eq!(left, [BAD[1][0], BAD[2][0]]);
        assert_eq!(text, pass(GOOD.to_vec()).everywhere());
    });
}
