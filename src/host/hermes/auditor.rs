//! Setting up the auditor's profile.

use serde_json::{Value, json};

use super::profile::{BACKEND_KEYS, Hermes, Profile, names_model};
use crate::assets;
use crate::edit::{Document, dotenv};
use crate::error::Result;
use crate::host::auditing::inventory::directories_with;
use crate::host::config::wanted::{OwnFile, Request, SharedFile, Shown, Wanted};
use crate::i18n::{notice, t};
use crate::receipt::Receipt;
use crate::sensitive::is_secret_name;
use crate::sys::fs;
use crate::text;

pub const SKILL: &str = "iris-security-audit";
/// The keys of a config that say how to reach a model.
const PROVIDER_KEYS: [&str; 2] = ["providers", "custom_providers"];

/// Values to set in a config, each at a path.
pub type ConfigValues = Vec<(Vec<&'static str>, Value)>;

pub fn has_skill(auditor: &Profile) -> Result<bool> {
    let skills = directories_with(&auditor.directory.join("skills"), "SKILL.md")?;
    Ok(skills.iter().any(|skill| fs::name_of(skill) == SKILL))
}

/// Our skill, unless the person has one of that name.
pub fn skill_file(
    hermes: &Hermes,
    auditor: &Profile,
    receipt: &Receipt,
) -> Result<Option<OwnFile>> {
    let path = auditor.directory.join(format!("skills/{SKILL}/SKILL.md"));
    // A run that was killed may have written it and not yet the receipt.
    let is_ours = receipt.written(hermes.root(), &path).is_some()
        || fs::holds(&path, assets::SKILL.as_bytes())?;
    if !is_ours && has_skill(auditor)? {
        return Ok(None);
    }
    let site = Some(auditor.site());
    Ok(Some(OwnFile::text(path, site, assets::SKILL)))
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
    let skill = skill_file(hermes, auditor, request.receipt)?;
    wanted.files.extend(skill);
    // Editing a config that does not load is refused later, with what to paste.
    let Ok(config) = auditor.config() else {
        return Ok(Vec::new());
    };
    let setup = &request.policy.setup;
    let mut values = ConfigValues::new();
    for key in BACKEND_KEYS {
        let backend = config.get(&["terminal", key]).as_str();
        if setup.local_auditor && backend.is_some_and(|name| name != "local") {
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
        let (from, to) = (name, &auditor.name);
        let note = t!("note-model-copy", from, to, credentials);
        wanted.notes.push(note);
        values.extend(model);
    }
    let ignore = Box::new(move |text: &str| Ok(ignoring(text, &with_credentials)));
    let gitignore = gitignore_file(auditor).adding(ignore);
    wanted.additions.push(gitignore);
    let make_local = setup.local_auditor;
    let file = SharedFile {
        gets_credentials: !variables.is_empty(),
        ..dotenv_file(auditor)
    };
    wanted.additions.push(file.adding(Box::new(move |text| {
        let mut text = text.to_owned();
        if make_local {
            text = dotenv::replace(&text, "TERMINAL_ENV", "local");
        }
        for name in &variables {
            text = dotenv::copy(&text, name, &donor_dotenv);
        }
        Ok(text)
    })));
    Ok(values)
}

/// The donor's model and, unless the auditor's `own` config has providers, the one that it uses.
fn model_settings(donor: &Profile, own: &Document) -> Result<ConfigValues> {
    let config = donor.config()?;
    let model = config.get(&["model"]);
    if !names_model(model) {
        return Err(notice!("no-model-to-copy", profile = donor.name).into());
    }
    let mut values = vec![(vec!["model"], model.clone())];
    for key in PROVIDER_KEYS {
        let mut providers = config.get(&[key]).clone();
        match &mut providers {
            Value::Object(by_name) => by_name.retain(|name, it| is_in_use(name, it, model)),
            Value::Array(list) => list.retain(|provider| is_in_use("", provider, model)),
            _ => continue,
        }
        if own.get(&[key]).is_null() && providers != json!({}) && providers != json!([]) {
            values.push((vec![key], providers));
        }
    }
    Ok(values)
}

/// A model names its provider, as `NAME` or `custom:NAME`, or has the same address.
fn is_in_use(key: &str, provider: &Value, model: &Value) -> bool {
    let normal = |name: &str| name.trim().to_lowercase().replace(' ', "-");
    let address = |value: &Value| Some(value.as_str()?.trim_end_matches('/').to_owned());
    let wanted = normal(model["provider"].as_str().unwrap_or("auto"));
    let wanted = wanted.trim_start_matches("custom:");
    let names = ["name", "provider_key"].map(|field| provider[field].as_str());
    let mut addresses = ["base_url", "url", "api"]
        .into_iter()
        .filter_map(|field| address(&provider[field]));
    let mut names = names.into_iter().flatten().chain([key]);
    names.any(|name| normal(name) == wanted)
        || addresses.any(|own| Some(own) == address(&model["base_url"]))
}

/// The variables in `.env` that these model settings name, or that belong to their provider.
fn credential_variables(settings: &ConfigValues, dotenv: &str) -> Vec<String> {
    let written = String::from_iter(settings.iter().map(|(_, value)| value.to_string()));
    let model = &settings[0].1;
    let provider = model["provider"].as_str().unwrap_or("auto");
    let provider = provider.to_ascii_uppercase();
    let is_of = |name: &str, owners: &[&str]| match name.split_once('_') {
        Some((owner, "API_KEY" | "TOKEN" | "BASE_URL")) => owners.contains(&owner),
        _ => false,
    };
    let has_key = |owner: &&&str| {
        let mut entries = dotenv::entries(dotenv);
        entries
            .any(|(name, value)| is_of(name, &[owner]) && is_secret_name(name) && !value.is_empty())
    };
    let has_own_key = settings.len() > 1 || !model["api_key"].is_null();
    let owners: &[&str] = match provider.split(['-', ':']).next().unwrap_or_default() {
        // Hermes takes the first of these that has a key.
        "AUTO" => ["OPENROUTER", "OPENAI", "ANTHROPIC"]
            .iter()
            .find(has_key)
            .map_or(&[], std::slice::from_ref),
        "CUSTOM" if has_own_key => &[],
        "CUSTOM" => &["OPENAI"],
        "GEMINI" => &["GEMINI", "GOOGLE"],
        "ZAI" => &["ZAI", "GLM"],
        "HUGGINGFACE" => &["HF"],
        other => &[other],
    };
    let mentioned = |name: &str| {
        written.contains(&format!("${{{name}}}")) || written.contains(&format!("\"{name}\""))
    };
    let names = dotenv::entries(dotenv).map(|(name, _)| name);
    names
        .filter(|name| is_of(name, owners) || mentioned(name))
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
