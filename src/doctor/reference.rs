//! `doctor --config`: the policy is the one that a team has agreed on.

use std::path::{Path, PathBuf};

use crate::error::{AtPath, Result};
use crate::finding::{Check, Finding, Repair, Status};
use crate::host::{Host, registry};
use crate::i18n::notice;
use crate::policy::in_force::InForce;
use crate::policy::project::FILE_NAME;
use crate::policy::{Policy, drift, edit};
use crate::sys::fs;
use crate::text;

pub const POLICY_DRIFT: Check = Check::new("policy-drift", Repair::Manual);

pub struct Reference {
    path: PathBuf,
    source: String,
    pub policy: Policy,
}

impl Reference {
    pub fn read(path: &Path) -> Result<Reference> {
        let source = std::fs::read_to_string(path).at(path)?;
        Ok(Reference {
            path: path.to_owned(),
            policy: Policy::parse_for("", &source, path)?,
            source,
        })
    }

    pub fn compare_with_policy(&self, host: &dyn Host) -> Finding {
        let wanted = match Policy::parse_for(host.spec().id, &self.source, &self.path) {
            Ok(wanted) => wanted,
            Err(error) => return POLICY_DRIFT.fail(error.notice),
        };
        let keys =
            registry::differing_keys(host.spec(), &wanted, &InForce::of(host.store()).policy);
        self.finding(host, &host.store().policy(), keys, "install")
    }

    /// In the project scope, `install` writes a part of the file into the project.
    pub fn compare_with_project(&self, host: &dyn Host) -> Finding {
        let compare = || -> Result<Finding> {
            let path = host.installation().env.directory()?.join(FILE_NAME);
            let source = fs::read_text(&path)?.unwrap_or_default();
            Policy::parse(&source, &path)?;
            let wanted = Policy::parse(&edit::for_a_project(&self.source), &self.path)?;
            let found = Policy::parse(&edit::for_a_project(&source), &path)?;
            let keys = drift::keys(&wanted, &found);
            Ok(self.finding(host, &path, keys, "install --scope project"))
        };
        compare().unwrap_or_else(|error| POLICY_DRIFT.fail(error.notice))
    }

    fn finding(&self, host: &dyn Host, path: &Path, keys: Vec<String>, install: &str) -> Finding {
        let (path, reference) = (path.display(), self.path.display());
        if keys.is_empty() {
            let notice = notice!("policy-matches", path, reference);
            return POLICY_DRIFT.finding(Status::Ok, notice);
        }
        let words = format!("{install} --config {}", text::shell_path(&self.path));
        let (keys, command) = (keys.join(", "), host.installation().command_line(&words));
        POLICY_DRIFT.fail(notice!("policy-drifted", path, reference, keys, command))
    }
}
