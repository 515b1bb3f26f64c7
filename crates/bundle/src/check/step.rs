//! A change to a program that is made in many places, and can be left out in any of them.

use anyhow::Result;

use crate::source::Edits;

/// How many times one step may run the compiler before it gives up the places still in doubt.
const MOST_TRIALS: usize = 60;

/// Is told for each place whether to change it, and returns the whole text.
type Make<'a> = dyn Fn(&[bool]) -> String + 'a;

pub(crate) struct Step<'a> {
    /// For each place, the name that a message would know it by.
    places: Vec<String>,
    make: Box<Make<'a>>,
}

impl<'a> Step<'a> {
    pub(crate) fn new(places: Vec<String>, make: impl Fn(&[bool]) -> String + 'a) -> Self {
        Step {
            places,
            make: Box::new(make),
        }
    }

    pub(crate) fn of_edits(text: &'a str, changes: Vec<(String, Edits)>) -> Self {
        let (places, edits): (_, Vec<_>) = changes.into_iter().unzip();
        Step::new(places, move |chosen| {
            let chosen = edits.iter().zip(chosen).filter(|it| *it.1);
            chosen.map(|it| it.0).collect::<Edits>().apply(text)
        })
    }

    pub(crate) fn everywhere(&self) -> String {
        (self.make)(&vec![true; self.places.len()])
    }

    /// The text with the step made wherever `objection` has none, and the places left as they were.
    ///
    /// A group of places that fails is split: into those that the objection names and the others,
    /// or else in halves.
    pub(crate) fn where_sound(
        &self,
        mut objection: impl FnMut(&str) -> Result<Option<String>>,
    ) -> Result<(String, Vec<&str>)> {
        let mut chosen = vec![false; self.places.len()];
        let mut groups = vec![Vec::from_iter(0..self.places.len())];
        let mut sound = (self.make)(&chosen);
        let mut trials = 0;
        while let Some(group) = groups.pop().filter(|_| trials < MOST_TRIALS) {
            group.iter().for_each(|&place| chosen[place] = true);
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
            group.iter().for_each(|&place| chosen[place] = false);
            let is_named = |&place: &usize| {
                self.places[place]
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
        let left = self.places.iter().zip(chosen).filter(|it| !it.1);
        Ok((sound, left.map(|it| it.0.as_str()).collect()))
    }
}
