//! The settings that shape a bundle, from the command line and from the manifests.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::edition::Edition;

const DEFAULT_LIMIT: usize = 65_000;

#[derive(Clone, Default, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Shorten names, and drop comments and layout
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    minify: Option<bool>,
    /// The maximum size, with a line end counted as two; comments, then layout, are dropped to fit [default: 65000]
    #[arg(long, value_name = "BYTES")]
    limit: Option<usize>,
    /// Leave out a crate that the judge provides
    #[arg(long, value_name = "CRATE", value_delimiter = ',')]
    pub(crate) keep: Vec<String>,
    /// The judge's edition: fail unless the file is the same program there
    #[arg(long, value_name = "YEAR")]
    pub(crate) edition: Option<Edition>,
}

impl Settings {
    /// Fills in what is unset from the package's `metadata` table, and then from the workspace's.
    /// The crates to keep add up, unless the package has its own list instead of the workspace's.
    pub(crate) fn with_manifests(&self, package: &Value, workspace: &Value) -> Result<Self> {
        let read = |metadata: &Value, owner: &str| {
            let table = Option::<Settings>::deserialize(&metadata["submission"]);
            let table = table.with_context(|| format!("[{owner}.metadata.submission] is wrong"));
            table.map(Option::unwrap_or_default)
        };
        let has_own_list = package["submission"].get("keep").is_some();
        let (package, workspace) = (read(package, "package")?, read(workspace, "workspace")?);
        let keep = if has_own_list {
            package.keep
        } else {
            workspace.keep
        };
        Ok(Settings {
            minify: self.minify.or(package.minify).or(workspace.minify),
            limit: self.limit.or(package.limit).or(workspace.limit),
            keep: [keep, self.keep.clone()].concat(),
            edition: self.edition.or(package.edition).or(workspace.edition),
        })
    }

    pub(crate) fn minify(&self) -> bool {
        self.minify.unwrap_or(false)
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }
}
