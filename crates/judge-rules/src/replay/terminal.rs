//! Draws a replay in text: in place on a terminal, and one picture after another elsewhere.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use console::{Style, Term};

use super::{Background, Motion, Piece, Place, Replay, Sprite, Step};

/// A larger board is not drawn, and only its moves are listed.
const MAX_SIDE: usize = 100;
/// The number of frames in one slide.
const FRAMES: usize = 8;

/// Shows the replay on standard output, taking `pace` for a move where it can be animated.
pub fn play(replay: &Replay, pace: Duration) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let (width, height) = replay.size;
    let fits = |(rows, columns): (u16, u16)| {
        height + 2 <= rows.into() && width * cell_width(replay) <= columns.into()
    };
    let terminal = Term::stdout();
    if terminal.features().is_attended() && terminal.size_checked().is_some_and(fits) {
        animate(replay, pace, &mut out)?;
    } else if width.max(height) <= MAX_SIDE {
        print_each_step(replay, &mut out)?;
    } else {
        writeln!(
            out,
            "{width}x{height} is too large to draw in text: use --svg FILE"
        )?;
        (0..replay.steps.len()).try_for_each(|step| writeln!(out, "{}", replay.caption(step)))?;
    }
    if let Some(line) = replay.verdict_line() {
        let style = if replay.is_wrong() {
            Style::new().red()
        } else {
            Style::new().green()
        };
        writeln!(out, "{}", style.bold().apply_to(line))?;
    }
    out.flush()
}

fn print_each_step(replay: &Replay, out: &mut impl Write) -> io::Result<()> {
    let mut pieces = replay.pieces.clone();
    let marks = |shown| {
        if shown == replay.steps.len() {
            &replay.marks[..]
        } else {
            &[]
        }
    };
    writeln!(
        out,
        "{}\n{}",
        replay.opening_caption(),
        draw(replay, &pieces, marks(0))
    )?;
    for (index, step) in replay.steps.iter().enumerate() {
        step.play(&mut pieces);
        writeln!(
            out,
            "{}\n{}",
            replay.caption(index),
            draw(replay, &pieces, marks(index + 1))
        )?;
    }
    Ok(())
}

fn animate(replay: &Replay, pace: Duration, out: &mut impl Write) -> io::Result<()> {
    let lines = replay.size.1 + 1;
    write!(out, "{}", "\n".repeat(lines))?;
    let mut show = |caption: &str, pieces: &[Piece], marks: &[Place], pause| {
        // Back up over the last picture, and clear its caption.
        write!(
            out,
            "\x1b[{lines}F\x1b[K{caption}\n{}",
            draw(replay, pieces, marks)
        )?;
        out.flush().map(|()| thread::sleep(pause))
    };
    let mut pieces = replay.pieces.clone();
    let mut caption = replay.opening_caption();
    show(&caption, &pieces, &[], pace)?;
    for (index, step) in replay.steps.iter().enumerate() {
        caption = replay.caption(index);
        for frame in 1..=FRAMES {
            move_part_way(step, frame, &mut pieces);
            show(&caption, &pieces, &[], pace / (2 * FRAMES as u32))?;
        }
        step.play(&mut pieces);
        show(&caption, &pieces, &[], pace / 2)?;
    }
    show(&caption, &pieces, &replay.marks, Duration::ZERO)
}

/// All pieces travel at one speed, so that none passes through another.
fn move_part_way(step: &Step, frame: usize, pieces: &mut [Piece]) {
    let length = |Motion { from, to, .. }: &Motion| from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
    let travelled = (step.motions.iter().map(length).max().unwrap_or(0) * frame).div_ceil(FRAMES);
    let towards =
        |from: usize, to: usize| to.clamp(from.saturating_sub(travelled), from + travelled);
    for &Motion {
        piece, from, to, ..
    } in &step.motions
    {
        pieces[piece].place = Some((towards(from.0, to.0), towards(from.1, to.1)));
    }
}

fn cell_width(replay: &Replay) -> usize {
    // The tiles are in order.
    match replay.pieces.last().map(|piece| piece.sprite) {
        Some(Sprite::Number { tile, .. }) => 3 + tile.ilog10() as usize,
        _ => 3,
    }
}

/// A marked cell stands in brackets, so that it shows without colour too.
fn draw(replay: &Replay, pieces: &[Piece], marks: &[Place]) -> String {
    let sprites: HashMap<Place, Sprite> = pieces
        .iter()
        .filter_map(|piece| Some((piece.place?, piece.sprite)))
        .collect();
    let marks: HashSet<&Place> = marks.iter().collect();
    let inner = cell_width(replay) - 2;
    let mut picture = String::new();
    for row in 0..replay.size.1 {
        for place in (0..replay.size.0).map(|column| (column, row)) {
            let (symbol, style) = sprites
                .get(&place)
                .map_or_else(|| ground(replay, place), |&sprite| piece(sprite));
            picture += &if marks.contains(&place) {
                paint(231, 160)
                    .bold()
                    .apply_to(format!("[{symbol:>inner$}]"))
                    .to_string()
            } else {
                style.apply_to(format!(" {symbol:>inner$} ")).to_string()
            };
        }
        picture.push('\n');
    }
    picture
}

fn ground(replay: &Replay, place: Place) -> (String, Style) {
    let (symbol, style) = match &replay.background {
        Background::Frame => (".", paint(241, 236)),
        Background::Iceberg { transmitter, .. } if place == *transmitter => {
            ("*", paint(160, 224).bold())
        }
        Background::Iceberg { ice, .. } if ice[place.1 * replay.size.0 + place.0] => {
            ("#", paint(153, 195))
        }
        Background::Iceberg { .. } => (".", paint(32, 25)),
    };
    (symbol.into(), style)
}

fn piece(sprite: Sprite) -> (String, Style) {
    const BY_HOME_ROW: [u8; 4] = [210, 221, 115, 111];
    match sprite {
        Sprite::Number { tile, home_row } => {
            (tile.to_string(), paint(16, BY_HOME_ROW[home_row % 4]))
        }
        Sprite::Block => ("T".into(), paint(16, 221)),
        Sprite::Daddy => ("D".into(), paint(16, 214).bold()),
        Sprite::Seal(name) => (name.into(), paint(231, 60).bold()),
    }
}

fn paint(text: u8, background: u8) -> Style {
    Style::new().color256(text).on_color256(background)
}
