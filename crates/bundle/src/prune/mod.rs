//! Dead code elimination: drops the modules, items, methods and imports that `main` cannot reach.
//!
//! It runs twice. `by_name` needs no compiler: it drops only what no reachable code could name, so
//! most of a large library is never compiled. `plan` then follows the uses that the compiler reports
//! in the rest, and its result is checked. The compiler reports none for macros or for code that
//! only another machine compiles, so there `plan` goes by names too.

mod expansion;
mod graph;
mod item_tree;
mod reachability;
mod references;
mod resolver;

use anyhow::Result;

use self::graph::Graph;
pub(crate) use self::item_tree::ItemTree;
use crate::check::{Analysis, Pass};
use crate::source::{Edits, Source};

pub(crate) fn by_name(text: &str, is_library: impl Fn(&str) -> bool) -> Result<String> {
    let source = Source::lex(text)?;
    let tree = ItemTree::of(&source, is_library);
    let live = reachability::live_units(&Graph::new(&tree, None), []);
    Ok(without_dead_code(&tree, &live))
}

/// Takes an analysis of the tree's `item_starts` for each configuration.
pub(crate) fn plan<'a>(tree: &'a ItemTree<'a>, analyses: &[Analysis]) -> Pass<'a> {
    let graph = Graph::new(tree, Some(analyses));
    let live = reachability::live_units(&graph, []);
    let dead: Vec<_> = (0..live.len()).filter(|&id| !live[id]).collect();
    let sites = dead
        .iter()
        .map(|&id| tree.units[id].name.to_owned())
        .collect();
    Pass::new(sites, move |is_dropped| {
        if !is_dropped.contains(&false) {
            return without_dead_code(tree, &live);
        }
        let pinned = dead.iter().zip(is_dropped).filter(|it| !it.1);
        without_dead_code(
            tree,
            &reachability::live_units(&graph, pinned.map(|it| *it.0)),
        )
    })
}

fn without_dead_code(tree: &ItemTree, live: &[bool]) -> String {
    let (source, mut edits) = (tree.source, Edits::default());
    for (unit, &is_live) in tree.units.iter().zip(live) {
        if let Some(bytes) = unit.bytes.clone().filter(|_| !is_live && live[unit.parent]) {
            edits.remove(source.with_comments(bytes));
        }
    }
    for import in tree.imports.iter().filter(|it| live[it.module]) {
        let (live, bytes) = (
            &live[import.leaves.clone()],
            source.bytes(import.tree.clone()),
        );
        if live.contains(&false) || source.text[bytes.clone()].contains("{}") {
            match print_live(source, import.tree.start, &mut live.iter().copied()) {
                Some(text) => edits.replace(bytes, text),
                None => edits.remove(source.with_comments(import.bytes.clone())),
            }
        }
    }
    edits.apply(source.text)
}

/// The import tree at `start`, with only the leaves for which `live` yields true.
fn print_live(
    source: &Source,
    start: usize,
    live: &mut dyn Iterator<Item = bool>,
) -> Option<String> {
    let is_prefix = |at: usize| source.near(at, 0) == "::" || source.near(at, 1) == "::";
    let last = (start..).find(|&at| !is_prefix(at) || source.near(at, 0) == "{")?;
    let prefix: String = (start..last).map(|at| source.near(at, 0)).collect();
    let rest = match (source.near(last, 0), source.near(last, 1)) {
        ("{", _) => {
            let parts = source.list_at(last).into_iter();
            let kept: Vec<_> = parts
                .filter_map(|it| print_live(source, it.start, live))
                .collect();
            match &kept[..] {
                [] => return None,
                [only] if !only.starts_with("self") => only.clone(),
                _ => format!("{{{}}}", kept.join(", ")),
            }
        }
        _ if !live.next()? => return None,
        (name, "as") => format!("{name} as {}", source.near(last, 2)),
        (name, _) => name.to_owned(),
    };
    Some(prefix + &rest)
}
