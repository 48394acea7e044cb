//! Asking a person. Escape and Ctrl-C cancel, and nothing has been changed by then.

use std::io::IsTerminal;
use std::time::Duration;

use console::{Key, Term, measure_text_width};
use dialoguer::theme::{ColorfulTheme, Theme};
use dialoguer::{Input, MultiSelect, Select};
use nix::sys::termios;

use super::args::Common;
use super::output::Output;
use crate::error::{Error, ErrorKind, Result};
use crate::host::Dialog;
use crate::i18n::{notice, t};
use crate::sys::process;
use crate::text::printable;

pub fn is_possible(common: &Common) -> bool {
    !common.yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// A command that writes needs a person, or `--yes`.
pub fn require_yes(common: &Common) -> Result<()> {
    if common.yes || common.dry_run || is_possible(common) {
        Ok(())
    } else {
        Err(Error::usage(notice!("needs-yes")))
    }
}

pub fn cancelled() -> Error {
    Error::from(notice!("cancelled")).of_kind(ErrorKind::Cancelled)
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

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    Diff,
}

/// With no `default`, Enter alone is no answer.
pub fn confirm(question: &str, default: Option<bool>) -> Result<bool> {
    let default = default.map(|is_yes| if is_yes { Answer::Yes } else { Answer::No });
    Ok(ask(|theme| one_key(theme, question, default, false))? == Answer::Yes)
}

/// The same with yes as the default, and a key for looking closer first.
pub fn confirm_or_look(question: &str, show_diff: &dyn Fn()) -> Result<bool> {
    loop {
        match ask(|theme| one_key(theme, question, Some(Answer::Yes), true))? {
            Answer::Diff => show_diff(),
            answer => return Ok(answer == Answer::Yes),
        }
    }
}

/// dialoguer's own question knows no third answer, nor what those keys type in Korean.
fn one_key(
    theme: &ColorfulTheme,
    question: &str,
    default: Option<Answer>,
    has_diff: bool,
) -> dialoguer::Result<Option<Answer>> {
    let terminal = Term::stderr();
    let question = printable(question);
    let mut keys = t!(match (default, has_diff) {
        (_, true) => "keys-yes-no-diff",
        (Some(Answer::Yes), _) => "keys-yes-no",
        _ => "keys-no-default",
    });
    loop {
        let hint = theme.hint_style.apply_to(&keys);
        let line = format!(
            "{} {} {hint} ",
            theme.prompt_prefix,
            theme.prompt_style.apply_to(&question)
        );
        terminal.write_str(&line)?;
        let key = terminal.read_key()?;
        let rows_above =
            measure_text_width(&line).saturating_sub(1) / usize::from(terminal.size().1).max(1);
        terminal.clear_line()?;
        terminal.clear_last_lines(rows_above)?;
        if matches!(key, Key::Char(_)) {
            // An Enter that follows, by habit or from an input method, must not answer the next question.
            std::thread::sleep(Duration::from_millis(500));
            let _ = termios::tcflush(std::io::stdin(), termios::FlushArg::TCIFLUSH);
        }
        let answer = match key {
            Key::Char('y' | 'Y' | 'ㅛ' | '예' | '네') => Some(Answer::Yes),
            Key::Char('n' | 'N' | 'ㅜ') => Some(Answer::No),
            Key::Char('d' | 'D' | 'ㅇ') if has_diff => return Ok(Some(Answer::Diff)),
            Key::Escape | Key::Char('q') => return Ok(None),
            Key::Enter => default,
            _ => None,
        };
        if let Some(answer) = answer {
            let word = t!(if answer == Answer::Yes {
                "answer-yes"
            } else {
                "answer-no"
            });
            let mut line = String::new();
            let _ = theme.format_input_prompt_selection(&mut line, &question, &word);
            terminal.write_line(&line)?;
            return Ok(Some(answer));
        }
        if !has_diff {
            keys = t!("keys-again");
        }
    }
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
