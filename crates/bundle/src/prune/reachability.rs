//! Reachability analysis: finds the units that `main` needs.

use std::collections::{HashMap, HashSet};

use super::item_tree::{ItemTree, ROOT, Role, Unit};
use super::references::Reference;
use crate::source::Leaf;

/// Std's traits. An import of one may be needed for its methods, even if its name is never used.
const STD_TRAITS: &str = "\
    Add AddAssign Any BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Borrow BorrowMut \
    BufRead BuildHasher Debug Deref DerefMut Display Div DivAssign Error FromIterator FromStr \
    Future Hash Hasher Index IndexMut IsTerminal Mul MulAssign Neg Not Product RangeBounds Read \
    Rem RemAssign Seek Shl ShlAssign Shr ShrAssign Sub SubAssign Sum TryFrom TryInto Write";

/// The item tree, and the uses that the compiler reported.
pub(super) struct Graph<'a> {
    pub(super) item_tree: ItemTree<'a>,
    /// For each unit, the units that it uses.
    uses: Vec<Vec<usize>>,
    /// For each `impl`, the types and traits without which it is useless.
    subjects: Vec<Vec<usize>>,
    /// For a method in the `impl` of one of our traits, its declaration.
    declarations: HashMap<usize, usize>,
}

impl<'a> Graph<'a> {
    /// Takes each use as the index of a token and the unit that it names.
    pub(super) fn new(
        item_tree: ItemTree<'a>,
        found: impl Iterator<Item = (usize, usize)>,
    ) -> Self {
        let units = &item_tree.units;
        let mut owners = vec![None; item_tree.source.tokens.len()];
        for (id, unit) in units.iter().enumerate() {
            owners[unit.tokens.clone()].fill(Some(id));
        }
        let (mut uses, mut subjects) =
            (vec![Vec::new(); units.len()], vec![Vec::new(); units.len()]);
        for (token, used) in found {
            let Some(user) = owners[token] else { continue };
            uses[user].push(used);
            subjects[user].extend(units[user].subject.contains(&token).then_some(used));
        }
        for list in &mut subjects {
            // An alias may be dead while its type is alive.
            while let Some(at) = list
                .iter()
                .position(|&id| matches!(units[id].role, Role::Alias))
            {
                let alias = list.swap_remove(at);
                list.extend(uses[alias].iter().filter(|&&id| id != alias));
            }
            list.retain(|&id| item_tree.names.types.contains(units[id].name));
        }

        let with_role = |wanted: fn(&Role) -> bool| {
            units
                .iter()
                .enumerate()
                .filter(move |it| wanted(&it.1.role))
        };
        let methods: HashMap<_, _> = with_role(|it| matches!(it, Role::TraitMethod))
            .map(|(id, it)| ((it.parent, it.name), id))
            .collect();
        let mut declarations = HashMap::new();
        for (id, unit) in with_role(|it| matches!(it, Role::ImplementedMethod)) {
            let declaration = subjects[unit.parent]
                .iter()
                .find_map(|&it| methods.get(&(it, unit.name)));
            if let Some(&declaration) =
                declaration.filter(|_| is_own_trait(&item_tree, &units[unit.parent]))
            {
                declarations.insert(id, declaration);
                uses[id].push(declaration);
            }
        }
        Graph {
            item_tree,
            uses,
            subjects,
            declarations,
        }
    }

    /// For each unit, whether it must stay if `main` and the `pinned` ones do.
    pub(super) fn reach(&self, pinned: impl Iterator<Item = usize>) -> Vec<bool> {
        let count = self.item_tree.units.len();
        let mut reach = Reach {
            graph: self,
            live: vec![false; count],
            is_unseen: vec![false; count],
            live_names: HashSet::new(),
            references: HashSet::new(),
            unseen_references: HashSet::from([Reference::Bare(ROOT, "main")]),
        };
        pinned.chain([ROOT]).for_each(|id| reach.keep(id));
        loop {
            let mut has_grown = false;
            for id in 0..count {
                if !reach.live[id] && reach.is_needed(id) {
                    reach.keep(id);
                    has_grown = true;
                } else if reach.live[id] && !reach.is_unseen[id] && reach.leads_unseen_code(id) {
                    reach.go_by_names(id);
                    has_grown = true;
                }
            }
            if !has_grown {
                return reach.live;
            }
        }
    }
}

