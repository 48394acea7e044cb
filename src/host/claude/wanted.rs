//! What an installation on Claude Code consists of.

use serde_json::{Map, Value, json};

use super::scope::{Export, Placement};
use super::{Claude, entries};
use crate::edit::Format;
use crate::error::Result;
use crate::host::wanted::editing;
use crate::host::{OwnFile, Request, SharedFile, Wanted};
use crate::i18n::{notice, t};
use crate::receipt::Role;

const MANIFEST_PATH: &str = ".claude-plugin/plugin.json";
const PLUGIN_MANIFEST: &str = concat!(
    "{\n  \"name\": \"iris-setup\",\n  \"version\": \"",
    env!("CARGO_PKG_VERSION"),
    "\",\n  \"description\": \"Security gate, log and audit\"\n}\n"
);

pub fn of(claude: &Claude, request: &Request) -> Result<Wanted> {
    refuse_occupied(claude, request)?;
    let personal = claude.placement == Placement::Personal;
    let mut wanted = Wanted { host_program: claude.program(request.receipt).filter(|_| personal), ..Wanted::default() };
    let version = if request.sites.is_empty() || request.removing { None } else { claude.version(request.receipt) };
    let groups = entries::groups(claude, request.policy, version.as_deref());
    let hooks: Map<String, Value> = groups.iter().map(|(event, group)| (event.to_string(), json!([group]))).collect();
    if claude.placement == Placement::Exported(Export::Plugin) {
        wanted.files.push(OwnFile::text(claude.root.join(MANIFEST_PATH), None, PLUGIN_MANIFEST));
    }
    for site in request.sites {
        let (path, groups) = (claude.settings_path(site), groups.clone());
        if site.starts_with("project ") && !request.removing {
            wanted.notes.push(t!("note-project-scope", path = path.display()));
        }
        wanted.sites.push((site.clone(), Role::Protected));
        wanted.edits.push(SharedFile {
            strip: editing(&path, Format::Json, |settings| entries::converge(settings, &[])),
            snippet: Some(format!("{:#}\n", json!({"hooks": hooks}))),
            ..SharedFile::new(
                path.clone(),
                Some(site),
                editing(&path, Format::Json, move |settings| entries::converge(settings, &groups)),
            )
        });
    }
    Ok(wanted)
}

/// An export would take what is there for its own leftovers.
fn refuse_occupied(claude: &Claude, request: &Request) -> Result<()> {
    let Placement::Exported(export) = claude.placement else { return Ok(()) };
    let manifest = claude.root.join(MANIFEST_PATH);
    let foreign_plugin = request.receipt.written(&claude.root, &manifest).is_none()
        && std::fs::read(&manifest).is_ok_and(|bytes| bytes != PLUGIN_MANIFEST.as_bytes());
    if foreign_plugin || request.receipt.sites.keys().any(|site| site != export.name()) {
        return Err(notice!("export-occupied", path = claude.root.display()).into());
    }
    Ok(())
}
