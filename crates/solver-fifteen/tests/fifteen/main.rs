//! The solver against the judge's plain rules and known shortest lengths, and as a command.

mod answers;
mod command;
mod eight;
mod exact;
