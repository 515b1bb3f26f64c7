//! Groups of cases, and how their points add up.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::Case;
use super::case::{is_within, self_and_folders};
use super::settings::{Combine, GroupTable, Pass};
use crate::check::POINTS_SLACK;

/// A tree of groups. The first is the whole problem.
pub(crate) struct Groups(Vec<Group>);

struct Group {
    table: GroupTable,
    combine: Combine,
    /// In the order of the cases.
    members: Vec<Member>,
    most: f64,
}

#[derive(PartialEq)]
enum Member {
    Case(String),
    Group(usize),
}

/// How a case or a group did.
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
    /// Infinite if there is no most.
    pub most: f64,
}

type Results<'a> = HashMap<&'a str, Earned>;

impl Groups {
    /// Puts each case in its group, and sets its worth. `None` for a problem without points.
    pub(super) fn new(mut tables: Vec<GroupTable>, cases: &mut [Case]) -> Result<Option<Self>> {
        if tables.is_empty() && cases.iter().all(|case| case.worth.is_none()) {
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
            combine: Combine::Sum,
            members: Vec::new(),
            most: 0.0,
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
            (groups.settle(index, &mut own)).with_context(|| format!("the group `{name}`"))?;
        }
        let worths = cases
            .iter()
            .map(|it| (&it.name[..], it.worth.unwrap_or(0.0)));
        groups.find_most(0, &worths.collect())?;
        Ok(Some(groups))
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|group| group.table.name == name)
    }

    /// The innermost group that `name` is below.
    fn above(&self, name: &str) -> usize {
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
            (None, None) => self.above(&case.name),
        };
        let (mut index, mut member) = (owner, Member::Case(case.name.clone()));
        loop {
            let is_known = !self.0[index].members.is_empty();
            self.0[index].members.push(member);
            if index == 0 || is_known {
                return Ok(owner);
            }
            (index, member) = (self.above(&self.0[index].table.name), Member::Group(index));
        }
    }

    /// Fills in what a group's table leaves open: how it adds up, and what its own cases are worth.
    fn settle(&mut self, index: usize, cases: &mut [&mut Case]) -> Result<()> {
        let Group { table, members, .. } = &self.0[index];
        ensure!(
            self.index_of(&table.name) == Some(index),
            "it is there twice"
        );
        ensure!(!members.is_empty(), "it has no cases");
        for name in &table.requires {
            let is_known = self.index_of(name).is_some();
            ensure!(is_known, "it requires `{name}`, which is no group");
        }
        let stated = cases
            .iter()
            .map(|case| case.worth)
            .chain([table.case_points]);
        let mut stated = stated.flatten().peekable();
        let is_shared_out = stated.peek().is_none() && members.len() == cases.len();
        let is_sound = stated.chain(table.points).all(|points| points >= 0.0);
        ensure!(is_sound, "points must be a number from 0 up");

        let is_subtask = is_shared_out && index > 0;
        let usual = if is_subtask {
            Combine::Min
        } else {
            Combine::Sum
        };
        let combine = table.scoring.unwrap_or(usual);
        let share = match (table.points.filter(|_| is_shared_out), combine) {
            (Some(points), Combine::Sum) => points / cases.len() as f64,
            (points, _) => points.unwrap_or(0.0),
        };
        for case in cases {
            case.worth = case.worth.or(table.case_points).or(Some(share));
            case.group = Some(table.name.clone());
        }
        self.0[index].combine = combine;
        Ok(())
    }

    fn find_most(&mut self, index: usize, worths: &HashMap<&str, f64>) -> Result<f64> {
        let mut parts = Vec::new();
        for position in 0..self.0[index].members.len() {
            match self.0[index].members[position] {
                Member::Case(ref name) => parts.push(worths[&name[..]]),
                Member::Group(inner) => {
                    let most = self.find_most(inner, worths)?;
                    parts.extend((!self.0[inner].table.ignored).then_some(most));
                }
            }
        }
        let group = &mut self.0[index];
        let (reach, stated) = (group.combine.of(&parts), group.table.points);
        let (name, stated) = (&group.table.name, stated.unwrap_or(f64::INFINITY));
        ensure!(
            reach.is_infinite() || reach <= stated + POINTS_SLACK,
            "the group `{name}` has {stated} points, but its parts come to {reach}"
        );
        group.most = reach.min(stated);
        Ok(group.most)
    }

    /// The totals of the groups whose cases all have results, by the cases' names. The whole comes first.
    pub fn totals(&self, results: &Results) -> Vec<Total> {
        let total = |(index, group): (usize, &Group)| {
            Some(Total {
                name: group.table.name.clone(),
                earned: self.earned(index, results)?,
                most: group.most,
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
            passed &= self.is_all_right(self.index_of(name)?, results, &mut HashSet::new())?;
        }
        let points = parts.iter().map(|part| part.points).collect_vec();
        let points = self.0[index].combine.of(if passed { &points } else { &[] });
        Some(Earned { passed, points })
    }

    /// Whether every case passed, in this group and in those that it requires in its turn.
    fn is_all_right(
        &self,
        at: usize,
        results: &Results,
        seen: &mut HashSet<usize>,
    ) -> Option<bool> {
        let mut is_right = true;
        if seen.insert(at) {
            for member in &self.0[at].members {
                is_right &= match member {
                    Member::Case(name) => results.get(&name[..])?.passed,
                    Member::Group(inner) => self.is_all_right(*inner, results, seen)?,
                };
            }
            for name in &self.0[at].table.requires {
                is_right &= self.is_all_right(self.index_of(name)?, results, seen)?;
            }
        }
        Some(is_right)
    }
}

impl Combine {
    /// Nothing comes to 0.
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
