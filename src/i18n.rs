//! Messages in English and Korean. Each is parsed when it is said, so none can refer to another:
//! parsing them all would take as long as the rest of a hook.

use std::sync::atomic::{AtomicBool, Ordering};

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use memchr::memmem;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Lang {
    En,
    Ko,
}

static KOREAN: AtomicBool = AtomicBool::new(false);

/// Uses this language from now on.
pub fn select(lang: Lang) {
    KOREAN.store(lang == Lang::Ko, Ordering::Relaxed);
}

pub fn current() -> Lang {
    if KOREAN.load(Ordering::Relaxed) {
        Lang::Ko
    } else {
        Lang::En
    }
}

/// Apart from the other messages, as it has no English twin: that is in the doc comments for clap.
pub const KOREAN_HELP: &str = include_str!("../locales/ko/help.ftl");

/// A language's other files, which the build joins.
fn source(lang: Lang) -> &'static str {
    match lang {
        Lang::En => include_str!(concat!(env!("OUT_DIR"), "/en.ftl")),
        Lang::Ko => include_str!(concat!(env!("OUT_DIR"), "/ko.ftl")),
    }
}

/// A message begins a line with its id, and goes on until the next one or a comment does.
fn entry<'a>(source: &'a str, id: &str) -> Option<&'a str> {
    let head = format!("{id} =");
    let mut starts = memmem::find_iter(source.as_bytes(), &head);
    let rest = &source[starts.find(|at| *at == 0 || source[..*at].ends_with('\n'))?..];
    let begins_entry = |line: &str| line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#');
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    let end = ends.find(|at| begins_entry(&rest[at + 1..]));
    Some(&rest[..end.unwrap_or(rest.len())])
}

/// Only `$count` is a number, which can choose a plural. An id such as `007` stays as it is.
fn value_of<'a>(name: &str, value: &'a str) -> FluentValue<'a> {
    match value.parse::<u32>() {
        Ok(count) if name == "count" => count.into(),
        _ => value.into(),
    }
}

/// The text of a message, or of one of its attributes.
pub fn lookup(id: &str, attribute: Option<&str>, args: &[(&str, String)]) -> Option<String> {
    let lang = current();
    format(lang, source(lang), id, attribute, args)
}

/// As `lookup`, in `help.ftl`.
pub fn korean_help(id: &str, attribute: Option<&str>, args: &[(&str, String)]) -> Option<String> {
    format(Lang::Ko, KOREAN_HELP, id, attribute, args)
}

fn format(
    lang: Lang,
    source: &str,
    id: &str,
    attribute: Option<&str>,
    args: &[(&str, String)],
) -> Option<String> {
    let resource = FluentResource::try_new(entry(source, id)?.to_owned()).ok()?;
    let mut bundle = FluentBundle::new(lang.to_string().parse().into_iter().collect());
    // Isolation marks would end up inside commands that people paste.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(resource);
    let message = bundle.get_message(id)?;
    let pattern = match attribute {
        Some(name) => message.get_attribute(name)?.value(),
        None => message.value()?,
    };
    let args: FluentArgs = args
        .iter()
        .map(|(name, value)| (*name, value_of(name, value)))
        .collect();
    let mut errors = Vec::new();
    let text = bundle
        .format_pattern(pattern, Some(&args), &mut errors)
        .into_owned();
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    Some(text)
}

fn text(id: &str, args: &[(&str, String)]) -> String {
    let text = lookup(id, None, args);
    debug_assert!(text.is_some(), "no message {id}");
    text.unwrap_or_else(|| id.to_owned())
}

/// What happened and what to do about it, in no language yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub id: String,
    pub values: Vec<(&'static str, String)>,
}

impl Notice {
    pub fn message(&self) -> String {
        text(&self.id, &self.values)
    }

    pub fn remedy(&self) -> Option<String> {
        lookup(&self.id, Some("remedy"), &self.values)
    }
}

/// Lets a path be a message's value as it is, without `.display()`.
pub trait PathValue {
    fn to_string(&self) -> String;
}

impl PathValue for std::path::Path {
    fn to_string(&self) -> String {
        self.display().to_string()
    }
}

