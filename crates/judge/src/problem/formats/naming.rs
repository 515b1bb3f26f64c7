//! Recognises inputs and answers by their file names.
//!
//! An input is marked by a word such as `in`, in its name or as its folder's, and its answer has a word
//! such as `out` in the same place: `2.in.txt` and `2.out.txt`, `input/input00.txt` and
//! `output/output00.txt`, `I.1` and `O.1`. An unmarked `01` or `01.txt` is an input if `01.a` is there.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::Range;
use std::path::{self, Path, PathBuf};

use itertools::Itertools;

use crate::problem::case::Case;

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

/// A file's name in lower case, with the name of its folder.
struct Name {
    file: String,
    folder: String,
}

impl Name {
    fn of(file: &Path) -> Self {
        let lower = |path: &Path| {
            let name = path.file_name().unwrap_or_default();
            name.to_string_lossy().to_ascii_lowercase()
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
    path.iter().map(|part| part.to_string_lossy()).join("/")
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

/// The names that an answer to `input` may have, the best first.
fn answer_names(input: &Path) -> Vec<OsString> {
    let (name, own) = (Name::of(input), input.file_name().unwrap_or_default());
    let stem = input.file_stem().unwrap_or_default();
    let with_extension = |word: &str| [stem, word.as_ref()].join(".".as_ref());
    let text = own.to_string_lossy();
    let mut names = match name.input_word() {
        // `NAME.o` is an object file.
        _ if INPUT_WORDS.contains(&name.extension()) => {
            let words = ANSWER_WORDS.into_iter().filter(|word| *word != "o");
            words.map(with_extension).collect()
        }
        Some(place) => {
            let (before, after) = (&text[..place.start], &text[place.end..]);
            Vec::from(ANSWER_WORDS.map(|word| format!("{before}{word}{after}").into()))
        }
        None => Vec::new(),
    };
    if !INPUT_WORDS.contains(&name.extension()) {
        let words = ["ans", "out", "sol", "a"];
        names.extend(words.iter().map(|word| format!("{text}.{word}").into()));
        if DATA_EXTENSIONS.contains(&name.extension()) {
            names.extend(words.iter().copied().map(with_extension));
        }
    }
    names
}

/// The names in each folder that has been listed, keyed by their lower-case spelling.
#[derive(Default)]
pub(super) struct Listings(HashMap<PathBuf, HashMap<OsString, Vec<OsString>>>);

impl Listings {
    /// Those of `names` that are in `folder`, whatever their letter case.
    fn find<'a>(
        &mut self,
        folder: &Path,
        names: impl Iterator<Item = &'a OsString>,
    ) -> Vec<PathBuf> {
        let listing = self.0.entry(folder.into()).or_insert_with(|| {
            let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
            (entries.map(|entry| entry.file_name())).into_group_map_by(|it| it.to_ascii_lowercase())
        });
        let find = |name: &OsString| {
            let spellings = listing.get(&name.to_ascii_lowercase())?;
            let spelling = spellings.iter().find(|it| *it == name);
            Some(folder.join(spelling.or(spellings.iter().min())?))
        };
        names.filter_map(find).collect()
    }

    /// The folders such as `out` beside `input`'s own, if that is one such as `in`.
    fn answer_folders(&mut self, input: &Path) -> Vec<PathBuf> {
        let own = folder_of(input).filter(|_| INPUT_WORDS.contains(&&Name::of(input).folder[..]));
        let words = ANSWER_WORDS
            .iter()
            .filter(|it| !AMBIGUOUS_WORDS.contains(it));
        match own.as_deref().and_then(Path::parent) {
            Some(parent) => self.find(parent, words.map(OsString::from).collect_vec().iter()),
            None => Vec::new(),
        }
    }

    /// The answer files of `input`, the best first.
    pub fn answers_to(&mut self, input: &Path) -> Vec<PathBuf> {
        let mut names = answer_names(input);
        let mut answers = self.find(input.parent().unwrap_or(input), names.iter());
        for sibling in self.answer_folders(input) {
            names.extend(input.file_name().map(OsString::from));
            names.extend(input.with_extension("txt").file_name().map(OsString::from));
            answers.extend(self.find(&sibling, names.iter()));
        }
        answers.retain(|answer| answer != input && !answer.is_dir());
        answers
    }
}

/// The answer file of a single input.
pub(crate) fn answer_beside(input: &Path) -> Option<PathBuf> {
    Listings::default().answers_to(input).into_iter().next()
}

impl Case {
    /// The path of its answer file, or else the path that matches its input's name.
    pub fn answer_place(&self) -> PathBuf {
        let (input, name) = (&self.input, Name::of(&self.input));
        let counterpart = |word: &str| match word.to_ascii_lowercase().as_str() {
            "i" => "O".into(),
            "inp" => "out".into(),
            word => word.replacen("in", "out", 1),
        };
        let mut file = (input.file_name().unwrap_or_default().to_string_lossy()).into_owned();
        if let Some(place) = name.input_word() {
            file.replace_range(place.clone(), &counterpart(&file[place]));
        }
        let folder = folder_of(input).filter(|_| INPUT_WORDS.contains(&&name.folder[..]));
        self.answer.clone().unwrap_or_else(|| match folder {
            Some(folder) => {
                let sibling = Listings::default().answer_folders(input).into_iter().next();
                let sibling = sibling.unwrap_or(folder.with_file_name(counterpart(&name.folder)));
                sibling.join(file)
            }
            None if name.extension() == "in" => input.with_extension("ans"),
            None if name.input_word().is_some() => input.with_file_name(file),
            None => input.with_file_name(file + ".a"),
        })
    }
}
