//! Writing a value so that whatever reads it gets the value, as one piece of text.

/// What an argument's text is written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Plain,
    Shell,
    Python,
}

/// One reader that stands between a mask's place and the value's use.
#[derive(Clone, Debug, PartialEq)]
pub enum Quoting {
    Bare,
    Single,
    Double,
    /// `$'…'`.
    Escapes,
    HereDocument,
    QuotedHereDocument,
    PythonString,
    /// What `printf` takes first.
    Format,
    /// The new text of `s/old/new/`, with the characters that are special there.
    Replacement(String),
    /// A pattern, a raw string or code of another language, where no escape is sure to work.
    Unknown,
}

/// Whether no reader would make anything of the value's characters.
pub fn is_inert(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-.+=".contains(c))
}

impl Quoting {
    /// For the place that follows this source text.
    pub fn in_python(before: &str) -> Quoting {
        let prefix = before.strip_suffix(['"', '\'']).unwrap_or_default();
        if prefix.ends_with(['r', 'R', 'f', 'F']) {
            Quoting::Unknown
        } else {
            Quoting::PythonString
        }
    }

    /// `None` if the value cannot be written there.
    pub fn apply(&self, value: &str) -> Option<String> {
        Some(match self {
            Quoting::Bare => format!("'{}'", Quoting::Single.apply(value)?),
            Quoting::Single => value.replace('\'', r"'\''"),
            Quoting::Double => escaped(value, "\\$`\""),
            Quoting::Escapes => escaped(value, "\\'"),
            Quoting::HereDocument => escaped(value, "\\$`"),
            Quoting::QuotedHereDocument => value.to_owned(),
            Quoting::PythonString => escaped(value, "\\'\""),
            Quoting::Format => escaped(value, "\\").replace('%', "%%"),
            Quoting::Replacement(special) => escaped(value, &format!("\\{special}")),
            Quoting::Unknown if value.contains(|c| r#"\'"`$@&/|*?^()[]{}"#.contains(c)) => {
                return None;
            }
            Quoting::Unknown => value.to_owned(),
        })
    }
}

fn escaped(value: &str, special: &str) -> String {
    let mut escaped = String::new();
    for c in value.chars() {
        if special.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
