//! Recognises inputs and answers by their file names.
//!
//! An input is marked by a word such as `in`, in its name or as its folder's, and its answer has a word
//! such as `out` in the same place: `2.in.txt` and `2.out.txt`, `input/input00.txt` and
//! `output/output00.txt`, `I.1` and `O.1`. An unmarked `01` or `01.txt` is an input if `01.a` is there.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path, PathBuf};

const INPUT_WORDS: [&str; 4] = ["in", "input", "inputs", "inp"];
/// These are in order of preference. Beside an `expected` file, an `output` file is what a solution wrote.
const ANSWER_WORDS: [&str; 12] = [
    "ans", "answer", "answers", "expected", "out", "sol", "a", "output", "outputs", "exp", "ok",
    "o",
];
/// These answer words often mean something else, as in `a.cpp` and `main.o`.
const AMBIGUOUS_WORDS: [&str; 4] = ["a", "o", "ok", "exp"];
const DATA_EXTENSIONS: [&str; 3] = ["", "txt", "dat"];

/// How clearly a name marks an input, from the clearest kind to the least clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum InputKind {
    /// `NAME.in`
    PlainInput,
    /// Marked, and numbered or in a marked folder.
    NumberedInput,
    /// `01`
    BareNumber,
    /// An input if it has an answer.
    Possible,
    Other,
}

/// A file's name in lower case, with the name of its folder. Each byte outside ASCII becomes `_`, so a range
/// of it is also a range of the real name, whatever that name's encoding.
struct Name {
    file: String,
    folder: String,
}

impl Name {
    fn of(file: &Path) -> Self {
        let lower = |path: &Path| {
            let name = path.file_name().unwrap_or_default();
            let ascii = |&byte: &u8| {
                if byte.is_ascii() {
                    byte.to_ascii_lowercase()
                } else {
                    b'_'
                }
            };
            name.as_bytes()
                .iter()
                .map(ascii)
                .map(char::from)
                .collect::<String>()
        };
        Self {
            file: lower(file),
            folder: folder_of(file).as_deref().map(lower).unwrap_or_default(),
        }
    }

    fn extension(&self) -> &str {
        self.file.rsplit_once('.').map_or("", |(_, it)| it)
    }

    /// `.txt`, no extension, or a number as in `task.in.1a`.
    fn is_data(&self) -> bool {
        let extension = self.extension();
        DATA_EXTENSIONS.contains(&extension) || extension.starts_with(|c: char| c.is_ascii_digit())
    }

    fn is_numbered(&self) -> bool {
        self.file.contains(|c: char| c.is_ascii_digit())
    }

    /// The range of the last word that `is_wanted`.
    fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Range<usize>> {
        let words = self.file.split(|c: char| !c.is_ascii_alphabetic());
        let word = words.rev().find(|word| is_wanted(word))?;
        let start = word.as_ptr().addr() - self.file.as_ptr().addr();
        Some(start..start + word.len())
    }

    fn input_word(&self) -> Option<Range<usize>> {
        let is_short = self.file.starts_with("i.") && self.is_data() && self.is_numbered();
        is_short
            .then_some(0..1)
            .or(self.find(|word| INPUT_WORDS.contains(&word)))
    }

    fn is_answer(&self) -> bool {
        let is_clear =
            |word: &str| ANSWER_WORDS.contains(&word) && !AMBIGUOUS_WORDS.contains(&word);
        let word = self.find(is_clear).map(|word| word.start);
        let input = self.input_word().map(|word| word.start);
        let is_marked = word > input || self.file.starts_with("o.") || is_clear(&self.folder);
        ANSWER_WORDS.contains(&self.extension()) || self.is_data() && is_marked
    }

    fn kind(&self) -> InputKind {
        let is_in_folder = INPUT_WORDS.contains(&&self.folder[..]);
        let has_extension = INPUT_WORDS.contains(&self.extension());
        let is_marked = self.input_word().is_some();
        if self.extension() == "in" {
            InputKind::PlainInput
        } else if !has_extension && (!self.is_data() || !is_in_folder && self.is_answer()) {
            InputKind::Other
        } else if has_extension || (is_in_folder || is_marked) && self.is_numbered() {
            InputKind::NumberedInput
        } else if self.file.parse::<u64>().is_ok() {
            InputKind::BareNumber
        } else if is_in_folder || is_marked || self.is_numbered() {
            InputKind::Possible
        } else {
            InputKind::Other
        }
    }
}

