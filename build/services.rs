//! `data/services/*.toml`, as the tables that `src/catalogue/services.rs` includes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{self, Result, words};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    variables: Option<String>,
    hosts: Option<String>,
    #[serde(default)]
    serves_models: bool,
    #[serde(default)]
    webhooks: String,
    #[serde(default)]
    tokens: Vec<Tokens>,
    /// The tests read them, and no file may go without.
    #[serde(rename = "examples")]
    _examples: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tokens {
    prefixes: String,
    shortest: usize,
    #[serde(default)]
    also: String,
    #[serde(default)]
    is_generic: bool,
    #[serde(default)]
    is_a_word: bool,
}

pub fn tables() -> Result<String> {
    let (mut services, mut webhooks) = (Vec::new(), Vec::new());
    let mut prefixes = BTreeMap::new();
    files::for_each("data/services", |_, file: File| {
        let number = match (&file.variables, &file.hosts) {
            (None, None) => None,
            (Some(variables), Some(hosts)) => {
                let (variables, hosts, serves_models) =
                    (words(variables), words(hosts), file.serves_models);
                services.push(format!(
                    "Service {{ variables: {variables}, hosts: {hosts}, serves_models: {serves_models} }},\n"
                ));
                Some(services.len() - 1)
            }
            _ => return Err("`variables` and `hosts` go together".into()),
        };
        webhooks.extend(file.webhooks.split_whitespace().map(str::to_owned));
        for Tokens {
            prefixes: listed,
            shortest,
            also,
            is_generic,
            is_a_word,
        } in &file.tokens
        {
            let issuer = number.filter(|_| !is_generic);
            for text in listed.split_whitespace() {
                let row = format!(
                    "Prefix {{ text: {text:?}, shortest: {shortest}, also: {also:?}, \
                     is_a_word: {is_a_word}, issuer: {issuer:?} }},\n"
                );
                // The detector looks a prefix up by its first three bytes.
                if text.len() < 3 || prefixes.insert(text.to_owned(), row).is_some() {
                    return Err(
                        format!("`{text}` is shorter than 3 bytes, or is listed twice").into(),
                    );
                }
            }
        }
        Ok(())
    })?;
    // Backwards, so that `sk-ant-` comes before `sk-`.
    let prefixes = String::from_iter(prefixes.into_values().rev());
    Ok(format!(
        "static SERVICES: &[Service] = &[\n{}];\npub const PREFIXES: &[Prefix] = &[\n{prefixes}];\n\
         pub const WEBHOOKS: &[&str] = &{webhooks:?};\n",
        services.concat()
    ))
}
