//! Setting up the auditor's profile.

use serde_json::Value;

use super::profile::{BACKEND_KEYS, Hermes, Profile, names_model};
use crate::assets;
use crate::edit::{Document, dotenv};
use crate::error::Result;
use crate::host::inventory::directories_with;
use crate::host::wanted::{OwnFile, Request, SharedFile, Shown, Wanted};
use crate::i18n::{notice, t};
use crate::receipt::Receipt;
use crate::sensitive::is_secret_name;
use crate::sys::fs;
use crate::text;

pub const SKILL: &str = "iris-security-audit";
/// The keys of a config that choose a model and say how to reach it.
const MODEL_KEYS: [&str; 3] = ["model", "providers", "custom_providers"];

/// Values to set in a config, each at a path.
pub type ConfigValues = Vec<(Vec<&'static str>, Value)>;

pub fn has_skill(auditor: &Profile) -> Result<bool> {
    let skills = directories_with(&auditor.directory.join("skills"), "SKILL.md")?;
    Ok(skills
        .iter()
        .any(|directory| fs::name_of(directory) == SKILL))
}

/// Our skill, unless the person has one of that name.
pub fn skill_file(
    hermes: &Hermes,
    auditor: &Profile,
    receipt: &Receipt,
) -> Result<Option<OwnFile>> {
    let path = auditor
        .directory
        .join("skills")
        .join(SKILL)
        .join("SKILL.md");
    // A run that was killed may have written it and not yet the receipt.
    let is_ours = receipt.written(hermes.root(), &path).is_some()
        || fs::holds(&path, assets::SKILL.as_bytes())?;
    if !is_ours && has_skill(auditor)? {
        return Ok(None);
    }
    Ok(Some(OwnFile::text(
        path,
        Some(auditor.site()),
        assets::SKILL,
    )))
}

pub fn dotenv_file(auditor: &Profile) -> SharedFile {
    let file = SharedFile::changed_for_good(auditor.dotenv_path(), Some(auditor.site()));
    SharedFile {
        shown: Shown::ValuesOf(&["TERMINAL_ENV"]),
        ..file
    }
}

/// Keeps the credentials that we copy out of a repository of dotfiles.
pub fn gitignore_file(auditor: &Profile) -> SharedFile {
    SharedFile::changed_for_good(auditor.directory.join(".gitignore"), Some(auditor.site()))
}

fn ignoring(gitignore: &str, patterns: &[&str]) -> String {
    let newline = text::newline_of(gitignore);
    let mut edited = gitignore.to_owned();
    for pattern in patterns {
        if text::lines(gitignore).any(|line| line == *pattern) {
            continue;
        }
        if !edited.is_empty() && !edited.ends_with('\n') {
            edited += newline;
        }
        edited += &format!("{pattern}{newline}");
    }
    edited
}

/// Adds the auditor's own files to what is wanted, and returns the values to set in its config.
pub fn add(
    hermes: &Hermes,
    auditor: &Profile,
    request: &Request,
    wanted: &mut Wanted,
) -> Result<ConfigValues> {
    wanted
        .files
        .extend(skill_file(hermes, auditor, request.receipt)?);
    // Editing a config that does not load is refused later, with what to paste.
    let Ok(config) = auditor.config() else {
        return Ok(Vec::new());
    };
    let setup = &request.policy.setup;
    let mut values = ConfigValues::new();
    for key in BACKEND_KEYS {
        if setup.local_auditor
            && config
                .get(&["terminal", key])
                .as_str()
                .is_some_and(|name| name != "local")
        {
            values.push((vec!["terminal", key], "local".into()));
        }
    }
    let mut donor_dotenv = String::new();
    let mut variables = Vec::new();
    let mut with_credentials = Vec::new();
    if let Some(name) = &setup.model_from
        && !names_model(config.get(&["model"]))
    {
        let donor = hermes.profile(name);
        let model = model_settings(&donor, &config)?;
        donor_dotenv = donor.dotenv()?;
        variables = credential_variables(&model, &donor_dotenv);
        let in_config = model
            .iter()
            .flat_map(|(path, value)| credential_fields(path[0], value));
        let names: Vec<_> = variables.iter().cloned().chain(in_config).collect();
        if !variables.is_empty() {
            with_credentials.push("/.env");
        }
        if names.len() > variables.len() {
            with_credentials.push("/config.yaml");
        }
        let credentials = if names.is_empty() {
            t!("no-credentials")
        } else {
            names.join(", ")
        };
        wanted.notes.push(t!(
            "note-model-copy",
            from = name,
            to = auditor.name,
            credentials = credentials
        ));
        values.extend(model);
    }
    let ignore = move |text: &str| Ok(ignoring(text, &with_credentials));
    wanted
        .additions
        .push(gitignore_file(auditor).adding(Box::new(ignore)));
    let make_local = setup.local_auditor;
    wanted
        .additions
        .push(dotenv_file(auditor).adding(Box::new(move |text| {
            let text = if make_local {
                dotenv::replace(text, "TERMINAL_ENV", "local")
            } else {
                text.to_owned()
            };
            Ok(variables
                .iter()
                .fold(text, |text, name| dotenv::copy(&text, name, &donor_dotenv)))
        })));
    Ok(values)
}

/// The donor's model, and those of its providers that the auditor's `own` config lacks.
fn model_settings(donor: &Profile, own: &Document) -> Result<ConfigValues> {
    let config = donor.config()?;
    if !names_model(config.get(&["model"])) {
        return Err(notice!("no-model-to-copy", profile = donor.name).into());
    }
    let is_copied = |key: &&str| {
        !config.get(&[key]).is_null() && (*key == "model" || own.get(&[key]).is_null())
    };
    Ok(MODEL_KEYS
        .into_iter()
        .filter(is_copied)
        .map(|key| (vec![key], config.get(&[key]).clone()))
        .collect())
}

/// The variables in `.env` that these model settings name, or that belong to their provider.
fn credential_variables(model: &ConfigValues, dotenv: &str) -> Vec<String> {
    let written: String = model.iter().map(|(_, value)| value.to_string()).collect();
    let provider = model
        .first()
        .and_then(|(_, model)| model["provider"].as_str())
        .unwrap_or("auto")
        .to_ascii_uppercase();
    let owners: &[&str] = match provider.split(['-', ':']).next().unwrap_or_default() {
        "AUTO" => &["OPENROUTER", "OPENAI", "ANTHROPIC"],
        "CUSTOM" => &["OPENAI"],
        "GEMINI" => &["GEMINI", "GOOGLE"],
        "ZAI" => &["ZAI", "GLM"],
        "HUGGINGFACE" => &["HF"],
        other => &[other],
    };
    let of_provider = |name: &str| match name.split_once('_') {
        Some((owner, "API_KEY" | "TOKEN" | "BASE_URL")) => owners.contains(&owner),
        _ => false,
    };
    let mentioned = |name: &str| {
        written.contains(&format!("${{{name}}}")) || written.contains(&format!("\"{name}\""))
    };
    let names = dotenv::entries(dotenv).map(|(name, _)| name);
    names
        .filter(|name| of_provider(name) || mentioned(name))
        .map(str::to_owned)
        .collect()
}

/// The dotted paths of the credentials that are written in the settings themselves.
fn credential_fields(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(name, field)| credential_fields(&format!("{path}.{name}"), field))
            .collect(),
        Value::Array(items) => items
            .iter()
            .flat_map(|item| credential_fields(path, item))
            .collect(),
        Value::String(text) if text.is_empty() || text.starts_with("${") => Vec::new(),
        Value::String(_) if is_secret_name(path) || path.contains("headers.") => {
            vec![path.to_owned()]
        }
        _ => Vec::new(),
    }
}
