//! Where words go. With `--json` stdout holds one document, and everything else goes to stderr.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::Path;

use console::{Alignment, Style, Term, measure_text_width, pad_str};
use serde_json::{Map, Value, json};

use crate::error::{AtPath, Error, ErrorKind, Result};
use crate::finding::Finding;
use crate::i18n::{Notice, t};
use crate::sensitive::{Detector, rewrite_json};
use crate::sys::env::Environment;
use crate::text;

const SCHEMA: u32 = 1;

/// Whether a command found all well. An `Err` could not do its work at all.
pub type AllWell = Result<bool>;

pub struct Output {
    pub json: bool,
    pub changed: bool,
    columns: Option<usize>,
    findings: Vec<Value>,
    fields: Map<String, Value>,
    /// Why something could not be written to stdout.
    failure: OnceCell<io::Error>,
    /// Masks secrets in all that is printed.
    pub detector: Detector,
}

impl Output {
    pub fn new(env: &Environment, json: bool) -> Output {
        if env.var("NO_COLOR").is_some() {
            console::set_colors_enabled(false);
            console::set_colors_enabled_stderr(false);
        }
        Output {
            json,
            changed: false,
            columns: env.var("COLUMNS").and_then(|columns| columns.parse().ok()),
            findings: Vec::new(),
            fields: Map::new(),
            failure: OnceCell::new(),
            detector: Detector::knowing(env.variables()),
        }
    }

    /// Text from anywhere, made fit for a terminal.
    pub fn safe(&self, text: &str) -> String {
        text::printable(&self.detector.mask(text))
    }

    pub fn paint(&self, style: Style, text: &str) -> String {
        if self.json { style.for_stderr() } else { style }
            .apply_to(self.safe(text))
            .to_string()
    }

    /// Prints a line whose parts are already safe.
    pub fn raw(&self, line: &str) {
        if self.json {
            let _ = writeln!(std::io::stderr(), "{line}");
        } else {
            self.note_write(writeln!(std::io::stdout(), "{line}"));
        }
    }

    /// Takes the result of a write to stdout, and says whether it worked. `finish` reports a failure.
    pub fn note_write(&self, written: io::Result<()>) -> bool {
        match written.and_then(|()| io::stdout().flush()) {
            Ok(()) => return true,
            // A reader that has gone, as after `| head`, is no failure of ours.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            Err(error) => drop(self.failure.set(error)),
        }
        false
    }

    pub fn line(&self, text: &str) {
        self.raw(&self.safe(text));
    }

    pub fn heading(&self, text: &str) {
        self.raw(&self.paint(Style::new().bold(), text));
    }

    /// The terminal's width. A pipe has none, and gets whole lines.
    pub fn width(&self) -> Option<usize> {
        let terminal = if self.json {
            Term::stderr()
        } else {
            Term::stdout()
        };
        let measured = terminal.size_checked().map(|(_, columns)| columns.into());
        self.columns.or(measured).map(|columns| columns.max(20))
    }

    /// Prose after a `lead`, folded to the terminal under itself. Paths are never broken.
    pub fn paragraph(&self, lead: &str, text: &str) {
        let margin = measure_text_width(lead);
        let room = |width: usize| width.saturating_sub(margin).max(10);
        let options = textwrap::Options::new(self.width().map_or(usize::MAX, room))
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let indent = " ".repeat(margin);
        for (index, line) in textwrap::wrap(&self.safe(text), options).iter().enumerate() {
            let start = if index == 0 { lead } else { &indent };
            self.raw(&format!("{start}{line}"));
        }
    }

    /// Rows in columns that line up, with Hangul too. On a terminal the last column is cut to fit.
    pub fn table(&self, rows: impl Iterator<Item = Vec<String>>) {
        let cell = |text: &String| self.safe(&text::one_line(text));
        let mut rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(cell).collect()).collect();
        let last_column = rows.first().map_or(0, |row| row.len() - 1);
        for column in 0..last_column {
            let widths = rows.iter().map(|row| measure_text_width(&row[column]));
            let width = widths.max().unwrap_or(0);
            for row in &mut rows {
                row[column] = pad_str(&row[column], width, Alignment::Left, None).into_owned();
            }
        }
        let width = self.width().unwrap_or(usize::MAX);
        for row in rows {
            self.raw(console::truncate_str(&row.join("  "), width, "…").trim_end());
        }
    }

    /// Adds a field to the JSON document.
    pub fn field(&mut self, name: &str, value: Value) {
        self.fields.insert(name.to_owned(), value);
    }

    /// Adds to a list in the JSON document.
    pub fn extend(&mut self, name: &str, items: impl IntoIterator<Item = Value>) {
        if let Value::Array(list) = self.fields.entry(name).or_insert(json!([])) {
            list.extend(items);
        }
    }

    /// Shows a note, and lists it in the JSON document.
    pub fn note(&mut self, lead: &str, note: String) {
        self.paragraph(lead, &note);
        self.extend("notes", [note.into()]);
    }

    pub fn record(&mut self, host: &str, finding: &Finding) {
        let mut fields = json!({
            "id": finding.id,
            "status": finding.status,
            "subject": finding.subject(),
            "message": finding.notice.message(),
            "remedy": finding.notice.remedy().unwrap_or_default(),
            "evidence": finding.evidence,
            "host": host,
        });
        if let Some(severity) = finding.severity {
            fields["severity"] = json!(severity);
        }
        self.findings.push(fields);
    }

    /// Prints to stderr what is no part of the result.
    pub fn aside(&self, text: &str) {
        let _ = writeln!(std::io::stderr(), "{}", self.safe(text));
    }

    /// For what does not stop the command.
    pub fn warn(&self, notice: &Notice) {
        self.complain(Style::new().yellow(), t!("warning"), notice);
    }

    fn complain(&self, style: Style, label: String, notice: &Notice) {
        let label = style.bold().for_stderr().apply_to(label);
        let mut lines = vec![notice.message()];
        lines.extend(notice.remedy());
        let _ = writeln!(io::stderr(), "{label} {}", self.safe(&lines.join("\n")));
    }

    pub fn error(&mut self, error: &Error) {
        if error.kind == ErrorKind::Cancelled {
            self.aside(&error.to_string());
        } else {
            self.complain(Style::new().red(), t!("error"), &error.notice);
        }
        if let Some(snippet) = &error.snippet {
            let snippet = self.safe(snippet.trim_end());
            let _ = writeln!(std::io::stderr(), "{}\n\n{snippet}", t!("paste-snippet"));
        }
        self.findings.push(json!({
            "id": if error.kind == ErrorKind::Usage { "usage" } else { "refused" },
            "status": "fail",
            "subject": "",
            "message": error.notice.message(),
            "remedy": error.notice.remedy().unwrap_or_default(),
            "evidence": Vec::from_iter(&error.snippet),
        }));
    }

    /// Prints the JSON document, if one is wanted. Says whether all output has been written.
    pub fn finish(mut self) -> bool {
        if self.json {
            let mut document =
                json!({"schema": SCHEMA, "changed": self.changed, "findings": self.findings});
            std::mem::take(&mut self.fields)
                .into_iter()
                .for_each(|(name, value)| document[name] = value);
            // By their text alone: the keys are ours, and `session` is no credential here.
            rewrite_json(&mut document, "", &mut |_, text| {
                Some(self.detector.mask(text).into_owned())
            });
            self.note_write(writeln!(std::io::stdout(), "{document:#}"));
        }
        let written = self
            .failure
            .take()
            .map_or(Ok(()), Err)
            .at(Path::new("stdout"));
        written.inspect_err(|error| self.error(error)).is_ok()
    }
}
