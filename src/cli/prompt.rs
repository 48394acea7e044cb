//! Asking a person. Escape and Ctrl-C cancel, and nothing has been changed by then.

use std::io::IsTerminal;

use console::Term;
use dialoguer::theme::ColorfulTheme;
use dialoguer::{Confirm, Input, MultiSelect, Select};

use super::args::Common;
use super::output::Output;
use crate::error::{Error, Result};
use crate::host::Dialog;
use crate::i18n::notice;
use crate::sys::process;
use crate::text::printable;

pub fn is_possible(common: &Common) -> bool {
    !common.yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// A command that writes needs a person, or `--yes`.
pub fn require_mandate(common: &Common) -> Result<()> {
    if common.yes || common.dry_run || is_possible(common) {
        Ok(())
    } else {
        Err(Error::usage(notice!("needs-yes")))
    }
}

pub fn cancelled() -> Error {
    notice!("cancelled").into()
}

fn ask<T>(question: impl FnOnce(&ColorfulTheme) -> dialoguer::Result<Option<T>>) -> Result<T> {
    // Otherwise Ctrl-C would end the process with the cursor hidden.
    let answer = process::without_interrupts(|| {
        let answer = question(&ColorfulTheme::default());
        let _ = Term::stderr().show_cursor();
        answer
    });
    answer.ok().flatten().ok_or_else(cancelled)
}

/// With no `default`, Enter alone is no answer.
pub fn confirm(question: &str, default: Option<bool>) -> Result<bool> {
    ask(|theme| {
        let prompt = Confirm::with_theme(theme).with_prompt(printable(question));
        default
            .into_iter()
            .fold(prompt, Confirm::default)
            .interact_opt()
    })
}

/// Which of the items are ticked in the end. With `repeat`, they stay on the screen.
pub fn tick(question: &str, items: &[(String, bool)], repeat: bool) -> Result<Vec<usize>> {
    ask(|theme| {
        MultiSelect::with_theme(theme)
            .with_prompt(question)
            .items_checked(items.iter().cloned())
            .report(repeat)
            .interact_opt()
    })
}

impl Dialog for Output {
    fn announce(&self, heading: &str, paragraphs: &[String]) {
        self.line(&format!("\n{heading}"));
        paragraphs
            .iter()
            .for_each(|text| self.paragraph("  ", text));
    }

    fn confirm(&self, question: &str) -> Result<bool> {
        confirm(question, Some(true))
    }

    fn choose(&self, question: &str, items: &[String]) -> Result<usize> {
        ask(|theme| {
            Select::with_theme(theme)
                .with_prompt(question)
                .items(items)
                .default(0)
                .interact_opt()
        })
    }

    fn tick(&self, question: &str, items: &[(String, bool)]) -> Result<Vec<usize>> {
        let ticked = tick(question, items, true)?;
        if ticked.is_empty() {
            Err(cancelled())
        } else {
            Ok(ticked)
        }
    }

    fn word(
        &self,
        question: &str,
        default: &str,
        validate: &dyn Fn(&str) -> Result<()>,
    ) -> Result<String> {
        let validate =
            |answer: &String| validate(answer).map_err(|error| printable(&error.to_string()));
        ask(|theme| {
            let prompt = Input::with_theme(theme)
                .with_prompt(question)
                .default(default.to_owned());
            prompt.validate_with(validate).interact_text().map(Some)
        })
    }
}
