//! What the beam looks at, and what each thing weighs.
//!
//! A candidate's score is the weighted sum of its features, and lower is better: 16 points make it
//! `e` times less likely to lead to an answer. The test in `fit.rs` computes the weights.

macro_rules! features {
    ($($(#[$about:meta])* $name:ident = $weight:expr,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Feature { $($(#[$about])* $name,)* }
        const WEIGHTS: &[i32] = &[$($weight,)*];
        #[cfg(test)]
        pub(super) const ALL: &[Feature] = &[$(Feature::$name,)*];
    };
}

features! {
    // The chain, in the position before the move.
    /// Links still to lay.
    Links = 27,
    /// The next link has a mover in line.
    FirstReady = -14,
    SecondReady = -14,
    ThirdReady = -12,
    /// The lesser of the chain's extents, up to 2.
    Bends = 11,
    /// Seals that could lay some later link, up to the number of links along their axis.
    Supply = -11,
    /// Seals one line from the next link's, where they could stop a mover for it; up to 3.
    Flankers = -5,

    // Daddy, in that position.
    /// He is in line for the last slide.
    DaddyReady = -73,
    /// The same, with at most two links to lay.
    DaddyReadyLate = -15,
    /// He needs two slides or more to get in line.
    DaddyAstray = 9,
    /// One slide would put him in line, and its blocker is there.
    DaddyStopped = -11,
    /// How close a seal stands to that blocker's cell, from 0 to 4.
    DaddyStopNear = -9,
    /// The lines beside his that hold a seal.
    DaddyFlankers = -5,

    // What that position has left to work with.
    /// Pairs of seals that can slide at each other, up to 5.
    OpenPairs = -5,
    /// Pairs that touch.
    ClosedPairs = 4,
    /// The sum of the logarithms of the quadrants' counts.
    Surrounding = -9,
    /// Seals short of two in each quadrant.
    Shortfall = 7,
    Afloat = -42,
    /// Seals that have slid and stopped nobody since.
    Debtors = 14,

    // A slide.
    /// Neither seal is a debtor.
    Fresh = 14,
    /// Both are.
    Merges = -17,
    /// It lands in line with a seal.
    Meets = -11,
    MeetsDebtor = -14,
    MeetsDaddy = -6,
    /// It leaves the line of a debtor.
    LeavesDebtor = -15,
    /// Another seal can follow it.
    Followed = -5,
    /// It reaches or crosses a line of the transmitter.
    Crosses = -5,
    /// It lands nearer to the transmitter than the anchor is, or as near.
    LandsNearer = -18,
    LandsLevel = -9,
    MovesAnchor = 19,
    /// It takes a mover from the chain, and lays no link.
    WastesMover = 13,
    /// It lands in line with the next link, or one line further in, or one line outside.
    FeedsFirst = -14,
    FeedsSecond = -13,
    Flanks = -10,
    DaddyArrives = -15,
    DaddyLeaves = 42,
    /// He comes round to the right side of the transmitter; -1 if he leaves it.
    DaddyRounds = -17,
    /// It lands where Daddy needs a blocker.
    StopsDaddy = -35,

    // A drowning.
    Drowns = 55,
    /// The seal is in the way of the next link, or of Daddy's last slide.
    Clears = -20,

    // Novelty: these keep the beam from filling up with one idea. The fit gives `Rivals` 3; hard
    // maps are solved more often with more.
    /// The logarithm of how many better candidates of this layer land on the same cell.
    Rivals = 8,
    /// The logarithm of how many of earlier layers did.
    Forerunners = 4,
}

/// Where features are added up: a score, or the fit's list of them.
pub(super) trait Tally {
    fn add(&mut self, feature: Feature, amount: i32);

    #[inline(always)]
    fn count(&mut self, feature: Feature, holds: bool) {
        self.add(feature, i32::from(holds));
    }
}

impl Tally for i32 {
    #[inline(always)]
    fn add(&mut self, feature: Feature, amount: i32) {
        *self += WEIGHTS[feature as usize] * amount;
    }
}

/// About `4 log2(n + 1)`, read off the exponent and the top bits of a float.
#[inline]
pub(super) fn quarter_octaves(n: i32) -> i32 {
    (((n + 1) as f32).to_bits() >> 21) as i32 - 127 * 4
}
