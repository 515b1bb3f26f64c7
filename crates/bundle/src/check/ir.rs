//! A canonical form of a program's unoptimised LLVM IR, in which names do not matter.
//!
//! Functions and statics are numbered in the order in which `main` reaches them, and a function's
//! values and blocks in the order of their first use. Constants and types are identified by their
//! contents. Two programs with equal forms behave alike, except for the texts and locations of
//! their panics.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Linkage keywords, which change with visibility and do not affect behaviour.
const LINKAGE: [&str; 4] = ["internal", "hidden", "private", "dso_local"];

pub(crate) struct Ir {
    /// The first is the list of entry points.
    pub(super) definitions: Vec<Definition>,
    /// The text of every constant that the program reaches.
    pub(crate) constants: String,
}

/// A function or static. One from another crate has no lines.
pub(super) struct Definition {
    pub(super) symbol: String,
    /// A function's path, as the source has it.
    pub(super) path: String,
    pub(super) text: String,
    /// A hash for each line.
    pub(super) lines: Vec<u64>,
    /// The definitions that the lines name, in order.
    pub(super) uses: Vec<usize>,
    /// The bytes of `constants` that it is the first to reach.
    constants: Range<usize>,
}

impl Ir {
    /// `file` is the name of the source file, which identifies the panic locations.
    pub(crate) fn read(ir: &str, file: &str) -> Self {
        let mut reader = Reader {
            file,
            ..Reader::default()
        };
        let roots = reader.index(ir);
        let mut definitions = vec![reader.definition("", roots.into_iter())];
        while let Some(&name) = reader.reached.get(definitions.len() - 1) {
            let text = reader.globals[name];
            definitions.push(reader.definition(name, text.lines()));
        }
        Ir {
            definitions,
            constants: reader.constants,
        }
    }

    /// Names and texts from around the first place where the two differ.
    pub(crate) fn difference(&self, other: &Ir) -> Option<String> {
        let is_same = |(ours, theirs): &(&Definition, &Definition)| {
            let is_same_outsider = !ours.lines.is_empty() || ours.symbol == theirs.symbol;
            ours.lines == theirs.lines && ours.uses == theirs.uses && is_same_outsider
        };
        // As long as all is equal, both reach the same number of definitions.
        let (ours, theirs) = self
            .definitions
            .iter()
            .zip(&other.definitions)
            .find(|it| !is_same(it))?;
        let mut clues = format!("{} {}", ours.path, &self.constants[ours.constants.clone()]);
        clues += &other.constants[theirs.constants.clone()];
        ours.uses
            .iter()
            .for_each(|&it| clues.extend([" ", &self.definitions[it].path]));
        Some(clues)
    }
}

#[derive(Default)]
struct Reader<'a> {
    file: &'a str,
    /// Functions, statics and constants (`@name`), types (`%name`) and attributes (`#1`).
    globals: HashMap<&'a str, &'a str>,
    paths: HashMap<&'a str, &'a str>,
    reached: Vec<&'a str>,
    /// For each global seen so far, its hash and the definitions that it refers to.
    global_hashes: HashMap<&'a str, (u64, Vec<usize>)>,
    /// The definitions that the current definition refers to.
    uses: Vec<usize>,
    constants: String,
}

/// One function's values and blocks.
#[derive(Default)]
struct Locals<'a> {
    numbers: HashMap<&'a str, usize>,
    /// The types of its stack slots, whose order does not matter.
    slots: HashMap<&'a str, &'a str>,
}