/// Whether the trait itself is ours, and not only a type in its arguments, as in `From<Box<dyn Ours>>`.
fn is_own_trait(item_tree: &ItemTree, block: &Unit) -> bool {
    !block
        .subject
        .clone()
        .any(|at| item_tree.source.near(at, 0) == "dyn")
}

struct Reach<'a> {
    graph: &'a Graph<'a>,
    live: Vec<bool>,
    /// The live units that the compiler may not have seen all of.
    is_unseen: Vec<bool>,
    live_names: HashSet<&'a str>,
    /// Those of all live code, and those of the unseen units alone.
    references: HashSet<Reference<'a>>,
    unseen_references: HashSet<Reference<'a>>,
}

impl<'a> Reach<'a> {
    fn unit(&self, id: usize) -> &'a Unit<'a> {
        &self.graph.item_tree.units[id]
    }

    fn keep(&mut self, id: usize) {
        let mut waiting = vec![id];
        while let Some(id) = waiting.pop() {
            if std::mem::replace(&mut self.live[id], true) {
                continue;
            }
            let unit = self.unit(id);
            if matches!(unit.role, Role::Item | Role::Trait) {
                self.live_names.insert(unit.name);
            }
            if matches!(unit.role, Role::ImplementedMethod) && unit.is_conditional {
                self.references.insert(Reference::Implemented(unit.name));
            }
            self.references.extend(&unit.references);
            for reference in &unit.references {
                let &Reference::Path(name) = reference else {
                    continue;
                };
                if matches!(unit.role, Role::MacroDefinition) {
                    self.references.insert(Reference::InMacro(name));
                }
                let mut around = id;
                while around != ROOT {
                    around = self.unit(around).parent;
                    self.references.insert(Reference::Within(around, name));
                }
            }
            waiting.push(unit.parent);
            waiting.extend(&self.graph.uses[id]);
        }
    }

    /// Whether it is for some machines only, or is a macro or an import that such code names.
    fn leads_unseen_code(&self, id: usize) -> bool {
        let unit = self.unit(id);
        let passes_names_on = matches!(unit.role, Role::MacroDefinition | Role::Import { .. });
        unit.is_conditional || passes_names_on && self.is_named(unit, &self.unseen_references)
    }

    fn go_by_names(&mut self, id: usize) {
        self.is_unseen[id] = true;
        self.unseen_references.extend(&self.unit(id).references);
    }

    fn is_named(&self, unit: &Unit<'a>, references: &HashSet<Reference<'a>>) -> bool {
        references.contains(&Reference::Bare(unit.parent, unit.name))
            || references.contains(&Reference::Path(unit.name))
    }

