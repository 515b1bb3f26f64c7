//! Debts, a dominance rule: a seal slides only if it will go on to stop another.
//!
//! A small seal that slides when it could have drowned becomes a *debtor*, until it stops another
//! seal.
//!
//! ```text
//! a # # b      # # a b      # # a b
//! # # * #      # # * #      # # D #
//! # # D #      # # D #      # # # #
//!    a,R: a is a debtor   D,U: a has paid
//! ```
//!
//! In the chosen answer every debt is paid: otherwise the seal could drown instead of sliding and
//! skip its later moves, no other move would change, and the answer would be no longer and have
//! fewer slides. So a debtor never drowns, and since a move has one blocker, there are never more
//! debtors than moves left.

use crate::position::{Position, SealSet, Slide};

#[derive(Clone, Copy, Default)]
pub(super) struct Debts {
    pub(super) debtors: SealSet,
    /// How many they are.
    pub(super) count: i32,
}

impl Debts {
    /// The debts once `slide` is made in `position`.
    #[inline]
    pub(super) fn after(self, slide: &Slide, position: &Position) -> Debts {
        let incurred = slide.seal.as_set() - (position.boxed_in() | SealSet::DADDY | self.debtors);
        let paid = slide.blocker.as_set() & self.debtors;
        Debts {
            debtors: self.debtors ^ incurred ^ paid,
            count: self.count + i32::from(!incurred.is_empty()) - i32::from(!paid.is_empty()),
        }
    }
}
