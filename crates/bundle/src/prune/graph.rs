//! The dependency graph between a bundle's units.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::item_tree::{ItemTree, ROOT, Role, Unit};
use super::resolver::{Resolution, Resolver};
use crate::check::Analysis;
use crate::source::is_primitive;

/// The types and traits without which an `impl` is useless: it needs one unit of each list.
pub(super) type Subjects = Vec<Vec<usize>>;

pub(super) struct Graph<'a> {
    pub(super) tree: &'a ItemTree<'a>,
    /// Whether the compiler has reported the uses. Otherwise all code is followed by its names.
    pub(super) is_analysed: bool,
    /// For each unit, the units that it needs.
    pub(super) uses: Vec<Vec<usize>>,
    /// For each unit, the subjects of each `impl` that it is or contains.
    pub(super) impls: Vec<Vec<Subjects>>,
    /// For a method in the `impl` of one of the bundle's traits, its declaration.
    pub(super) declarations: HashMap<usize, usize>,
    /// For each macro call, the names that it may define.
    pub(super) defined_names: Vec<Vec<&'a str>>,
    /// For each trait, its members.
    pub(super) members: HashMap<usize, Vec<usize>>,
    /// For each unit that is an import, what it leads to.
    pub(super) imports: Vec<Resolution<'a>>,
    /// For each unit, whether it is an import that the compiler has found no use of.
    pub(super) is_unused: Vec<bool>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(tree: &'a ItemTree<'a>, analyses: Option<&[Analysis]>) -> Self {
        let (units, resolver) = (&tree.units, Resolver::new(tree));
        let edges = |it: &Resolution| [&it.via[..], &it.targets].concat();
        let mut graph = Graph {
            tree,
            is_analysed: analyses.is_some(),
            uses: resolver.imports.iter().map(edges).collect(),
            impls: (0..units.len())
                .map(|id| impls_of(tree, &resolver, id, analyses.is_some()))
                .collect(),
            declarations: HashMap::new(),
            members: HashMap::new(),
            defined_names: (units.iter().enumerate())
                .map(|(id, unit)| {
                    unit.expansion
                        .names
                        .iter()
                        .copied()
                        .filter(|it| resolver.binds(id, it))
                        .collect()
                })
                .collect(),
            imports: Vec::new(),
            is_unused: vec![false; units.len()],
        };
        for (id, unit) in units.iter().enumerate() {
            if matches!(units[unit.parent].role, Role::Trait) {
                graph.members.entry(unit.parent).or_default().push(id);
            }
        }
        for (id, unit) in units
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.role, Role::ImplementedMethod))
        {
            let header = units[unit.parent].subject.clone();
            if let Some(found) = resolver.types_in(tree.module_of(id), header).next()
                && let ([implemented], None) = (&found.targets[..], found.outside)
                && let Some(members) = graph.members.get(implemented)
                && let [declaration] =
                    Vec::from_iter(members.iter().filter(|&&it| units[it].name == unit.name))[..]
            {
                graph.declarations.insert(id, *declaration);
                graph.uses[id].push(*declaration);
            }
        }
        graph.imports = resolver.imports;
        if let Some(analyses) = analyses {
            graph.add_uses(analyses);
            graph.find_unused_imports(analyses);
        }
        graph
    }

    fn add_uses(&mut self, analyses: &[Analysis]) {
        let tree = self.tree;
        let mut owners = vec![None; tree.source.tokens.len()];
        for (id, unit) in tree.units.iter().enumerate() {
            owners[unit.tokens.clone()].fill(Some(id));
        }
        let traced: Vec<_> = tree.traced_units().collect();
        for found in analyses.iter().flat_map(|it| &it.uses) {
            if let Some(user) = owners[tree.source.index_at(found.site_end).saturating_sub(1)] {
                self.uses[user].push(traced[found.item]);
            }
        }
    }

    /// The compiler's word counts only where no code for another machine could use the import.
    fn find_unused_imports(&mut self, analyses: &[Analysis]) {
        let tree = self.tree;
        let mut has_conditional_code = vec![false; tree.units.len()];
        for id in (0..tree.units.len()).filter(|&id| tree.units[id].is_conditional) {
            tree.ancestors(id)
                .for_each(|it| has_conditional_code[it] = true);
        }
        for (id, unit) in tree.units.iter().enumerate() {
            if let Role::Import(leaf) = &unit.role {
                let byte = tree.source.tokens[leaf.index].bytes.start;
                let reports_it =
                    |it: &Analysis| it.unused_imports.iter().any(|it| it.contains(&byte));
                let audience = if unit.is_private { unit.parent } else { ROOT };
                self.is_unused[id] =
                    !has_conditional_code[audience] && analyses.iter().all(reports_it);
            }
        }
    }
}

