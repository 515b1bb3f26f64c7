//! The pipeline from a program to the text to submit: inline, prune, shrink as far as needed, and
//! check the result.

mod conditions;
mod edition_check;
mod edition_map;
mod review;
mod shrink;

use anyhow::{Result, anyhow, ensure};

use self::edition_check::EditionCheck;
use self::shrink::{PassRunner, Shrinker};
use crate::cargo::Program;
use crate::check::{Checker, Compiler, Configuration, Pass};
use crate::edition::{self, Edition};
use crate::header::{self, Editions};
use crate::inline::{self, Inlined, Inliner};
use crate::markers::{Marker, Markers};
use crate::prune::{self, ItemTree};
use crate::rustc::Rustc;
use crate::settings::Settings;
use crate::source::{Edits, Source};

/// How often the bodies of functions that do not compile are taken out. The compiler may report
/// more errors once the first are gone.
const MAX_REPAIRS: usize = 3;

/// A program with more bytes of source than this is not compiled unpruned.
const MAX_UNPRUNED_BYTES: u64 = 2_000_000;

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

/// `rustc` is Cargo's compiler.
pub(crate) fn make(
    program: &Program,
    rustc: &Rustc,
    judge: &Rustc,
    settings: &Settings,
) -> Result<Submission> {
    let markers = &Markers::default();
    let mut inliner = Inliner::new(program, settings.edition, markers);
    let (inlined, reached) = loop {
        let inlined = inliner.inline()?;
        let reached = prune::by_name(&inlined.text, |it| inlined.libraries.contains_key(it))?;
        let source = Source::lex(&reached)?;
        let crates = source
            .root_modules()
            .filter_map(|it| inlined.libraries.get(it.0));
        if crates.filter(|it| inliner.include(it)).count() == 0 {
            break (inlined, reached);
        }
    };
    let compiler = Compiler {
        rustc,
        program,
        edition: inlined.edition,
        configuration: &[],
    };
    let job = Job {
        inlined: &inlined,
        markers,
        judge,
        settings,
    };
    let configuration = match job.in_any_edition(&reached, compiler)? {
        Ok(submission) => return Ok(submission),
        Err(configuration) => configuration,
    };

    // Type inference can depend on an `impl` that no code names, so try once more with everything.
    let files = program.crates.iter().flat_map(|it| &it.inputs);
    if files
        .filter_map(|it| it.metadata().ok())
        .map(|it| it.len())
        .sum::<u64>()
        <= MAX_UNPRUNED_BYTES
    {
        program.crates.iter().for_each(|it| _ = inliner.include(it));
        let whole = inliner.inline()?;
        if let Ok(Ok(submission)) = (Job {
            inlined: &whole,
            ..job
        })
        .in_any_edition(&whole.text, compiler)
        {
            return Ok(submission);
        }
    }

    // Compile without the attributes and markers that were added, to show the user's own lines.
    let compiler = Compiler {
        configuration: &configuration,
        ..compiler
    };
    let errors = format!(
        "the bundle does not compile in edition {}{}:\n{}",
        inlined.edition,
        String::from_iter(configuration.iter().map(|it| format!(" with --cfg {it}"))),
        compiler
            .compile(&markers.take_from(&reached).0, true)?
            .errors
            .unwrap_or_default()
    );
    Err(review::explain(
        errors,
        &Source::lex(&reached)?,
        markers,
        &inlined,
        program,
    ))
}

/// A submission, or else the configuration in which the text does not compile.
type Outcome = Result<Submission, Configuration>;

#[derive(Clone, Copy)]
struct Job<'a> {
    inlined: &'a Inlined<'a>,
    markers: &'a Markers,
    judge: &'a Rustc,
    settings: &'a Settings,
}

