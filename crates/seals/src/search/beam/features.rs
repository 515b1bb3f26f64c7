//! The features of the beam's linear heuristic, with their weights.
//!
//! A candidate's score is the weighted sum of its features, and lower is better: 16 points make it
//! `e` times less likely to lead to an answer. Each column of weights is a [`Profile`].

macro_rules! features {
    ($($(#[$meaning:meta])* $name:ident $weights:expr,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Feature { $($(#[$meaning])* $name,)* }
        const TABLE: &[[i32; 4]] = &[$($weights,)*];
    };
}

features! {
    //              short  open holes  long
    // The chain, in the position before the move.
    /// Links still to lay, up to 12.
    Links           [  27,   18,   10,   17],
    /// Links beyond those.
    FarLinks        [  27,    3,    3,    0],
    /// The next link has a mover in line.
    FirstReady      [ -14,   -8,   -6,   -9],
    /// The link after it has one.
    SecondReady     [ -14,  -12,   -4,   -9],
    /// The third link has one.
    ThirdReady      [ -12,   -8,   -6,   -8],
    /// The lesser of the chain's extents, up to 2.
    Bends           [  11,    9,   11,    7],
    /// Seals that could lay some later link, up to the number of links along their axis.
    Supply          [ -11,   -7,   -4,   -7],
    /// Seals one line from the next link's, where they could stop a mover for it; up to 3.
    Flankers        [  -5,   -5,   -3,   -3],

    // Daddy, in that position.
    /// He is in line for the last slide.
    DaddyReady      [ -73,  -36,  -22,  -46],
    /// The same, with at most two links to lay.
    DaddyReadyLate  [ -15,  -15,    1,   -9],
    /// He needs two slides or more to get in line.
    DaddyAstray     [   9,    7,   19,    6],
    /// One slide would put him in line, and its blocker is there.
    DaddyStopped    [ -11,   -2,   -3,   -7],
    /// How close a seal stands to that blocker's cell, from 0 to 4.
    DaddyStopNear   [  -9,   -6,   -2,   -6],
    /// The lines beside his that hold a seal.
    DaddyFlankers   [  -5,   -1,   -2,   -3],

    // What that position has left to work with.
    /// Pairs of seals that can slide at each other, up to 5.
    OpenPairs       [  -5,  -10,   -5,  -12],
    /// Pairs that touch.
    ClosedPairs     [   4,    7,    6,   10],
    /// The sum of the logarithms of the quadrants' counts.
    Surrounding     [  -9,  -11,   -3,  -22],
    /// Seals short of two in each quadrant.
    Shortfall       [   7,    9,    4,   18],
    /// Seals that have not drowned.
    Alive           [ -42,   -4,  -40, -105],
    /// The seals' mean distance from the transmitter.
    MeanDistance    [   0,    2,    1,    0],
    /// Their maximum distance from it.
    MaxDistance     [   0,    0,    0,   20],
    /// Seals that have slid and stopped nobody since.
    Debtors         [  14,   13,   12,   14],

    // A slide.
    /// Neither seal is a debtor.
    Fresh           [  14,   14,   11,   14],
    /// Both are.
    Merges          [ -17,  -16,  -15,  -17],
    /// It lands in line with a seal.
    Meets           [ -11,  -10,    8,  -11],
    /// It lands in line with a debtor.
    MeetsDebtor     [ -14,  -12,   10,  -14],
    /// It lands in line with Daddy, who is not in line for the last slide.
    MeetsDaddy      [  -6,   -9,    1,   -6],
    /// It leaves the line of a debtor.
    LeavesDebtor    [ -15,  -14,  -14,  -15],
    /// Another seal can follow it.
    Followed        [  -5,   -5,   -7,   -5],
    /// It reaches or crosses a line of the transmitter.
    Crosses         [  -5,   -4,   -3,   -5],
    /// It lands nearer to the transmitter than the anchor is.
    LandsNearer     [ -18,  -16,  -11,  -18],
    /// It lands as near as the anchor is.
    LandsLevel      [  -9,   -6,   -7,   -9],
    /// It moves the anchor.
    MovesAnchor     [  19,   15,   11,   19],
    /// It takes a mover from the chain, and lays no link.
    WastesMover     [  13,    9,   10,   13],
    /// It lands in line with the next link.
    FeedsFirst      [ -14,  -14,   -7,  -14],
    /// It lands one line further in.
    FeedsSecond     [ -13,  -14,   -6,  -13],
    /// It lands one line outside.
    Flanks          [ -10,  -10,   -7,  -10],
    /// Daddy gets in line for the last slide.
    DaddyArrives    [ -15,  -19,   -2,  -15],
    /// He leaves that line.
    DaddyLeaves     [  42,   27,   38,   42],
    /// He comes round to the right side of the transmitter; -1 if he leaves it.
    DaddyRounds     [ -17,  -15,  -23,  -17],
    /// It lands where Daddy needs a blocker.
    StopsDaddy      [ -35,  -25,   -9,  -35],

    // A drowning.
    /// A seal drowns.
    Drowns          [  55,   40,   45,   55],
    /// The seal is in the way of the next link, or of Daddy's last slide.
    Clears          [ -20,   10,   14,  -20],

    // Novelty: these keep the beam from filling up with one idea.
    /// The logarithm of how many better candidates of this layer land on the same cell.
    LayerRepeats    [   8,    8,    5,    8],
    /// The logarithm of how many of earlier layers did.
    EarlierRepeats  [   4,    4,    4,    4],

    // The reachable cells of the position before the move. Only a hole-aware pass looks at these and the next.
    /// The logarithm of their number.
    ReachableSize   [   0,    0,    0,    0],
    /// Seals that have a lane among them.
    InPlay          [   0,    0,   -1,    0],
    /// How far they reach past the transmitter on its nearer side, up to 4, summed over the axes.
    Margin          [   0,    0,   -1,    0],
    /// The slides of Daddy's route through them.
    RouteSlides     [   0,    0,   -4,    0],
    /// Over the route's turns: the distance from the blocker's cell to the nearest seal.
    RouteGaps       [   0,    0,    6,    0],
    /// The turns that have no blocker yet.
    RouteLacks      [   0,    0,    6,    0],

    // A slide, by lanes where the other features go by lines.
    /// It lands where it can slide at another seal.
    Faces           [   0,    0,  -20,    0],
    /// That seal is Daddy.
    FacesDaddy      [   0,    0,   -5,    0],
    /// That seal is a debtor.
    FacesDebtor     [   0,    0,  -25,    0],
    /// It leaves a cell from which it could slide at another, across its way.
    Abandons        [   0,    0,    0,    0],
    /// The logarithm of the length of the reachable lane that it enters.
    Opens           [   0,    0,   -1,    0],
    /// The logarithm of how far it slides, if no other seal is behind it.
    Shrinks         [   0,    0,    0,    0],
    /// It lands nearer to a blocker's cell of the route than any seal is.
    NearsStop       [   0,    0,  -20,    0],
    /// It takes a blocker from the route.
    LeavesStop      [   0,    0,   12,    0],
    /// Daddy takes the route's first slide.
    TakesRoute      [   0,    0,   -1,    0],
}

/// A number for each feature.
pub type Weights = [i32; TABLE.len()];

/// A weight profile: how a pass ranks positions.
#[derive(Clone, Copy)]
pub struct Profile {
    /// The weight of each feature.
    pub weights: Weights,
    /// Whether it recomputes each position's reachable cells, which takes several times as long.
    pub is_hole_aware: bool,
}

/// The column for short answers. It was fitted on `scatter` maps. In every column, `LayerRepeats` was
/// raised above its fitted weight of 2 or 3, because hard maps are then answered more often.
pub(super) const SHORT: usize = 0;
/// For any answer on open ice. It was fitted on `scatter` maps, and `FarLinks` was raised from -5.
pub(super) const OPEN_ICE: usize = 1;
/// For any answer among holes. It was fitted on `riddled` maps.
pub(super) const HOLE_AWARE: usize = 2;
/// For very long answers. It is [`SHORT`] with less weight on progress and more on reserves, and from
/// afar it draws the farthest seal inwards rather than the nearest.
pub(super) const LONG: usize = 3;

impl Profile {
    pub(super) fn of(column: usize) -> Profile {
        Profile {
            weights: std::array::from_fn(|feature| TABLE[feature][column]),
            is_hole_aware: column == HOLE_AWARE,
        }
    }
}

/// Where features are added up: a score, or the fit's list of them.
pub(super) trait Accumulator {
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

impl Accumulator for Score<'_> {
    #[inline(always)]
    fn add(&mut self, feature: Feature, amount: i32) {
        self.points += self.weights[feature as usize] * amount;
    }
}

/// About `4 log2(n + 1)`, read off the exponent and the top bits of a float.
#[inline]
pub(super) fn log2_times_4(n: i32) -> i32 {
    (((n + 1) as f32).to_bits() >> 21) as i32 - 127 * 4
}
