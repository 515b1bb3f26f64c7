//! The pipeline from a program to the text to submit: inline, prune, shrink as far as needed, and
//! check the result.

mod edition_check;
mod edition_map;
mod shrink;

use anyhow::{Result, anyhow, bail, ensure};

use self::edition_check::EditionCheck;
use self::shrink::{PassRunner, Shrinker};
use crate::cargo::{Dependency, Program};
use crate::check::{Checker, Compiler, Pass};
use crate::edition::{self, Edition};
use crate::header::{self, Editions};
use crate::inline::{self, Inlined};
use crate::markers::Marker;
use crate::prune;
use crate::rustc::Rustc;
use crate::settings::Settings;
use crate::source::Source;

pub(crate) struct Submission {
    pub(crate) text: String,
    /// The edition to build it in.
    pub(crate) edition: Edition,
    /// Its size, what was done to make it fit, and its editions.
    pub(crate) summary: String,
    /// Messages for the user, such as where a pass was skipped.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Option<String>,
}

/// A browser sends each line end as two bytes.
fn size(text: &str) -> usize {
    text.len() + text.matches('\n').count()
}

pub(crate) fn make(program: &Program, judge: &Rustc, settings: &Settings) -> Result<Submission> {
    let rustc = Rustc::new(&program.compiler)?;
    let inlined = inline::inline(program, settings.edition)?;
    let source = Source::lex(&inlined.text)?;
    let file = source
        .parse()
        .map_err(|error| explain(program, &inlined, error))?;
    let (pruning, checker) = compile_whole(&source, &file, &inlined, program, &rustc)?;
    let attempt = |checks_each_pass| {
        let passes = PassRunner {
            checker: &checker,
            checks_each_pass,
            notes: Vec::new(),
        };
        attempt(&pruning, passes, &inlined, judge, settings)
    };
    // Passes seldom fail, so the first attempt checks only their combined result.
    match attempt(false)? {
        Ok(submission) => Ok(submission),
        Err(_) => attempt(true)?.map_err(|place| {
            anyhow!("the compiler's check fails even without the passes, near {place:.300}")
        }),
    }
}

/// Finds an edition that all the crates compile in together, and plans the pruning there.
fn compile_whole<'a>(
    source: &'a Source<'a>,
    file: &'a syn::File,
    inlined: &Inlined,
    program: &'a Program,
    rustc: &'a Rustc,
) -> Result<(Pass<'a>, Checker<'a>)> {
    let mut editions = vec![inlined.edition];
    editions.extend(
        inlined
            .libraries
            .values()
            .chain([&0])
            .map(|&it| program.crates[it].edition.max(Edition::E2018)),
    );
    editions.sort_by(|one, other| other.cmp(one));
    editions.dedup();
    let mut first_errors = None;
    for edition in editions {
        let compiler = Compiler {
            rustc,
            program,
            edition,
        };
        let (pruning, compiled) = prune::plan(source, file, compiler)?;
        match compiled.errors {
            None => {
                return Ok((
                    pruning,
                    Checker {
                        compiler,
                        original: compiler.code(&compiled)?,
                    },
                ));
            }
            // Compile without pruning's attributes, so that the errors show the user's own lines.
            Some(_) if first_errors.is_none() => {
                first_errors = compiler
                    .compile(&inlined.markers.take_from(source.text).0, true)?
                    .errors
                    .or(compiled.errors);
            }
            Some(_) => {}
        }
    }
    let error = anyhow!(
        "the bundle does not compile in edition {}:\n{}",
        inlined.edition,
        first_errors.unwrap_or_default()
    );
    Err(explain(program, inlined, error))
}

/// Adds to an error the likely reasons why the crates do not compile as one file, and the remedies.
fn explain(program: &Program, inlined: &Inlined, error: anyhow::Error) -> anyhow::Error {
    let mut text = format!("{error:#}");
    let markers = inlined.markers.take_from(&inlined.text).1;
    for cause in markers.iter().filter_map(Marker::refusal).take(3) {
        text += &format!("\nhelp: {cause}");
    }
    let third_party: Vec<_> = inlined
        .libraries
        .values()
        .map(|&it| &program.crates[it])
        .filter(|it| it.is_third_party)
        .collect();
    for krate in &third_party {
        for (name, _) in krate
            .externs
            .iter()
            .filter(|it| *it.1 == Dependency::ProceduralMacro)
        {
            text += &format!(
                "\nhelp: `{}` has the procedural macro `{name}`, which cannot be bundled: do \
                 without its attributes and derives",
                krate.name
            );
        }
    }
    let own = (inlined.libraries.values().chain([&0])).map(|&it| &program.crates[it]);
    for krate in own.filter(|it| !it.is_third_party && it.edition < inlined.edition) {
        let (name, old) = (&krate.name, krate.edition);
        text +=
            &format!("\nhelp: `{name}` is written for edition {old}: see `cargo fix --edition`");
    }
    if !third_party.is_empty() {
        let names: Vec<_> = third_party
            .iter()
            .map(|it| it.package_field("NAME"))
            .collect();
        text += &format!(
            "\nhelp: --keep CRATE leaves out a crate that the judge provides, and \
             `default-features = false` may spare one; inlined are: {}",
            names.join(", ")
        );
    }
    anyhow::Error::msg(text)
}

