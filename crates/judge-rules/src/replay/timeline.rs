//! The timing of an SVG replay, as SMIL elements.

use std::time::Duration;

use itertools::Itertools;

use super::Replay;

pub(super) const TRANSLATE: &str = r#"animateTransform attributeName="transform" type="translate""#;
pub(super) const SCALE: &str = r#"animateTransform attributeName="transform" type="scale""#;
pub(super) const OPACITY: &str = r#"animate attributeName="opacity""#;

/// Turns times, counted in steps from the first move, into animations that share one loop.
pub(super) struct Timeline {
    /// The pause before the first move, and the length of the whole loop, in steps.
    opening: f64,
    length: f64,
    /// When the verdict appears.
    pub(super) end: f64,
    timing: String,
}

impl Timeline {
    pub(super) fn new(replay: &Replay, pace: Duration) -> Self {
        let pace = pace.as_secs_f64().max(0.01);
        let (opening, closing) = (1.0 / pace, (3.0 / pace).max(1.0));
        let end = replay.steps.len() as f64;
        let length = opening + end + closing;
        let repeat = if replay.is_wrong() {
            r#"fill="freeze""#
        } else {
            r#"repeatCount="indefinite""#
        };
        Self {
            opening,
            length,
            end,
            timing: format!(r#"dur="{:.2}s" {repeat}"#, length * pace),
        }
    }

    /// An attribute that eases from each key's value to the next, and holds the first and the last.
    pub(super) fn ease<V: ToString>(
        &self,
        what: &str,
        keys: impl IntoIterator<Item = (f64, V)>,
    ) -> String {
        let keys = keys.into_iter().collect_vec();
        let splines = std::iter::repeat_n(".4 0 .3 1", keys.len() + 1).join(";");
        self.animation(
            what,
            &format!(r#" calcMode="spline" keySplines="{splines}""#),
            keys,
        )
    }

    /// Makes an element visible from one time until another. `None` is the loop's start or end.
    pub(super) fn shown(&self, from: Option<f64>, until: Option<f64>) -> String {
        let start = (-self.opening, u8::from(from.is_none()));
        let changes = [from.map(|time| (time, 1)), until.map(|time| (time, 0))];
        self.animation(
            OPACITY,
            r#" calcMode="discrete""#,
            [start].into_iter().chain(changes.into_iter().flatten()),
        )
    }

    pub(super) fn shown_at_end(&self) -> String {
        self.shown(Some(self.end), None)
    }

    pub(super) fn animation<V: ToString>(
        &self,
        what: &str,
        mode: &str,
        keys: impl IntoIterator<Item = (f64, V)>,
    ) -> String {
        let key = |(time, value): (f64, V)| {
            (
                format!("{:.5}", (self.opening + time) / self.length),
                value.to_string(),
            )
        };
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().map(key).unzip();
        let (Some(first), Some(last)) = (values.first(), values.last()) else {
            return String::new();
        };
        let (times, values, timing) = (times.join(";"), values.join(";"), &self.timing);
        format!(
            r#"<{what} keyTimes="0;{times};1" values="{first};{values};{last}"{mode} {timing}/>"#
        )
    }
}
