//! The table of features: the inputs of the network. `weights.txt` has a line for each, in this order.

/// The number of features.
pub const FEATURES: usize = Feature::Drowns as usize + 1;

#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// A constant.
    Bias,

    // The best chain, in the position before the move.
    /// The links still to lay, up to 12.
    Links,
    /// The logarithm of the links still to lay.
    LogLinks,
    /// The next link has a mover in line.
    FirstReady,
    /// The link after it has one.
    SecondReady,
    /// The third link has one.
    ThirdReady,
    /// The smaller of the chain's width and height, up to 2.
    Bends,
    /// The seals that could lay some later link, up to the number of links along their axis.
    Supply,
    /// The seals one line from the next link's, where they could stop a mover for it; up to 3.
    Flankers,

    // Daddy, in that position.
    /// He is in line for the last slide.
    DaddyReady,
    /// One slide would put him in line, and this is how close a seal is to stopping it, from 0 to 4.
    DaddyStopNear,

    // What that position has left to work with.
    /// The slides that land in line with a seal, up to 8.
    MeetingSlides,
    /// The sum of the logarithms of the quadrants' counts.
    Surrounding,
    /// The seals that have drowned.
    Drowned,
    /// The seals that have slid and have stopped nobody since.
    Debtors,

    // A slide.
    /// The mover is a debtor or Daddy.
    MoverOwes,
    /// The blocker is a debtor.
    BlockerOwes,
    /// It lands in line with a seal.
    Meets,
    /// It lands in line with a debtor.
    MeetsDebtor,
    /// It lands in line with Daddy.
    MeetsDaddy,
    /// It leaves the line of a debtor.
    LeavesDebtor,
    /// Another seal can follow it.
    Followed,
    /// The logarithm of its length.
    Length,
    /// Daddy slides.
    DaddyMoves,
    /// The change in his rook distance.
    DaddyChange,
    /// It lands nearer to the transmitter than the anchor is.
    LandsNearer,
    /// It lands as near as the anchor is.
    LandsLevel,
    /// It moves the anchor.
    MovesAnchor,
    /// It takes a mover from the chain, and lays no link.
    WastesMover,
    /// It lands in line with the next link.
    FeedsFirst,
    /// It lands one line further in.
    FeedsSecond,
    /// It lands one line outside.
    Flanks,
    /// It lands where Daddy needs a blocker.
    StopsDaddy,

    // A drowning.
    /// A seal drowns.
    Drowns,
}

/// Where features are added up: the network's hidden layer, or the trainer's list of them.
pub(crate) trait Accumulator: Copy {
    fn add_input(&mut self, input: usize, amount: i32);
}

impl Feature {
    #[inline(always)]
    pub(super) fn add(self, sum: &mut impl Accumulator, amount: impl Into<i32>) {
        sum.add_input(self as usize, amount.into());
    }
}
