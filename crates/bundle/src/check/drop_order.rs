//! Compares a program's code in two editions, which may drop temporaries and captures at
//! different times.
//!
//! The migration lints miss common cases, such as `if let Some(x) = cell.borrow().get(…) … else`,
//! and everything in a macro. The IR cannot be compared line by line either, because its blocks
//! move. So each function is reduced to its events and to which event can follow which. An event is
//! a call, a use of a static, or a drop that does more than free memory.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::ir::{Definition, Ir, words};
use crate::edition::Edition;

/// Std's types whose destructors only free memory. `Rc` and `Arc` are exceptions, since they update
/// a count.
const ONLY_FREE_MEMORY: [&str; 4] = [
    "alloc::",
    "hashbrown::",
    "core::array::",
    "std::io::error::",
];

/// Parts of the names of types whose destructors may have other effects and are not in the IR.
const MAY_DO_MORE: [&str; 6] = ["Guard", "Lock", "File", "Writer", "cell::Ref", "dyn "];

const DROP_GLUE: &str = "core::ptr::drop_";
const DESTRUCTOR: &str = " as core::ops::drop::Drop>::drop";

/// A function's path or a static's symbol. A drop also has the variable's rank among those that the
/// function drops; names would not do, because each edition numbers its temporaries differently.
type Event<'a> = (&'a str, Option<usize>);

/// Each pair of events of which the second can directly follow the first.
type Order<'a> = BTreeSet<[Event<'a>; 2]>;

#[derive(Default)]
struct Block<'a> {
    events: Vec<Event<'a>>,
    next: Vec<&'a str>,
    /// The drop glue that is called on a value that has no name in the source.
    dropped_temporaries: Vec<&'a str>,
}

/// The paths of the functions, among those that `are_own`, whose events differ.
pub(crate) fn changed_functions(old: &Ir, new: &Ir, are_own: impl Fn(&str) -> bool) -> Vec<String> {
    let [old, new] = [old, new].map(|ir| {
        // The instances of a generic function have one path.
        let mut orders: BTreeMap<&str, BTreeSet<Order>> = BTreeMap::new();
        for function in ir
            .definitions
            .iter()
            .filter(|it| !is_drop_glue(it) && are_own(&it.path))
        {
            orders
                .entry(&function.path)
                .or_default()
                .insert(order(&blocks(ir, function)));
        }
        orders
    });
    let changed = old
        .iter()
        .filter(|(path, before)| new.get(*path).is_some_and(|after| after != *before));
    changed.map(|it| it.0.to_string()).collect()
}

/// The paths of the functions that the edition `since` may have changed, for a program that does not
/// compile in the edition before. These drop something with an effect at a time that the edition
/// decides, or call an `into_iter` that it added.
pub(crate) fn sensitive_functions(
    ir: &Ir,
    since: Edition,
    is_own: impl Fn(&str) -> bool,
) -> Vec<&str> {
    let iterator = if since == Edition::E2021 {
        "core::array::iter::"
    } else {
        "alloc::boxed::iter::"
    };
    let is_sensitive = move |function: &&Definition| {
        let blocks = blocks(ir, function);
        order(&blocks).into_iter().any(|[_, (path, _)]| {
            let is_drop = path.starts_with(DROP_GLUE);
            let drops_temporary = || {
                blocks
                    .values()
                    .any(|it| it.dropped_temporaries.contains(&path))
            };
            path.starts_with(iterator) || is_drop && (since == Edition::E2021 || drops_temporary())
        })
    };
    let own = ir
        .definitions
        .iter()
        .filter(|it| !is_drop_glue(it) && is_own(&it.path));
    own.filter(is_sensitive)
        .map(|it| it.path.as_str())
        .collect()
}

