//! Draws a replay as one SVG file. It moves by SMIL, with no script, so it plays in an `<img>` too.

use std::time::Duration;

use itertools::Itertools;
use quick_xml::escape::escape;

use super::shapes::{self, CELL, RED};
use super::timeline::{OPACITY, SCALE, TRANSLATE, Timeline};
use super::{Background, Motion, Piece, Replay};
use crate::Judgement;

/// In pixels, as are the sizes below.
const MARGIN: f64 = 24.0;
const HEADER: f64 = 56.0;
const LINE: f64 = 20.0;
const LETTER: f64 = 8.5;
const MIN_PIECE: f64 = 16.0;

/// The fractions of a step at which a slide ends and at which a seal has sunk.
const ARRIVED: f64 = 0.6;
const SUNK: f64 = 0.98;

/// The animation, at `pace` a move. A right answer plays in a loop, and a wrong one stays on its fault.
pub fn draw(replay: &Replay, title: &str, pace: Duration) -> String {
    let timeline = Timeline::new(replay, pace);
    let (columns, rows) = (replay.size.0 as f64, replay.size.1 as f64);
    let cell = (840.0 / columns)
        .min(600.0 / rows)
        .min(if columns.max(rows) <= 4.0 { 84.0 } else { 56.0 });
    let inner = (cell * columns).max(336.0);
    let left = MARGIN + (inner - cell * columns) / 2.0;
    let bar = HEADER + cell * rows + 18.0;
    let closing = wrap(
        &replay.verdict_line().unwrap_or_default(),
        (inner / LETTER) as usize,
    );
    let (width, height) = (
        inner + 2.0 * MARGIN,
        bar + MARGIN + LINE * closing.len() as f64,
    );
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">
<title>{title}</title>
{definitions}<rect width="100%" height="100%" rx="18" fill="#0e1a2f"/>
<text x="{MARGIN}" y="35" font-size="16" font-weight="bold" fill="#f2faff">{title}</text>
<g transform="translate({right:.1} 35)" text-anchor="end" fill="#9db2d0">
{captions}
</g>
<g transform="translate({left:.1} {HEADER}) scale({scale:.6})" text-anchor="middle" font-family="system-ui, 'DejaVu Sans', sans-serif" font-weight="bold">
{board}
</g>
<g transform="translate({MARGIN} {bar:.1})">
{footer}
</g>
</svg>
"##,
        title = escape(title),
        definitions = shapes::definitions(replay),
        right = MARGIN + inner,
        captions = captions(replay, &timeline),
        scale = cell / CELL as f64,
        board = board(replay, &timeline, (MIN_PIECE / cell).max(1.0)),
        footer = footer(replay, &timeline, inner, &closing),
    )
}

fn captions(replay: &Replay, timeline: &Timeline) -> String {
    let steps = replay.steps.len();
    let until = |next: usize| (next < steps).then_some(next as f64);
    let opening = format!(
        "<text>{}{}</text>",
        replay.opening_caption(),
        timeline.shown(None, until(0))
    );
    let moves = (0..steps).map(|step| {
        let shown = timeline.shown(Some(step as f64), until(step + 1));
        format!(
            r#"<text opacity="0">{}{shown}</text>"#,
            escape(replay.caption(step))
        )
    });
    [opening].into_iter().chain(moves).join("\n")
}

fn board(replay: &Replay, timeline: &Timeline, zoom: f64) -> String {
    let mut tracks = vec![Vec::new(); replay.pieces.len()];
    for (index, step) in replay.steps.iter().enumerate() {
        step.motions
            .iter()
            .for_each(|&motion| tracks[motion.piece].push((index as f64, motion)));
    }
    let on_ice = matches!(replay.background, Background::Iceberg { .. });
    let piece_zoom = if on_ice { zoom } else { 1.0 };
    let mut layers = vec![shapes::background(replay, zoom)];
    if on_ice {
        layers.extend(
            tracks
                .iter()
                .flatten()
                .map(|&(time, motion)| trail(motion, time, timeline, zoom)),
        );
    }
    layers.extend(
        replay
            .pieces
            .iter()
            .zip(&tracks)
            .filter_map(|(&start, track)| piece(start, track, timeline, piece_zoom)),
    );
    if let Background::Iceberg { transmitter, .. } = replay.background
        && replay
            .judgement
            .as_ref()
            .is_some_and(Judgement::is_accepted)
    {
        layers.push(format!(
            "<g opacity=\"0\">{}{}</g>",
            timeline.shown_at_end(),
            shapes::signal(transmitter, zoom)
        ));
    }
    if !replay.marks.is_empty() {
        let mut direction = replay.bad_direction;
        let marks = replay
            .marks
            .iter()
            .map(|&place| shapes::mark(place, direction.take(), piece_zoom))
            .join("\n");
        layers.push(format!(
            r#"<g class="fault" opacity="0">{}{marks}</g>"#,
            timeline.shown_at_end()
        ));
    }
    layers.join("\n")
}

