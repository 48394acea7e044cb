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
    revoke: String,
    #[serde(default)]
    webhooks: String,
    #[serde(default)]
    tokens: Vec<Tokens>,
    #[serde(default)]
    shapes: Vec<String>,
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
    let mut shapes = String::new();
    files::for_each("data/services", |_, file: File| {
        let number = match (&file.variables, &file.hosts) {
            (None, None) => None,
            (Some(variables), Some(hosts)) => {
                let (variables, hosts, serves_models) =
                    (words(variables), words(hosts), file.serves_models);
                services.push(format!(
                    "Service {{ variables: {variables}, hosts: {hosts}, serves_models: {serves_models}, revoke: {:?} }},\n", file.revoke
                ));
                Some(services.len() - 1)
            }
            _ => return Err("`variables` and `hosts` go together".into()),
        };
        webhooks.extend(file.webhooks.split_whitespace().map(str::to_owned));
        for shape in &file.shapes {
            shapes += &shape_row(shape).ok_or(format!("`{shape}` is not a shape"))?;
        }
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
         pub const SHAPES: &[Shape] = &[\n{shapes}];\n\
         pub const WEBHOOKS: &[&str] = &{webhooks:?};\n",
        services.concat()
    ))
}

/// `pat{a14}.{h60-64}` as a `Shape`.
fn shape_row(shape: &str) -> Option<String> {
    let mut parts = Vec::new();
    let (mut shortest_head, mut longest_head, mut is_in_head) = (0, 0, true);
    for (index, part) in shape.split(['{', '}']).enumerate() {
        let (fewest, most, is_all_head) = if index % 2 == 0 {
            parts.extend((!part.is_empty()).then(|| format!("Part::Text({part:?})")));
            let head = part.bytes().take_while(u8::is_ascii_alphanumeric).count();
            (head, head, head == part.len())
        } else {
            let (alphabet, lengths) = part.split_at_checked(1)?;
            let (fewest, most) = lengths.split_once('-').unwrap_or((lengths, lengths));
            let (fewest, most): (usize, usize) = (fewest.parse().ok()?, most.parse().ok()?);
            parts.push(format!("Part::Run(b'{alphabet}', {fewest}, {most})"));
            match alphabet {
                "a" | "u" | "l" | "h" | "d" => (fewest, most, true),
                "w" | "b" => (0, usize::from(u8::MAX), false),
                _ => return None,
            }
        };
        if is_in_head {
            shortest_head += fewest;
            longest_head += most;
            is_in_head = is_all_head;
        }
    }
    Some(format!(
        "Shape {{ head: {shortest_head}..={longest_head}, parts: &[{}] }},\n",
        parts.join(", ")
    ))
}