fn blocks<'a>(ir: &'a Ir, function: &'a Definition) -> HashMap<&'a str, Block<'a>> {
    let used = function.uses.iter().map(|&it| &ir.definitions[it]);
    let used: HashMap<_, _> = used.map(|it| (it.symbol.as_str(), it)).collect();
    let is_effect = |word: &str| {
        used.get(word)
            .is_some_and(|it| is_drop_glue(it) && has_effect(ir, it, &mut HashSet::new()))
    };
    let lines = || function.text.lines();
    let in_drops: HashSet<_> = lines()
        .filter(|it| words(it).any(is_effect))
        .flat_map(words)
        .collect();
    let slots = lines().filter_map(|it| Some(it.trim_start().split_once(" = alloca ")?.0));
    let dropped: Vec<_> = slots.filter(|it| in_drops.contains(it)).collect();
    let (mut blocks, mut label) = (HashMap::<_, Block>::new(), "");
    for line in lines().skip(1).filter(|it| !it.starts_with(';')) {
        let words: Vec<_> = words(line).collect();
        if let [name, ":", ..] = words[..] {
            label = name;
            continue;
        }
        let block = blocks.entry(label).or_default();
        for (at, pair) in words.windows(2).enumerate() {
            match (pair, used.get(pair[1])) {
                (["unwind", _], _) => break,
                (["label", target], _) => block.next.push(&target[1..]),
                ([callee, "("], _) if callee.starts_with('%') => {
                    block.events.push(("a pointer", None))
                }
                (_, Some(it)) if is_drop_glue(it) => {
                    let variable = words[at + 2..].iter().find(|it| it.starts_with('%'));
                    let event = (
                        it.path.as_str(),
                        dropped.iter().position(|it| Some(it) == variable),
                    );
                    let is_temporary = variable
                        .is_some_and(|it| it.trim_start_matches(['%', '_']).parse::<u32>().is_ok());
                    block
                        .dropped_temporaries
                        .extend(is_temporary.then_some(event.0));
                    block.events.extend(is_effect(&it.symbol).then_some(event));
                }
                (_, Some(it)) if it.symbol.starts_with("@llvm.") || is_part_of_panic(it) => {}
                (_, Some(it)) if it.path.is_empty() => block.events.push((&it.symbol, None)),
                (_, Some(it)) => block.events.push((&it.path, None)),
                _ => {}
            }
        }
        block
            .events
            .extend((words.first() == Some(&"ret")).then_some(("return", None)));
    }
    blocks
}

fn order<'a>(blocks: &HashMap<&'a str, Block<'a>>) -> Order<'a> {
    let (mut order, mut seen) = (Order::new(), HashSet::new());
    let mut waiting = vec![(("start", None), "start")];
    while let Some((mut last, label)) = waiting.pop() {
        if let Some(block) = blocks.get(label).filter(|_| seen.insert((last, label))) {
            for &event in &block.events {
                order.insert([std::mem::replace(&mut last, event), event]);
            }
            waiting.extend(block.next.iter().map(|&next| (last, next)));
        }
    }
    order
}

/// Edition 2021 changed how a panic's message is put together.
fn is_part_of_panic(definition: &Definition) -> bool {
    let paths = [
        "core::fmt::Arguments",
        "core::fmt::rt::",
        "core::panicking::",
        "std::panicking::begin",
        "std::rt::",
    ];
    paths
        .iter()
        .any(|it| definition.path.trim_start_matches('<').starts_with(it))
}

fn is_drop_glue(definition: &Definition) -> bool {
    definition.path.starts_with(DROP_GLUE)
        || definition.path.contains("boxed::Box<") && definition.path.ends_with(DESTRUCTOR)
}

fn has_effect<'a>(ir: &'a Ir, definition: &'a Definition, seen: &mut HashSet<&'a str>) -> bool {
    if !seen.insert(&definition.symbol) {
        return false;
    }
    let path = definition
        .path
        .replace("dyn core::error::Error", "")
        .replace("dyn core::any::Any", "");
    let own_effect = match path.strip_suffix(DESTRUCTOR) {
        Some(of) if of.starts_with("<alloc::rc::") || of.starts_with("<alloc::sync::") => true,
        Some(of) => !ONLY_FREE_MEMORY
            .iter()
            .any(|it| of.trim_start_matches('<').starts_with(it)),
        None => {
            let is_opaque = definition.lines.is_empty() || path.contains("Box<dyn ");
            is_drop_glue(definition) && is_opaque && MAY_DO_MORE.iter().any(|it| path.contains(it))
        }
    };
    own_effect
        || definition
            .uses
            .iter()
            .any(|&it| has_effect(ir, &ir.definitions[it], seen))
}
