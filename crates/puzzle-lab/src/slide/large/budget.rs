//! The limits of one pass over a large board.

/// A function that returns `None` has reached one of these limits.
pub struct Budget<'a> {
    /// Only an answer of fewer moves is of use.
    pub to_beat: usize,
    /// Is told of work as it is done, and says whether to stop.
    pub report: &'a mut dyn FnMut(u64) -> bool,
}

impl Budget<'_> {
    pub fn spend(&mut self, work: usize) -> Option<()> {
        (!(self.report)(work as u64)).then_some(())
    }

    /// Gives up unless an answer of this length would be of use.
    pub fn allow(&self, length: usize) -> Option<()> {
        (length < self.to_beat).then_some(())
    }
}
