//! How much the parser and the gate take on.

pub const MAX_BYTES: usize = 2 << 20;
pub const MAX_NESTING: usize = 32;
pub const MAX_COMMANDS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Size,
    Nesting,
    Commands,
    /// Expanding the text would cost more than the gate may spend.
    Work,
}
