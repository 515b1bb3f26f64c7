//! Groups of cases, and how their points add up.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::case::{Case, is_within, self_and_folders};
use super::objective::compensated_sum;
use super::settings::{Aggregation, GroupTable, Pass};

/// Points are sums of fractions, so they are compared with this tolerance.
pub(crate) const POINTS_TOLERANCE: f64 = 1e-6;

/// A tree of groups. The first is the whole problem.
pub(crate) struct Groups(Vec<Group>);

struct Group {
    table: GroupTable,
    aggregation: Aggregation,
    /// Whether it earns the minimum of members that cannot earn less than 0.
    is_decided_by_zero: bool,
    /// In the order of the cases.
    members: Vec<Member>,
    max_points: f64,
}

#[derive(PartialEq)]
enum Member {
    Case(String),
    Group(usize),
}

/// Whether a case or a group passed, and the points that it earned.
#[derive(Clone, Copy)]
pub(crate) struct Earned {
    pub passed: bool,
    pub points: f64,
}

/// The points of a group, or under the empty name those of the whole problem.
#[derive(Clone)]
pub(crate) struct Total {
    pub name: String,
    pub earned: Earned,
    /// This is infinite if there is no maximum.
    pub max_points: f64,
}

/// The results so far, by the names of the cases.
pub(crate) type Results<'a> = HashMap<&'a str, Earned>;

/// A value, or the name of a case that must be judged before the value is known.
type Decided<'a, T> = Result<T, &'a str>;

