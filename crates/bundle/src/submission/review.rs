//! Decides whether the code that survived pruning can be bundled, and explains why not.

use anyhow::{Result, anyhow, bail, ensure};

use crate::cargo::{Crate, Dependency, Program};
use crate::check::Checker;
use crate::inline::{Inlined, has_replacement, procedural_macro_refusal};
use crate::markers::{Marker, Markers};
use crate::source::{Edits, Kind, Source};

/// The libraries that pruning has left more of than empty modules and imports.
pub(super) fn surviving_crates<'a>(source: &Source, inlined: &Inlined<'a>) -> Vec<&'a Crate> {
    let is_code = |at: usize| {
        matches!(
            source.near(at, 0),
            "fn" | "struct"
                | "enum"
                | "union"
                | "trait"
                | "type"
                | "const"
                | "static"
                | "macro_rules"
        ) || source.macro_at(at).is_some()
    };
    let modules = source.root_modules().filter(|it| it.1.clone().any(is_code));
    modules
        .filter_map(|it| inlined.libraries.get(it.0).copied())
        .collect()
}

/// The kept crates that the text names.
pub(super) fn provided_crates<'a>(source: &Source, program: &'a Program) -> Vec<&'a str> {
    let in_macro = source.mask(source.macros());
    let in_import = source.mask(
        source
            .positions_of("use")
            .filter_map(|at| source.use_at(at)),
    );
    let may_be_crate = |at: usize| {
        in_macro[at]
            || in_import[at]
            || source.near(at, 1) == "::"
            || source.near(at, -1) == "crate"
    };
    let names = program.kept.keys().map(String::as_str);
    names
        .filter(|name| source.positions_of(name).any(may_be_crate))
        .collect()
}

/// Fails if one of the crates needs more than a place in the file.
pub(super) fn review_crates(crates: &[&Crate], program: &Program) -> Result<()> {
    for krate in crates.iter().copied().chain([program.binary()]) {
        let name = &krate.name;
        ensure!(
            !krate.links_native_code,
            "`{name}` links a native library: do without it, or pass --keep {name} if the judge has it"
        );
        ensure!(
            krate.has_overflow_checks == program.has_overflow_checks || has_replacement(krate),
            "the release profile gives `{name}` other overflow checks than the binary, but one file \
             has one setting: give them the same `overflow-checks`"
        );
    }
    Ok(())
}

/// Returns the notes in a pruned text, or fails if one of its markers rules the bundle out.
pub(super) fn review_markers(
    source: &Source,
    markers: &Markers,
    checker: &Checker,
    inlined: &Inlined,
) -> Result<Vec<String>> {
    let program = checker.compiler.program;
    let (mut notes, mut positions, mut other_values) = (Vec::new(), Vec::new(), Edits::default());
    for (byte, marker) in markers.find_in(source.text) {
        match marker {
            Marker::Refusal(cause) => bail!("{cause}"),
            Marker::Note(note) => notes.extend((!notes.contains(&note)).then_some(note)),
            Marker::Position(cause) => {
                let start = source.index_at(byte);
                let name = source.path_end(start);
                let is_number = matches!(source.near(name, 0), "line" | "column");
                let call = start..source.macro_at(name).map_or(name + 1, |it| it.end);
                other_values.replace(
                    source.bytes(call),
                    if is_number { "12347u32" } else { "\"?\"" },
                );
                positions.extend((!positions.contains(&cause)).then_some(cause));
            }
            Marker::ShowsPaths(what) => {
                let file = program.name.replace('-', "_");
                let mut moved: Vec<_> = inlined
                    .libraries
                    .keys()
                    .map(|module| format!("{file}::{module}"))
                    .collect();
                moved.extend((what == "file!").then(|| format!("\"{}.rs", program.name)));
                moved.extend((file != program.binary().name).then(|| format!("{file}::")));
                let is_shown = |path: &&String| {
                    checker
                        .originals
                        .iter()
                        .any(|it| it.1.constants.contains(*path))
                };
                if let Some(path) = moved.iter().find(is_shown) {
                    bail!(
                        "`{what}` would give paths that start with `{}`, which Cargo's build does \
                         not: write the text out",
                        path.trim_start_matches('"')
                    );
                }
            }
            Marker::EditionChange(..) | Marker::Expanded | Marker::RemovedBody => {}
        }
    }
    // A macro's rule may never be expanded, or only in a branch that is switched off.
    if !positions.is_empty() && checker.check(&other_values.apply(source.text))?.is_err() {
        bail!("{}", positions.join("\n"));
    }
    Ok(notes)
}

/// Fails if even the smallest form of the text must be over the limit, which spares the work of
/// making that form.
pub(super) fn review_size(source: &Source, limit: usize, advice: &str) -> Result<()> {
    let may_go = |at: usize| match source.near(at, 0) {
        "use" => source.use_at(at).map(|it| it.start..it.end + 1),
        "pub" => source.group_at(at + 1),
        _ => source.attribute_at(at).map(|it| at..it.end),
    };
    let may_go = source.mask((0..source.tokens.len()).filter_map(may_go));
    let minimum_length = |at: usize| match (source.tokens[at].kind, source.near(at, 0)) {
        (_, ",") => 0,
        (_, word @ ("fn" | "self" | "Self")) => word.len(),
        (Kind::Ident, _) if !source.is_keyword(at) => 1,
        // A format string gets shorter with the variables that it captures.
        (Kind::Literal, text) if text.contains('{') => 2,
        (_, text) => text.len(),
    };
    let size: usize = (0..may_go.len())
        .filter(|&at| !may_go[at])
        .map(minimum_length)
        .sum();
    ensure!(
        size <= limit,
        "it takes more than {size} bytes minified, over the limit of {limit}{advice}"
    );
    Ok(())
}

/// Adds to the compiler's errors the likely reasons why this text does not compile, and the remedies.
pub(super) fn explain(
    errors: String,
    source: &Source,
    markers: &Markers,
    inlined: &Inlined,
    program: &Program,
) -> anyhow::Error {
    let mut help: Vec<_> = (markers
        .take_from(source.text)
        .1
        .iter()
        .filter_map(Marker::refusal)
        .take(3))
    .map(String::from)
    .collect();
    let reached = source
        .root_modules()
        .filter_map(|it| inlined.libraries.get(it.0).copied());
    let crates: Vec<_> = reached.chain([program.binary()]).collect();
    help.extend(
        review_crates(&crates, program)
            .err()
            .map(|it| it.to_string()),
    );
    for krate in &crates {
        let macros = krate
            .externs
            .iter()
            .filter(|it| *it.1 == Dependency::ProceduralMacro);
        help.extend(macros.map(|it| procedural_macro_refusal(it.0)));
        if !krate.is_third_party && krate.edition < inlined.edition {
            let (name, old) = (&krate.name, krate.edition);
            help.push(format!(
                "`{name}` is written for edition {old}: see `cargo fix --edition`"
            ));
        }
    }
    let third_party = crates.iter().filter(|it| it.is_third_party);
    let names: Vec<_> = third_party.map(|it| it.package_field("NAME")).collect();
    if !names.is_empty() {
        help.push(format!(
            "--keep CRATE leaves out a crate that the judge provides, and `default-features = false` \
             may spare one; inlined are: {}",
            names.join(", ")
        ));
    }
    anyhow!(help.iter().fold(errors, |text, it| text + "\nhelp: " + it))
}
