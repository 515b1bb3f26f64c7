//! The static shapes of an SVG replay. A cell is 100 units wide, and a piece is centred on (0, 0).

use itertools::Itertools;

use super::{Background, Place, Replay, Sprite};
use crate::Direction;

pub(super) const CELL: usize = 100;
pub(super) const RED: &str = "#ff5468";

/// The shapes that pieces and background refer to.
pub(super) fn definitions(replay: &Replay) -> &'static str {
    match replay.background {
        Background::Frame => include_str!("frame.svg"),
        Background::Iceberg { .. } => include_str!("iceberg.svg"),
    }
}

pub(super) fn centre((column, row): Place) -> String {
    format!("{} {}", column * CELL + CELL / 2, row * CELL + CELL / 2)
}

/// `zoom` enlarges what would be too small to see.
pub(super) fn background(replay: &Replay, zoom: f64) -> String {
    let size = format!(
        r#"width="{}" height="{}""#,
        replay.size.0 * CELL,
        replay.size.1 * CELL
    );
    let Background::Iceberg { ice, transmitter } = &replay.background else {
        return format!(r#"<rect {size} fill="url(#slots)"/>"#);
    };
    format!(
        r##"<rect {size} rx="22" fill="#12589a"/><rect {size} fill="url(#waves)"/>
<defs><path id="ice" d="{}"/></defs>
<g stroke-linejoin="round">
<use href="#ice" y="12" fill="#2f86c9" stroke="#2f86c9" stroke-width="34" opacity=".55"/>
<use href="#ice" y="14" fill="#9fd3f0" stroke="#9fd3f0" stroke-width="12"/>
<use href="#ice" fill="#f2faff" stroke="#f2faff" stroke-width="12"/>
<use href="#ice" fill="url(#cells)"/>
</g>
<use href="#transmitter" transform="translate({}) scale({zoom:.2})"/>"##,
        outline(ice, replay.size.0),
        centre(*transmitter),
    )
}

/// A path with one rectangle for each run of ice in a row.
fn outline(ice: &[bool], width: usize) -> String {
    let mut path = String::new();
    for (row, cells) in ice.chunks(width).enumerate() {
        let mut column = 0;
        for (length, &is_ice) in cells.iter().dedup_with_count() {
            if is_ice {
                let (x, y, length) = (column * CELL, row * CELL, length * CELL);
                path += &format!("M{x} {y}h{length}v{CELL}h-{length}z");
            }
            column += length;
        }
    }
    path
}

pub(super) fn piece(sprite: Sprite) -> String {
    const BY_HOME_ROW: [&str; 4] = ["#ff9b85", "#ffd166", "#7bdcb5", "#8ab8ff"];
    let name = |name| format!(r##"<text y="37" font-size="27" fill="#fff">{name}</text>"##);
    match sprite {
        Sprite::Number { tile, home_row } => format!(
            r##"<use href="#tile" fill="{}"/><text y="12" font-size="{}" fill="#15233b">{tile}</text>"##,
            BY_HOME_ROW[home_row % 4],
            [42, 42, 36, 28][tile.ilog10() as usize],
        ),
        Sprite::Block => r##"<use href="#block"/>"##.into(),
        Sprite::Daddy => format!(r##"<use href="#daddy"/>{}"##, name('D')),
        Sprite::Seal(letter) => format!(r##"<use href="#pup"/>{}"##, name(letter)),
    }
}

/// A frame around a cell at fault, with an arrow for the move that was tried there.
pub(super) fn mark(place: Place, direction: Option<Direction>, zoom: f64) -> String {
    let arrow = direction.map_or_else(String::new, |direction| {
        let angle = [-90, 90, 180, 0][direction as usize];
        format!(
            r#"<path d="M-22 0h44m-18-18l18 18-18 18" fill="none" transform="rotate({angle})"/>"#
        )
    });
    format!(
        r#"<g transform="translate({}) scale({zoom:.2})" stroke="{RED}" stroke-width="8" stroke-linecap="round" stroke-linejoin="round"><rect x="-45" y="-45" width="90" height="90" rx="16" fill="{RED}" fill-opacity=".25"/>{arrow}</g>"#,
        centre(place),
    )
}

/// The rings that spread from the transmitter when Daddy reaches it.
pub(super) fn signal(place: Place, zoom: f64) -> String {
    format!(
        r##"<use href="#signal" transform="translate({}) scale({zoom:.2})"/>"##,
        centre(place)
    )
}
