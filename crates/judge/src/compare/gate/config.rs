//! `.ci/perf.toml`: the recorded base, the fixed cases and the accepted trade-offs.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use judge_rules::text;
use serde::Deserialize;

use super::workload::Workload;
use crate::compare::measurement::TradeOff;
use crate::problem::Problem;
use crate::saved;

pub(crate) const FILE: &str = ".ci/perf.toml";
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    version: u32,
    pub base: Option<String>,
    /// For a problem, the names or globs of its cases. One that is not here runs all of them.
    #[serde(default)]
    cases: BTreeMap<String, Vec<String>>,
    #[serde(default, rename = "workload")]
    pub workloads: Vec<Workload>,
    #[serde(default, rename = "accept")]
    trade_offs: Vec<TradeOff>,
}

impl Config {
    pub fn load(root: &Path) -> Result<Self> {
        let text = text::decode(&saved::read(&root.join(FILE))?);
        Self::parse(&text).context(FILE)
    }

    fn parse(text: &str) -> Result<Self> {
        let config: Self = toml::from_str(text)?;
        ensure!(
            config.version == VERSION,
            "this judge reads only `version = {VERSION}`"
        );
        for TradeOff {
            problem,
            metric,
            percent,
            reason,
        } in &config.trade_offs
        {
            let is_gated = metric.allowance().is_some();
            ensure!(
                is_gated,
                "a trade-off for {problem} must be in instructions, memory_kb or score"
            );
            ensure!(
                percent.is_finite() && *percent > 0.0,
                "a trade-off for {problem} needs a percent above 0"
            );
            ensure!(
                !reason.trim().is_empty(),
                "a trade-off for {problem} needs a reason"
            );
        }
        Ok(config)
    }

    /// The trade-offs that the base lacks. An older one is already part of the base's measurements,
    /// and must not allow more growth.
    pub fn trade_offs_since(&self, base: &Path) -> Vec<&TradeOff> {
        let old = Self::load(base).map_or(Vec::new(), |config| config.trade_offs);
        self.trade_offs
            .iter()
            .filter(|it| !old.contains(it))
            .collect()
    }

    /// A name that matches nothing is an error, so that a renamed case cannot weaken the gate unseen.
    pub fn pick_cases(&self, problems: &mut [Problem]) -> Result<()> {
        let is_workload = |name: &String| self.workloads.iter().any(|it| it.name() == *name);
        let in_trade_offs = self
            .trade_offs
            .iter()
            .map(|it| &it.problem)
            .filter(|it| !is_workload(it));
        for problem in self.cases.keys().chain(in_trade_offs) {
            let is_known = problems.iter().any(|it| it.name == *problem);
            ensure!(is_known, "{FILE}: judge-tests has no problem `{problem}`");
        }
        for Problem { name, cases, .. } in problems {
            let Some(patterns) = self.cases.get(name) else {
                continue;
            };
            ensure!(
                !patterns.is_empty(),
                "{FILE}: {name} has an empty list of cases"
            );
            for pattern in patterns {
                let is_known = cases.iter().any(|case| case.is_picked_by(pattern));
                ensure!(is_known, "{FILE}: {name} has no case `{pattern}`");
            }
            cases.retain(|case| patterns.iter().any(|pattern| case.is_picked_by(pattern)));
        }
        Ok(())
    }
}
