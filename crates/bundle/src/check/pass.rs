//! A pass: a change that is made at many sites of a program, and can be skipped at any of them.

use anyhow::Result;

use crate::source::Edits;

/// How often one pass may run the compiler before it skips the sites that are still in doubt.
const MAX_TRIALS: usize = 60;

/// Takes a flag for each site that says whether to change it, and returns the whole text.
type Make<'a> = dyn Fn(&[bool]) -> String + 'a;

pub(crate) struct Pass<'a> {
    /// The name of each site, as a compiler message would give it.
    sites: Vec<String>,
    make: Box<Make<'a>>,
}

impl<'a> Pass<'a> {
    pub(crate) fn new(sites: Vec<String>, make: impl Fn(&[bool]) -> String + 'a) -> Self {
        Pass {
            sites,
            make: Box::new(make),
        }
    }

    pub(crate) fn of_edits(text: &'a str, changes: Vec<(String, Edits)>) -> Self {
        let (sites, edits): (_, Vec<_>) = changes.into_iter().unzip();
        Pass::new(sites, move |chosen| {
            let chosen = edits.iter().zip(chosen).filter(|it| *it.1);
            chosen.map(|it| it.0).collect::<Edits>().apply(text)
        })
    }

    pub(crate) fn everywhere(&self) -> String {
        (self.make)(&vec![true; self.sites.len()])
    }

    /// Applies the pass wherever `objection` has none. Returns the text and the skipped sites.
    ///
    /// This is delta debugging. A group of sites that fails is split into those that the objection
    /// names and the others, or else into halves.
    pub(crate) fn bisect(
        &self,
        mut objection: impl FnMut(&str) -> Result<Option<String>>,
    ) -> Result<(String, Vec<&str>)> {
        let mut chosen = vec![false; self.sites.len()];
        let mut groups = vec![Vec::from_iter(0..self.sites.len())];
        let mut sound = (self.make)(&chosen);
        let mut trials = 0;
        while let Some(group) = groups.pop().filter(|_| trials < MAX_TRIALS) {
            group.iter().for_each(|&site| chosen[site] = true);
            let text = (self.make)(&chosen);
            trials += usize::from(text != sound);
            let Some(words) = (if text == sound {
                None
            } else {
                objection(&text)?
            }) else {
                sound = text;
                continue;
            };
            group.iter().for_each(|&site| chosen[site] = false);
            let is_named = |&site: &usize| {
                self.sites[site]
                    .split(' ')
                    .any(|name| name.len() > 2 && words.contains(name))
            };
            let (named, others): (Vec<_>, Vec<_>) = group.iter().copied().partition(is_named);
            if !named.is_empty() && !others.is_empty() {
                groups.extend([named, others]);
            } else if group.len() > 1 {
                groups.extend(
                    group
                        .chunks(group.len().div_ceil(2))
                        .rev()
                        .map(<[_]>::to_vec),
                );
            }
        }
        let left = self.sites.iter().zip(chosen).filter(|it| !it.1);
        Ok((sound, left.map(|it| it.0.as_str()).collect()))
    }
}
