//! Translation validation: uses the compiler to show that a pass leaves the program unchanged.

mod drop_order;
mod ir;
mod pass;
#[cfg(test)]
mod tests;

use std::fs;

use anyhow::Result;

pub(crate) use self::drop_order::changed_functions;
pub(crate) use self::ir::Ir;
pub(crate) use self::pass::Pass;
use crate::cargo::Program;
use crate::diagnostics::{call_site, primary_span};
use crate::edition::{self, Edition};
use crate::rustc::{Compiled, Rustc};
use crate::source::{Edits, Source};

const UNOPTIMISED_IR: [&str; 4] = [
    "--emit=llvm-ir",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Cno-prepopulate-passes",
];
const TYPES_ONLY: [&str; 2] = ["-O", "--emit=metadata"];

/// Cargo's compiler, set to one program and one edition.
#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) rustc: &'a Rustc,
    pub(crate) program: &'a Program,
    pub(crate) edition: Edition,
}

/// One place where the code names an item.
pub(crate) struct Use {
    /// The index of the item among those that were asked about.
    pub(crate) item: usize,
    /// Where its name ends, which may be in a macro's definition.
    pub(crate) end: usize,
    /// The same as `end`, or the end of the outermost macro call that the name comes from.
    pub(crate) site_end: usize,
}

impl Compiler<'_> {
    /// Type-checks the text, and with `emits_ir` also emits LLVM IR. The migration lints for
    /// later editions are enabled.
    pub(crate) fn compile(&self, text: &str, emits_ir: bool) -> Result<Compiled> {
        let changes = edition::changes_after(self.edition).filter(|it| it.is_silent);
        self.run(
            text,
            emits_ir,
            changes.map(|it| format!("--force-warn={}", it.lint)),
        )
    }

    /// Finds the uses of the items that start at the ascending byte offsets `starts`.
    ///
    /// Only the compiler knows what `x.len()` calls. It reports each use of a deprecated item, so
    /// the items are marked as deprecated.
    pub(crate) fn find_uses(
        &self,
        text: &str,
        starts: &[usize],
        emits_ir: bool,
    ) -> Result<(Compiled, Vec<Use>)> {
        let mark = |item: usize| format!("#[deprecated=\"{item:07}\"]");
        let width = mark(0).len();
        let mut marks = Edits::default();
        (starts.iter().enumerate()).for_each(|(item, &start)| marks.insert(start, mark(item)));
        let marked_starts: Vec<_> = (starts.iter().enumerate())
            .map(|(item, start)| start + item * width)
            .collect();
        let unmarked = |end: u32| {
            end as usize - width * marked_starts.partition_point(|&start| start < end as usize)
        };

        let flags = [
            "--force-warn=deprecated",
            "--cap-lints=allow",
            "--json=diagnostic-short",
        ];
        let compiled = self.run(
            &marks.apply(text),
            emits_ir,
            flags.into_iter().map(String::from),
        )?;
        let uses = compiled.diagnostics.iter().filter_map(|it| {
            it.code.as_ref().filter(|it| it.code == "deprecated")?;
            let span = primary_span(it)?;
            Some(Use {
                item: it
                    .message
                    .rsplit(' ')
                    .next()?
                    .parse()
                    .ok()
                    .filter(|&it| it < starts.len())?,
                end: unmarked(span.byte_end),
                site_end: unmarked(call_site(span).byte_end),
            })
        });
        let uses = uses.collect();
        Ok((compiled, uses))
    }

    fn run(
        &self,
        text: &str,
        emits_ir: bool,
        more: impl Iterator<Item = String>,
    ) -> Result<Compiled> {
        let flags = if emits_ir {
            &UNOPTIMISED_IR[..]
        } else {
            &TYPES_ONLY
        };
        let flags: Vec<_> = flags.iter().map(|&it| it.to_owned()).chain(more).collect();
        self.rustc
            .compile(self.program, &without_positions(text), self.edition, &flags)
    }

    pub(crate) fn code(&self, compiled: &Compiled) -> Result<Ir> {
        let ir = fs::read(compiled.artifact())?;
        Ok(Ir::read(
            &String::from_utf8_lossy(&ir),
            &format!("{}.rs", self.program.name),
        ))
    }
}

/// Replaces `line!()` and `column!()` with zero, because every pass changes their values.
fn without_positions(text: &str) -> String {
    if !text.contains("line!") && !text.contains("column!") {
        return text.to_owned();
    }
    let Ok(source) = Source::lex(text) else {
        return text.to_owned();
    };
    let mut edits = Edits::default();
    for index in 0..source.tokens.len() {
        if matches!(source.near(index, 0), "line" | "column")
            && let Some(call) = source.builtin_call(index, &[])
        {
            let bytes = source.bytes(call);
            edits.replace(bytes.clone(), format!("{:1$}", "0u32", bytes.len()));
        }
    }
    edits.apply(text)
}

/// Compares texts with the program as it was inlined.
pub(crate) struct Checker<'a> {
    pub(crate) compiler: Compiler<'a>,
    pub(crate) original: Ir,
}

impl Checker<'_> {
    /// If the text does not compile or is a different program, the inner error describes where.
    pub(crate) fn check(&self, text: &str) -> Result<Result<(Compiled, Ir), String>> {
        let compiled = self.compiler.compile(text, true)?;
        if let Some(errors) = compiled.errors {
            return Ok(Err(errors));
        }
        let code = self.compiler.code(&compiled)?;
        Ok(self
            .original
            .difference(&code)
            .map_or(Ok((compiled, code)), Err))
    }
}
