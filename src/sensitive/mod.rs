//! Finds secrets and personal data in text. The log, reasons, reports and every guard mask with
//! this code.

mod assignments;
mod detector;
mod hit;
mod masking;
mod names;
mod personal;
mod scan;
mod tokens;

pub use detector::Detector;
pub use hit::{DataKind, MASK_PREFIX};
pub use names::is_secret_name;

#[cfg(test)]
mod tests;
