//! The call graph of `macro_rules!` macros: which definitions a piece of code may expand.
//!
//! A call leads to every definition of its name, unless one in textual scope hides the others.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::lexer::Kind;
use super::std_names::is_std_macro;
use super::tokens::Source;

pub(crate) struct Definition<'a> {
    pub(crate) source: &'a Source<'a>,
    pub(crate) name: &'a str,
    /// The bracketed part.
    pub(crate) body: Range<usize>,
    /// The tokens in which it hides all earlier definitions of its name.
    scope: Range<usize>,
    /// The index of each name of a macro that it calls.
    calls: Vec<usize>,
}

pub(crate) struct Macros<'a> {
    definitions: Vec<Definition<'a>>,
    by_name: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Macros<'a> {
    pub(crate) fn new(sources: impl Iterator<Item = &'a Source<'a>> + Clone) -> Self {
        let mut macros = Macros {
            definitions: Vec::new(),
            by_name: HashMap::new(),
        };
        for source in sources.clone() {
            for body in source.definitions() {
                let name = source.near(body.start, -1);
                let scope = match source.has_attribute(body.start - 3, "cfg") {
                    Some(_) => 0..0,
                    None => source.textual_scope(body.start),
                };
                macros
                    .by_name
                    .entry(name)
                    .or_default()
                    .push(macros.definitions.len());
                macros.definitions.push(Definition {
                    source,
                    name,
                    body,
                    scope,
                    calls: Vec::new(),
                });
            }
        }
        // `use original as alias;`
        for source in sources {
            for at in source.positions_of("as") {
                if let Some(ids) = macros.by_name.get(source.near(at, -1)).cloned()
                    && matches!(source.near(at, -2), "::" | "use" | "{" | ",")
                {
                    macros
                        .by_name
                        .entry(source.near(at, 1))
                        .or_default()
                        .extend(ids);
                }
            }
        }
        for id in 0..macros.definitions.len() {
            let Definition { source, body, .. } = &macros.definitions[id];
            macros.definitions[id].calls = macros.calls_in(source, body.clone());
        }
        macros
    }

    pub(crate) fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Definition<'a>> {
        self.by_name
            .get(name)
            .into_iter()
            .flatten()
            .map(|&id| &self.definitions[id])
    }

    /// The definitions that these tokens may expand, directly or through other macros.
    pub(crate) fn reached_from(
        &self,
        source: &Source,
        tokens: Range<usize>,
    ) -> Vec<&Definition<'a>> {
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        for site in self.calls_in(source, tokens) {
            // Names in a macro's body are looked up where the outermost macro is called.
            let mut waiting = self.candidates(source, site, source, site).to_vec();
            while let Some(id) = waiting.pop() {
                if seen.insert(id) {
                    let definition = &self.definitions[id];
                    reached.push(definition);
                    waiting.extend(
                        definition.calls.iter().flat_map(|&call| {
                            self.candidates(definition.source, call, source, site)
                        }),
                    );
                }
            }
        }
        reached
    }

    /// The names of the macros that may expand a definition that `matches`.
    pub(crate) fn leading_to(&self, matches: impl Fn(&Definition) -> bool) -> HashSet<&'a str> {
        let mut leads: Vec<_> = self.definitions.iter().map(matches).collect();
        let callees = |id: usize| {
            let Definition { source, calls, .. } = &self.definitions[id];
            calls
                .iter()
                .flat_map(|&it| &self.by_name[source.near(it, 0)])
        };
        while let Some(id) =
            (0..leads.len()).find(|&id| !leads[id] && callees(id).any(|&it| leads[it]))
        {
            leads[id] = true;
        }
        let names = self
            .by_name
            .iter()
            .filter(|(_, ids)| ids.iter().any(|&id| leads[id]));
        names.map(|it| *it.0).collect()
    }

    /// The definitions that the name at `call` may mean when it is expanded at the token `site`.
    fn candidates(&self, caller: &Source, call: usize, source: &Source, site: usize) -> &[usize] {
        let all = &self.by_name[caller.near(call, 0)];
        let is_in_scope = |&id: &usize| {
            let definition = &self.definitions[id];
            std::ptr::addr_eq(definition.source, source)
                && definition.name == caller.near(call, 0)
                && definition.scope.contains(&site)
        };
        match all
            .iter()
            .rposition(is_in_scope)
            .filter(|_| caller.near(call, -1) != "::")
        {
            // A later one may leak out of a `#[macro_use]` module.
            Some(first) => {
                let is_before = |&&id: &&usize| self.definitions[id].body.start < site;
                &all[first..first + all[first..].iter().take_while(is_before).count()]
            }
            None => all,
        }
    }

    /// A macro that is imported, or passed to another by its name, counts as called.
    fn calls_in(&self, source: &Source, tokens: Range<usize>) -> Vec<usize> {
        let (mut called, mut call_end, mut import_end) = (Vec::new(), 0, 0);
        for at in tokens.filter(|&at| source.tokens[at].kind == Kind::Ident) {
            let call = source.macro_at(at);
            import_end = source.use_at(at).map_or(import_end, |it| it.end);
            let is_argument = at < call_end && source.may_be_passed_on(at);
            if source.near(at, 1) == "!" || is_argument || at < import_end {
                called.extend(self.defines(source.near(at, 0)).then_some(at));
            }
            if let Some(call) = call.filter(|_| {
                !is_std_macro(source.near(at, 0)) && source.near(at, 0) != "macro_rules"
            }) {
                call_end = call_end.max(call.end);
            }
        }
        called
    }
}
