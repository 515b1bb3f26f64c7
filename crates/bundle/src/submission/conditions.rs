//! The conditions that are left after inlining, as the compiler reports them.
//!
//! Some reach `cfg` through a macro's arguments, and must still get the value that they have in
//! Cargo's build. Others, such as `ONLINE_JUDGE`, are the judge's to set, so the bundle is checked
//! with and without them.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::check::{Analysis, Compiler, Configuration};
use crate::inline::{Inlined, SET_BY_TOOLS, option_at};
use crate::source::{Edits, Source};

/// Beyond this many, options are tried one at a time but not in every combination.
const MAX_CONFIGURATIONS: usize = 8;

/// The option that many judges set.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

/// Replaces the options that Cargo sets, wherever a macro makes a condition of them. The result
/// must compile to the same code as the text does with those options set.
pub(super) fn evaluate_in_macros(
    text: &str,
    inlined: &Inlined,
    compiler: Compiler,
) -> Result<String> {
    let (source, binary) = (Source::lex(text)?, compiler.program.binary());
    let crates = || inlined.libraries.values().copied().chain([binary]);
    let words: BTreeSet<_> = source
        .macros()
        .into_iter()
        .flatten()
        .map(|at| option_at(&source, at..at + 1))
        .collect();
    let options = crates()
        .flat_map(|it| &it.cfgs)
        .filter(|it| it.splitn(2, '=').all(|it| words.contains(it)));
    let configuration = Vec::from_iter(options.cloned().collect::<BTreeSet<_>>());
    if configuration.is_empty() {
        return Ok(text.to_owned());
    }
    let wanted = Compiler {
        configuration: &configuration,
        ..compiler
    }
    .analyse(text, &[], true)?;
    if wanted.compiled.errors.is_some() && compiler.compile(text, false)?.errors.is_some() {
        return Ok(text.to_owned());
    }

    // The compiler does not report its own options.
    let assertions = source
        .positions_of("debug_assertions")
        .map(|at| source.tokens[at].bytes.clone());
    let is_in_definition = |at: usize| source.definitions().any(|it| it.contains(&at));
    let mut edits = Edits::default();
    for bytes in wanted
        .options
        .iter()
        .map(|it| it.1.clone())
        .chain(assertions)
    {
        let option = option_at(&source, source.indices_of(bytes.clone()));
        let index = source.index_at(bytes.start);
        // A macro's definition may be expanded in any crate.
        let holds = match is_in_definition(index) {
            true => crates().all(|it| it.cfgs.contains(&option)),
            false => inlined
                .library_at(&source, index)
                .unwrap_or(binary)
                .cfgs
                .contains(&option),
        };
        if holds {
            edits.replace(bytes, "all()");
        }
    }
    let evaluated = edits.apply(text);
    let compiled = compiler.compile(&evaluated, true)?;
    let is_same = wanted.compiled.errors.is_none()
        && compiled.errors.is_none()
        && compiler
            .ir(&wanted.compiled)?
            .difference(&compiler.ir(&compiled)?)
            .is_none();
    ensure!(
        is_same,
        "the condition `{}` passes through a macro in a way that cannot be evaluated: write it \
         out in a `#[cfg]`",
        configuration.join("` or `")
    );
    Ok(evaluated)
}

/// Analyses the text without options, and then with each combination of the judge's options that
/// it tests. A combination that does not compile is skipped, since it gives no wrong program.
///
/// The last analysis has errors if the text does not compile without options, or with `ONLINE_JUDGE`.
pub(super) fn analyse_each_way(
    source: &Source,
    starts: &[usize],
    inlined: &Inlined,
    compiler: Compiler,
) -> Result<Vec<(Configuration, Analysis)>> {
    let (mut queue, mut next) = (vec![Configuration::new()], 0);
    let mut analyses = Vec::new();
    while let Some(configuration) = queue.get(next).cloned() {
        next += 1;
        let analysis = Compiler {
            configuration: &configuration,
            ..compiler
        }
        .analyse(source.text, starts, true)?;
        if analysis.compiled.errors.is_some() {
            if configuration.is_empty() || configuration == [ONLINE_JUDGE] {
                analyses.push((configuration, analysis));
                break;
            }
            continue;
        }
        for (name, bytes) in &analysis.options {
            let library = inlined.library_at(source, source.index_at(bytes.start));
            if SET_BY_TOOLS.contains(&name.as_str()) || library.is_some_and(|it| it.is_third_party)
            {
                continue;
            }
            let option = Some(option_at(source, source.indices_of(bytes.clone())))
                .filter(|it| it.starts_with(name) && !it.contains('$'));
            let mut wider = configuration.clone();
            wider.push(option.unwrap_or(name.clone()));
            wider.sort();
            wider.dedup();
            if !queue.contains(&wider) && (wider.len() == 1 || queue.len() < MAX_CONFIGURATIONS) {
                queue.push(wider);
            }
        }
        analyses.push((configuration, analysis));
    }
    Ok(analyses)
}