impl Groups {
    /// Puts each case in its group, and sets its maximum points. Returns `None` for a problem without points.
    pub(super) fn new(mut tables: Vec<GroupTable>, cases: &mut [Case]) -> Result<Option<Self>> {
        if tables.is_empty() && cases.iter().all(|case| case.max_points.is_none()) {
            return Ok(None);
        }
        if !tables.iter().any(|table| table.name.is_empty()) {
            tables.push(GroupTable::default());
        }
        tables.sort_by_key(|table| !table.name.is_empty());
        if let Some(name) = cases.iter().map(|case| &case.name).duplicates().next() {
            anyhow::bail!("two cases are named `{name}`");
        }
        let group = |table: GroupTable| Group {
            table,
            aggregation: Aggregation::Sum,
            is_decided_by_zero: false,
            members: Vec::new(),
            max_points: 0.0,
        };
        let mut groups = Self(tables.into_iter().map(group).collect());
        let owners: Vec<_> = cases.iter().map(|it| groups.place(it)).try_collect()?;
        for index in 0..groups.0.len() {
            let own = cases
                .iter_mut()
                .zip(&owners)
                .filter(|(_, it)| **it == index);
            let mut own = own.map(|(case, _)| case).collect_vec();
            let name = groups.0[index].table.name.clone();
            (groups.apply_defaults(index, &mut own))
                .with_context(|| format!("the group `{name}`"))?;
        }
        let maxima = cases
            .iter()
            .map(|it| (&it.name[..], it.max_points.unwrap_or(0.0)));
        groups.find_maximum(0, &maxima.collect())?;
        Ok(Some(groups))
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|group| group.table.name == name)
    }

    /// The innermost group that contains `name`.
    fn parent_of(&self, name: &str) -> usize {
        let mut folders = self_and_folders(name).skip(1);
        folders.find_map(|name| self.index_of(name)).unwrap_or(0)
    }

    /// Adds a case to its group, and that group to those above it.
    fn place(&mut self, case: &Case) -> Result<usize> {
        let lists = |it: &Group| it.table.cases.iter().any(|it| is_within(&case.name, it));
        let listing = self.0.iter().positions(lists).collect_vec();
        ensure!(
            listing.len() < 2,
            "two groups list the case `{}`",
            case.name
        );
        let owner = match (&case.group, listing.first()) {
            (Some(name), _) => {
                (self.index_of(name)).with_context(|| format!("no group `{name}`"))?
            }
            (None, Some(&index)) => index,
            (None, None) => self.parent_of(&case.name),
        };
        let (mut index, mut member) = (owner, Member::Case(case.name.clone()));
        loop {
            let is_known = !self.0[index].members.is_empty();
            self.0[index].members.push(member);
            if index == 0 || is_known {
                return Ok(owner);
            }
            (index, member) = (
                self.parent_of(&self.0[index].table.name),
                Member::Group(index),
            );
        }
    }

    /// Fills in what a group's table leaves out: its aggregation, and the points of its own cases.
    fn apply_defaults(&mut self, index: usize, cases: &mut [&mut Case]) -> Result<()> {
        let Group { table, members, .. } = &self.0[index];
        ensure!(
            self.index_of(&table.name) == Some(index),
            "it is defined twice"
        );
        ensure!(!members.is_empty(), "it has no cases");
        for name in &table.requires {
            let is_known = self.index_of(name).is_some();
            ensure!(is_known, "it requires `{name}`, which is no group");
        }
        let stated = cases
            .iter()
            .map(|case| case.max_points)
            .chain([table.case_points]);
        let mut stated = stated.flatten().peekable();
        let is_shared_out = stated.peek().is_none() && members.len() == cases.len();
        let is_valid = stated.chain(table.points).all(|points| points >= 0.0);
        ensure!(is_valid, "points must be a number from 0 up");

        let is_subtask = is_shared_out && index > 0;
        let default = if is_subtask {
            Aggregation::Min
        } else {
            Aggregation::Sum
        };
        let aggregation = table.scoring.unwrap_or(default);
        let share = match (table.points.filter(|_| is_shared_out), aggregation) {
            (Some(points), Aggregation::Sum) => points / cases.len() as f64,
            (points, _) => points.unwrap_or(0.0),
        };
        for case in cases.iter_mut() {
            case.default_points = table.default_points;
            case.is_pass_fail = aggregation == Aggregation::PassFail;
            case.max_points = case.max_points.or(table.case_points).or(Some(share));
            case.group = Some(table.name.clone());
        }
        let is_bounded = |case: &&mut Case| case.max_points.is_some_and(f64::is_finite);
        let is_non_negative = members.len() == cases.len()
            && cases.iter().all(is_bounded)
            && table.failed_points >= 0.0;
        let group = &mut self.0[index];
        group.aggregation = aggregation;
        if aggregation == Aggregation::PassFail {
            group.table.pass = Pass::All;
        }
        group.is_decided_by_zero =
            is_non_negative && aggregation == Aggregation::Min && group.table.pass == Pass::Always;
        Ok(())
    }

    /// Sets the maximum of a group and of those in it. Returns what a perfect solution earns there, which is
    /// infinite if only the checker knows.
    fn find_maximum(&mut self, index: usize, maxima: &HashMap<&str, f64>) -> Result<f64> {
        let (mut perfect, mut bounds) = (Vec::new(), Vec::new());
        for position in 0..self.0[index].members.len() {
            let (points, bound) = match self.0[index].members[position] {
                Member::Case(ref name) => (maxima[&name[..]], maxima[&name[..]]),
                Member::Group(inner) => match self.find_maximum(inner, maxima)? {
                    _ if self.0[inner].table.ignored => continue,
                    points => (points, self.0[inner].max_points),
                },
            };
            perfect.push(points);
            bounds.push(bound);
        }
        let group = &mut self.0[index];
        let perfect = group.aggregation.of(&perfect);
        let (name, stated) = (
            &group.table.name,
            group.table.points.unwrap_or(f64::INFINITY),
        );
        ensure!(
            perfect.is_infinite() || perfect <= stated + POINTS_TOLERANCE,
            "the group `{name}` has {stated} points, but its parts come to {perfect}"
        );
        group.max_points = group.aggregation.of(&bounds).min(stated);
        Ok(perfect)
    }

    /// The total of each group that `results` decide. The whole problem's comes first.
    pub fn totals(&self, results: &Results) -> Vec<Total> {
        let total = |(index, group): (usize, &Group)| {
            Some(Total {
                name: group.table.name.clone(),
                earned: self.earned(index, results).ok()?,
                max_points: group.max_points,
            })
        };
        self.0.iter().enumerate().filter_map(total).collect()
    }

    /// The next case to judge, until `results` decide the totals of the groups whose names are `wanted`.
    pub fn next_case(&self, results: &Results, wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let mut indices = self.0.iter().positions(|group| wanted(&group.table.name));
        indices.find_map(|index| self.earned(index, results).err())
    }

    /// Whether `results` show that a group which this case depends on has failed.
    pub fn is_blocked(&self, case: &Case, results: &Results) -> bool {
        let index = case.group.as_ref().and_then(|name| self.index_of(name));
        index.is_some_and(|index| self.meets_requirements(index, results) == Ok(false))
    }

    /// This reads only the results that matter, so a group can be decided before all its cases are judged.
    fn earned(&self, index: usize, results: &Results) -> Decided<'_, Earned> {
        if !self.meets_requirements(index, results)? {
            return Ok(Earned::FAILED);
        }
        let group = &self.0[index];
        let table = &group.table;
        let mut parts = Vec::new();
        for member in &group.members {
            let part = match member {
                Member::Case(name) => match *results.get(&name[..]).ok_or(&name[..])? {
                    part if part.passed => part,
                    part => Earned {
                        points: table.failed_points,
                        ..part
                    },
                },
                Member::Group(inner) if self.0[*inner].table.ignored => continue,
                Member::Group(inner) => self.earned(*inner, results)?,
            };
            parts.push(part);
            let is_last = !part.passed && (table.stop_at_failure || table.pass == Pass::All);
            if is_last || group.is_decided_by_zero && part.points == 0.0 {
                break;
            }
        }
        let passed = match table.pass {
            Pass::Always => true,
            Pass::Any => parts.iter().any(|part| part.passed),
            Pass::All => parts.iter().all(|part| part.passed),
        };
        let points = (group.aggregation).of(&parts.iter().map(|part| part.points).collect_vec());
        Ok(if passed {
            Earned { passed, points }
        } else {
            Earned::FAILED
        })
    }

    /// Whether every case passed in the groups that this one, or one that contains it, requires.
    fn meets_requirements(&self, index: usize, results: &Results) -> Decided<'_, bool> {
        let names = self_and_folders(&self.0[index].table.name);
        let containing = names.filter_map(|name| self.index_of(name));
        let mut due = containing.flat_map(|it| self.required_by(it)).collect_vec();
        let mut seen = HashSet::new();
        while let Some(required) = due.pop() {
            if !seen.insert(required) {
                continue;
            }
            due.extend(self.required_by(required));
            for member in &self.0[required].members {
                match member {
                    Member::Group(inner) => due.push(*inner),
                    Member::Case(name) if results.get(&name[..]).ok_or(&name[..])?.passed => {}
                    Member::Case(_) => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    fn required_by(&self, index: usize) -> impl Iterator<Item = usize> {
        (self.0[index].table.requires.iter()).filter_map(|name| self.index_of(name))
    }
}

impl Earned {
    const FAILED: Self = Self {
        passed: false,
        points: 0.0,
    };
}

impl Aggregation {
    /// The aggregate of no parts is 0.
    fn of(self, parts: &[f64]) -> f64 {
        let extreme = |pick: fn(f64, f64) -> f64| parts.iter().copied().reduce(pick).unwrap_or(0.0);
        match self {
            Self::Min | Self::PassFail => extreme(f64::min),
            Self::Max => extreme(f64::max),
            Self::Sum => compensated_sum(parts),
            Self::Average => compensated_sum(parts) / parts.len().max(1) as f64,
        }
    }
}
