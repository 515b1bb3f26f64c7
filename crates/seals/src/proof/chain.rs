//! The admissible heuristic of IDA*: the moves that it takes to lay a chain of blockers to the
//! transmitter.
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
use crate::position::{Axis, Cell, Direction, Position, Seal, SealSet, Slide, UNREACHABLE};
use crate::work::WorkCounter;

/// What two detours add to a chain's length.
const TWO_DETOURS: i32 = 4;

const WORK_PER_LINK: u64 = 2;

pub(super) enum Bound {
    /// The position has no answer of any length.
    DeadEnd,
    /// It has none within the moves left.
    Exceeded,
    Within(UsefulMoves),
}

/// The chains that fit in the moves left, summarised so that a move can be pruned before it is made.
///
/// An answer's chain fits now. Its first move is Daddy's, or lands on the line of a link, or is
/// stopped by the anchor; or else the chain counts on it for nothing, and fits in one move less.
///
/// ```text
/// # # a # #     With two moves left, the one chain that fits is b,U and D,L. So the useful
/// # # | * D     moves are Daddy's, those that a stops, and those that land on the marked line.
/// # # | # #
/// # # b # #
/// ```
#[derive(Clone, Copy)]
pub(super) struct UsefulMoves {
    /// The maximum number of debtors that a move may leave if it helps no chain; -1 if every move must help.
    pub(super) max_idle_debts: i32,
    /// By axis: the lines of the links, modulo 64.
    lines: [u64; 2],
    anchors: SealSet,
}

impl UsefulMoves {
    /// Whether the move may help some chain.
    pub(super) fn include(&self, slide: &Slide) -> bool {
        let on_line = |axis: Axis| self.lines[axis] >> (slide.to.line(axis) % 64);
        ((on_line(Axis::Vertical) | on_line(Axis::Horizontal)) & 1 != 0)
            | (slide.seal == Seal::DADDY)
            | self.anchors.has(slide.blocker)
    }
}

/// Looks for the chains that fit in `left` moves.
#[inline]
pub(super) fn bound(
    position: &Position,
    debts: Debts,
    left: i32,
    counter: &mut WorkCounter,
) -> Bound {
    let rooks = match position.rook_distances() {
        Some(rooks) => rooks,
        None => return Bound::DeadEnd,
    };
    let nearest = position.nearest_to(position.iceberg.transmitter);
    if rooks.iter().all(|&rook| rook > left.max(0) as u32) {
        return Bound::Exceeded;
    }
    let nearest = nearest.min(position.daddy().distance(position.iceberg.transmitter));
    if nearest + TWO_DETOURS < left {
        return Bound::Within(UsefulMoves {
            max_idle_debts: left - 1,
            lines: [0; 2],
            anchors: SealSet::ALL,
        });
    }
    let mut search = ChainSearch {
        position,
        debts,
        left,
        anchor: Seal::DADDY,
        last_slide: Direction::ALL[0],
        useful: UsefulMoves {
            max_idle_debts: -1,
            lines: [0; 2],
            anchors: SealSet::NONE,
        },
        links_tried: 0,
    };
    for distance in nearest..=left {
        position
            .ring(distance)
            .for_each(|anchor| search.try_anchor(anchor, distance, &rooks));
    }
    counter.charge(search.links_tried * WORK_PER_LINK);
    match search.useful.anchors {
        SealSet::NONE => Bound::Exceeded,
        _ => Bound::Within(search.useful),
    }
}

/// The last links of a chain, traced back from the transmitter.
#[derive(Clone, Copy)]
struct Chain {
    /// Where the earliest of them needs its blocker, and the direction in which it slides.
    end: Cell,
    heading: Direction,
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

struct ChainSearch<'a> {
    position: &'a Position<'a>,
    debts: Debts,
    left: i32,
    anchor: Seal,
    last_slide: Direction,
    useful: UsefulMoves,
    links_tried: u64,
}

fn feeds_for(rook: u32) -> i32 {
    rook.min(4) as i32 - 1
}

impl ChainSearch<'_> {
    fn try_anchor(&mut self, anchor: Seal, distance: i32, rooks: &[u32; 4]) {
        // Such a chain leaves no move to spare, so the next one is stopped by its anchor.
        if distance + TWO_DETOURS == self.left {
            self.useful.anchors = self.useful.anchors | anchor.as_set();
        }
        self.anchor = anchor;
        let transmitter = self.position.iceberg.transmitter;
        for (&heading, &rook) in Direction::ALL.iter().zip(rooks) {
            let has_detour = transmitter.gap(self.position.cell(anchor), heading) <= 0;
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
                    in_place: anchor.as_set(),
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
        let (position, anchor) = (self.position, self.position.cell(self.anchor));
        // If Daddy is in line for his own link already, laying another costs him the feed it saves.
        let (movers, daddys_feeds) = if chain.links >= 2 && chain.daddys_feeds > 0 {
            let from_here = feeds_for(position.iceberg.rook_distance(chain.end, self.last_slide));
            (SealSet::ALL, chain.daddys_feeds.min(from_here))
        } else {
            (SealSet::ALL - SealSet::DADDY, chain.daddys_feeds)
        };
        let spare = self.left - chain.links - chain.to_go - chain.feeds - daddys_feeds.min(1);
        for heading in Direction::ALL {
            let is_detour = chain.end.gap(anchor, heading) <= 0;
            let spare = spare - 2 * i32::from(is_detour);
            let end = chain.end.step(heading);
            // The one loop that cannot be cut leads back to an anchor on the transmitter.
            let loops = heading == chain.heading.opposite() && end != anchor;
            if spare < 0 || is_detour && chain.has_detour || loops || !position.iceberg.is_ice(end)
            {
                continue;
            }
            let behind = position.behind(chain.end, heading) & movers;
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

    /// Records a complete chain, if it fits.
    fn close(&mut self, chain: &Chain) {
        // Daddy cannot stop himself: it takes a loop to put another seal in his place.
        let swap = if self.anchor == Seal::DADDY && chain.links == 1 {
            2
        } else {
            0
        };
        let debtors_in_place = (chain.in_place & self.debts.debtors).size();
        let max_debts = |left: i32| {
            let others = left - chain.links;
            if others < chain.feeds + chain.daddys_feeds + swap {
                return -1;
            }
            others
                + chain
                    .links
                    .min(debtors_in_place + others - chain.daddys_feeds)
        };
        if max_debts(self.left) >= self.debts.count {
            let useful = &mut self.useful;
            useful.max_idle_debts = useful.max_idle_debts.max(max_debts(self.left - 1));
            useful.anchors = useful.anchors | self.anchor.as_set();
            useful.lines = Axis::each(|axis| useful.lines[axis] | chain.lines[axis]);
        }
    }
}
