//! Reading the auditor's answer.

use crate::error::Result;
use crate::i18n::notice;

const SILENT: &str = "[SILENT]";

/// The report, or `None` if the auditor found nothing. No answer at all is a failure, not silence.
pub fn interpret(reply: &str) -> Result<Option<String>> {
    // Text outside the requested tags is kept: it may be the finding.
    let text = reply
        .replace("<iris-report>", "")
        .replace("</iris-report>", "");
    match text.trim() {
        "" => Err(notice!("audit-empty").into()),
        SILENT => Ok(None),
        report => Ok(Some(report.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bare_token_is_silent() {
        for silent in [
            "[SILENT]",
            " [SILENT]\r\n",
            "<iris-report>\n[SILENT]\n</iris-report>",
        ] {
            assert_eq!(interpret(silent).unwrap(), None);
        }
        for report in [
            "[SILENT] but a key leaked",
            "A key leaked.\n[SILENT]",
            "SILENT",
            "[silent]",
            "NO_REPLY",
        ] {
            assert_eq!(interpret(report).unwrap().as_deref(), Some(report));
        }
        assert!(interpret(" \n").is_err());
    }
}
