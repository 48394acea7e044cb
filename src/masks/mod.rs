//! Masks that can be put back: the model works with a mask, and its tools get the value.

mod conceal;
mod mask;
mod quoting;
mod restore;
mod shell_context;
mod vault;
mod vaults;

pub use conceal::{Concealer, Finder};
pub use mask::{find, is_in, strings_in};
pub use quoting::Language;
pub use restore::{Restorer, Unquotable};
pub use vault::{GivenCall, Secret, Vault};
pub use vaults::Vaults;

#[cfg(test)]
mod tests;