    /// The needs that the compiler's list of uses does not show.
    fn is_needed(&self, id: usize) -> bool {
        let unit = self.unit(id);
        let is_in_live_place = self.live[unit.parent];
        let references = if unit.is_conditional {
            &self.references
        } else {
            &self.unseen_references
        };
        let is_called = || {
            references.contains(&Reference::Member(unit.name))
                || references.contains(&Reference::Path(unit.name))
        };
        match &unit.role {
            Role::Entry => true,
            Role::InherentImpl => false,
            Role::Part if matches!(self.unit(unit.parent).role, Role::InherentImpl) => {
                self.has_subjects(unit.parent)
            }
            Role::Part => is_in_live_place,
            Role::Module => {
                is_in_live_place && self.references.contains(&Reference::Module(unit.name))
            }
            Role::Item | Role::Alias | Role::Trait => {
                is_in_live_place && self.is_named(unit, references)
            }
            Role::MacroDefinition => self.references.contains(&Reference::Path(unit.name)),
            Role::MacroCall(expansion) => {
                let is_used = |&name: &&'a str| {
                    [Reference::Bare(unit.parent, name), Reference::Path(name)]
                        .iter()
                        .any(|it| self.references.contains(it))
                };
                let is_useful = |needs: &Vec<Vec<&str>>| {
                    needs
                        .iter()
                        .all(|any| any.iter().any(|it| self.live_names.contains(it)))
                };
                is_in_live_place && (expansion.has_effects || expansion.names.iter().any(is_used))
                    || expansion.impls.iter().any(is_useful)
            }
            Role::TraitImpl => self.has_subjects(id),
            Role::Member => is_called() && self.has_subjects(unit.parent),
            Role::TraitMethod => {
                is_in_live_place
                    && (is_called() || self.references.contains(&Reference::Implemented(unit.name)))
            }
            Role::ImplementedMethod => {
                is_in_live_place
                    && self
                        .graph
                        .declarations
                        .get(&id)
                        .is_none_or(|&it| self.live[it])
            }
            Role::Import { leaf, is_private } => {
                is_in_live_place && self.needs_import(id, leaf, *is_private)
            }
        }
    }

    fn has_subjects(&self, id: usize) -> bool {
        let (unit, item_tree) = (self.unit(id), &self.graph.item_tree);
        if !unit.is_conditional {
            return self.graph.subjects[id].iter().all(|&it| self.live[it]);
        }
        let words = unit.subject.clone().map(|at| item_tree.source.near(at, 0));
        words
            .filter(|it| item_tree.names.types.contains(it))
            .all(|it| self.live_names.contains(it))
    }

    fn needs_import(&self, id: usize, leaf: &Leaf<'a>, is_private: bool) -> bool {
        let (unit, names, targets) = (
            self.unit(id),
            &self.graph.item_tree.names,
            &self.graph.uses[id],
        );
        let (name, target) = (leaf.name, leaf.path.last().copied().unwrap_or_default());
        let first = leaf
            .path
            .iter()
            .copied()
            .find(|it| *it != "::")
            .unwrap_or_default();
        let is_own = matches!(first, "crate" | "self" | "super")
            || names.modules.contains(first)
            || names.macros.contains_key(first);
        let is_named = match is_private {
            true => [
                Reference::Bare(unit.parent, name),
                Reference::Within(unit.parent, name),
                Reference::InMacro(name),
            ]
            .iter()
            .any(|it| self.references.contains(it)),
            false => self.is_named(unit, &self.references),
        };
        let is_module = is_own
            && names.modules.contains(target)
            && self.references.contains(&Reference::Module(name));
        let is_macro = is_own && names.macros.contains_key(target);
        let is_live_trait = names.traits.contains(target) && self.live_names.contains(target);
        if !targets.is_empty() {
            let has_live_target = targets.iter().any(|&it| self.live[it]);
            return has_live_target && (is_named || is_live_trait || name == "*")
                || is_named && (is_module || is_macro)
                || self.is_named(unit, &self.unseen_references);
        }
        let may_be_trait = match first {
            _ if is_own => is_live_trait || !names.types.contains(target) && is_std_trait(target),
            "std" => is_std_trait(target),
            _ => target.starts_with(char::is_uppercase),
        };
        let is_only_module =
            is_own && names.modules.contains(target) && !is_macro && !unit.is_conditional;
        name == "*" || name == "_" || may_be_trait || is_named && (is_module || !is_only_module)
    }
}

fn is_std_trait(name: &str) -> bool {
    STD_TRAITS.split(' ').any(|it| it == name) || name.ends_with("Ext") || name.ends_with("RawFd")
}
