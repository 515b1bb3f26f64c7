//! Which units `main` reaches.

use std::collections::{HashMap, HashSet};

use super::mentions::Mention;
use super::outline::{Outline, ROOT, Role, Unit};
use crate::source::Leaf;

/// An import of one of these is used through the trait's methods, without its name.
const STD_TRAITS: &str = "\
    Add AddAssign Any BitAnd BitAndAssign BitOr BitOrAssign BitXor BitXorAssign Borrow BorrowMut \
    BufRead BuildHasher Debug Deref DerefMut Display Div DivAssign Error FromIterator FromStr \
    Future Hash Hasher Index IndexMut IsTerminal Mul MulAssign Neg Not Product RangeBounds Read \
    Rem RemAssign Seek Shl ShlAssign Shr ShrAssign Sub SubAssign Sum TryFrom TryInto Write";

/// The outline, and what the compiler has told of it.
pub(super) struct Graph<'a> {
    pub(super) outline: Outline<'a>,
    /// For each unit, the units that it uses.
    uses: Vec<Vec<usize>>,
    /// For each `impl`, the types and traits without which it is useless.
    subjects: Vec<Vec<usize>>,
    /// For a method in the `impl` of one of our traits, its declaration.
    declarations: HashMap<usize, usize>,
}

impl<'a> Graph<'a> {
    /// Takes each use as the index of a token and the unit that it names.
    pub(super) fn new(outline: Outline<'a>, found: impl Iterator<Item = (usize, usize)>) -> Self {
        let units = &outline.units;
        let mut owners = vec![None; outline.source.tokens.len()];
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
            list.retain(|&id| outline.names.types.contains(units[id].name));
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
                declaration.filter(|_| is_own_trait(&outline, &units[unit.parent]))
            {
                declarations.insert(id, declaration);
                uses[id].push(declaration);
            }
        }
        Graph {
            outline,
            uses,
            subjects,
            declarations,
        }
    }

    /// For each unit, whether it must stay if `main` and the `pinned` ones do.
    pub(super) fn reach(&self, pinned: impl Iterator<Item = usize>) -> Vec<bool> {
        let count = self.outline.units.len();
        let mut reach = Reach {
            graph: self,
            live: vec![false; count],
            is_unseen: vec![false; count],
            live_names: HashSet::new(),
            mentions: HashSet::new(),
            unseen_mentions: HashSet::from([Mention::Bare(ROOT, "main")]),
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
fn is_own_trait(outline: &Outline, block: &Unit) -> bool {
    !block
        .subject
        .clone()
        .any(|at| outline.source.near(at, 0) == "dyn")
}

struct Reach<'a> {
    graph: &'a Graph<'a>,
    live: Vec<bool>,
    /// The live units that the compiler may not have seen all of.
    is_unseen: Vec<bool>,
    live_names: HashSet<&'a str>,
    /// Those of all live code, and those of the unseen units alone.
    mentions: HashSet<Mention<'a>>,
    unseen_mentions: HashSet<Mention<'a>>,
}

impl<'a> Reach<'a> {
    fn unit(&self, id: usize) -> &'a Unit<'a> {
        &self.graph.outline.units[id]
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
                self.mentions.insert(Mention::Implemented(unit.name));
            }
            self.mentions.extend(&unit.mentions);
            for mention in &unit.mentions {
                let &Mention::Path(name) = mention else {
                    continue;
                };
                if matches!(unit.role, Role::MacroDefinition) {
                    self.mentions.insert(Mention::InMacro(name));
                }
                let mut around = id;
                while around != ROOT {
                    around = self.unit(around).parent;
                    self.mentions.insert(Mention::Within(around, name));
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
        unit.is_conditional || passes_names_on && self.is_named(unit, &self.unseen_mentions)
    }

    fn go_by_names(&mut self, id: usize) {
        self.is_unseen[id] = true;
        self.unseen_mentions.extend(&self.unit(id).mentions);
    }

    fn is_named(&self, unit: &Unit<'a>, mentions: &HashSet<Mention<'a>>) -> bool {
        mentions.contains(&Mention::Bare(unit.parent, unit.name))
            || mentions.contains(&Mention::Path(unit.name))
    }

    /// The needs that the compiler's list of uses does not show.
    fn is_needed(&self, id: usize) -> bool {
        let unit = self.unit(id);
        let is_in_live_place = self.live[unit.parent];
        let mentions = if unit.is_conditional {
            &self.mentions
        } else {
            &self.unseen_mentions
        };
        let is_called = || {
            mentions.contains(&Mention::Member(unit.name))
                || mentions.contains(&Mention::Path(unit.name))
        };
        match &unit.role {
            Role::Entry => true,
            Role::InherentImpl => false,
            Role::Part if matches!(self.unit(unit.parent).role, Role::InherentImpl) => {
                self.has_subjects(unit.parent)
            }
            Role::Part => is_in_live_place,
            Role::Module => is_in_live_place && self.mentions.contains(&Mention::Module(unit.name)),
            Role::Item | Role::Alias | Role::Trait => {
                is_in_live_place && self.is_named(unit, mentions)
            }
            Role::MacroDefinition => self.mentions.contains(&Mention::Path(unit.name)),
            Role::MacroCall(products) => {
                let is_used = |&name: &&'a str| {
                    [Mention::Bare(unit.parent, name), Mention::Path(name)]
                        .iter()
                        .any(|it| self.mentions.contains(it))
                };
                let is_useful = |needs: &Vec<Vec<&str>>| {
                    needs
                        .iter()
                        .all(|any| any.iter().any(|it| self.live_names.contains(it)))
                };
                is_in_live_place && (products.has_effects || products.names.iter().any(is_used))
                    || products.impls.iter().any(is_useful)
            }
            Role::TraitImpl => self.has_subjects(id),
            Role::Member => is_called() && self.has_subjects(unit.parent),
            Role::TraitMethod => {
                is_in_live_place
                    && (is_called() || self.mentions.contains(&Mention::Implemented(unit.name)))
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
        let (unit, outline) = (self.unit(id), &self.graph.outline);
        if !unit.is_conditional {
            return self.graph.subjects[id].iter().all(|&it| self.live[it]);
        }
        let words = unit.subject.clone().map(|at| outline.source.near(at, 0));
        words
            .filter(|it| outline.names.types.contains(it))
            .all(|it| self.live_names.contains(it))
    }

    fn needs_import(&self, id: usize, leaf: &Leaf<'a>, is_private: bool) -> bool {
        let (unit, names, targets) = (
            self.unit(id),
            &self.graph.outline.names,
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
                Mention::Bare(unit.parent, name),
                Mention::Within(unit.parent, name),
                Mention::InMacro(name),
            ]
            .iter()
            .any(|it| self.mentions.contains(it)),
            false => self.is_named(unit, &self.mentions),
        };
        let is_module = is_own
            && names.modules.contains(target)
            && self.mentions.contains(&Mention::Module(name));
        let is_macro = is_own && names.macros.contains_key(target);
        let is_live_trait = names.traits.contains(target) && self.live_names.contains(target);
        if !targets.is_empty() {
            let has_live_target = targets.iter().any(|&it| self.live[it]);
            return has_live_target && (is_named || is_live_trait || name == "*")
                || is_named && (is_module || is_macro)
                || self.is_named(unit, &self.unseen_mentions);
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
