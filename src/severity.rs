//! How grave a finding is, and reading that from a report, whoever wrote it.

use serde::{Deserialize, Serialize};

use crate::i18n::t;

/// The worst first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

impl Severity {
    pub fn label(self) -> String {
        t!(&format!("severity-{self}"))
    }

    /// The severity that a line starts with, as in `- [high] …` or `2. **Low:** …`.
    pub fn of_line(line: &str) -> Option<Severity> {
        let start = line.trim_start_matches(|c: char| !c.is_alphabetic());
        let end = start.find(|c: char| !c.is_alphabetic())?;
        let (word, rest) = start.split_at(end);
        // "High memory use" is a sentence.
        if !rest.trim_start().starts_with([']', ')', ':', '*', '—']) {
            return None;
        }
        match word.to_lowercase().as_str() {
            "critical" | "high" | "심각" | "높음" => Some(Severity::High),
            "medium" | "중간" | "보통" => Some(Severity::Medium),
            "low" | "낮음" => Some(Severity::Low),
            _ => None,
        }
    }

    pub fn worst_in(text: &str) -> Option<Severity> {
        text.lines().filter_map(Severity::of_line).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_severity_is_a_tag_and_not_a_word_in_a_sentence() {
        for (line, severity) in [
            ("- [high] a key", Some(Severity::High)),
            ("2. **Low:** a mode", Some(Severity::Low)),
            ("🟡 (중간) 권한", Some(Severity::Medium)),
            ("High memory use: fine", None),
            ("- the risk is [high]", None),
        ] {
            assert_eq!(Severity::of_line(line), severity, "{line}");
        }
    }
}