/// The folder that holds `file`, by a path that ends in its name.
fn folder_of(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?;
    match folder.file_name() {
        Some(_) => Some(folder.into()),
        None => path::absolute(file).ok()?.parent()?.canonicalize().ok(),
    }
}

pub(super) fn input_kind(file: &Path) -> InputKind {
    Name::of(file).kind()
}

/// An input's path without `.txt` and `.in`.
pub(super) fn case_name(path: &Path) -> String {
    let mut path = path.to_owned();
    for extension in ["txt", "in"] {
        if (path.extension()).is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            path.set_extension("");
        }
    }
    shown(&path)
}

/// A path as text. Bytes that are not UTF-8 are escaped, so different paths stay different.
pub(super) fn shown(path: &Path) -> String {
    let chunks = path.as_os_str().as_bytes().utf8_chunks();
    chunks
        .map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii()))
        .collect()
}

/// Why a file that is part of no case looks as if it should be; `None` if it does not.
pub(super) fn why_left_out(file: &Path) -> Option<&'static str> {
    let name = Name::of(file);
    let is_marked = name.input_word().is_some() || INPUT_WORDS.contains(&&name.folder[..]);
    let is_wrapped = name.file.contains(".in.") || name.file.ends_with(".in~");
    if name.is_answer() && (name.is_numbered() || name.extension() == "ans") {
        Some("it looks like an answer, and has no input")
    } else if name.kind() == InputKind::Other {
        is_wrapped.then_some("it looks like an input, but for its extension")
    } else {
        let is_bare_number = case_name(Path::new(&name.file)).parse::<u64>().is_ok();
        let has_word_within = name.file.contains("input") || name.file.contains("stdin");
        (is_marked || is_bare_number || has_word_within)
            .then_some("it looks like an input, and has no answer")
    }
}

/// The names that an answer in `input`'s own folder may have, the best first.
pub(super) fn answer_names(input: &Path) -> Vec<OsString> {
    let (name, own) = (Name::of(input), input.file_name().unwrap_or_default());
    let stem = input.file_stem().unwrap_or_default();
    let extended = |start: &OsStr, word: &str| [start, word.as_ref()].join(".".as_ref());
    if INPUT_WORDS.contains(&name.extension()) {
        // `NAME.o` is an object file.
        let words = ANSWER_WORDS.iter().filter(|word| **word != "o");
        return words.map(|word| extended(stem, word)).collect();
    }
    let in_place =
        |place: Range<usize>| ANSWER_WORDS.map(|word| replaced(own, place.clone(), word));
    let mut names = name
        .input_word()
        .map_or(Vec::new(), |it| in_place(it).into());
    let words = ["ans", "out", "sol", "a"];
    names.extend(words.map(|word| extended(own, word)));
    if DATA_EXTENSIONS.contains(&name.extension()) {
        names.extend(words.map(|word| extended(stem, word)));
    }
    names
}

/// For an input in a folder such as `in`: that folder, and the names that the folder of answers may have.
pub(super) fn answer_folder_names(input: &Path) -> Option<(PathBuf, Vec<OsString>)> {
    let own = folder_of(input).filter(|_| INPUT_WORDS.contains(&&Name::of(input).folder[..]))?;
    let words = ANSWER_WORDS
        .iter()
        .filter(|it| !AMBIGUOUS_WORDS.contains(it));
    Some((own, words.map(OsString::from).collect()))
}

/// The name of a file or folder with its input word turned into the answer's: `input1` gives `output1`.
pub(super) fn counterpart(path: &Path) -> Option<OsString> {
    let name = Name::of(path);
    let place = name.input_word()?;
    let word = match &name.file[place.clone()] {
        "i" => "O".into(),
        "inp" => "out".into(),
        word => word.replacen("in", "out", 1),
    };
    Some(replaced(path.file_name()?, place, &word))
}

fn replaced(name: &OsStr, place: Range<usize>, word: &str) -> OsString {
    let bytes = name.as_bytes();
    OsString::from_vec([&bytes[..place.start], word.as_bytes(), &bytes[place.end..]].concat())
}
