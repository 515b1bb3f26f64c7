//! The searches, and how they share the work.
//!
//! | Member | Guesses by | Supplies |
//! |---|---|---|
//! | the prover | nothing | lower bounds, shortest answers, refutations |
//! | the census | nothing | the same, where the positions are few however long the answer |
//! | the beam | a score of chains | most answers, and shorter ones |
//! | the wary beam | a score of what holes leave within reach | answers among holes |
//! | the climber | either, backing out of traps | very long answers |
//! | the stroller | chance | short answers that no score leads to |

use crate::beam::{Beams, Climber};
use crate::census::{Census, Verdict};
use crate::dice::Dice;
use crate::iceberg::Iceberg;
use crate::ledger::Ledger;
use crate::map::Map;
use crate::meter::Meter;
use crate::proof::Prover;
use crate::stroll::stroll;
use crate::threads::{self, Findings};

/// Small maps are proved within this much work, so no other search starts before it.
const PROVERS_HEAD_START: u64 = 3_000_000;
/// By member: the work for each share that the beam has before it, which answers most other maps.
const LATE_STARTS: [u64; MEMBERS] = [0, 0, 20_000, 300_000, 300_000, 300_000];

/// In cells: a hull that is quick to work out, and the largest that is of any use.
const SMALL_HULL: usize = 1000;
const LARGEST_HULL: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Member {
    Prover,
    Beam,
    WaryBeam,
    Climber,
    Stroller,
    Census,
}

const MEMBERS: usize = Member::Census as usize + 1;

pub(crate) struct Team<'a> {
    iceberg: &'a Iceberg,
    /// Whether the map has many holes, and few cells that have not melted.
    is_riddled: bool,
    bytes: usize,
    pub(crate) ledger: Ledger<'a>,
    /// By member: its work so far, and whether it has nothing more to give.
    work: [u64; MEMBERS],
    is_done: [bool; MEMBERS],
    prover: Prover<'a>,
    beams: Beams<'a>,
    wary_beams: Beams<'a>,
    /// One for each thread.
    climbers: Vec<Climber>,
    dice: Vec<Dice>,
    /// It is made at its first turn, for most maps never need it.
    census: Option<Box<Census<'a>>>,
}

