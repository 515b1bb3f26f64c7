//! Draws a film in text: in place on a terminal, and one picture after another elsewhere.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use console::{Style, Term};

use super::{Film, Look, Motion, Piece, Place, Scenery, Step};

/// Past this, the pictures would bury the moves, and only the moves are listed.
const LONGEST_SIDE: usize = 100;
/// The pictures of one slide.
const FRAMES: usize = 8;

/// Shows the film on standard output, taking `pace` for a move where it can be animated.
pub fn play(film: &Film, pace: Duration) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let (width, height) = film.size;
    let fits = |(rows, columns): (u16, u16)| {
        height + 2 <= rows.into() && width * cell_width(film) <= columns.into()
    };
    let terminal = Term::stdout();
    if terminal.features().is_attended() && terminal.size_checked().is_some_and(fits) {
        animate(film, pace, &mut out)?;
    } else if width.max(height) <= LONGEST_SIDE {
        print_each_step(film, &mut out)?;
    } else {
        writeln!(
            out,
            "{width}x{height} is too large to draw in text: use --svg FILE"
        )?;
        (0..film.steps.len()).try_for_each(|step| writeln!(out, "{}", film.caption(step)))?;
    }
    if let Some(line) = film.closing_line() {
        let style = if film.is_faulty() {
            Style::new().red()
        } else {
            Style::new().green()
        };
        writeln!(out, "{}", style.bold().apply_to(line))?;
    }
    out.flush()
}

fn print_each_step(film: &Film, out: &mut impl Write) -> io::Result<()> {
    let mut pieces = film.pieces.clone();
    let marks = |shown| {
        if shown == film.steps.len() {
            &film.marks[..]
        } else {
            &[]
        }
    };
    writeln!(
        out,
        "{}\n{}",
        film.opening_caption(),
        draw(film, &pieces, marks(0))
    )?;
    for (index, step) in film.steps.iter().enumerate() {
        step.play(&mut pieces);
        writeln!(
            out,
            "{}\n{}",
            film.caption(index),
            draw(film, &pieces, marks(index + 1))
        )?;
    }
    Ok(())
}

fn animate(film: &Film, pace: Duration, out: &mut impl Write) -> io::Result<()> {
    let lines = film.size.1 + 1;
    write!(out, "{}", "\n".repeat(lines))?;
    let mut show = |caption: &str, pieces: &[Piece], marks: &[Place], pause| {
        // Back up over the last picture, and clear its caption.
        write!(
            out,
            "\x1b[{lines}F\x1b[K{caption}\n{}",
            draw(film, pieces, marks)
        )?;
        out.flush().map(|()| thread::sleep(pause))
    };
    let mut pieces = film.pieces.clone();
    let mut caption = film.opening_caption();
    show(&caption, &pieces, &[], pace)?;
    for (index, step) in film.steps.iter().enumerate() {
        caption = film.caption(index);
        for frame in 1..=FRAMES {
            move_part_way(step, frame, &mut pieces);
            show(&caption, &pieces, &[], pace / (2 * FRAMES as u32))?;
        }
        step.play(&mut pieces);
        show(&caption, &pieces, &[], pace / 2)?;
    }
    show(&caption, &pieces, &film.marks, Duration::ZERO)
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

fn cell_width(film: &Film) -> usize {
    // The tiles are in order.
    match film.pieces.last().map(|piece| piece.look) {
        Some(Look::Number { tile, .. }) => 3 + tile.ilog10() as usize,
        _ => 3,
    }
}

/// A marked cell stands in brackets, so that it shows without colour too.
fn draw(film: &Film, pieces: &[Piece], marks: &[Place]) -> String {
    let looks: HashMap<Place, Look> = pieces
        .iter()
        .filter_map(|piece| Some((piece.place?, piece.look)))
        .collect();
    let marks: HashSet<&Place> = marks.iter().collect();
    let inner = cell_width(film) - 2;
    let mut picture = String::new();
    for row in 0..film.size.1 {
        for place in (0..film.size.0).map(|column| (column, row)) {
            let (symbol, style) = looks
                .get(&place)
                .map_or_else(|| ground(film, place), |&look| piece(look));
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

fn ground(film: &Film, place: Place) -> (String, Style) {
    let (symbol, style) = match &film.scenery {
        Scenery::Frame => (".", paint(241, 236)),
        Scenery::Iceberg { transmitter, .. } if place == *transmitter => {
            ("*", paint(160, 224).bold())
        }
        Scenery::Iceberg { ice, .. } if ice[place.1 * film.size.0 + place.0] => {
            ("#", paint(153, 195))
        }
        Scenery::Iceberg { .. } => (".", paint(32, 25)),
    };
    (symbol.into(), style)
}

fn piece(look: Look) -> (String, Style) {
    const BY_HOME_ROW: [u8; 4] = [210, 221, 115, 111];
    match look {
        Look::Number { tile, home_row } => (tile.to_string(), paint(16, BY_HOME_ROW[home_row % 4])),
        Look::Block => ("T".into(), paint(16, 221)),
        Look::Daddy => ("D".into(), paint(16, 214).bold()),
        Look::Seal(name) => (name.into(), paint(231, 60).bold()),
    }
}

fn paint(text: u8, background: u8) -> Style {
    Style::new().color256(text).on_color256(background)
}
