//! The lower bound: the moves that it takes to lay a chain of blockers to the transmitter.
//!
//! **Links.** The last move of an answer stops Daddy against a seal next to the transmitter. That
//! seal has either stood there from now on, or it stopped against one on a neighbouring cell, and so
//! on back to a seal that has not moved, the *anchor*. Each of these moves is a *link*. Cut any
//! loops out of the chain, keeping the earliest landing on each cell. It is now as long as the
//! anchor's distance, or longer by two for each *detour*. With two detours or more, its length is
//! all that we use. The chains with at most one are listed here.
//!
//! ```text
//! # # a # # #     The anchor is a. The links are b,U to 1, then c,L to 2, then D,U to *.
//! # # 1 2 # c     Each stops against the one before. Had the chain gone from 1 to the left,
//! # # # * # #     away from the transmitter, that link would have been a detour.
//! # # b D # #
//! ```
//!
//! **Feeds.** A link's mover comes from straight behind the link. If no seal stands there now (or
//! those that do are needed for the same straight run), an earlier move must put one there. That
//! *feed* is not a link, for it takes two detours to get behind an earlier link; and it feeds no
//! other, for it starts just one move.
//!
//! ```text
//! # # a # # #     Nobody stands below 1, so b,R has to feed that link first. It takes two
//! # # 1 * # D     links and a feed: no answer has fewer than three moves.
//! b # # e # #
//! ```
//!
//! **Daddy** needs as many feeds as a rook would, from where he is or from the last link that he
//! lays before his own. He cannot lay the last but one, whose seal stays to stop him. Both claims
//! fail only where a loop was cut, at the transmitter or next to it. Then the loop's links, and
//! clearing the cell again, are three more moves, all later than any link's feed. So Daddy's feeds
//! are counted up to three. If a link is charged a feed although Daddy lays it from where he
//! stands, he is close enough to be charged two at most, which again makes three.
//!
//! **Debts.** Every debtor has to stop some move (see `debts`). The moves that are not links stop
//! at most one each. A debtor that stops a link is the anchor, or stands behind a link now, or has
//! first made one of those other moves, and not one of Daddy's. Feeds that Daddy is charged but does
//! not make stand for moves of a cut loop, and can be ones that bring up no such debtor: after a
//! loop at the transmitter no link is left to stop, and if he lays the last link but one, he is
//! charged one too many, for the move that he stops there.

use super::debts::Debts;
use crate::cell::{Axis, Cell, Way};
use crate::herd::{Herd, Slide};
use crate::iceberg::UNREACHABLE;
use crate::meter::Meter;
use crate::seal::{Seal, SealSet};

/// What two detours add to a chain's length.
const TWO_DETOURS: i32 = 4;

const WORK_PER_LINK: u64 = 2;

pub(super) enum Outlook {
    /// The position has no answer of any length.
    Hopeless,
    /// It has none within the moves left.
    TooFar,
    Open(Leads),
}

/// The chains that fit in the moves left, summed up so as to judge a move without making it.
///
/// An answer's chain fits now. Its first move is Daddy's, or lands on the line of a link, or is
/// stopped by the anchor; or else the chain counts on it for nothing, and fits in one move less.
///
/// ```text
/// # # a # #     With two moves left, the one chain that fits is b,U and D,L. So the leads are
/// # # | * D     Daddy's moves, those that a stops, and those that land on the marked line.
/// # # | # #
/// # # b # #
/// ```
#[derive(Clone, Copy)]
pub(super) struct Leads {
    /// The most debtors that a move may leave if it helps no chain; -1 if every move must help.
    pub(super) idle_debts: i32,
    /// By axis: the lines of the links, modulo 64.
    lines: [u64; 2],
    anchors: SealSet,
}

impl Leads {
    /// Whether the move may help some chain.
    #[inline]
    pub(super) fn include(&self, slide: &Slide) -> bool {
        let on_line = |axis: Axis| self.lines[axis] >> (slide.to.line(axis) % 64);
        ((on_line(Axis::Vertical) | on_line(Axis::Horizontal)) & 1 != 0)
            | (slide.seal == Seal::DADDY)
            | self.anchors.has(slide.blocker)
    }
}

/// Looks for the chains that fit in `left` moves.
#[inline]
pub(super) fn survey(herd: &Herd, debts: Debts, left: i32, meter: &mut Meter) -> Outlook {
    let rooks = match herd.daddys_rook_distances() {
        Some(rooks) => rooks,
        None => return Outlook::Hopeless,
    };
    let nearest = herd.nearest_to(herd.iceberg.transmitter);
    if rooks.iter().all(|&rook| rook > left.max(0) as u32) {
        return Outlook::TooFar;
    }
    let nearest = nearest.min(herd.daddy().distance(herd.iceberg.transmitter));
    if nearest + TWO_DETOURS < left {
        return Outlook::Open(Leads {
            idle_debts: left - 1,
            lines: [0; 2],
            anchors: SealSet::ALL,
        });
    }
    let mut survey = Survey {
        herd,
        debts,
        left,
        anchor: Seal::DADDY,
        last_slide: Way::ALL[0],
        leads: Leads {
            idle_debts: -1,
            lines: [0; 2],
            anchors: SealSet::NONE,
        },
        links_tried: 0,
    };
    for distance in nearest..=left {
        herd.ring(distance)
            .for_each(|anchor| survey.try_anchor(anchor, distance, &rooks));
    }
    meter.charge(survey.links_tried * WORK_PER_LINK);
    match survey.leads.anchors {
        SealSet::NONE => Outlook::TooFar,
        _ => Outlook::Open(survey.leads),
    }
}