/// Runs all the passes. If the result fails its check, the inner error describes where.
fn attempt(
    pruning: &Pass,
    mut passes: PassRunner,
    inlined: &Inlined,
    judge: &Rustc,
    settings: &Settings,
) -> Result<Result<Submission, String>> {
    let checker = passes.checker;
    let program = checker.compiler.program;
    let (pruned, markers) = inlined
        .markers
        .take_from(&passes.apply("pruning", pruning)?);
    let edition_check = EditionCheck::new(
        checker.compiler,
        inlined,
        &pruned,
        &markers,
        settings.edition,
    )?;
    let third_party: Vec<_> = edition_check
        .crates()
        .filter(|it| it.is_third_party && !inline::has_replacement(it))
        .collect();
    let notices = header::notices(third_party.iter().copied());

    // The header names the editions, which are known only once there is a text to compile.
    let mut editions = Editions {
        same: Edition::ALL.to_vec(),
        advised: Edition::E2015,
        guards: String::new(),
    };
    let mut shrinker = Shrinker::new(pruned, passes, settings);
    let (text, form, warnings, mut notes) = loop {
        let frame = |code: &str, lints: &str| {
            format!(
                "{}{code}{}{notices}",
                header::header(program, &editions, lints),
                editions.guards
            )
        };
        let draft = shrinker.fit(|code, lints| size(&frame(code, lints)) <= settings.limit)?;
        let bare = header::header(program, &editions, draft.lints) + &draft.code;
        let compiled = match checker.check(&bare)? {
            Ok(compiled) => compiled,
            Err(place) => return Ok(Err(place)),
        };
        let found = edition_check.editions(&bare, compiled)?;
        let is_settled = found.editions == editions;
        editions = found.editions;
        let text = format!(
            "{}{}{}{notices}",
            header::header(program, &editions, draft.lints),
            draft.code,
            editions.guards
        );
        if is_settled || draft.is_smallest || size(&text) <= settings.limit {
            break (text, draft.form, found.warnings, found.notes);
        }
    };

    notes.extend(shrinker.into_notes());
    notes.extend(review(&markers, checker, inlined)?);
    let (size, limit) = (size(&text), settings.limit);
    let advice = match third_party.is_empty() {
        true => "",
        false => "; try --keep for a crate that the judge provides",
    };
    ensure!(
        size <= limit,
        "it takes {size} bytes {form}, over the limit of {limit}{advice}"
    );
    let (edition, warnings) = match judge.version == checker.compiler.rustc.version {
        true => (editions.advised, warnings),
        false => edition_check.on_judge(judge, &text, &editions)?,
    };
    let summary = format!(
        "{size} bytes, {form}, for {}",
        edition::list(&editions.same)
    );
    Ok(Ok(Submission {
        text,
        edition,
        summary,
        notes,
        warnings,
    }))
}

/// Returns the notes on the code that survived pruning, or fails if that code cannot be bundled.
fn review(markers: &[Marker], checker: &Checker, inlined: &Inlined) -> Result<Vec<String>> {
    let program = checker.compiler.program;
    let mut notes = Vec::new();
    for marker in markers {
        match marker {
            Marker::Refusal(cause) => bail!("{cause}"),
            Marker::Note(note) => notes.push(note.clone()),
            Marker::EditionChange(..) => {}
            Marker::ShowsPaths(what) => {
                let file = program.name.replace('-', "_");
                let moved = inlined
                    .libraries
                    .keys()
                    .map(|module| format!("{file}::{module}"));
                let mut moved =
                    moved.chain((file != program.binary().name).then(|| format!("{file}::")));
                if let Some(path) = moved.find(|path| checker.original.constants.contains(path)) {
                    bail!(
                        "`{what}` would give paths that start with `{path}`, which Cargo's \
                         build does not: write the text out"
                    );
                }
                notes.push(format!(
                    "`{what}` starts the program's own paths with the file's name, \
                     which a judge may change"
                ));
            }
        }
    }
    if !program.checks.is_empty() {
        let flags = program.checks.join(" ");
        notes.push(format!(
            "the release profile has checks that a judge leaves out unless it passes {flags}"
        ));
    }
    Ok(notes)
}
