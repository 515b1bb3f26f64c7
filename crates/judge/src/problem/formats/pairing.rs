//! Pairs each input with its answer file. No answer is a program, and no two inputs share an answer.
//!
//! Every input claims the files whose names fit its own, ignoring letter case. A file goes to the input with
//! the best claim on it, and to none if two claims are equally good.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::naming::{self, InputKind};
use crate::problem::case::Case;

/// How ELF files, static libraries, Mach-O files and Windows executables start.
const PROGRAM_HEADERS: [&[u8]; 4] = [b"\x7fELF", b"!<arch>\n", b"\xcf\xfa\xed\xfe", b"MZ\x90\0"];

#[derive(Default)]
pub(super) struct Pairing {
    /// Each input, with its answer if it has one.
    pub pairs: Vec<(PathBuf, Option<PathBuf>)>,
    /// The files that are part of a case, or that `warnings` explain.
    pub used: HashSet<PathBuf>,
    pub warnings: Vec<String>,
}

/// An input, and the files that may be its answer, in order of preference.
struct Claimant<'a> {
    input: &'a PathBuf,
    kind: InputKind,
    candidates: Vec<Candidate>,
}

struct Candidate {
    file: PathBuf,
    /// The number of letters whose case differs from the expected name.
    distance: usize,
}

/// Finds the cases among `files`, which are in `folder` or below it.
pub(super) fn pair_up(folder: &Path, files: &[PathBuf]) -> Pairing {
    let claimants = claimants(files);
    let clearest = claimants.first().map(|it| it.kind);
    let mut pairing = Pairing::default();
    for (&Claimant { input, kind, .. }, answers) in claimants
        .iter()
        .zip(award(&claimants, &mut pairing.warnings))
    {
        let needs_no_answer = Some(kind) == clearest && kind != InputKind::Possible;
        if answers.is_empty() && !needs_no_answer {
            continue;
        }
        let path = input.strip_prefix(folder).unwrap_or(input);
        let is_numbered = path
            .to_string_lossy()
            .contains(|c: char| c.is_ascii_digit());
        // Beside real cases, `input.txt` and `output.txt` are left over from a manual run.
        if kind == InputKind::Possible && clearest == Some(InputKind::PlainInput) && !is_numbered {
            let why = "beside NAME.in files, an input of another naming needs a number";
            (pairing.warnings).push(format!("{} is not used: {why}", input.display()));
        } else {
            pairing
                .pairs
                .push((input.clone(), answers.first().cloned()));
            pairing.warnings.extend(second_answer(&answers));
        }
        pairing
            .used
            .extend(answers.into_iter().chain([input.clone()]));
    }
    pairing
}

/// The answer file of a single input. The other inputs in its folder keep their own answers.
pub(crate) fn answer_beside(input: &Path) -> Option<PathBuf> {
    let entries = input
        .with_file_name(".")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let others = entries.map(|entry| input.with_file_name(entry.file_name()));
    let others = others.filter(|file| file != input).collect_vec();
    let (input, mut all) = (input.to_owned(), claimants(&others));
    all.push(Listings::default().claimant(&input));
    award(&all, &mut Vec::new()).pop()?.into_iter().next()
}

/// The inputs directly in `folder` that have answers, and those answers.
pub(crate) fn files_of_cases_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let files = entries.map(|entry| entry.path()).collect_vec();
    let pairs = pair_up(folder, &files).pairs.into_iter();
    let pairs = pairs.filter_map(|(input, answer)| Some([input, answer?]));
    pairs.flatten().collect()
}

/// The files that may be inputs, the clearest first.
fn claimants(files: &[PathBuf]) -> Vec<Claimant<'_>> {
    let inputs = files.iter().map(|file| (naming::input_kind(file), file));
    let inputs = inputs.filter(|(kind, _)| *kind != InputKind::Other);
    let (mut listings, mut answers) = (Listings::default(), HashSet::new());
    let mut claimants = Vec::new();
    for (kind, input) in inputs.sorted_by_key(|&(kind, file)| (kind, file.as_os_str())) {
        // Only a name without a clear mark can be a program's, as in `p1`.
        if !answers.contains(input) && (kind < InputKind::BareNumber || !is_program(input)) {
            let claimant = listings.claimant(input);
            answers.extend(claimant.candidates.iter().map(|it| it.file.clone()));
            claimants.push(claimant);
        }
    }
    claimants
}

/// For each claimant, the candidates on which it has the one best claim.
fn award(claimants: &[Claimant], warnings: &mut Vec<String>) -> Vec<Vec<PathBuf>> {
    let mut claims: HashMap<_, Vec<_>> = HashMap::new();
    for claimant in claimants {
        for Candidate { file, distance } in &claimant.candidates {
            (claims.entry(file).or_default()).push(((claimant.kind, distance), claimant.input));
        }
    }
    let mut is_won = |input: &PathBuf, file: &PathBuf| {
        let best = claims[file].iter().min_set_by_key(|(rank, _)| rank);
        if best.len() > 1 && best[0].1 == input {
            let inputs = best.iter().map(|(_, input)| input.display()).join(" and ");
            warnings.push(format!(
                "{} is not used: it fits {inputs} alike",
                file.display()
            ));
        }
        matches!(best[..], [(_, only)] if *only == input)
    };
    let won = |claimant: &Claimant| {
        let files = claimant.candidates.iter().map(|it| &it.file);
        files
            .filter(|file| is_won(claimant.input, file))
            .cloned()
            .collect()
    };
    claimants.iter().map(won).collect()
}