/// The last links of a chain, traced back from the transmitter.
#[derive(Clone, Copy)]
struct Chain {
    /// Where the earliest of them needs its blocker, and the direction in which it slides.
    end: Cell,
    heading: Way,
    /// The distance from `end` to the anchor.
    to_go: i32,
    has_detour: bool,
    links: i32,
    feeds: i32,
    daddys_feeds: i32,
    /// The seals given to the links of the straight run at the end.
    run_movers: SealSet,
    /// The anchor, and all seals that stand behind some link.
    in_place: SealSet,
    lines: [u64; 2],
}

struct Survey<'a> {
    herd: &'a Herd<'a>,
    debts: Debts,
    left: i32,
    anchor: Seal,
    last_slide: Way,
    leads: Leads,
    links_tried: u64,
}

fn feeds_for(rook: u32) -> i32 {
    rook.min(4) as i32 - 1
}

impl Survey<'_> {
    #[inline]
    fn try_anchor(&mut self, anchor: Seal, distance: i32, rooks: &[u32; 4]) {
        // Such a chain leaves no move to spare, so the next one is stopped by its anchor.
        if distance + TWO_DETOURS == self.left {
            self.leads.anchors = self.leads.anchors | anchor.alone();
        }
        self.anchor = anchor;
        let transmitter = self.herd.iceberg.transmitter;
        for (&heading, &rook) in Way::ALL.iter().zip(rooks) {
            let has_detour = transmitter.gap(self.herd.cell(anchor), heading) <= 0;
            let to_go = if has_detour {
                distance + 1
            } else {
                distance - 1
            };
            if rook != UNREACHABLE && to_go + feeds_for(rook).min(1) < self.left {
                self.last_slide = heading;
                self.extend(&Chain {
                    end: transmitter.step(heading),
                    heading,
                    to_go,
                    has_detour,
                    links: 1,
                    feeds: 0,
                    daddys_feeds: feeds_for(rook),
                    run_movers: SealSet::NONE,
                    in_place: anchor.alone(),
                    lines: [0; 2],
                });
            }
        }
    }

    /// Tries each way to lay a blocker on the chain's end.
    fn extend(&mut self, chain: &Chain) {
        self.links_tried += 1;
        if chain.to_go == 0 {
            return self.close(chain);
        }
        let (herd, anchor) = (self.herd, self.herd.cell(self.anchor));
        // If Daddy is in line for his own link already, laying another costs him the feed it saves.
        let (movers, daddys_feeds) = if chain.links >= 2 && chain.daddys_feeds > 0 {
            let from_here = feeds_for(herd.iceberg.rook_by(chain.end, self.last_slide));
            (SealSet::ALL, chain.daddys_feeds.min(from_here))
        } else {
            (SealSet::ALL - SealSet::DADDY, chain.daddys_feeds)
        };
        let spare = self.left - chain.links - chain.to_go - chain.feeds - daddys_feeds.min(1);
        for heading in Way::ALL {
            let is_detour = chain.end.gap(anchor, heading) <= 0;
            let spare = spare - 2 * i32::from(is_detour);
            let end = chain.end.step(heading);
            // The one loop that cannot be cut leads back to an anchor on the transmitter.
            let loops = heading == chain.heading.opposite() && end != anchor;
            if spare < 0 || is_detour && chain.has_detour || loops || !herd.iceberg.is_ice(end) {
                continue;
            }
            let behind = herd.behind(chain.end, heading) & movers;
            let taken = if heading == chain.heading {
                chain.run_movers
            } else {
                SealSet::NONE
            };
            let needs_feed = (behind - taken).is_empty();
            if needs_feed && spare == 0 {
                continue;
            }
            let mut lines = chain.lines;
            lines[heading.axis()] |= 1 << (end.line(heading.axis()) % 64);
            self.extend(&Chain {
                end,
                heading,
                to_go: chain.to_go + if is_detour { 1 } else { -1 },
                has_detour: chain.has_detour || is_detour,
                links: chain.links + 1,
                feeds: chain.feeds + i32::from(needs_feed),
                daddys_feeds,
                run_movers: taken | (behind - taken).lowest(),
                in_place: chain.in_place | behind,
                lines,
            });
        }
    }

    /// Takes note of a whole chain, if it fits.
    fn close(&mut self, chain: &Chain) {
        // Daddy cannot stop himself: it takes a loop to put another seal in his place.
        let swap = if self.anchor == Seal::DADDY && chain.links == 1 {
            2
        } else {
            0
        };
        let debtors_in_place = (chain.in_place & self.debts.debtors).size();
        let most_debts = |left: i32| {
            let others = left - chain.links;
            if others < chain.feeds + chain.daddys_feeds + swap {
                return -1;
            }
            others
                + chain
                    .links
                    .min(debtors_in_place + others - chain.daddys_feeds)
        };
        if most_debts(self.left) >= self.debts.count {
            let leads = &mut self.leads;
            leads.idle_debts = leads.idle_debts.max(most_debts(self.left - 1));
            leads.anchors = leads.anchors | self.anchor.alone();
            leads.lines = Axis::each(|axis| leads.lines[axis] | chain.lines[axis]);
        }
    }
}
