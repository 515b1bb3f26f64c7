//! Instructions by function and by source file, as Cachegrind's files give them.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::compare::measurement::Pair;

/// What Cachegrind writes for a name that the executable does not hold.
const UNKNOWN: &str = "???";

/// A function has several files if others were inlined into it.
type Files = BTreeMap<String, u64>;

#[derive(Clone, Default)]
pub(in crate::compare) struct Profile {
    functions: BTreeMap<String, Files>,
}

impl Profile {
    /// `None` unless the file is whole: its last line gives the sum of the others.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (mut profile, mut file, mut function) = (Self::default(), String::new(), "");
        let (lines, summary) = text.rsplit_once("\nsummary:")?;
        for line in lines.lines() {
            if let Some(path) = line.strip_prefix("fl=") {
                file = short_path(path);
            } else if let Some(name) = line.strip_prefix("fn=") {
                function = name;
            } else if !function.is_empty() {
                *profile.entry(function, &file) += line.split(' ').nth(1)?.parse::<u64>().ok()?;
            }
        }
        (summary.split_whitespace().next()?.parse() == Ok(profile.total())).then_some(profile)
    }

    fn entry(&mut self, function: &str, file: &str) -> &mut u64 {
        let files = self.functions.entry(function.into()).or_default();
        files.entry(file.into()).or_default()
    }

    pub fn add(&mut self, other: &Self) {
        for (function, files) in &other.functions {
            for (file, count) in files {
                *self.entry(function, file) += count;
            }
        }
    }

    pub fn total(&self) -> u64 {
        self.functions.values().flat_map(Files::values).sum()
    }

    /// Each function that runs now, named with the file in which it grew most, and its two counts.
    pub fn by_function([base, now]: &Pair<Self>) -> impl Iterator<Item = (String, Pair<u64>)> {
        now.functions.iter().map(|(function, files)| {
            let before = base.functions.get(function).cloned().unwrap_or_default();
            let growth =
                |file: &&String| files[*file].saturating_sub(*before.get(*file).unwrap_or(&0));
            let name = match files.keys().max_by_key(growth) {
                _ if function == UNKNOWN => "(code without symbols)".into(),
                Some(file) if file != UNKNOWN => format!("{function}, most in {file}"),
                _ => function.clone(),
            };
            (name, [before.values().sum(), files.values().sum()])
        })
    }
}

/// The two sides are built in different folders. The last three parts of a path identify the file.
fn short_path(path: &str) -> String {
    path.split('/').tail(3).join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(side: &str, inlined: u64) -> String {
        format!(
            "cmd: a 7\nevents: Ir\nfl=/{side}/a/src/main.rs\nfn=main\n3 100\n4 20\n\
             fl=/{side}/a/src/sort.rs\nfn=main\n9 {inlined}\nfl=???\nfn=???\n0 5\nsummary: {}\n",
            125 + inlined
        )
    }

    #[test]
    fn a_function_is_named_with_the_file_in_which_it_grew() {
        let sides = [profile("old", 1), profile("new", 8)].map(|it| Profile::parse(&it).unwrap());
        assert_eq!(
            Profile::by_function(&sides).collect_vec(),
            [
                ("(code without symbols)".into(), [5, 5]),
                ("main, most in a/src/sort.rs".into(), [121, 128])
            ]
        );
    }

    #[test]
    fn a_file_that_does_not_add_up_is_no_profile() {
        let whole = profile("new", 8);
        for damaged in [&whole[..whole.len() - 14], &whole.replace("4 20\n", ""), ""] {
            assert!(Profile::parse(damaged).is_none(), "{damaged}");
        }
    }
}
