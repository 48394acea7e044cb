//! What the doctor finds, as data.

use serde::Serialize;

use crate::error::Error;
use crate::i18n::{self, Notice, notice};
use crate::severity::Severity;
use crate::site::Site;

/// A thing that the doctor checks. Its words are the message `check-<id>`: the value says that all
/// is well, and `.about` and `.fix` make up `doctor --explain` and the troubleshooting page.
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
    /// So does this, and until then `doctor --fix` writes nothing to that site.
    First,
}

/// In the order in which findings are shown.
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
    /// `None` for what all sites share.
    pub site: Option<Site>,
    /// The hook or file that it is about.
    pub item: String,
    pub notice: Notice,
    pub evidence: Vec<String>,
    pub repair: Repair,
    /// For what an audit finds.
    pub severity: Option<Severity>,
}

impl Repair {
    pub fn is_automatic(self) -> bool {
        matches!(self, Repair::Safe | Repair::WithConsent)
    }
}

impl Status {
    pub fn is_problem(self) -> bool {
        matches!(self, Status::Fail | Status::Warn | Status::Unknown)
    }

    pub fn fail_if(grave: bool) -> Status {
        if grave { Status::Fail } else { Status::Warn }
    }
}

impl Check {
    pub const fn new(id: &'static str, repair: Repair) -> Check {
        Check { id, repair }
    }

    pub fn text(&self, attribute: &str) -> String {
        i18n::lookup(&format!("check-{}", self.id), Some(attribute), &[]).unwrap_or_default()
    }

    pub fn finding(&self, status: Status, notice: Notice) -> Finding {
        Finding {
            id: self.id,
            status,
            site: None,
            item: String::new(),
            notice,
            evidence: Vec::new(),
            repair: self.repair,
            severity: None,
        }
    }

    pub fn ok(&self) -> Finding {
        self.finding(Status::Ok, notice!(format!("check-{}", self.id)))
    }

    pub fn fail(&self, notice: Notice) -> Finding {
        self.finding(Status::Fail, notice)
    }

    pub fn warn(&self, notice: Notice) -> Finding {
        self.finding(Status::Warn, notice)
    }

    /// The check could not run.
    pub fn unknown(&self, error: Error) -> Finding {
        self.finding(Status::Unknown, error.notice).manual()
    }

    /// The problems, or that all is well if there are none.
    pub fn ok_unless(&self, problems: impl IntoIterator<Item = Finding>) -> Vec<Finding> {
        let problems: Vec<_> = problems.into_iter().collect();
        if problems.is_empty() {
            vec![self.ok()]
        } else {
            problems
        }
    }
}

impl Finding {
    pub fn at(self, site: &Site) -> Finding {
        Finding {
            site: Some(site.clone()),
            ..self
        }
    }

    pub fn about(self, item: &str) -> Finding {
        Finding {
            item: item.into(),
            ..self
        }
    }

    pub fn with_evidence(self, evidence: Vec<String>) -> Finding {
        Finding { evidence, ..self }
    }

    /// This instance is not one that `doctor --fix` may touch.
    pub fn manual(self) -> Finding {
        Finding {
            repair: Repair::Manual,
            ..self
        }
    }

    pub fn is_of(&self, check: &Check) -> bool {
        self.id == check.id
    }

    pub fn failed(&self) -> bool {
        self.status == Status::Fail
    }

    pub fn subject(&self) -> String {
        match &self.site {
            None => self.item.clone(),
            Some(site) if self.item.is_empty() => site.to_string(),
            Some(site) => format!("{site}: {}", self.item),
        }
    }
}
