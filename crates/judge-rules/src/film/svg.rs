//! Draws a film as one SVG file. It moves by SMIL, with no script, so it plays in an `<img>` too.

use std::time::Duration;

use itertools::Itertools;
use quick_xml::escape::escape;

use super::art::{self, CELL, RED};
use super::clock::{Clock, OPACITY, SCALE, TRANSLATE};
use super::{Film, Motion, Piece, Scenery};
use crate::Grade;

/// In pixels, as are the sizes below.
const MARGIN: f64 = 24.0;
const HEADER: f64 = 56.0;
const LINE: f64 = 20.0;
const LETTER: f64 = 8.5;
const SMALLEST_PIECE: f64 = 16.0;

/// The parts of a step at which a slide ends, and a sinking.
const ARRIVED: f64 = 0.6;
const SUNK: f64 = 0.98;

/// The animation, at `pace` a move. A right answer plays in a loop, and a wrong one stays on its fault.
pub fn draw(film: &Film, title: &str, pace: Duration) -> String {
    let clock = Clock::new(film, pace);
    let (columns, rows) = (film.size.0 as f64, film.size.1 as f64);
    let cell = (840.0 / columns)
        .min(600.0 / rows)
        .min(if columns.max(rows) <= 4.0 { 84.0 } else { 56.0 });
    let inner = (cell * columns).max(336.0);
    let left = MARGIN + (inner - cell * columns) / 2.0;
    let bar = HEADER + cell * rows + 18.0;
    let closing = wrap(
        &film.closing_line().unwrap_or_default(),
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
        definitions = art::definitions(film),
        right = MARGIN + inner,
        captions = captions(film, &clock),
        scale = cell / CELL as f64,
        board = board(film, &clock, (SMALLEST_PIECE / cell).max(1.0)),
        footer = footer(film, &clock, inner, &closing),
    )
}

fn captions(film: &Film, clock: &Clock) -> String {
    let steps = film.steps.len();
    let until = |next: usize| (next < steps).then_some(next as f64);
    let opening = format!(
        "<text>{}{}</text>",
        film.opening_caption(),
        clock.shown(None, until(0))
    );
    let moves = (0..steps).map(|step| {
        let shown = clock.shown(Some(step as f64), until(step + 1));
        format!(
            r#"<text opacity="0">{}{shown}</text>"#,
            escape(film.caption(step))
        )
    });
    [opening].into_iter().chain(moves).join("\n")
}

fn board(film: &Film, clock: &Clock, zoom: f64) -> String {
    let mut tracks = vec![Vec::new(); film.pieces.len()];
    for (index, step) in film.steps.iter().enumerate() {
        step.motions
            .iter()
            .for_each(|&motion| tracks[motion.piece].push((index as f64, motion)));
    }
    let on_ice = matches!(film.scenery, Scenery::Iceberg { .. });
    let piece_zoom = if on_ice { zoom } else { 1.0 };
    let mut layers = vec![art::scenery(film, zoom)];
    if on_ice {
        layers.extend(
            tracks
                .iter()
                .flatten()
                .map(|&(time, motion)| wake(motion, time, clock, zoom)),
        );
    }
    layers.extend(
        film.pieces
            .iter()
            .zip(&tracks)
            .filter_map(|(&still, track)| piece(still, track, clock, piece_zoom)),
    );
    if let Scenery::Iceberg { transmitter, .. } = film.scenery
        && film.grade.as_ref().is_some_and(Grade::is_accepted)
    {
        layers.push(format!(
            "<g opacity=\"0\">{}{}</g>",
            clock.shown_at_end(),
            art::signal(transmitter, zoom)
        ));
    }
    if !film.marks.is_empty() {
        let mut direction = film.bad_direction;
        let marks = film
            .marks
            .iter()
            .map(|&place| art::mark(place, direction.take(), piece_zoom))
            .join("\n");
        layers.push(format!(
            r#"<g class="fault" opacity="0">{}{marks}</g>"#,
            clock.shown_at_end()
        ));
    }
    layers.join("\n")
}

fn piece(piece: Piece, track: &[(f64, Motion)], clock: &Clock, zoom: f64) -> Option<String> {
    let slides = track.iter().flat_map(|&(time, motion)| {
        [
            (time, art::centre(motion.from)),
            (time + ARRIVED, art::centre(motion.to)),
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
                clock.glide(SCALE, from_to(zoom, zoom / 4.0))
                    + &clock.glide(OPACITY, from_to(1.0, 0.0))
            });
    Some(format!(
        r#"<g transform="translate({})">{}<g transform="scale({zoom:.2})">{sinking}{}</g></g>"#,
        art::centre(piece.place?),
        clock.glide(TRANSLATE, slides),
        art::piece(piece.look),
    ))
}

/// The track that a slide leaves on the ice, and the ring on the water where it ends there.
fn wake(motion: Motion, time: f64, clock: &Clock, zoom: f64) -> String {
    let (from, to) = (art::centre(motion.from), art::centre(motion.to));
    let fade = |start: f64| {
        clock.glide(
            OPACITY,
            [(start, "0"), (start + 0.1, "1"), (time + 1.5, "0")],
        )
    };
    let growth = clock.glide(
        r#"animate attributeName="stroke-dashoffset""#,
        [(time, "1"), (time + ARRIVED, "0")],
    );
    let mut wake = format!(
        r##"<path d="M{from}L{to}" pathLength="1" stroke-dasharray="1 2" stroke="#8ecbf2" stroke-width="{:.0}" stroke-linecap="round" opacity="0">{growth}{}</path>"##,
        22.0 * zoom,
        fade(time),
    );
    if motion.sinks {
        let spread = clock.glide(
            r#"animate attributeName="r""#,
            [(time + ARRIVED, "14"), (time + 1.5, "48")],
        );
        wake += &format!(
            r##"<circle transform="translate({to}) scale({zoom:.2})" fill="none" stroke="#d5efff" stroke-width="6" opacity="0">{spread}{}</circle>"##,
            fade(time + ARRIVED),
        );
    }
    wake
}

/// The progress bar, and under it the verdict.
fn footer(film: &Film, clock: &Clock, width: f64, closing: &[String]) -> String {
    let colour = if film.is_faulty() { RED } else { "#7bdcb5" };
    let full = format!("{width:.0}");
    let growth = clock.animation(
        r#"animate attributeName="width""#,
        "",
        [(0.0, "0"), (clock.end, &full)],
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
        clock.shown_at_end(),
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