fn piece(piece: Piece, track: &[(f64, Motion)], timeline: &Timeline, zoom: f64) -> Option<String> {
    let slides = track.iter().flat_map(|&(time, motion)| {
        [
            (time, shapes::centre(motion.from)),
            (time + ARRIVED, shapes::centre(motion.to)),
        ]
    });
    let sinking =
        track
            .last()
            .filter(|(_, motion)| motion.sinks)
            .map_or_else(String::new, |&(time, _)| {
                let from_to = |from: f64, to: f64| {
                    [
                        (time + ARRIVED, format!("{from:.2}")),
                        (time + SUNK, format!("{to:.2}")),
                    ]
                };
                timeline.ease(SCALE, from_to(zoom, zoom / 4.0))
                    + &timeline.ease(OPACITY, from_to(1.0, 0.0))
            });
    Some(format!(
        r#"<g transform="translate({})">{}<g transform="scale({zoom:.2})">{sinking}{}</g></g>"#,
        shapes::centre(piece.place?),
        timeline.ease(TRANSLATE, slides),
        shapes::piece(piece.sprite),
    ))
}

/// The track that a slide leaves on the ice, and the ring on the water if it ends in the sea.
fn trail(motion: Motion, time: f64, timeline: &Timeline, zoom: f64) -> String {
    let (from, to) = (shapes::centre(motion.from), shapes::centre(motion.to));
    let fade = |start: f64| {
        timeline.ease(
            OPACITY,
            [(start, "0"), (start + 0.1, "1"), (time + 1.5, "0")],
        )
    };
    let growth = timeline.ease(
        r#"animate attributeName="stroke-dashoffset""#,
        [(time, "1"), (time + ARRIVED, "0")],
    );
    let mut trail = format!(
        r##"<path d="M{from}L{to}" pathLength="1" stroke-dasharray="1 2" stroke="#8ecbf2" stroke-width="{:.0}" stroke-linecap="round" opacity="0">{growth}{}</path>"##,
        22.0 * zoom,
        fade(time),
    );
    if motion.sinks {
        let spread = timeline.ease(
            r#"animate attributeName="r""#,
            [(time + ARRIVED, "14"), (time + 1.5, "48")],
        );
        trail += &format!(
            r##"<circle transform="translate({to}) scale({zoom:.2})" fill="none" stroke="#d5efff" stroke-width="6" opacity="0">{spread}{}</circle>"##,
            fade(time + ARRIVED),
        );
    }
    trail
}

/// The progress bar, and under it the verdict.
fn footer(replay: &Replay, timeline: &Timeline, width: f64, closing: &[String]) -> String {
    let colour = if replay.is_wrong() { RED } else { "#7bdcb5" };
    let full = format!("{width:.0}");
    let growth = timeline.animation(
        r#"animate attributeName="width""#,
        "",
        [(0.0, "0"), (timeline.end, &full)],
    );
    let lines = (1..).zip(closing).map(|(number, line)| {
        format!(
            r#"<text y="{}">{}</text>"#,
            8.0 + LINE * f64::from(number),
            escape(line)
        )
    });
    format!(
        r##"<rect width="{full}" height="4" rx="2" fill="#1b2c49"/><rect height="4" rx="2" fill="{colour}">{growth}</rect>
<g fill="{colour}" opacity="0">{}{}</g>"##,
        timeline.shown_at_end(),
        lines.format(""),
    )
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let words = text
        .split_whitespace()
        .map(|word| word.chars().collect_vec());
    for word in words.flat_map(|word| word.chunks(width).map(String::from_iter).collect_vec()) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}
