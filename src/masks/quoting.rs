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
    /// A `sed` script, with the characters that may delimit its parts.
    Sed(String),
}

/// Whether no reader would make anything of the value's characters.
pub fn is_inert(value: &str) -> bool {
    value
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-.+=".contains(c))
}

impl Quoting {
    pub fn apply(&self, value: &str) -> String {
        match self {
            Quoting::Bare => format!("'{}'", Quoting::Single.apply(value)),
            Quoting::Single => value.replace('\'', r"'\''"),
            Quoting::Double => escaped(value, "\\$`\""),
            Quoting::Escapes => escaped(value, "\\'"),
            Quoting::HereDocument => escaped(value, "\\$`"),
            Quoting::QuotedHereDocument => value.to_owned(),
            Quoting::PythonString => escaped(value, "\\'\""),
            Quoting::Sed(delimiters) => escaped(value, &format!("\\&{delimiters}")),
        }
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
