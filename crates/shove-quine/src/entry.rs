//! The entries: pairs of blocks, each block one line.

use puzzle_core::bits::BitRow;
use puzzle_core::text::{quote, InputError, Line};

/// Two blocks of code that solve the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    name: &'static str,
    language: &'static str,
    usage: &'static str,
    /// The largest grids that it shoves, and how that is known.
    limits: &'static str,
    /// The tile's line, then the empty cell's.
    blocks: &'static str,
}

impl Entry {
    /// Rust 1.95, in time linear in the program's size.
    pub const RUST: Entry = Entry {
        name: "rust",
        language: "Rust 1.95",
        usage: "Compile it in its own folder with `rustc -O FILE`. It writes the file `o.`.",
        limits: "Measured: it runs at 65,536x1, at 1x65,536, and at 1,024x1,024, where rustc takes \
                 5.7 GB. Derived: rustc reads no file of 4 GiB, so no square past 3,669x3,669 compiles.",
        blocks: include_str!("../entries/rust.txt"),
    };

    /// The smallest that takes linear time. Its executable reads the source file.
    pub const RUST_SHORT: Entry = Entry {
        name: "rust-short",
        language: "Rust 1.95",
        usage: "Compile it with `rustc -O FILE`, and run it from the same folder. \
                It reads that file, and writes the file `o.`.",
        limits: "Measured: it runs at 65,536x1, at 1x65,536, and at 3,783x3,783, in 4.4 GB. \
                 Derived: rustc reads no file of 4 GiB, so no larger square compiles.",
        blocks: include_str!("../entries/rust-short.txt"),
    };

    /// The smallest in Rust 1.95, for small grids.
    pub const RUST_GOLF: Entry = Entry {
        name: "rust-golf",
        language: "Rust 1.95",
        usage: "Compile it in its own folder with `rustc -O FILE`. It writes `m.` or `7.`.",
        limits:
            "Measured: a random 64x64 takes 24 s, and 124x124 overflows the usual stack of 8 MiB. \
                 Derived: that stack holds about 15,000 cells, so not 65,536x1 either.",
        blocks: include_str!("../entries/rust-golf.txt"),
    };

    /// Like [`Entry::RUST`], for compilers that lack `cfg_select!`.
    pub const RUST_LEGACY: Entry = Entry {
        name: "rust-legacy",
        language: "Rust 1.63",
        usage: Entry::RUST.usage,
        limits: "Measured: it runs at 1x8,192. \
                 Derived: rustc reads no file of 4 GiB, so no square past 3,370x3,370 compiles.",
        blocks: include_str!("../entries/rust-legacy.txt"),
    };

    /// The smallest of all, for small grids.
    pub const PERL: Entry = Entry {
        name: "perl",
        language: "Perl 5",
        usage: "Run it with `perl FILE`. It rewrites that file.",
        limits: "Measured: 48x48 takes 12 s and 3 GB. Derived: both grow with the square of the \
                 number of cells, so 64x64 needs 9 GB, and 65,536x1 is out of reach.",
        blocks: include_str!("../entries/perl.txt"),
    };

    /// The one to post: it alone reaches the statement's largest grid.
    pub const PERL_FULL: Entry = Entry {
        name: "perl-full",
        language: "Perl 5",
        usage: Entry::PERL.usage,
        limits: "Measured: it runs at 65,536x1, at 1x65,536, and at 14,000x14,000, in linear time \
                 and the memory of one row. Derived: 65,536x65,536 is a file of 442 GB, and needs a \
                 disk that holds three copies of it.",
        blocks: include_str!("../entries/perl-full.txt"),
    };

    /// Every entry.
    pub const ALL: &'static [Entry] = &[
        Self::RUST,
        Self::RUST_GOLF,
        Self::RUST_LEGACY,
        Self::PERL,
        Self::RUST_SHORT,
        Self::PERL_FULL,
    ];

    /// The name that `--entry` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The block that stands for a tile.
    pub fn tile(self) -> &'static str {
        self.blocks.lines().next().unwrap_or_default()
    }

    /// The block that stands for an empty cell.
    pub fn empty(self) -> &'static str {
        self.blocks.lines().nth(1).unwrap_or_default()
    }

    /// The score: a block's width times its height.
    pub fn area(self) -> usize {
        self.tile().len()
    }

    /// The blocks, their area, how to run them and their limits, in Markdown.
    pub fn to_post(self) -> String {
        let (language, area) = (self.language, self.area());
        let heading = format!("# {}, {}x1, area {}\n", language, area, area);
        let fenced = |title, block| format!("\n{}:\n\n```\n{}\n```\n", title, block);
        let blocks = fenced("Tile", self.tile()) + &fenced("Empty", self.empty());
        let usage = format!("\nEnd the program with a newline. {}\n", self.usage);
        let reach = match self {
            Entry::PERL_FULL => "Only the disk keeps it from",
            _ => "It does not reach",
        };
        let limits = format!(
            "{} the 65,536x65,536 that the rules ask for. {}",
            reach, self.limits
        );
        format!("{}{}{}\n**Limits.** {}\n", heading, blocks, usage, limits)
    }

    /// The entry whose block starts this line of a program.
    pub(crate) fn recognise(line: &Line) -> Result<Entry, InputError> {
        let starts = |block: &str| line.text.starts_with(block);
        let mut entries = Entry::ALL.iter().copied();
        let entry = entries.find(|entry| starts(entry.tile()) || starts(entry.empty()));
        entry.ok_or_else(|| line.error(format!("{} is no entry's block", quote(line.text))))
    }

    /// The row that this line of a program stands for.
    pub(crate) fn parse(self, line: &Line) -> Result<BitRow, InputError> {
        let (tile, empty) = (self.tile().as_bytes(), self.empty().as_bytes());
        let blocks = line.text.as_bytes().chunks(tile.len());
        let mut row = BitRow::new(blocks.len());
        for (x, block) in blocks.enumerate() {
            if block != tile && block != empty {
                let cause = format!("cell {} is neither of the {} blocks", x + 1, self.name);
                return Err(line.error_at(x * tile.len(), cause));
            }
            row.set(x, block == tile);
        }
        Ok(row)
    }
}
