//! `data/programs/*.toml`, as the tables that `src/catalogue/programs.rs` includes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{self, Result, words};

const ASKING_RULES: [&str; 5] = ["cloud", "database", "git", "machine", "publish"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    names: String,
    everyday_words: Option<Names>,
    wraps_nothing: Option<Names>,
    only_looks: Option<Names>,
    destroys_no_file: Option<Names>,
    #[serde(default)]
    options_with_value: String,
    language: Option<String>,
    #[serde(default)]
    persists: Vec<String>,
    #[serde(default)]
    usage: Vec<Usage>,
    #[serde(default)]
    destroys: BTreeMap<String, Vec<String>>,
    auditor: Option<Auditor>,
    /// The tests read them, and no file may go without.
    #[serde(rename = "examples")]
    _examples: IgnoredAny,
}

/// All of a file's names, or those that are listed.
#[derive(Deserialize)]
#[serde(untagged, expecting = "true, or some of the file's names")]
enum Names {
    All(bool),
    Listed(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Usage {
    subcommands: Option<Vec<String>>,
    purpose: String,
    suffix: Option<String>,
    #[serde(default)]
    options: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Auditor {
    only: String,
    never: String,
    options_with_value: String,
}

/// As `data-or-file` is `DataOrFile`.
fn variant(name: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at_checked(1).unwrap_or_default();
        first.to_uppercase() + rest
    };
    name.split('-').map(capitalised).collect()
}

/// The compiler refuses a name that is no variant, on a line that names the file.
fn purpose(usage: &Usage) -> Result<String> {
    let name = variant(&usage.purpose);
    Ok(match &*usage.purpose {
        "wrapper" => "Wrapper { skip: 0 }".into(),
        "wrapper-after-operand" => "Wrapper { skip: 1 }".into(),
        "http" => "Network(Network::Http { saves: false })".into(),
        "download" => "Network(Network::Http { saves: true })".into(),
        "httpie" | "socket" | "socat" | "ssh" | "transfer" | "publish" | "message" | "lookup"
        | "login" => format!("Network(Network::{name})"),
        "select" => "Transform(Transform::Select { script: false })".into(),
        "select-by-script" => "Transform(Transform::Select { script: true })".into(),
        "compress" => {
            let suffix = usage.suffix.as_ref().ok_or("`compress` needs a `suffix`")?;
            format!("Transform(Transform::Compress {{ suffix: {suffix:?} }})")
        }
        "concatenate" | "encode" | "digest" | "tee" | "dd" | "tar" | "zip" | "unzip" => {
            format!("Transform(Transform::{name})")
        }
        "format" => "File(FileOperation::Format { only_when_told: false })".into(),
        "format-when-told" => "File(FileOperation::Format { only_when_told: true })".into(),
        "remove" | "trash" | "shred" | "copy" | "move" | "overwrite" | "edit" | "chmod"
        | "chown" | "destroy-volume" => format!("File(FileOperation::{name})"),
        _ => name,
    })
}

/// The longest subcommand comes first, so that `s3 cp` is tried before no subcommand at all.
fn usages(file: &File) -> Result<String> {
    let mut usages = Vec::new();
    for usage in &file.usage {
        let option = |(meaning, list): (&String, &String)| {
            format!("({}, Opt::{}), ", words(list), variant(meaning))
        };
        let options = String::from_iter(usage.options.iter().map(option));
        let rest = format!(
            "purpose: Purpose::{}, options: &[{options}]",
            purpose(usage)?
        );
        match &usage.subcommands {
            Some(subcommands) => usages.extend(
                subcommands
                    .iter()
                    .map(|it| (format!("^{it}"), rest.clone())),
            ),
            None => usages.push((String::new(), rest)),
        }
    }
    usages.sort_by_key(|(subcommand, _)| std::cmp::Reverse(subcommand.len()));
    let usage = |(subcommand, rest)| format!("Usage {{ subcommand: {subcommand:?}, {rest} }}, ");
    Ok(usages.into_iter().map(usage).collect())
}

fn program(file: &File) -> Result<String> {
    let mut destroys = String::new();
    for (rule, patterns) in &file.destroys {
        if !ASKING_RULES.contains(&&**rule) {
            return Err(format!("`[destroys]` takes {ASKING_RULES:?}, not `{rule}`").into());
        }
        destroys.extend(
            patterns
                .iter()
                .map(|it| format!("(RuleId::{}, {it:?}), ", variant(rule))),
        );
    }
    let list = |list: &str| format!("&{:?}", Vec::from_iter(list.split_whitespace()));
    let language = file.language.as_deref().map(variant);
    let language = language.map_or("None".into(), |name| format!("Some(Language::{name})"));
    let auditor = file.auditor.as_ref().map_or("None".into(), |it| {
        let (only, never, valued) = (&it.only, list(&it.never), list(&it.options_with_value));
        format!("Some(&Looking {{ only: {only:?}, never: {never}, options_with_value: {valued} }})")
    });
    Ok(format!(
        "Program {{ usages: &[{}], destroys: &[{destroys}], persists: &{:?}, options_with_value: {}, \
         language: {language}, auditor: {auditor} }}",
        usages(file)?,
        file.persists,
        list(&file.options_with_value),
    ))
}

/// The entry for one of a file's names.
fn entry(file: &File, name: &str, program: &str) -> Result<String> {
    let has = |names: &Option<Names>| match names {
        None => Ok(false),
        Some(Names::All(all)) => Ok(*all),
        Some(Names::Listed(listed)) => {
            let mut listed = listed.split_whitespace();
            let is_own = |it: &str| file.names.split_whitespace().any(|own| own == it);
            match listed.clone().find(|it| !is_own(it)) {
                Some(stray) => Err(format!("`{stray}` is not among `names`")),
                None => Ok(listed.any(|it| it == name)),
            }
        }
    };
    Ok(format!(
        "Entry {{ name: {name:?}, program: &{program}, is_everyday_word: {}, wraps_nothing: {}, \
         only_looks: {}, destroys_no_file: {} }},\n",
        has(&file.everyday_words)?,
        has(&file.wraps_nothing)?,
        has(&file.only_looks)?,
        has(&file.destroys_no_file)?,
    ))
}

pub fn tables() -> Result<String> {
    let mut code = String::new();
    let mut entries = BTreeMap::new();
    files::for_each("data/programs", |path, file: File| {
        let id = format!("PROGRAM_{}", entries.len());
        code += &format!(
            "/* {} */ static {id}: Program = {};\n",
            path.display(),
            program(&file)?
        );
        for name in file.names.split_whitespace() {
            let entry = (entry(&file, name, &id)?, path.to_owned());
            if let Some((_, other)) = entries.insert(name.to_owned(), entry) {
                return Err(format!("`{name}` is in {} too", other.display()).into());
            }
        }
        Ok(())
    })?;
    for (table, is_family) in [("BY_NAME", false), ("FAMILIES", true)] {
        let listed = entries
            .iter()
            .filter(|(name, _)| name.ends_with('*') == is_family);
        let listed = String::from_iter(listed.map(|(_, (entry, _))| entry.as_str()));
        code += &format!("static {table}: &[Entry] = &[\n{listed}];\n");
    }
    Ok(code)
}