/// A message together with its `.remedy`: `notice!("id", path, line = 3)`. As in a struct, `path`
/// is short for `path = path`.
macro_rules! notice {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::i18n::PathValue as _;
        $crate::i18n::Notice {
            id: $id.to_string(),
            values: vec![$((stringify!($name), $crate::i18n::notice!(@value $name $($value)?).to_string())),*],
        }
    }};
}

/// The text of a message, given as to `notice!`.
macro_rules! t {
    ($($message:tt)*) => {
        $crate::i18n::notice!($($message)*).message()
    };
}

pub(crate) use {notice, t};

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use fluent_syntax::ast::Entry;

    use super::*;

    /// Each message and attribute, with the variables that it uses.
    fn outline(lang: Lang) -> BTreeMap<String, BTreeSet<String>> {
        let variable = r#"VariableReference \{ id: Identifier \{ name: "(\w+)""#;
        let variable = regex_lite::Regex::new(variable).unwrap();
        let mut outline = BTreeMap::new();
        for entry in fluent_syntax::parser::parse(source(lang)).unwrap().body {
            let Entry::Message(message) = entry else {
                continue;
            };
            let attributes = message
                .attributes
                .iter()
                .map(|attribute| (format!(".{}", attribute.id.name), &attribute.value));
            for (suffix, pattern) in
                attributes.chain(message.value.iter().map(|pattern| (String::new(), pattern)))
            {
                let variables = variable
                    .captures_iter(&format!("{pattern:?}"))
                    .map(|found| found[1].to_owned())
                    .collect();
                assert!(
                    outline
                        .insert(format!("{}{suffix}", message.id.name), variables)
                        .is_none(),
                    "{} twice",
                    message.id.name
                );
            }
        }
        outline
    }

    fn sources(directory: &Path) -> String {
        let read = |path: &std::path::PathBuf| {
            if path.is_dir() {
                sources(path)
            } else {
                std::fs::read_to_string(path).unwrap()
            }
        };
        crate::sys::fs::list(directory)
            .unwrap()
            .iter()
            .map(read)
            .collect()
    }

    #[test]
    fn a_count_chooses_the_plural_and_other_digits_stay_text() {
        assert_eq!(t!("checks-passed", count = 1), "1 check passed");
        assert_eq!(t!("checks-passed", count = 1200), "1200 checks passed");
        assert_eq!(t!("verbatim", text = "007"), "007");
    }

    #[test]
    fn every_message_reads_by_itself_as_it_does_in_its_file() {
        for source in [source(Lang::En), source(Lang::Ko), KOREAN_HELP] {
            let parse = |text| fluent_syntax::parser::parse_runtime(text).unwrap().body;
            for whole in parse(source) {
                let Entry::Message(message) = &whole else {
                    panic!("no message could refer to {whole:?}");
                };
                let alone = parse(entry(source, message.id.name).unwrap());
                assert!(
                    !format!("{alone:?}").contains("MessageReference"),
                    "{alone:?}"
                );
                assert_eq!(alone, [whole]);
            }
        }
    }

    #[test]
    fn every_message_is_translated_with_the_same_variables() {
        let english = outline(Lang::En);
        let korean = outline(Lang::Ko);
        let differing = english
            .keys()
            .chain(korean.keys())
            .filter(|id| english.get(*id) != korean.get(*id));
        assert_eq!(differing.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn every_message_that_the_code_names_exists_and_none_is_unused() {
        let english = outline(Lang::En);
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let named = regex_lite::Regex::new(r#"\b(?:t|notice)!\(\s*"([a-z0-9-]+)""#).unwrap();
        let checks = crate::doctor::catalogue().into_iter().flat_map(|check| {
            ["", ".about", ".fix"].map(|suffix| format!("check-{}{suffix}", check.id))
        });
        let mut missing: Vec<_> = named
            .captures_iter(&code)
            .map(|found| found[1].to_owned())
            .chain(checks)
            .collect();
        missing.retain(|id| !english.contains_key(id) && id != "id");
        assert_eq!(missing, [""; 0]);

        let is_built = |id: &str| {
            id.split_once('-')
                .is_some_and(|(family, _)| code.contains(&format!("\"{family}-{{")))
        };
        let unused = english.keys().filter(|id| {
            !id.contains('.') && !code.contains(&format!("\"{id}\"")) && !is_built(id)
        });
        assert_eq!(unused.collect::<Vec<_>>(), [""; 0]);
    }
}
