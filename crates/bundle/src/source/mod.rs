//! Source text as a flat list of tokens, and edits to it.
//!
//! Every pass of the bundler edits text at the places that the parser points to. Printing a syntax
//! tree instead would lose the author's comments and line breaks.

mod edits;
mod lexer;
mod macros;
mod std_names;
mod syntax;
mod tokens;

pub(crate) use self::edits::Edits;
pub(crate) use self::lexer::{Kind, Token, comment_length};
pub(crate) use self::macros::{Definition as MacroDefinition, Macros};
pub(crate) use self::std_names::{PRELUDE, is_in_prelude, is_primitive, is_std_macro};
pub(crate) use self::syntax::Leaf;
pub(crate) use self::tokens::{Source, bytes_of, captures};
