//! Finds secrets and personal data in text. The log, reasons, reports and every guard mask with
//! this code.

mod assignments;
mod detector;
mod hit;
mod known;
mod masking;
mod names;
mod overlaps;
mod personal;
mod scan;
mod stores;
mod tokens;

pub use detector::Detector;
pub use hit::{DataKind, MASK_PREFIX};
pub use names::is_secret_name;

#[cfg(test)]
mod tests;