impl<'a> Reader<'a> {
    /// Finds the globals. Returns any assembly, and the globals that are reached from outside.
    fn index(&mut self, ir: &'a str) -> Vec<&'a str> {
        let (mut assembly, mut exported) = (Vec::new(), Vec::new());
        let (mut rest, mut path) = (ir, "");
        while !rest.is_empty() {
            let is_function = rest.starts_with("define ");
            let (text, after) = rest
                .split_once(if is_function { "\n}\n" } else { "\n" })
                .unwrap_or((rest, ""));
            rest = after;
            let named = |sigil| {
                words(text)
                    .find(|word| word.starts_with(sigil))
                    .unwrap_or_default()
            };
            let (name, value) = match words(text).next().unwrap_or_default() {
                "define" => (named('@'), text),
                "declare" => (named('@'), ""),
                "attributes" => (named('#'), text.split_once(" = ").unwrap_or_default().1),
                name if name.starts_with(['@', '%']) => (name, &text[name.len() + " = ".len()..]),
                first => {
                    assembly.extend((first == "module").then_some(text));
                    if !text.starts_with("; Function Attrs") {
                        path = text.strip_prefix("; ").unwrap_or_default();
                    }
                    continue;
                }
            };
            self.globals.insert(name, value);
            self.paths.insert(name, path);
            // `main`, `#[no_mangle]`, `#[used]`, and the hooks of `#[global_allocator]`.
            let bare = name.trim_start_matches(['@', '"']);
            let is_mangled =
                bare.starts_with("_ZN") || bare.starts_with("_R") && !bare.contains("___rustc");
            if name.starts_with('@') && !is_mangled && !value.is_empty() && !is_constant(value) {
                exported.push(name);
            }
        }
        exported.sort_unstable();
        [assembly, exported].concat()
    }

    fn definition(&mut self, name: &str, lines: impl Iterator<Item = &'a str>) -> Definition {
        let (mut locals, mut hashes) = (Locals::default(), Vec::new());
        let known_constants = self.constants.len();
        for line in lines.map(str::trim_start) {
            if let Some((slot, kind)) = line.split_once(" = alloca ") {
                locals.slots.insert(slot, kind);
            } else if !line.is_empty() && !line.starts_with(';') {
                hashes.push(self.hash(line, &mut locals));
            }
        }
        Definition {
            symbol: name.to_owned(),
            path: self.paths.get(name).copied().unwrap_or_default().to_owned(),
            text: self
                .globals
                .get(name)
                .copied()
                .unwrap_or_default()
                .to_owned(),
            lines: hashes,
            uses: std::mem::take(&mut self.uses),
            constants: known_constants..self.constants.len(),
        }
    }

    fn hash(&mut self, line: &'a str, locals: &mut Locals<'a>) -> u64 {
        let mut hasher = DefaultHasher::new();
        let mut words = words(line).peekable();
        while let Some(word) = words.next() {
            let is_label = line.starts_with(word) && words.peek() == Some(&":");
            match word.as_bytes()[0] {
                b';' => break,
                // Metadata has only a number here.
                b'!' => {}
                // Skip an assertion's text and the length after it, as in `, i64 23`.
                b'@' if self.is_assertion_text(word) && line.contains("9panicking5panic") => {
                    _ = words.nth(2)
                }
                b'@' | b'%' | b'#' if self.globals.contains_key(word) => {
                    self.global_hash(word).hash(&mut hasher)
                }
                first if first == b'%' || is_label => {
                    let next = locals.numbers.len();
                    let number = *locals
                        .numbers
                        .entry(word.trim_start_matches('%'))
                        .or_insert(next);
                    number.hash(&mut hasher);
                    if let Some(kind) = locals.slots.remove(word) {
                        self.hash(kind, locals).hash(&mut hasher);
                    }
                }
                _ if LINKAGE.contains(&word) => {}
                _ => word.hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    fn global_hash(&mut self, name: &'a str) -> u64 {
        if let Some((global_hash, uses)) = self.global_hashes.get(name) {
            self.uses.extend(uses);
            return *global_hash;
        }
        let (text, known_uses) = (self.globals[name], self.uses.len());
        let global_hash = if name.starts_with('@') && !is_constant(text) {
            self.reached.push(name);
            self.uses.push(self.reached.len());
            1
        } else if self.is_location(text) {
            0
        } else {
            self.constants
                .extend(words(text).filter(|word| word.starts_with("c\"")));
            self.hash(text, &mut Locals::default())
        };
        self.global_hashes
            .insert(name, (global_hash, self.uses[known_uses..].to_vec()));
        global_hash
    }

    fn is_assertion_text(&self, name: &str) -> bool {
        self.globals
            .get(name)
            .is_some_and(|it| is_constant(it) && it.contains("c\"assertion failed: "))
    }

    /// Whether a constant is a panic's location or the prefix of a `dbg!` line.
    fn is_location(&self, constant: &str) -> bool {
        let is_file = |word| {
            (self.globals.get(word)).is_some_and(|it| it.contains(&format!("c\"{}", self.file)))
        };
        constant.contains(&format!("[{}:", self.file))
            || constant.contains("<{ ptr, [16 x i8] }>") && words(constant).any(is_file)
    }
}

/// Whether a global is data that has no name in the source.
fn is_constant(text: &str) -> bool {
    text.starts_with("private ") && words(text).take(3).any(|word| word == "constant")
}

/// Splits a line of IR into names, numbers, quoted strings and single punctuation characters.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let bytes = line.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        while *bytes.get(at)? == b' ' {
            at += 1;
        }
        let (start, mut is_quoted) = (at, false);
        while at < bytes.len() {
            match bytes[at] {
                b'"' => is_quoted = !is_quoted,
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | 0x80.. => {}
                b'_' | b'.' | b'$' | b'-' | b'@' | b'%' | b'#' | b'!' => {}
                _ if is_quoted => {}
                _ => break,
            }
            at += 1;
        }
        at = at.max(start + 1);
        Some(&line[start..at])
    })
}
