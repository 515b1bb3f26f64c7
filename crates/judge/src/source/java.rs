//! What Java needs: a file named after its public class, the name of the main class, and a heap size.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::files::files_of;

/// The largest heap with which the whole virtual machine stays within `memory_mb`. Its code, compilers
/// and tables take about 50 MB, and a little more for a larger heap.
pub(super) fn heap_mb(memory_mb: u64) -> u64 {
    (memory_mb.saturating_sub(52 + memory_mb / 64))
        .max(memory_mb / 4)
        .max(4)
}

/// The name that `file` must have, if it has another: judges take `Main` from a file of any name.
pub(super) fn proper_name(file: &Path) -> Option<PathBuf> {
    file.extension().filter(|extension| *extension == "java")?;
    let text = fs::read(file).ok()?;
    let code = outer_code(&String::from_utf8_lossy(&text));
    let words = code.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
    let name = (words.filter(|word| !word.is_empty()))
        .skip_while(|word| *word != "public")
        .skip_while(|word| !["class", "interface", "enum", "record"].contains(word))
        .nth(1)?;
    Some(PathBuf::from(format!("{name}.java"))).filter(|name| !file.ends_with(name))
}

/// The text outside all braces, comments and literals.
fn outer_code(mut text: &str) -> String {
    const SKIPPED: [(&str, &str); 5] = [
        ("//", "\n"),
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("\"", "\""),
        ("'", "'"),
    ];
    let (mut code, mut depth, mut awaited) = (String::new(), 0, None::<&str>);
    while let Some(next) = text.chars().next() {
        let mut length = next.len_utf8();
        if let Some(end) = awaited {
            if text.starts_with(end) {
                (length, awaited) = (end.len(), None);
            } else if next == '\\' && end.ends_with(['"', '\'']) {
                length += text[1..].chars().next().map_or(0, char::len_utf8);
            }
        } else if let Some((start, end)) = SKIPPED.iter().find(|it| text.starts_with(it.0)) {
            (length, awaited) = (start.len(), Some(*end));
            code.push(' ');
        } else {
            code.extend((depth == 0).then_some(next));
            depth += i32::from(next == '{') - i32::from(next == '}');
        }
        text = &text[length..];
    }
    code
}

/// The compiled class that has a `main`: the one of the first of the `preferred` names, or the only one.
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> Result<String> {
    let has_main = |file: &PathBuf| {
        let bytes = fs::read(folder.join(file)).unwrap_or_default();
        let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        holds(b"\0\x04main") && holds(b"([Ljava/lang/String;)V")
    };
    let name = |file: PathBuf| file.with_extension("").to_string_lossy().replace('/', ".");
    let files = files_of(folder)?.into_iter();
    let classes = files.filter(has_main).map(name).collect_vec();
    let named = |name: &&str| {
        let mut classes = classes.iter();
        classes.find(|class| class == name || class.ends_with(&format!(".{name}")))
    };
    let chosen = preferred.iter().find_map(named);
    let chosen = chosen.or(classes.iter().exactly_one().ok()).cloned();
    chosen.with_context(|| format!("{} classes have a main method", classes.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_after_its_outer_public_class() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.java");
        for (text, name) in [
            ("import java.util.*; public class Main {}", Some("Main")),
            ("  public  abstract class\r\nMain<T>{}", Some("Main")),
            (
                "/*\npublic class Old {\n*/ // it's {\npublic class New {}",
                Some("New"),
            ),
            (
                r#"class A { char c = '{'; String s = "\"{\\"; } public class B {}"#,
                Some("B"),
            ),
            ("class Main {\npublic class Inner {}\n}", None),
            ("public class a {}", None),
        ] {
            fs::write(&file, text).unwrap();
            let expected = name.map(|name| PathBuf::from(format!("{name}.java")));
            assert_eq!(proper_name(&file), expected, "{text}");
        }
    }
}
