//! Dead code elimination: drops the modules, items, methods and imports that `main` cannot reach.
//!
//! The compiler reports which item uses which. It cannot do so for imports, for macros and their
//! expansions, or for code that only another machine compiles. There, pruning matches names and
//! keeps a little too much.

mod expansion;
mod item_tree;
mod names;
mod reachability;
mod references;

use anyhow::Result;
use syn::UseTree;

use self::item_tree::{ItemTree, Role};
use self::reachability::Graph;
use crate::check::{Compiler, Pass};
use crate::rustc::Compiled;
use crate::source::{Edits, Source, bytes_of};

/// Also returns the compilation that found the uses, which has the whole program's code.
pub(crate) fn plan<'a>(
    source: &'a Source<'a>,
    file: &'a syn::File,
    compiler: Compiler,
) -> Result<(Pass<'a>, Compiled)> {
    let item_tree = ItemTree::of(source, file);
    let units = item_tree.units.iter().enumerate();
    let (marked, starts): (Vec<_>, Vec<_>) = units
        .filter(|it| {
            matches!(
                it.1.role,
                Role::Item | Role::Alias | Role::Trait | Role::Member | Role::TraitMethod
            )
        })
        .map(|(id, unit)| (id, source.tokens[unit.tokens.start].bytes.start))
        .unzip();
    let (compiled, uses) = compiler.find_uses(source.text, &starts, true)?;
    let graph = Graph::new(
        item_tree,
        uses.iter().map(|it| {
            (
                source.index_at(it.site_end).saturating_sub(1),
                marked[it.item],
            )
        }),
    );

    let live = graph.reach(std::iter::empty());
    let dead: Vec<_> = (0..live.len()).filter(|&id| !live[id]).collect();
    let sites = dead
        .iter()
        .map(|&id| graph.item_tree.units[id].name.to_owned())
        .collect();
    let pass = Pass::new(sites, move |is_dropped| {
        let pinned: Vec<_> = dead
            .iter()
            .zip(is_dropped)
            .filter(|it| !it.1)
            .map(|it| *it.0)
            .collect();
        match pinned.is_empty() {
            true => without_dead_code(&graph.item_tree, &live),
            false => without_dead_code(&graph.item_tree, &graph.reach(pinned.into_iter())),
        }
    });
    Ok((pass, compiled))
}

fn without_dead_code(item_tree: &ItemTree, live: &[bool]) -> String {
    let (source, mut edits) = (item_tree.source, Edits::default());
    for (unit, _) in item_tree
        .units
        .iter()
        .zip(live)
        .filter(|(unit, is_live)| !**is_live && live[unit.parent])
    {
        if let Some(bytes) = &unit.bytes {
            edits.remove(source.with_comments(bytes.clone()));
        }
    }
    for (item, leaves) in &item_tree.imports {
        let (live, tree) = (&live[leaves.clone()], bytes_of(&item.tree));
        if live.contains(&false) || source.text[tree.clone()].contains("{}") {
            match print_live(&item.tree, &mut live.iter().copied()) {
                Some(text) => edits.replace(tree, text),
                None => edits.remove(source.with_comments(bytes_of(item))),
            }
        }
    }
    edits.apply(source.text)
}

/// An import with only the leaves for which `live` yields true.
fn print_live(tree: &UseTree, live: &mut dyn Iterator<Item = bool>) -> Option<String> {
    let leaf = match tree {
        UseTree::Path(path) => {
            return Some(format!("{}::{}", path.ident, print_live(&path.tree, live)?));
        }
        UseTree::Group(group) => {
            let kept: Vec<_> = group
                .items
                .iter()
                .filter_map(|it| print_live(it, live))
                .collect();
            return match &kept[..] {
                [] => None,
                [only] if !only.starts_with("self") => Some(only.clone()),
                _ => Some(format!("{{{}}}", kept.join(", "))),
            };
        }
        UseTree::Name(name) => name.ident.to_string(),
        UseTree::Rename(rename) => format!("{} as {}", rename.ident, rename.rename),
        UseTree::Glob(_) => "*".to_owned(),
    };
    live.next()?.then_some(leaf)
}
