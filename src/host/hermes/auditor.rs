//! The auditor profile: setting it up, and asking it.

use std::path::PathBuf;

use serde_json::Value;

use super::entries::{self, GATE};
use super::profile::{Profile, names_model};
use super::{Hermes, consent};
use crate::edit::dotenv;
use crate::error::Result;
use crate::host::inventory::directories_with;
use crate::host::{AUDITOR_MARKER, OwnFile, Request, SharedFile, Wanted};
use crate::i18n::{notice, t};
use crate::policy::Policy;
use crate::receipt::Receipt;
use crate::sensitive::is_secret_name;
use crate::sys::{fs, process};
use crate::{assets, text};

pub const SKILL: &str = "iris-security-audit";
/// The keys of a config that choose a model and say how to reach it.
const MODEL_KEYS: [&str; 3] = ["model", "providers", "custom_providers"];
/// Lines that Hermes prints among an answer even with `-Q`.
const NOTICES: [&str; 7] = [
    "session_id: ",
    "⚠ tirith security scanner",
    "⏱ Timeout",
    "⚠️  Reached maximum iterations",
    "⚠️  Normalized model",
    "↻ Resumed session",
    "Warning: Unknown toolsets",
];
/// How an error starts that Hermes prints in place of an answer.
const ERRORS: [&str; 4] = ["API call failed", "Error code: ", "Error: Error code", "HTTP 4"];

pub fn skill_directory(auditor: &Profile) -> Option<PathBuf> {
    directories_with(&auditor.directory.join("skills"), "SKILL.md")
        .into_iter()
        .find(|directory| fs::name_of(directory) == SKILL)
}

type Settings = Vec<(Vec<&'static str>, Value)>;

/// Adds the auditor's own files to what is wanted, and returns the values to set in its config.
pub fn add(hermes: &Hermes, auditor: &Profile, request: &Request, wanted: &mut Wanted) -> Result<Settings> {
    let skill = auditor.directory.join("skills").join(SKILL).join("SKILL.md");
    // A run that was killed may have written it and not yet the receipt.
    let is_ours = request.receipt.written(&hermes.root, &skill).is_some()
        || std::fs::read(&skill).is_ok_and(|bytes| bytes == assets::SKILL.as_bytes());
    if is_ours || skill_directory(auditor).is_none() {
        wanted.files.push(OwnFile::text(skill, Some(&auditor.name), assets::SKILL));
    }
    let setup = &request.policy.setup;
    let (mut settings, mut copied) = (Settings::new(), (Vec::new(), String::new()));
    let config = auditor.config().ok();
    let set_at = |path: &[&str]| config.as_ref().map_or(&Value::Null, |config| config.get(path));
    if setup.local_auditor {
        let elsewhere = ["backend", "env_type"]
            .into_iter()
            .filter(|key| set_at(&["terminal", key]).as_str().is_some_and(|backend| backend != "local"));
        settings.extend(elsewhere.map(|key| (vec!["terminal", key], "local".into())));
    }
    if let Some(name) = setup.model_from.as_ref().filter(|_| !request.removing && !names_model(set_at(&["model"]))) {
        let (source, config) = (hermes.profile(name), hermes.profile(name).config()?);
        if !names_model(config.get(&["model"])) {
            return Err(notice!("no-model-to-copy", profile = name).into());
        }
        let present = MODEL_KEYS
            .into_iter()
            .filter(|key| !config.get(&[key]).is_null() && (*key == "model" || set_at(&[key]).is_null()));
        let model: Settings = present.map(|key| (vec![key], config.get(&[key]).clone())).collect();
        copied = (credential_variables(&model, &source.dotenv()), source.dotenv());
        let in_config = model.iter().flat_map(|(path, value)| credential_fields(path[0], value));
        let names: Vec<_> = copied.0.iter().cloned().chain(in_config).collect();
        let credentials = if names.is_empty() { t!("no-credentials") } else { names.join(", ") };
        wanted.notes.push(t!("note-model-copy", from = name, to = auditor.name, credentials = credentials));
        settings.extend(model);
    }
    let make_local = setup.local_auditor;
    let add = move |text: &str| {
        let text = if make_local { dotenv::replace(text, "TERMINAL_ENV", "local") } else { text.to_owned() };
        Ok(copied.0.iter().fold(text, |text, name| dotenv::copy(&text, name, &copied.1)))
    };
    let file = SharedFile::new(auditor.dotenv_path(), Some(&auditor.name), Box::new(add));
    wanted.edits.push(SharedFile { shown: crate::host::Shown::ValuesOf(&["TERMINAL_ENV"]), ..file });
    Ok(settings)
}

/// The variables in `.env` that these model settings name, or that belong to their provider.
fn credential_variables(model: &Settings, dotenv: &str) -> Vec<String> {
    let written: String = model.iter().map(|(_, value)| value.to_string()).collect();
    let provider =
        model.first().and_then(|(_, model)| model["provider"].as_str()).unwrap_or("auto").to_ascii_uppercase();
    let owners = match provider.split(['-', ':']).next().unwrap_or_default() {
        "AUTO" => "OPENROUTER OPENAI ANTHROPIC",
        "CUSTOM" => "OPENAI",
        "GEMINI" => "GEMINI GOOGLE",
        "ZAI" => "ZAI GLM",
        "HUGGINGFACE" => "HF",
        other => other,
    };
    let of_provider = |name: &str| {
        name.split_once('_')
            .is_some_and(|(owner, rest)| text::listed(owners, owner) && text::listed("API_KEY TOKEN BASE_URL", rest))
    };
    let mentioned = |name: &str| written.contains(&format!("${{{name}}}")) || written.contains(&format!("\"{name}\""));
    dotenv::entries(dotenv)
        .map(|(name, _)| name)
        .filter(|name| of_provider(name) || mentioned(name))
        .map(str::to_owned)
        .collect()
}

/// The dotted paths of the credentials that are written in the settings themselves.
fn credential_fields(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| credential_fields(&format!("{path}.{name}"), field)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| credential_fields(path, item)).collect(),
        Value::String(text)
            if (is_secret_name(path) || path.contains("headers.")) && !text.is_empty() && !text.starts_with("${") =>
        {
            vec![path.to_owned()]
        }
        _ => Vec::new(),
    }
}

