//! A project's settings, which can turn off the person's hooks once its folder is trusted.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::spec::Copilot;
use crate::error::Result;
use crate::finding::{Finding, Status};
use crate::host::registrar::{commented_settings, is_on};
use crate::host::survey::DISABLED;
use crate::i18n::notice;
use crate::sys::fs;
use crate::text;

const SWITCH: &str = "disableAllHooks";
/// Copilot reads Claude Code's too.
const PROJECT_FILES: [&str; 4] = [
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

/// Those that are there, in the present directory and at the top of its repository.
pub fn of_project(copilot: &Copilot) -> Result<Vec<PathBuf>> {
    let here = copilot.0.env.directory()?;
    let top = here.ancestors().find(|path| path.join(".git").exists());
    let mut projects = vec![here, top.unwrap_or(here)];
    projects.dedup();
    let files = projects
        .into_iter()
        .flat_map(|project| PROJECT_FILES.map(|name| project.join(name)));
    Ok(files.filter(|path| path.is_file()).collect())
}

pub fn switches(copilot: &Copilot) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for path in of_project(copilot)? {
        let source = fs::read_lossily(&path)?;
        // Copilot takes nothing from a project's file that does not parse, or has a comment.
        let settings: Value = serde_json::from_str(text::without_bom(&source)).unwrap_or_default();
        if settings[SWITCH] != true {
            continue;
        }
        let line = text::line_at(&source, source.find(SWITCH).unwrap_or(0));
        let is_in_force = is_trusted(copilot)?;
        let id = if is_in_force {
            "hooks-switched-off"
        } else {
            "hooks-off-once-trusted"
        };
        let notice = notice!(id, path = path.display(), line = line, key = SWITCH);
        findings.push(DISABLED.finding(Status::fail_if(is_in_force), notice));
    }
    Ok(findings)
}

/// Whether the person has trusted the present directory, or one that holds it.
pub fn is_trusted(copilot: &Copilot) -> Result<bool> {
    let env = &copilot.0.env;
    let here = fs::real_path(env.directory()?);
    let config = commented_settings(&copilot.0.root.join("config.json"))?;
    let folders = config["trustedFolders"].as_array().into_iter().flatten();
    let mut folders = folders.filter_map(|folder| Some(fs::real_path(Path::new(folder.as_str()?))));
    let trusts_all = env
        .var("COPILOT_ALLOW_ALL")
        .is_some_and(|value| is_on(&value.into()));
    Ok(trusts_all || folders.any(|folder| here.starts_with(folder)))
}
