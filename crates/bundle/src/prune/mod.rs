//! Drops the modules, items, methods and imports that `main` cannot reach.
//!
//! Reaching is by name, without types: a method stays if its type stays and any method of that name
//! is called. That keeps a little too much, but it sees code under every `#[cfg]`, and gives the
//! same result with every compiler. Dead-code warnings would do neither.

mod mentions;
mod outline;

use std::collections::HashSet;

use anyhow::Result;
use syn::UseTree;

use self::mentions::Mention;
use self::outline::{Need, Outline, ROOT, Unit};
use crate::source::{Edits, Source, bytes_of};

pub(crate) fn prune(text: &str) -> Result<String> {
    let source = Source::lex(text)?;
    let file = source.parse()?;
    let outline = Outline::of(&source, &file);
    let live = Reach::from_main(&outline.units);

    let mut edits = Edits::default();
    for (unit, _) in outline.units.iter().zip(&live).filter(|(_, live)| !**live) {
        if let Some(bytes) = &unit.bytes {
            edits.remove(bytes.clone());
        }
    }
    for (item, leaves) in &outline.imports {
        let live = &live[leaves.clone()];
        if live.contains(&false) {
            match print_live(&item.tree, &mut live.iter().copied()) {
                Some(tree) => edits.replace(bytes_of(&item.tree), tree),
                None => edits.remove(source.with_comments(item)),
            }
        }
    }
    Ok(edits.apply(text))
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

struct Reach<'a> {
    units: &'a [Unit<'a>],
    live: Vec<bool>,
    live_names: HashSet<&'a str>,
    mentions: HashSet<Mention<'a>>,
}

impl<'a> Reach<'a> {
    /// For each unit, whether it must stay.
    fn from_main(units: &'a [Unit<'a>]) -> Vec<bool> {
        let mut reach = Reach {
            units,
            live: vec![false; units.len()],
            live_names: HashSet::new(),
            mentions: HashSet::from([Mention::Bare(ROOT, "main")]),
        };
        loop {
            let is_new = |&id: &usize| !reach.live[id] && reach.is_needed(&units[id]);
            let found: Vec<_> = (0..units.len()).filter(is_new).collect();
            if found.is_empty() {
                return reach.live;
            }
            found.into_iter().for_each(|id| reach.keep(id));
        }
    }

    fn keep(&mut self, id: usize) {
        if !std::mem::replace(&mut self.live[id], true) {
            let unit = &self.units[id];
            self.live_names.insert(unit.name);
            self.mentions.extend(&unit.mentions);
            self.keep(unit.parent);
        }
    }

    fn is_needed(&self, unit: &Unit) -> bool {
        let by_path = self.mentions.contains(&Mention::Path(unit.name));
        let as_method = self.mentions.contains(&Mention::Member(unit.name));
        let all_live = |names: &[&str]| names.iter().all(|name| self.live_names.contains(name));
        match &unit.need {
            Need::Always => true,
            Need::ByContents => false,
            Need::WithModule => self.live[unit.parent],
            Need::ByName => {
                self.mentions
                    .contains(&Mention::Bare(unit.parent, unit.name))
                    || by_path && self.live[unit.parent]
            }
            Need::AsMacro => by_path,
            Need::WithTypes(types) => all_live(types),
            Need::AsMember(types) => (by_path || as_method) && all_live(types),
        }
    }
}
