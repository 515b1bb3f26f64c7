//! From a program to the text to submit: inline, prune, shrink as far as needed, and check it all.

mod origins;
mod shrink;
mod survey;

use anyhow::{Result, anyhow, bail, ensure};

use self::shrink::{Shrinker, Steps};
use self::survey::Survey;
use crate::cargo::{Link, Program};
use crate::check::{Checker, Compiler, Step};
use crate::edition::{self, Edition};
use crate::head::{self, Editions};
use crate::inline::{self, Inlined, Remark};
use crate::rustc::Rustc;
use crate::source::Source;
use crate::{Options, prune};

pub(crate) struct Submission {
    pub(crate) text: String,
    /// The edition to build it in.
    pub(crate) edition: Edition,
    /// Its size, what was done to make it fit, and its editions.
    pub(crate) summary: String,
    /// Where a step was left out, and what differs from Cargo's build.
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Option<String>,
}

/// A browser sends each line end as two bytes.
fn size(text: &str) -> usize {
    text.len() + text.matches('\n').count()
}

pub(crate) fn make(program: &Program, judge: &Rustc, options: &Options) -> Result<Submission> {
    let rustc = Rustc::new(&program.compiler)?;
    let inlined = inline::inline(program, options.edition)?;
    let source = Source::lex(&inlined.text)?;
    let file = source
        .parse()
        .map_err(|error| explain(program, &inlined, error))?;
    let (pruning, checker) = compile_whole(&source, &file, &inlined, program, &rustc)?;
    let attempt = |is_careful| {
        let steps = Steps {
            checker: &checker,
            is_careful,
            notes: Vec::new(),
        };
        attempt(&pruning, steps, &inlined, judge, options)
    };
    // Steps seldom fail, so at first only the result of them all is checked.
    match attempt(false)? {
        Ok(submission) => Ok(submission),
        Err(_) => attempt(true)?.map_err(|place| {
            anyhow!("the compiler's check fails even without the steps, near {place:.300}")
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
) -> Result<(Step<'a>, Checker<'a>)> {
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
            // Without the marks that pruning adds, the message shows the user's own lines.
            Some(_) if first_errors.is_none() => {
                first_errors = compiler
                    .compile(&inlined.remarks.take_from(source.text).0, true)?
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

/// Adds what may be why the crates do not compile as one, and the way out.
fn explain(program: &Program, inlined: &Inlined, error: anyhow::Error) -> anyhow::Error {
    let mut text = format!("{error:#}");
    let remarks = inlined.remarks.take_from(&inlined.text).1;
    for cause in remarks.iter().filter_map(Remark::refusal).take(3) {
        text += &format!("\nhelp: {cause}");
    }
    let foreign: Vec<_> = inlined
        .libraries
        .values()
        .map(|&it| &program.crates[it])
        .filter(|it| it.is_foreign)
        .collect();
    for krate in &foreign {
        for (name, _) in krate
            .externs
            .iter()
            .filter(|it| *it.1 == Link::ProceduralMacro)
        {
            text += &format!(
                "\nhelp: `{}` has the procedural macro `{name}`, which cannot be bundled: do \
                 without its attributes and derives",
                krate.name
            );
        }
    }
    let own = (inlined.libraries.values().chain([&0])).map(|&it| &program.crates[it]);
    for krate in own.filter(|it| !it.is_foreign && it.edition < inlined.edition) {
        let (name, old) = (&krate.name, krate.edition);
        text +=
            &format!("\nhelp: `{name}` is written for edition {old}: see `cargo fix --edition`");
    }
    if !foreign.is_empty() {
        let names: Vec<_> = foreign.iter().map(|it| it.about("NAME")).collect();
        text += &format!(
            "\nhelp: --keep CRATE leaves out a crate that the judge provides, and \
             `default-features = false` may spare one; inlined are: {}",
            names.join(", ")
        );
    }
    anyhow::Error::msg(text)
}

/// If the result fails its check, gives words from where it does.
fn attempt(
    pruning: &Step,
    mut steps: Steps,
    inlined: &Inlined,
    judge: &Rustc,
    options: &Options,
) -> Result<Result<Submission, String>> {
    let checker = steps.checker;
    let program = checker.compiler.program;
    let (pruned, remarks) = inlined.remarks.take_from(&steps.apply("pruning", pruning)?);
    let survey = Survey::new(
        checker.compiler,
        inlined,
        &pruned,
        &remarks,
        options.edition,
    )?;
    let foreign: Vec<_> = survey
        .crates()
        .filter(|it| it.is_foreign && !inline::has_stand_in(it))
        .collect();
    let notices = head::notices(foreign.iter().copied());

    // The head names the editions, which are known only once there is a text to compile.
    let mut editions = Editions {
        same: Edition::ALL.to_vec(),
        advised: Edition::E2015,
        guards: String::new(),
    };
    let mut shrinker = Shrinker::new(pruned, steps, options);
    let (text, form, warnings, mut notes) = loop {
        let frame = |code: &str, lints: &str| {
            format!(
                "{}{code}{}{notices}",
                head::head(program, &editions, lints),
                editions.guards
            )
        };
        let draft = shrinker.fit(|code, lints| size(&frame(code, lints)) <= options.limit)?;
        let bare = head::head(program, &editions, draft.lints) + &draft.code;
        let compiled = match checker.check(&bare)? {
            Ok(compiled) => compiled,
            Err(place) => return Ok(Err(place)),
        };
        let found = survey.editions(&bare, compiled)?;
        let is_settled = found.editions == editions;
        editions = found.editions;
        let text = format!(
            "{}{}{}{notices}",
            head::head(program, &editions, draft.lints),
            draft.code,
            editions.guards
        );
        if is_settled || draft.is_smallest || size(&text) <= options.limit {
            break (text, draft.form, found.warnings, found.notes);
        }
    };

    notes.extend(shrinker.into_notes());
    notes.extend(review(&remarks, checker, inlined)?);
    let (size, limit) = (size(&text), options.limit);
    let advice = match foreign.is_empty() {
        true => "",
        false => "; try --keep for a crate that the judge provides",
    };
    ensure!(
        size <= limit,
        "it takes {size} bytes {form}, over the limit of {limit}{advice}"
    );
    let (edition, warnings) = match judge.version == checker.compiler.rustc.version {
        true => (editions.advised, warnings),
        false => survey.on_judge(judge, &text, &editions)?,
    };
    // Only linking shows whether a foreign function is there.
    if text.contains("extern \"") && !options.compile && !options.is_static {
        judge.build(program, &text, edition, &["-Cdebug-assertions=off"], None)?;
    }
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

/// What the user must hear of the code that pruning has left. Fails if it is another program.
fn review(remarks: &[Remark], checker: &Checker, inlined: &Inlined) -> Result<Vec<String>> {
    let program = checker.compiler.program;
    let mut notes = Vec::new();
    for remark in remarks {
        match remark {
            Remark::Refusal(cause) => bail!("{cause}"),
            Remark::Note(note) => notes.push(note.clone()),
            Remark::Changes(..) => {}
            Remark::ShowsPaths(what) => {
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