impl Job<'_> {
    /// Works in the newest of the crates' editions that they all compile in together.
    fn in_any_edition(&self, text: &str, compiler: Compiler) -> Result<Outcome> {
        let source = Source::lex(text)?;
        let crates = review::surviving_crates(&source, self.inlined)
            .into_iter()
            .chain([compiler.program.binary()]);
        let mut editions: Vec<_> = crates.map(|it| it.edition.max(Edition::E2018)).collect();
        editions.push(self.inlined.edition);
        editions.sort_by(|one, other| other.cmp(one));
        editions.dedup();
        let mut first_failure = None;
        for edition in editions {
            let compiler = Compiler {
                edition,
                ..compiler
            };

            match self.run(text, compiler, MAX_REPAIRS)? {
                Ok(submission) => return Ok(Ok(submission)),
                Err(configuration) => _ = first_failure.get_or_insert(configuration),
            }
        }
        Ok(Err(first_failure.unwrap_or_default()))
    }

    fn run(&self, text: &str, compiler: Compiler, repairs_left: usize) -> Result<Outcome> {
        let text = &match conditions::evaluate_in_macros(text, self.inlined, compiler) {
            Ok(evaluated) => evaluated,
            Err(error) => {
                return Err(review::explain(
                    error.to_string(),
                    &Source::lex(text)?,
                    self.markers,
                    self.inlined,
                    compiler.program,
                ));
            }
        };
        let source = Source::lex(text)?;
        let tree = ItemTree::of(&source, |it| self.inlined.libraries.contains_key(it));
        let found =
            conditions::analyse_each_way(&source, &tree.item_starts(), self.inlined, compiler)?;
        if let Some((configuration, analysis)) =
            found.last().filter(|it| it.1.compiled.errors.is_some())
        {
            // A function that does not compile matters only if the program turns out to reach it.
            let bodies: Vec<_> = analysis
                .errors
                .iter()
                .filter_map(|&it| tree.function_body_at(it))
                .collect();
            if repairs_left == 0 || bodies.is_empty() {
                return Ok(Err(configuration.clone()));
            }
            let (mut edits, marker) = (Edits::default(), self.markers.mark(Marker::RemovedBody));
            bodies
                .into_iter()
                .for_each(|it| edits.replace(it, format!("{{{marker} loop {{}} }}")));
            let outcome = self.run(&edits.apply(text), compiler, repairs_left - 1)?;
            return Ok(outcome.map_err(|_| configuration.clone()));
        }

        let (configurations, analyses): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let pruning = prune::plan(&tree, &analyses);
        if self.has_removed_body(&pruning.everywhere()) {
            return Ok(Err(Configuration::new()));
        }
        let irs = analyses
            .iter()
            .map(|it| compiler.ir(&it.compiled))
            .collect::<Result<Vec<_>>>()?;
        let checker = Checker {
            compiler,
            originals: configurations.into_iter().zip(irs).collect(),
        };
        // Passes seldom fail, so the first attempt checks only their combined result.
        let submission = match self.attempt(&pruning, PassRunner::new(&checker, false))? {
            Ok(submission) => submission,
            Err(_) => self
                .attempt(&pruning, PassRunner::new(&checker, true))?
                .map_err(|place| {
                    anyhow!("the compiler's check fails even without the passes, near {place:.300}")
                })?,
        };
        Ok(Ok(submission))
    }

    fn has_removed_body(&self, text: &str) -> bool {
        self.markers
            .find_in(text)
            .iter()
            .any(|it| it.1 == Marker::RemovedBody)
    }

    /// Runs all the passes. If the result fails its check, the inner error describes where.
    fn attempt(
        &self,
        pruning: &Pass,
        mut passes: PassRunner,
    ) -> Result<Result<Submission, String>> {
        let (checker, limit) = (passes.checker, self.settings.limit());
        let program = checker.compiler.program;
        let marked = passes.apply("pruning", pruning)?;
        ensure!(
            !self.has_removed_body(&marked),
            "a function that does not compile in the bundle cannot be pruned"
        );
        let source = Source::lex(&marked)?;
        let mut crates = review::surviving_crates(&source, self.inlined);
        review::review_crates(&crates, program)?;
        crates.retain(|it| it.is_third_party && !inline::has_replacement(it));
        let advice = if crates.is_empty() {
            ""
        } else {
            "; try --keep for a crate that the judge provides"
        };
        review::review_size(&source, limit, advice)?;
        let mut notes = review::review_markers(&source, self.markers, checker, self.inlined)?;

        let (pruned, markers) = self.markers.take_from(&marked);
        let edition_check = EditionCheck::new(
            checker,
            self.inlined,
            &source,
            &markers,
            self.settings.edition,
        );
        let (provided, notices) = (
            review::provided_crates(&source, program),
            header::notices(crates.into_iter()),
        );
        let framed = |code: &str, lints: &str, editions: &Editions| {
            let header = header::header(program, editions, &provided, lints);
            format!("{header}{code}{}{notices}", editions.guards)
        };
        let ensure_fits = |text: &str, form: &str| {
            let size = size(text);
            ensure!(
                size <= limit,
                "it takes {size} bytes {form}, over the limit of {limit}{advice}"
            );
            Ok(size)
        };

        // The header names the editions, which are known only once there is a text to compile.
        let mut editions = Editions {
            same: Edition::ALL.to_vec(),
            advised: Edition::E2015,
            guards: String::new(),
        };
        let mut shrinker = Shrinker::new(pruned, passes, self.settings);
        let (text, form, warnings) = loop {
            let draft =
                shrinker.fit(|code, lints| size(&framed(code, lints, &editions)) <= limit)?;
            if size(&draft.code) > limit {
                ensure_fits(&framed(&draft.code, draft.lints, &editions), draft.form)?;
            }
            let bare = header::header(program, &editions, &provided, draft.lints) + &draft.code;
            let report = match checker.check(&bare)? {
                Ok(compiled) => edition_check.editions(&bare, compiled)?,
                Err(place) => return Ok(Err(place)),
            };
            let is_settled = report.editions == editions;
            editions = report.editions;
            let text = framed(&draft.code, draft.lints, &editions);
            if is_settled || draft.is_smallest || size(&text) <= limit {
                break (text, draft.form, report.warnings);
            }
        };

        let size = ensure_fits(&text, form)?;
        notes.extend(shrinker.into_notes());
        let (edition, warnings) = match self.judge.version == checker.compiler.rustc.version {
            true => (editions.advised, warnings),
            false => edition_check.on_judge(self.judge, &text, &editions)?,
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
}
