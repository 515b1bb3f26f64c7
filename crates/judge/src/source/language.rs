//! The commands that build and run each language: the built-in ones, with the user's and the problem's changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, fs};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use judge_runner::{Input, Limits, Program};
use serde::Deserialize;

use super::cache;
use super::folders::user_folder;
use crate::saved;

pub(crate) type Languages = BTreeMap<String, Language>;

/// The error for a source that this machine lacks the tools to build.
#[derive(Debug)]
pub(crate) struct Unavailable(pub String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

/// An entry of `languages.toml`. A missing key keeps its value from the entry that this one overrides.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    extensions: Option<Vec<String>>,
    /// The language whose files, rules and missing keys a built-in variant shares.
    pub(super) variant_of: Option<String>,
    /// A word by which a `#!` line claims a file for this language, whatever its extension.
    shebang: Option<String>,
    pub(super) flags: Option<String>,
    /// A command that fails unless the language is installed, and whose output tells versions apart.
    pub(super) version: Option<String>,
    /// A command that prints the preprocessed sources, and lists the files that they read in `{rules}`.
    pub(super) preprocess: Option<String>,
    pub(super) build: Option<String>,
    /// Whether `build` reads nothing but the sources.
    pub(super) standalone: Option<bool>,
    pub(super) run: Option<String>,
    /// Whether the user or the problem has changed this entry.
    #[serde(skip)]
    pub(super) is_customized: bool,
}

/// Every language, with the changes of the user's `languages.toml` and then those of the problem.
pub(super) fn all(of_problem: &Languages) -> Result<Languages> {
    let mut all: Languages = toml::from_str(include_str!("languages.toml"))?;
    let built_in = all.clone();
    for language in all.values_mut() {
        if let Some(base) = language
            .variant_of
            .as_ref()
            .map(|name| built_in[name].clone())
        {
            *language = Language {
                extensions: Some(Vec::new()),
                ..language.clone().over(base)
            };
        }
    }
    let file = user_folder("XDG_CONFIG_HOME", ".config").map(|own| own.join("languages.toml"));
    let of_user: Languages = match file.filter(|file| file.exists()) {
        Some(file) => (saved::read_text(&file).and_then(|text| Ok(toml::from_str(&text)?)))
            .with_context(|| file.display().to_string())?,
        None => Languages::new(),
    };
    for (name, change) in of_user.iter().chain(of_problem) {
        for other in all.values_mut() {
            (other.extensions.iter_mut()).for_each(|own| own.retain(|own| !change.has(own)));
        }
        let changed = change.clone().over(all.remove(name).unwrap_or_default());
        ensure!(
            changed.run.is_some() && changed.extensions.is_some(),
            "the new language `{name}` needs `extensions` and `run`; the others are {}",
            all.keys().join(", ")
        );
        all.insert(
            name.clone(),
            Language {
                is_customized: true,
                ..changed
            },
        );
    }
    Ok(all)
}

/// The one language that these files are written in.
pub(super) fn of<'a>(all: &'a Languages, files: &[PathBuf]) -> Result<&'a str> {
    let language_of = |file: &PathBuf| {
        let by_extension = all.iter().find(|(_, language)| language.owns(file))?;
        let start = fs::read(file).unwrap_or_default();
        let first_line = start.split(|&byte| byte == b'\n').next()?;
        let shebang = String::from_utf8_lossy(first_line.strip_prefix(b"#!").unwrap_or_default());
        let claims = |word: &String| shebang.contains(word);
        let by_shebang = all.iter().find(|(_, it)| it.shebang.iter().any(claims));
        Some(by_shebang.unwrap_or(by_extension).0.as_str())
    };
    match files.iter().filter_map(language_of).unique().collect_vec()[..] {
        [name] => Ok(name),
        [] => {
            let extensions = files.iter().filter_map(|file| file.extension());
            let extensions = extensions.unique().map(|it| format!(".{}", it.display()));
            let cause = match extensions.sorted().join(", ").as_str() {
                "" => "no extension tells its language".into(),
                extensions => format!("no language is set up for {extensions}"),
            };
            bail!(Unavailable(cause))
        }
        ref several => bail!("it mixes {}", several.join(" and ")),
    }
}

impl Language {
    fn over(self, older: Self) -> Self {
        Self {
            extensions: self.extensions.or(older.extensions),
            shebang: self.shebang.or(older.shebang),
            flags: self.flags.or(older.flags),
            variant_of: self.variant_of.or(older.variant_of),
            is_customized: false,
            // What was known of one build command is not known of the next.
            version: (self.version).or(older.version.filter(|_| self.build.is_none())),
            standalone: (self.standalone).or(older.standalone.filter(|_| self.build.is_none())),
            preprocess: (self.preprocess).or(older.preprocess.filter(|_| self.build.is_none())),
            build: self.build.or(older.build),
            run: self.run.or(older.run),
        }
    }

    fn has(&self, extension: &str) -> bool {
        let mut own = self.extensions.iter().flatten();
        own.any(|own| own.trim_start_matches('.') == extension)
    }

    pub(super) fn owns(&self, file: &Path) -> bool {
        (file.extension().and_then(|it| it.to_str())).is_some_and(|extension| self.has(extension))
    }

    /// A number that changes when the compiler does, as seen from `folder`. Fails if it is not installed.
    pub(super) fn identify_tools(&self, folder: &Path) -> Result<u64> {
        const LIMITS: Limits = Limits::new(Duration::from_secs(300), 8192);
        let stamps = self
            .tools()?
            .iter()
            .map(|it| cache::stamp(it))
            .collect_vec();
        let Some(command) = &self.version else {
            return Ok(cache::digest(stamps));
        };
        let run = Program::shell(command)
            .in_folder(folder)
            .run(Input::Bytes(b""), LIMITS)?;
        if run.exit_code() != Some(0) {
            bail!(Unavailable(format!("`{command}` fails on this machine")));
        }
        Ok(cache::digest((stamps, run.stdout, run.stderr)))
    }

    /// The files of the tools that its commands start with.
    fn tools(&self) -> Result<Vec<PathBuf>> {
        let commands = self.build.iter().chain(&self.run);
        let names = commands.filter_map(|line| line.split_whitespace().next());
        let is_name = |word: &&str| {
            word.chars()
                .all(|c| c.is_alphanumeric() || "+-._/".contains(c))
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let find = |name: &str| {
            let mut files = env::split_paths(&path).map(|folder| folder.join(name));
            let file = files.find(|file| file.is_file());
            file.ok_or_else(|| Unavailable(format!("{name} is not installed")).into())
        };
        let is_of_shell = |name: &&str| ["cd", "exec", "ulimit", "export"].contains(name);
        let tools = names.filter(is_name).filter(|name| !is_of_shell(name));
        tools.map(find).collect()
    }
}

/// Puts each value in the place of its `{name}`. What a value holds is never taken for a name.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut line = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece.split_once('}').and_then(|(name, rest)| {
            let (_, value) = values.iter().find(|(own, _)| *own == name)?;
            Some([*value, rest])
        });
        line.extend(filled.unwrap_or(["{", piece]));
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text() {
        let values = [("a", "{b}"), ("b", "2")];
        assert_eq!(fill("{a} {b} ${c} {{b}", &values), "{b} 2 ${c} {2");
    }
}
