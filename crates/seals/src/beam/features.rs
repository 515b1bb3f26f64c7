//! What the beam looks at.
//!
//! A candidate's score is the weighted sum of its features, and lower is better: 16 points make it
//! `e` times less likely to lead to an answer.

#[derive(Clone, Copy)]
pub(super) enum Feature {
    // The chain, in the position before the move.
    /// Links still to lay, up to 12, and those beyond.
    Links,
    FarLinks,
    /// The next link has a mover in line.
    FirstReady,
    SecondReady,
    ThirdReady,
    /// The lesser of the chain's extents, up to 2.
    Bends,
    /// Seals that could lay some later link, up to the number of links along their axis.
    Supply,
    /// Seals one line from the next link's, where they could stop a mover for it; up to 3.
    Flankers,

    // Daddy, in that position.
    /// He is in line for the last slide.
    DaddyReady,
    /// The same, with at most two links to lay.
    DaddyReadyLate,
    /// He needs two slides or more to get in line.
    DaddyAstray,
    /// One slide would put him in line, and its blocker is there.
    DaddyStopped,
    /// How close a seal stands to that blocker's cell, from 0 to 4.
    DaddyStopNear,
    /// The lines beside his that hold a seal.
    DaddyFlankers,

    // What that position has left to work with.
    /// Pairs of seals that can slide at each other, up to 5.
    OpenPairs,
    /// Pairs that touch.
    ClosedPairs,
    /// The sum of the logarithms of the quadrants' counts.
    Surrounding,
    /// Seals short of two in each quadrant.
    Shortfall,
    Afloat,
    /// The seals' mean distance from the transmitter, and the greatest.
    Spread,
    Straggler,
    /// Seals that have slid and stopped nobody since.
    Debtors,

    // A slide.
    /// Neither seal is a debtor.
    Fresh,
    /// Both are.
    Merges,
    /// It lands in line with a seal.
    Meets,
    MeetsDebtor,
    MeetsDaddy,
    /// It leaves the line of a debtor.
    LeavesDebtor,
    /// Another seal can follow it.
    Followed,
    /// It reaches or crosses a line of the transmitter.
    Crosses,
    /// It lands nearer to the transmitter than the anchor is, or as near.
    LandsNearer,
    LandsLevel,
    MovesAnchor,
    /// It takes a mover from the chain, and lays no link.
    WastesMover,
    /// It lands in line with the next link, or one line further in, or one line outside.
    FeedsFirst,
    FeedsSecond,
    Flanks,
    DaddyArrives,
    DaddyLeaves,
    /// He comes round to the right side of the transmitter; -1 if he leaves it.
    DaddyRounds,
    /// It lands where Daddy needs a blocker.
    StopsDaddy,

    // A drowning.
    Drowns,
    /// The seal is in the way of the next link, or of Daddy's last slide.
    Clears,

    // Novelty: these keep the beam from filling up with one idea.
    /// The logarithm of how many better candidates of this layer land on the same cell.
    Rivals,
    /// The logarithm of how many of earlier layers did.
    Forerunners,

    // The hull of the position before the move. Only a wary pass looks at these and the next.
    /// The logarithm of its size.
    HullSize,
    /// Seals that have a lane in it.
    InPlay,
    /// How far it reaches past the transmitter on its nearer side, up to 4, summed over the axes.
    Margin,
    /// The slides of Daddy's route through it.
    RouteSlides,
    /// Over the route's turns: the distance from the blocker's cell to the nearest seal.
    RouteGaps,
    /// The turns that have no blocker yet.
    RouteLacks,

    // A slide, by lanes where the other features go by lines.
    /// It lands where it can slide at another seal.
    Faces,
    FacesDaddy,
    FacesDebtor,
    /// It leaves a cell from which it could slide at another, across its way.
    Abandons,
    /// The logarithm of the length of the hull's lane that it enters.
    Opens,
    /// The logarithm of how far it slides, if no other seal is behind it.
    Shrinks,
    /// It lands nearer to a blocker's cell of the route than any seal is.
    NearsStop,
    /// It takes a blocker from the route.
    LeavesStop,
    /// Daddy takes the route's first slide.
    TakesRoute,
}

/// A number for each feature.
pub type Weights = [i32; Feature::TakesRoute as usize + 1];

/// Where features are added up: a score, or the fit's list of them.
pub(super) trait Tally {
    fn add(&mut self, feature: Feature, amount: i32);

    #[inline(always)]
    fn count(&mut self, feature: Feature, holds: bool) {
        self.add(feature, i32::from(holds));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Score<'a> {
    pub(super) weights: &'a Weights,
    pub(super) points: i32,
}

impl Tally for Score<'_> {
    #[inline(always)]
    fn add(&mut self, feature: Feature, amount: i32) {
        self.points += self.weights[feature as usize] * amount;
    }
}

/// About `4 log2(n + 1)`, read off the exponent and the top bits of a float.
#[inline]
pub(super) fn quarter_octaves(n: i32) -> i32 {
    (((n + 1) as f32).to_bits() >> 21) as i32 - 127 * 4
}
