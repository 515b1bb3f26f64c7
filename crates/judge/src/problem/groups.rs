//! Groups of cases, and how their points add up.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::case::{Case, is_within, self_and_folders};
use super::settings::{Aggregation, GroupTable, Pass};

/// Points are sums of fractions, so they are compared with this tolerance.
pub(crate) const POINTS_TOLERANCE: f64 = 1e-6;

/// A tree of groups. The first is the whole problem.
pub(crate) struct Groups(Vec<Group>);

struct Group {
    table: GroupTable,
    aggregation: Aggregation,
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

type Results<'a> = HashMap<&'a str, Earned>;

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
        for case in cases {
            case.max_points = case.max_points.or(table.case_points).or(Some(share));
            case.group = Some(table.name.clone());
        }
        self.0[index].aggregation = aggregation;
        Ok(())
    }

    fn find_maximum(&mut self, index: usize, maxima: &HashMap<&str, f64>) -> Result<f64> {
        let mut parts = Vec::new();
        for position in 0..self.0[index].members.len() {
            match self.0[index].members[position] {
                Member::Case(ref name) => parts.push(maxima[&name[..]]),
                Member::Group(inner) => {
                    let max = self.find_maximum(inner, maxima)?;
                    parts.extend((!self.0[inner].table.ignored).then_some(max));
                }
            }
        }
        let group = &mut self.0[index];
        let (reachable, stated) = (group.aggregation.of(&parts), group.table.points);
        let (name, stated) = (&group.table.name, stated.unwrap_or(f64::INFINITY));
        ensure!(
            reachable.is_infinite() || reachable <= stated + POINTS_TOLERANCE,
            "the group `{name}` has {stated} points, but its parts come to {reachable}"
        );
        group.max_points = reachable.min(stated);
        Ok(group.max_points)
    }

    /// The total of each group whose cases all have `results`. The whole problem's comes first.
    pub fn totals(&self, results: &Results) -> Vec<Total> {
        let total = |(index, group): (usize, &Group)| {
            Some(Total {
                name: group.table.name.clone(),
                earned: self.earned(index, results)?,
                max_points: group.max_points,
            })
        };
        self.0.iter().enumerate().filter_map(total).collect()
    }

    fn earned(&self, index: usize, results: &Results) -> Option<Earned> {
        let Group { table, .. } = &self.0[index];
        let mut parts = Vec::new();
        for member in &self.0[index].members {
            let mut part = match member {
                Member::Case(name) => *results.get(&name[..])?,
                Member::Group(inner) if self.0[*inner].table.ignored => continue,
                Member::Group(inner) => self.earned(*inner, results)?,
            };
            if !part.passed && matches!(member, Member::Case(_)) {
                part.points = table.failed_points;
            }
            parts.push(part);
            if table.stop_at_failure && !part.passed {
                break;
            }
        }
        let mut passed = match table.pass {
            Pass::Always => true,
            Pass::Any => parts.iter().any(|part| part.passed),
            Pass::All => parts.iter().all(|part| part.passed),
        };
        for name in &table.requires {
            passed &= self.all_passed(self.index_of(name)?, results, &mut HashSet::new())?;
        }
        let points = parts.iter().map(|part| part.points).collect_vec();
        let points = self.0[index]
            .aggregation
            .of(if passed { &points } else { &[] });
        Some(Earned { passed, points })
    }

    /// Whether every case passed, in this group and in those that it requires, directly or not.
    fn all_passed(&self, at: usize, results: &Results, seen: &mut HashSet<usize>) -> Option<bool> {
        let mut passed = true;
        if seen.insert(at) {
            for member in &self.0[at].members {
                passed &= match member {
                    Member::Case(name) => results.get(&name[..])?.passed,
                    Member::Group(inner) => self.all_passed(*inner, results, seen)?,
                };
            }
            for name in &self.0[at].table.requires {
                passed &= self.all_passed(self.index_of(name)?, results, seen)?;
            }
        }
        Some(passed)
    }
}

impl Aggregation {
    /// The aggregate of no parts is 0.
    fn of(self, parts: &[f64]) -> f64 {
        let step = match self {
            Self::Min => f64::min,
            Self::Max => f64::max,
            Self::Sum | Self::Average => |a, b| a + b,
        };
        let total = parts.iter().copied().reduce(step).unwrap_or(0.0);
        match self {
            Self::Average => total / parts.len().max(1) as f64,
            _ => total,
        }
    }
}