pub fn ask(hermes: &Hermes, policy: &Policy, prompt: &str) -> std::result::Result<String, String> {
    let auditor = hermes.profile(&policy.setup.auditor);
    let gated = auditor.config().is_ok_and(|config| {
        entries::all(&config).iter().any(|entry| {
            entry.is(&GATE) && entry.fires_for("write_file") && consent::is_given(&auditor, GATE.event, &entry.command)
        })
    });
    if !gated || super::checks::safe_mode_line(&auditor).is_some() {
        return Err(t!("audit-ungated", auditor = auditor.name));
    }
    if let Some(backend) = hermes.foreign_backend(&auditor.name) {
        return Err(t!("audit-not-local", auditor = auditor.name, backend = backend));
    }
    let program = hermes
        .program(&Receipt::load(&hermes.store).unwrap_or_default())
        .ok_or_else(|| t!("audit-no-program", program = "hermes"))?;
    let mut command = hermes.command(&program, &auditor);
    command.args([
        "chat",
        "-Q",
        "-s",
        SKILL,
        "-t",
        "terminal,file",
        "--max-turns",
        "20",
        "--source",
        "tool",
        "-q",
        prompt,
    ]);
    let finished = process::run(command.env(AUDITOR_MARKER, "1"), b"", policy.audit.timeout)
        .map_err(|cause| t!("audit-exit", words = cause))?;
    let answer = without_notices(&finished.stdout);
    match finished.status {
        None => Err(t!("audit-timeout", seconds = policy.audit.timeout.as_secs())),
        Some(status) if status.success() && !ERRORS.iter().any(|error| answer.starts_with(error)) => Ok(answer),
        Some(_) if !hermes.has_model(&auditor.name) => Err(t!("audit-no-model", auditor = auditor.name)),
        Some(status) => Err(t!(
            "audit-exit",
            words = format!("{} ({status})", without_notices(&format!("{}\n{}", finished.stdout, finished.stderr)))
        )),
    }
}

fn without_notices(output: &str) -> String {
    let plain = console::strip_ansi_codes(output);
    let lines = plain.lines().filter(|line| !NOTICES.iter().any(|notice| line.trim_start().starts_with(notice)));
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn notices_go_and_warnings_of_the_auditor_stay() {
        let output = "\u{1b}[2m  ⚠ tirith security scanner enabled but not available\u{1b}[0m\r\n\n  ⏱ Timeout — denying command\n⚠️ a key leaked\n";
        assert_eq!(super::without_notices(output), "⚠️ a key leaked");
    }
}
