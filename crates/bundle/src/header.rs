//! The comments around a bundle's code: a header that says how to compile it, and the licence
//! notices of third-party crates.

use std::fs;

use crate::cargo::{Crate, Program};
use crate::edition::{self, Edition};

/// A licence with more bytes than this, such as Apache's, is named but not quoted.
const MAX_LICENCE_BYTES: usize = 2_000;
const WIDTH: usize = 160;

/// The editions in which a bundle is the same program as Cargo's build.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Editions {
    pub(crate) same: Vec<Edition>,
    /// The edition that the header's compile command uses.
    pub(crate) advised: Edition,
    /// Items that stop the file from compiling in the editions where it would behave differently.
    pub(crate) guards: String,
}

pub(crate) fn header(
    program: &Program,
    editions: &Editions,
    provided: &[&str],
    lints: &str,
) -> String {
    let name = &program.name;
    let [package, version, description, license] =
        ["NAME", "VERSION", "DESCRIPTION", "LICENSE"].map(|it| program.binary().package_field(it));
    let or_nothing = |value: &str, text: String| {
        if value.is_empty() {
            String::new()
        } else {
            text
        }
    };
    let description = or_nothing(description, format!(": {}", one_line(description)));
    let license = or_nothing(license, format!(" ({license})"));
    let mut flags = program.release_flags().join(" ");
    if editions.advised != Edition::E2015 {
        flags += &format!(" --edition {}", editions.advised);
    }
    let kept = provided.join(", ");
    let kept = or_nothing(&kept, format!("// The judge must provide: {kept}\n"));
    format!(
        "// {name}{description}\n\
         // Compile with: rustc {flags} {name}.rs\n\
         // The same program in {}.\n\
         {kept}// Generated from package {package} {version}{license}; do not edit.\n\
         #![allow({lints})]\n",
        edition::list(&editions.same)
    )
}

/// The licence notices of third-party crates, as comments. Each licence text is quoted once.
pub(crate) fn notices<'a>(crates: impl Iterator<Item = &'a Crate>) -> String {
    let (mut text, mut quoted) = (String::new(), Vec::new());
    for krate in crates {
        let [name, version, license, repository, authors] =
            ["NAME", "VERSION", "LICENSE", "REPOSITORY", "AUTHORS"]
                .map(|it| krate.package_field(it));
        let license = if license.is_empty() {
            "no licence named"
        } else {
            license
        };
        let by = if authors.is_empty() {
            String::new()
        } else {
            format!(" by {}", authors.replace(':', ", "))
        };
        text += &comment(&format!(
            "Includes parts of {name} {version}{by} ({license}). {repository}"
        ));
        let mut is_repeated = false;
        for paragraph in notice_of(krate) {
            if !quoted.contains(&paragraph) || is_copyright(&paragraph) {
                text += &comment(&paragraph);
                quoted.push(paragraph);
            } else if !std::mem::replace(&mut is_repeated, true) {
                text += "// Its terms are those above.\n";
            }
        }
    }
    text
}

/// The paragraphs to quote for a crate: its shortest licence (or every licence, if all of them
/// apply) and any NOTICE file. If these have no copyright line, it is taken from the comment at the
/// top of the crate's source.
fn notice_of(krate: &Crate) -> Vec<String> {
    let files = fs::read_dir(krate.folder())
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<_> = files
        .chain([krate.folder().join(krate.package_field("LICENSE_FILE"))])
        .collect();
    files.sort();
    files.dedup();
    let read_all = |prefixes: &[&str]| -> Vec<String> {
        let is_wanted = |file: &&std::path::PathBuf| {
            let name = file
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_uppercase();
            prefixes.iter().any(|prefix| name.starts_with(prefix))
        };
        files
            .iter()
            .filter(is_wanted)
            .filter_map(|file| fs::read(file).ok())
            .map(|it| String::from_utf8_lossy(&it).replace('\r', ""))
            .collect()
    };
    let declared = krate
        .package_field("LICENSE_FILE")
        .rsplit('/')
        .next()
        .filter(|it| !it.is_empty())
        .unwrap_or("LICEN")
        .to_uppercase();
    let mut texts = read_all(&["LICEN", "UNLICEN", &declared]);
    if texts.is_empty() {
        texts = read_all(&["COPYING"]);
    }
    texts.sort_by_key(String::len);
    if !krate.package_field("LICENSE").contains(" AND ") {
        texts.truncate(1);
    }
    let is_quoted =
        |text: &str| text.len() <= MAX_LICENCE_BYTES || krate.package_field("LICENSE").is_empty();
    let mut found: Vec<_> = (texts
        .iter()
        .flat_map(|text| paragraphs(text).filter(|it| is_quoted(text) || is_copyright(it))))
    .chain(
        read_all(&["NOTICE"])
            .iter()
            .flat_map(|text| paragraphs(text)),
    )
    .collect();
    if !found.iter().any(|it| is_copyright(it)) {
        let source = fs::read_to_string(&krate.root).unwrap_or_default();
        let lines = source
            .lines()
            .map_while(|line| line.strip_prefix("//").filter(|it| !it.starts_with('!')));
        let opening = lines.map(str::trim).collect::<Vec<_>>().join("\n");
        let is_all_there_is = found.is_empty() && opening.contains("Copyright");
        found.splice(
            ..0,
            paragraphs(&opening).filter(|it| is_all_there_is || is_copyright(it)),
        );
    }
    found
}

fn paragraphs(text: &str) -> impl Iterator<Item = String> {
    text.split("\n\n").map(one_line).filter(|it| !it.is_empty())
}

/// The template line in a licence, `Copyright [yyyy]`, does not count.
fn is_copyright(paragraph: &str) -> bool {
    paragraph.starts_with("Copyright") && paragraph.len() < 300 && !paragraph.contains("yyyy")
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn comment(paragraph: &str) -> String {
    let (mut text, mut line) = (String::new(), String::from("//"));
    for word in paragraph.split_whitespace() {
        if line.len() + word.len() > WIDTH {
            text += &(std::mem::replace(&mut line, String::from("//")) + "\n");
        }
        line.extend([" ", word]);
    }
    text + &line + "\n"
}
