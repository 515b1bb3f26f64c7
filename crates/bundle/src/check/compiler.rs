//! Runs the compiler on a bundle, to find what uses what and to compare the generated code.

use std::fs;
use std::ops::Range;

use anyhow::Result;
use cargo_metadata::diagnostic::{DiagnosticLevel, DiagnosticSpan};

use super::ir::Ir;
use crate::cargo::Program;
use crate::diagnostics::{call_site, primary_span};
use crate::edition::{self, Edition};
use crate::rustc::{Compiled, Errors, Rustc};
use crate::source::{Edits, Source};

const UNOPTIMISED_IR: [&str; 4] = [
    "--emit=llvm-ir",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Cno-prepopulate-passes",
];
const TYPES_ONLY: [&str; 2] = ["-O", "--emit=metadata"];

/// The lints whose reports make up an `Analysis`.
const ANALYSIS: [&str; 6] = [
    "--force-warn=deprecated",
    "--force-warn=unused_imports",
    "--force-warn=unexpected_cfgs",
    "--check-cfg=cfg()",
    "--cap-lints=allow",
    "--json=diagnostic-short",
];

/// The options that are set with `--cfg`, such as `ONLINE_JUDGE`.
pub(crate) type Configuration = Vec<String>;

/// Cargo's compiler, set to one program, one edition and one configuration.
#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) rustc: &'a Rustc,
    pub(crate) program: &'a Program,
    pub(crate) edition: Edition,
    pub(crate) configuration: &'a [String],
}

/// What the compiler reports about a text. All positions are bytes of that text.
pub(crate) struct Analysis {
    pub(crate) compiled: Compiled,
    pub(crate) uses: Vec<Use>,
    pub(crate) unused_imports: Vec<Range<usize>>,
    /// Each option that a condition tests, other than the compiler's own: its name, and where it
    /// is written, which may be in a macro's arguments.
    pub(crate) options: Vec<(String, Range<usize>)>,
    /// Where each error starts, or the outermost macro call that it comes from.
    pub(crate) errors: Vec<usize>,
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
        self.compile_until(text, emits_ir, Errors::All)
    }

    pub(crate) fn compile_until(
        &self,
        text: &str,
        emits_ir: bool,
        errors: Errors,
    ) -> Result<Compiled> {
        let changes = edition::changes_after(self.edition).filter(|it| it.is_silent);
        self.run(
            text,
            emits_ir,
            changes.map(|it| format!("--force-warn={}", it.lint)),
            errors,
        )
    }

    /// Finds, among other things, the uses of the items that start at the ascending bytes `starts`.
    ///
    /// Only the compiler knows what `x.len()` calls. It reports each use of a deprecated item, so
    /// the items are marked as deprecated.
    pub(crate) fn analyse(&self, text: &str, starts: &[usize], emits_ir: bool) -> Result<Analysis> {
        let mark = |item: usize| format!("#[deprecated=\"{item:07}\"]");
        let width = mark(0).len();
        let (mut marks, mut marked_starts) = (Edits::default(), Vec::new());
        for (item, &start) in starts.iter().enumerate() {
            marks.insert(start, mark(item));
            marked_starts.push(start + item * width);
        }
        let unmarked = |byte: u32| {
            let marks_before = marked_starts.partition_point(|&start| start < byte as usize);
            (byte as usize).saturating_sub(width * marks_before)
        };
        let bytes = |span: &DiagnosticSpan| unmarked(span.byte_start)..unmarked(span.byte_end);

        let compiled = self.run(
            &marks.apply(text),
            emits_ir,
            ANALYSIS.into_iter().map(String::from),
            Errors::All,
        )?;
        let (mut uses, mut unused_imports) = (Vec::new(), Vec::new());
        let (mut options, mut errors) = (Vec::new(), Vec::new());
        let file = self.file_name();
        for diagnostic in &compiled.diagnostics {
            let Some(span) = primary_span(diagnostic) else {
                continue;
            };
            let (message, site) = (&diagnostic.message, bytes(call_site(span)));
            match diagnostic.code.as_ref().map(|it| it.code.as_str()) {
                _ if diagnostic.level == DiagnosticLevel::Error => errors.push(site.start),
                Some("deprecated") => {
                    let item = message.rsplit(' ').next().and_then(|it| it.parse().ok());
                    let item = item.filter(|&it| it < starts.len());
                    uses.extend(item.map(|item| Use {
                        item,
                        end: bytes(span).end,
                        site_end: site.end,
                    }));
                }
                _ if span.file_name != file => {}
                Some("unused_imports") => {
                    let spans = diagnostic.spans.iter().filter(|it| it.is_primary);
                    unused_imports.extend(spans.map(bytes));
                }
                Some("unexpected_cfgs") if message.contains("condition name") => {
                    let name = message.rsplit('`').nth(1).unwrap_or_default();
                    options.push((name.to_owned(), bytes(span)));
                }
                _ => {}
            }
        }
        Ok(Analysis {
            compiled,
            uses,
            unused_imports,
            options,
            errors,
        })
    }

    fn run(
        &self,
        text: &str,
        emits_ir: bool,
        more: impl Iterator<Item = String>,
        errors: Errors,
    ) -> Result<Compiled> {
        let flags = if emits_ir {
            &UNOPTIMISED_IR[..]
        } else {
            &TYPES_ONLY
        };
        let options = self.configuration.iter().map(|it| format!("--cfg={it}"));
        let flags: Vec<_> = flags
            .iter()
            .map(|&it| it.to_owned())
            .chain(options)
            .chain(more)
            .collect();
        self.rustc.compile(
            self.program,
            &without_positions(text),
            self.edition,
            &flags,
            errors,
        )
    }

    pub(crate) fn ir(&self, compiled: &Compiled) -> Result<Ir> {
        let ir = fs::read(compiled.artifact())?;
        Ok(Ir::read(&String::from_utf8_lossy(&ir), &self.file_name()))
    }

    fn file_name(&self) -> String {
        format!("{}.rs", self.program.name)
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
    for index in source
        .positions_of("line")
        .chain(source.positions_of("column"))
    {
        if let Some(call) = source.builtin_call(index, &[]) {
            let bytes = source.bytes(call);
            edits.replace(bytes.clone(), format!("{:1$}", "0u32", bytes.len()));
        }
    }
    edits.apply(text)
}

/// Compares texts with the program as it was inlined, in each configuration that a judge may use.
pub(crate) struct Checker<'a> {
    pub(crate) compiler: Compiler<'a>,
    /// The first configuration is the empty one.
    pub(crate) originals: Vec<(Configuration, Ir)>,
}

impl Checker<'_> {
    /// The compiler for each configuration.
    pub(crate) fn compilers(&self) -> impl Iterator<Item = Compiler<'_>> {
        (self.originals.iter()).map(|(configuration, _)| Compiler {
            configuration,
            ..self.compiler
        })
    }

    /// Returns the text's compilation in each configuration. If the text does not compile or is a
    /// different program, the inner error describes where.
    pub(crate) fn check(&self, text: &str) -> Result<Result<Vec<(Compiled, Ir)>, String>> {
        let mut all = Vec::new();
        for (compiler, (_, original)) in self.compilers().zip(&self.originals) {
            let compiled = compiler.compile(text, true)?;
            if let Some(errors) = compiled.errors {
                return Ok(Err(errors));
            }
            let ir = compiler.ir(&compiled)?;
            if let Some(difference) = original.difference(&ir) {
                return Ok(Err(difference));
            }
            all.push((compiled, ir));
        }
        Ok(Ok(all))
    }
}
