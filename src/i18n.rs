//! Messages in English and Korean. A catalogue is parsed on first use, so a hook that says nothing pays nothing.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::Deserialize;

use crate::sys::env;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lang {
    En,
    Ko,
}

impl Lang {
    pub fn code(self) -> &'static str {
        match self {
            Lang::En => "en",
            Lang::Ko => "ko",
        }
    }

    pub fn of_locale() -> Lang {
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(env::var).unwrap_or_default();
        if locale.split(['_', '-', '.']).next() == Some("ko") { Lang::Ko } else { Lang::En }
    }
}

static KOREAN: AtomicBool = AtomicBool::new(false);

/// Uses the chosen language from now on, or else the locale's.
pub fn select(chosen: Option<Lang>) {
    KOREAN.store(chosen.unwrap_or_else(Lang::of_locale) == Lang::Ko, Ordering::Relaxed);
}

pub fn current() -> Lang {
    if KOREAN.load(Ordering::Relaxed) { Lang::Ko } else { Lang::En }
}

macro_rules! catalogue {
    ($lang:literal) => {
        concat!(
            include_str!(concat!("../locales/", $lang, "/errors.ftl")),
            include_str!(concat!("../locales/", $lang, "/gate.ftl")),
            include_str!(concat!("../locales/", $lang, "/audit.ftl")),
            include_str!(concat!("../locales/", $lang, "/doctor.ftl")),
            include_str!(concat!("../locales/", $lang, "/cli.ftl")),
        )
    };
}

fn source(lang: Lang) -> &'static str {
    match lang {
        Lang::En => catalogue!("en"),
        Lang::Ko => catalogue!("ko"),
    }
}

fn bundle(lang: Lang) -> &'static FluentBundle<FluentResource> {
    static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; 2] = [OnceLock::new(), OnceLock::new()];
    BUNDLES[lang as usize].get_or_init(|| {
        let mut bundle = FluentBundle::new_concurrent(lang.code().parse().into_iter().collect());
        // Isolation marks would end up inside commands that people paste.
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(source(lang).to_owned()).unwrap_or_else(|(partial, _)| partial);
        bundle.add_resource_overriding(resource);
        bundle
    })
}

/// The text of a message, or of one of its attributes.
pub fn lookup(id: &str, attribute: Option<&str>, args: &[(&str, String)]) -> Option<String> {
    let bundle = bundle(current());
    let message = bundle.get_message(id)?;
    let pattern = match attribute {
        Some(name) => message.get_attribute(name)?.value(),
        None => message.value()?,
    };
    let args: FluentArgs = args.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, Some(&args), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    Some(text)
}

pub fn text(id: &str, args: &[(&str, String)]) -> String {
    let text = lookup(id, None, args);
    debug_assert!(text.is_some(), "no message {id}");
    text.unwrap_or_else(|| id.to_owned())
}

/// What happened and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub message: String,
    pub remedy: Option<String>,
}

impl Notice {
    pub fn new(id: &str, args: &[(&str, String)]) -> Notice {
        Notice { message: text(id, args), remedy: lookup(id, Some("remedy"), args) }
    }
}

/// The text of a message: `t!("id", name = value)`.
macro_rules! t {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::text($id, &[$((stringify!($name), $value.to_string())),*])
    };
}

/// A message together with its `.remedy`.
macro_rules! notice {
    ($id:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::i18n::Notice::new($id, &[$((stringify!($name), $value.to_string())),*])
    };
}

pub(crate) use {notice, t};
