//! What the doctor finds, as data.

use serde::Serialize;

use crate::i18n::{self, Notice, notice};

/// A thing that the doctor checks. Its words are the message `check-<id>`: the value says that all is well, and
/// `.about` and `.fix` make up `doctor --explain` and the troubleshooting page.
#[derive(Debug, PartialEq)]
pub struct Check {
    pub id: &'static str,
    pub repair: Repair,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repair {
    /// `doctor --fix` does it.
    Safe,
    /// `doctor --fix` does it, given consent.
    WithConsent,
    /// It needs a person's judgement.
    Manual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Fail,
    Warn,
    /// Could not be checked.
    Unknown,
    Skipped,
    Ok,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub id: &'static str,
    pub status: Status,
    /// The profile or scope that it is about; empty for what they all share.
    pub site: String,
    /// The hook or file within that.
    pub item: String,
    pub notice: Notice,
    pub evidence: Vec<String>,
    pub repair: Repair,
}

impl Check {
    pub const fn new(id: &'static str, repair: Repair) -> Check {
        Check { id, repair }
    }

    pub fn text(&self, attribute: &str) -> String {
        i18n::lookup(&format!("check-{}", self.id), Some(attribute), &[]).unwrap_or_default()
    }

    pub fn finding(&self, status: Status, site: &str, notice: Notice) -> Finding {
        Finding {
            id: self.id,
            status,
            site: site.into(),
            item: String::new(),
            notice,
            evidence: Vec::new(),
            repair: self.repair,
        }
    }

    pub fn ok(&self, site: &str) -> Finding {
        self.finding(Status::Ok, site, notice!(format!("check-{}", self.id)))
    }

    pub fn fail(&self, site: &str, notice: Notice) -> Finding {
        self.finding(Status::Fail, site, notice)
    }

    pub fn warn(&self, site: &str, notice: Notice) -> Finding {
        self.finding(Status::Warn, site, notice)
    }

    /// The problems, or that all is well if there are none.
    pub fn ok_unless(&self, site: &str, problems: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
        let problems: Vec<_> = problems.into_iter().collect();
        if problems.is_empty() { vec![self.ok(site)] } else { problems }
    }
}

impl Finding {
    pub fn about(self, item: &str) -> Finding {
        Finding { item: item.into(), ..self }
    }

    pub fn with_evidence(self, evidence: Vec<String>) -> Finding {
        Finding { evidence, ..self }
    }

    /// This instance is not one that `doctor --fix` may touch.
    pub fn manual(self) -> Finding {
        Finding { repair: Repair::Manual, ..self }
    }

    pub fn failed(&self) -> bool {
        self.status == Status::Fail
    }

    pub fn subject(&self) -> String {
        [self.site.as_str(), &self.item].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}