/// Warns about an input with several answer files, unless one is `NAME.ans`, which is unambiguous.
fn second_answer(answers: &[PathBuf]) -> Option<String> {
    let [best, other, ..] = answers else {
        return None;
    };
    let is_clear = best.extension().is_some_and(|it| it == "ans");
    let (best, other) = (best.display(), other.display());
    (!is_clear).then(|| format!("{other} is not used: the answer is {best}"))
}

/// Whether a file is compiled code, or a script under a compiler's name for it, `a.out`.
pub(super) fn is_program(file: &Path) -> bool {
    // Opening a pipe could block.
    let Some(facts) = file.metadata().ok().filter(|facts| facts.is_file()) else {
        return false;
    };
    let mut start = [0; 8];
    let length = File::open(file).and_then(|mut it| it.read(&mut start));
    let start = &start[..length.unwrap_or(0)];
    let is_script = start.starts_with(b"#!") && facts.permissions().mode() & 0o111 != 0;
    is_script && file.ends_with("a.out") || PROGRAM_HEADERS.iter().any(|it| start.starts_with(it))
}

/// The names in each folder that has been listed, keyed by their lower-case spelling.
#[derive(Default)]
struct Listings(HashMap<PathBuf, HashMap<OsString, Vec<OsString>>>);

impl Listings {
    fn claimant<'a>(&mut self, input: &'a PathBuf) -> Claimant<'a> {
        let mut names = naming::answer_names(input);
        let mut candidates = self.find(input.parent().unwrap_or(input), &names);
        names.extend(input.file_name().map(OsString::from));
        names.extend(input.with_extension("txt").file_name().map(OsString::from));
        for folder in self.answer_folders(input) {
            candidates.extend(self.find(&folder.file, &names));
        }
        let can_be_answer = |file: &PathBuf| {
            let is_clear = file.extension().is_some_and(|it| it == "ans");
            file != input && !file.is_dir() && (is_clear || !is_program(file))
        };
        let candidates = candidates.into_iter().unique_by(|it| it.file.clone());
        Claimant {
            input,
            kind: naming::input_kind(input),
            candidates: candidates.filter(|it| can_be_answer(&it.file)).collect(),
        }
    }

    /// The folders such as `out` beside `input`'s own, if that is one such as `in`.
    fn answer_folders(&mut self, input: &Path) -> Vec<Candidate> {
        let find = |(own, names): (PathBuf, Vec<_>)| Some(self.find(own.parent()?, &names));
        naming::answer_folder_names(input)
            .and_then(find)
            .unwrap_or_default()
    }

    /// The files in `folder` that have one of these `names`, in any letter case.
    fn find(&mut self, folder: &Path, names: &[OsString]) -> Vec<Candidate> {
        let listing = self.0.entry(folder.into()).or_insert_with(|| {
            let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
            (entries.map(|entry| entry.file_name())).into_group_map_by(|it| it.to_ascii_lowercase())
        });
        let spellings = |name: &OsString| {
            let spellings = listing
                .get(&name.to_ascii_lowercase())
                .into_iter()
                .flatten();
            let ranked = spellings
                .map(|it| (distance(it, name), folder.join(it)))
                .sorted();
            ranked.map(|(distance, file)| Candidate { file, distance })
        };
        names.iter().flat_map(spellings).collect()
    }
}

fn distance(a: &OsStr, b: &OsStr) -> usize {
    let pairs = a.as_encoded_bytes().iter().zip(b.as_encoded_bytes());
    pairs.filter(|(a, b)| a != b).count()
}

impl Case {
    /// The path of its answer file, or else the path that matches its input's name.
    pub fn answer_place(&self) -> PathBuf {
        let input = &self.input;
        if let Some(answer) = &self.answer {
            return answer.clone();
        }
        let counterpart = naming::counterpart(input);
        if let Some((own, _)) = naming::answer_folder_names(input) {
            let existing = Listings::default().answer_folders(input).into_iter().next();
            let new = || own.with_file_name(naming::counterpart(&own).unwrap_or_default());
            let name = counterpart.as_deref().or(input.file_name());
            return existing
                .map_or_else(new, |it| it.file)
                .join(name.unwrap_or_default());
        }
        match counterpart.map(|name| input.with_file_name(name)) {
            Some(file)
                if naming::input_kind(input) != InputKind::PlainInput && !is_program(&file) =>
            {
                file
            }
            Some(_) => input.with_extension("ans"),
            None => input.with_added_extension("a"),
        }
    }
}