impl<'a> Team<'a> {
    pub(crate) fn new(
        map: &'a Map,
        iceberg: &'a Iceberg,
        threads: usize,
        bytes: usize,
    ) -> Team<'a> {
        let inland = (map.sea.width() - 2) * (map.sea.height() - 2);
        let holes = map.sea.count() + inland - iceberg.area();
        let is_riddled = holes * 6 > inland && iceberg.ice() <= 2 * SMALL_HULL;
        let seeds = 0..threads as u64;
        Team {
            iceberg,
            is_riddled,
            bytes,
            ledger: Ledger::new(map, iceberg),
            work: [0; MEMBERS],
            is_done: [false; MEMBERS],
            prover: Prover::new(iceberg, threads),
            beams: Beams::new(iceberg, threads, false),
            wary_beams: Beams::new(iceberg, threads, true),
            climbers: seeds
                .clone()
                .map(|seed| Climber::new(is_riddled, seed))
                .collect(),
            dice: seeds.map(Dice::new).collect(),
            census: None,
        }
    }

    /// The work of all members so far.
    pub(crate) fn spent(&self) -> u64 {
        self.work.iter().sum()
    }

    /// `None` if nobody has anything more to give.
    pub(crate) fn whose_turn(&self, allowance: u64) -> Option<Member> {
        if self.is_provers_turn(allowance) {
            return Some(Member::Prover);
        }
        let shares = self.shares();
        let ready = shares
            .iter()
            .filter(|&&(member, share)| share > 0 && !self.is_done[member as usize]);
        let due = |&&(member, share): &&(Member, u64)| {
            self.work[member as usize] / share + LATE_STARTS[member as usize]
        };
        let can_deepen = self
            .prover
            .work_to_reach(self.prover.lower_bound() + 1)
            .is_some();
        let member = ready.min_by_key(due).map(|share| share.0);
        member.or(can_deepen.then_some(Member::Prover))
    }

    /// The prover gets most of the work if it may finish, and otherwise a small share.
    fn is_provers_turn(&self, allowance: u64) -> bool {
        let costs_under =
            |moves, most| self.prover.work_to_reach(moves).map_or(false, |w| w < most);
        let own = self.work[Member::Prover as usize];
        let others = self.spent() - own;
        // The guess is rough, and the prover often finds a shorter answer on its way.
        let share = match self.ledger.bounds().upper {
            Some(upper) if costs_under(upper, allowance * 4) => others * 8,
            Some(_) => others / 8,
            None => others / 16,
        };
        let due = (PROVERS_HEAD_START + share).saturating_sub(own);
        costs_under(self.prover.lower_bound() + 1, due.min(allowance))
    }

    /// How the others divide the work.
    fn shares(&self) -> Vec<(Member, u64)> {
        if let Some(upper) = self.ledger.bounds().upper {
            let is_too_deep = self.prover.work_to_reach(upper).is_none();
            return vec![
                (Member::Beam, 1),
                (Member::WaryBeam, 2 * u64::from(self.is_riddled)),
                (Member::Census, u64::from(is_too_deep)),
            ];
        }
        // A hull takes time for each of its cells, and tells most where holes have made it small.
        let (beam, wary, climber) = match self.iceberg.ice() {
            _ if self.is_riddled => (1, 12, 8),
            0..=SMALL_HULL => (5, 4, 5),
            ice => (6, u64::from(ice <= LARGEST_HULL), 6),
        };
        let may_end = self
            .census
            .as_ref()
            .map_or(false, |census| census.may_end());
        vec![
            (Member::Beam, beam),
            (Member::WaryBeam, wary),
            (Member::Climber, climber),
            (Member::Stroller, if self.is_riddled { 1 } else { 3 }),
            (Member::Census, if may_end { 64 } else { 1 }),
        ]
    }

    pub(crate) fn take_turn<'m>(&mut self, member: Member, meter: Meter<'m>) -> Meter<'m> {
        let upper = self.ledger.bounds().upper;
        let most_moves = upper.map_or(usize::MAX, |upper| upper - 1);
        // The prover keeps one share of the memory, and the beams take turns with another.
        let is_alone = upper.is_some() && self.census.is_none();
        let bytes = self.bytes / if is_alone { 2 } else { 4 };
        let (iceberg, threads) = (self.iceberg, self.climbers.len());
        let findings = match member {
            Member::Prover => self.prove(most_moves, bytes, &meter),
            Member::Beam => self.beams.widen(most_moves, bytes, &meter),
            Member::WaryBeam => self.wary_beams.widen(most_moves, bytes, &meter),
            Member::Climber => threads::each(&mut self.climbers, |_, climber| {
                climber.climb(iceberg, bytes / threads, meter.clone())
            }),
            Member::Stroller => threads::each(&mut self.dice, |_, dice| {
                stroll(iceberg, dice, meter.clone())
            }),
            Member::Census => self.count(meter),
        };
        self.work[member as usize] += findings.meter.spent();
        self.is_done[member as usize] = findings.saw_everything;
        if let Some(steps) = findings.answer {
            self.ledger.claim_answer(&steps);
            if !self.shares().contains(&(Member::Census, 1)) {
                self.census = None;
            }
        }
        findings.meter
    }

    fn prove<'m>(&mut self, most_moves: usize, bytes: usize, meter: &Meter<'m>) -> Findings<'m> {
        let findings = self.prover.deepen(most_moves, bytes, meter);
        self.ledger.claim_lower_bound(self.prover.lower_bound());
        if findings.saw_everything && findings.answer.is_none() {
            self.ledger.claim_exhausted();
        }
        findings
    }

    fn count<'m>(&mut self, mut meter: Meter<'m>) -> Findings<'m> {
        let (iceberg, bytes) = (self.iceberg, self.bytes / 2);
        let first = || Box::new(Census::new(iceberg, bytes));
        let mut census = self.census.take().unwrap_or_else(first);
        let mut answer = None;
        match census.go_on(&mut meter) {
            Verdict::NotYet => self.census = Some(census),
            Verdict::Shortest(steps) => {
                self.ledger.claim_lower_bound(steps.len());
                answer = Some(steps);
            }
            Verdict::Unsolvable => self.ledger.claim_exhausted(),
            Verdict::GaveUp => {}
        }
        Findings {
            answer,
            saw_everything: self.census.is_none(),
            meter,
        }
    }
}
