//! A host's own command-line options and the wizard's questions.

pub mod chooser;
pub mod dialog;
pub mod options;
