//! A YAML map whose keys are taken one by one, so that what is left over can be refused by name.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

use crate::saved::read_text;

/// An alias is a copy, so a few lines can stand for billions of values.
const MAX_VALUES: usize = 1_000_000;
const MAX_LEVELS: usize = 50;

#[derive(Clone, Default)]
pub(super) struct Map(Vec<(String, Yaml)>);

impl Map {
    /// The map in `file`, after `edit` has been applied to its text. A missing file is an empty map.
    pub fn read(file: &Path, edit: impl Fn(&str) -> String) -> Result<Self> {
        if file.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let text = edit(&read_text(file)?);
        require_bounded(&text)?;
        let mut documents = YamlLoader::load_from_str(&text)?;
        ensure!(documents.len() < 2, "it holds several YAML documents");
        Self::from(documents.pop().unwrap_or(Yaml::Null))
    }

    pub fn from(value: Yaml) -> Result<Self> {
        let pair = |(key, value)| Ok((scalar(&key).context("a key is not text")?, value));
        match value {
            Yaml::Hash(map) => map.into_iter().map(pair).collect::<Result<_>>().map(Self),
            Yaml::Null | Yaml::BadValue => Ok(Self::default()),
            _ => bail!("expected lines of the form `key: value`"),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| own == key)
    }

    pub fn has_map(&self, key: &str) -> bool {
        self.0
            .iter()
            .any(|(own, value)| own == key && value.is_hash())
    }

    /// Adds those of `keys` that `other` has and this map has not.
    pub fn inherit(&mut self, other: &Self, keys: &[&str]) {
        for (key, value) in &other.0 {
            if keys.contains(&key.as_str()) && !self.has(key) {
                self.0.push((key.clone(), value.clone()));
            }
        }
    }

    pub fn take(&mut self, key: &str) -> Option<Yaml> {
        let index = self.0.iter().position(|(own, _)| own == key)?;
        Some(self.0.remove(index).1).filter(|value| !value.is_null())
    }

    fn take_as<T>(
        &mut self,
        key: &str,
        kind: &str,
        read: impl Fn(&Yaml) -> Option<T>,
    ) -> Result<Option<T>> {
        let read = |value| read(&value).with_context(|| format!("`{key}` must be {kind}"));
        self.take(key).map(read).transpose()
    }

    pub fn text(&mut self, key: &str) -> Result<Option<String>> {
        self.take_as(key, "text", scalar)
    }

    pub fn number(&mut self, key: &str) -> Result<Option<f64>> {
        self.take_as(key, "a number", |value| number(&scalar(value)?))
    }

    /// A list, or the words of a line.
    pub fn words(&mut self, key: &str) -> Result<Option<Vec<String>>> {
        self.take_as(key, "a list, or a line of words", |value| match value {
            Yaml::Array(values) => values.iter().map(scalar).collect(),
            _ => Some(
                scalar(value)?
                    .split_whitespace()
                    .map(String::from)
                    .collect(),
            ),
        })
    }

    pub fn map(&mut self, key: &str) -> Result<Self> {
        Self::from(self.take(key).unwrap_or(Yaml::Null)).with_context(|| format!("`{key}`"))
    }

    pub fn into_pairs(self) -> Vec<(String, Yaml)> {
        self.0
    }

    /// Fails if a key is left that is not in `ignored`, a space-separated list.
    pub fn finish(self, ignored: &str) -> Result<()> {
        let is_ignored = |key: &str| ignored.split_whitespace().any(|word| word == key);
        match self.0.iter().find(|(key, _)| !is_ignored(key)) {
            Some((key, _)) => bail!("the key `{key}` is not supported"),
            None => Ok(()),
        }
    }
}

pub(super) fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

pub(super) fn number(word: &str) -> Option<f64> {
    let word = if word == "unbounded" { "inf" } else { word };
    word.parse().ok().filter(|number: &f64| !number.is_nan())
}

/// Fails if `text` expands to too many values. This counts them without building them.
fn require_bounded(text: &str) -> Result<()> {
    let (mut parser, mut count) = (Parser::new_from_str(text), 0);
    let (mut open, mut sizes) = (Vec::new(), std::collections::HashMap::new());
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, count))
            }
            Event::SequenceEnd | Event::MappingEnd => {
                sizes.extend(open.pop().map(|(anchor, before)| (anchor, count - before)));
            }
            Event::Alias(anchor) => count += sizes.get(&anchor).unwrap_or(&0),
            _ => {}
        }
        count += 1;
        ensure!(
            count <= MAX_VALUES && open.len() <= MAX_LEVELS,
            "it is too large or too deep"
        );
    }
}
