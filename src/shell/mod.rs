//! Shell text to commands, in linear time and bounded depth.

pub mod ast;
mod compound;
mod escapes;
mod limits;
mod parser;
mod redirect;
mod word;

pub use escapes::{RESERVED, STAND_IN, decode_escapes};
pub use limits::{Limit, MAX_BYTES, MAX_COMMANDS, MAX_NESTING};
pub use parser::parse;

#[cfg(test)]
mod tests;
