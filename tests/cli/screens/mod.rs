//! Whole outputs, compared with `snapshots/`.
//!
//! After a change that is meant, run `INSTA_UPDATE=always cargo test --test cli screens` and read
//! the diff.

mod commands;
mod doctor_claude;
mod doctor_hermes;
mod manual;
mod plans;
mod replies;
mod wizard;
mod written;

use crate::home::Home;
use crate::transcript::Transcript;

/// What the doctor says of an installation after `damage`, and what it then mends.
fn diagnosis(host: &str, damage: impl FnOnce(&Home)) -> Transcript {
    let mut transcript = Transcript::installed(host);
    damage(&transcript.home);
    transcript.run_in_both_languages("doctor");
    transcript.run("doctor --fix --yes");
    transcript
}