/// With `may_guess`, the result may be wrong in rare cases, because it is going to be checked.
fn impls_of(tree: &ItemTree, resolver: &Resolver, id: usize, may_guess: bool) -> Vec<Subjects> {
    let (unit, module, source) = (&tree.units[id], tree.module_of(id), tree.source);
    if matches!(unit.role, Role::InherentImpl | Role::TraitImpl) {
        return vec![subjects_in(tree, resolver, module, unit.subject.clone())];
    }
    let expansion = &unit.expansion;
    if expansion.impls.is_empty() {
        return Vec::new();
    }

    // The bundle's types that a macro variable may stand for.
    let given = expansion
        .arguments
        .iter()
        .flat_map(|it| subjects_in(tree, resolver, module, it.clone()));
    let has_variable = |header: &Range<usize>| {
        header
            .clone()
            .any(|at| source.near(at, 0) == "$" && source.near(at, 1) != "crate")
    };
    let given: BTreeSet<_> = match expansion.impls.iter().any(has_variable) {
        true => given.flatten().collect(),
        false => BTreeSet::new(),
    };
    let is_given_primitives = expansion
        .arguments
        .iter()
        .cloned()
        .flatten()
        .any(|at| is_primitive(source.near(at, 0)));

    let subjects_of = |header: &Range<usize>| {
        let mut subjects = subjects_in(tree, resolver, module, header.clone());
        let is_of_trait = header.clone().any(|at| source.near(at, 0) == "for");
        // By the orphan rule, an `impl` names at least one of its crate's types or traits.
        if has_variable(header)
            && !given.is_empty()
            && (subjects.is_empty() || may_guess && is_of_trait && !is_given_primitives)
        {
            subjects.push(Vec::from_iter(given.iter().copied()));
        }
        subjects
    };
    expansion.impls.iter().map(subjects_of).collect()
}

/// The bundle's types and traits that these tokens certainly name.
fn subjects_in(
    tree: &ItemTree,
    resolver: &Resolver,
    module: usize,
    tokens: Range<usize>,
) -> Subjects {
    let (mut subjects, mut aliases) = (Vec::new(), Vec::new());
    let mut waiting = vec![(module, tokens)];
    while let Some((module, tokens)) = waiting.pop() {
        for found in resolver
            .types_in(module, tokens)
            .filter(|it| it.outside.is_none())
        {
            let is_type = |&id: &usize| {
                let Unit {
                    role, expansion, ..
                } = &tree.units[id];
                matches!(role, Role::Type | Role::Trait)
                    || (expansion.defines_type || expansion.defines_trait)
                        && !expansion.defines_alias
            };
            match found.targets[..] {
                // An alias may be dead while its type is alive.
                [id] if matches!(tree.units[id].role, Role::Alias) && !aliases.contains(&id) => {
                    aliases.push(id);
                    waiting.push((tree.units[id].parent, tree.units[id].subject.clone()));
                }
                _ if found.targets.iter().all(is_type) => subjects.push(found.targets),
                _ => {}
            }
        }
    }
    subjects
}
