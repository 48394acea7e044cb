//! `[guards]`.

use std::collections::BTreeMap;

use regex_lite::Regex;
use serde::Deserialize;

use super::data_kinds::DataKind;
use crate::i18n::t;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {
    pub prompts: bool,
    pub tool_output: bool,
    pub untrusted: bool,
    pub arguments: bool,
    pub emails: bool,
    pub instructions_file: Option<String>,
    pub policy_text: Option<String>,
    /// A switch here outranks `emails`.
    pub kinds: BTreeMap<DataKind, bool>,
    /// Values to leave alone.
    pub ignore: Vec<String>,
    pub patterns: Vec<CustomPattern>,
}

impl Default for Guards {
    fn default() -> Guards {
        Guards {
            prompts: true,
            tool_output: true,
            untrusted: true,
            arguments: false,
            emails: false,
            instructions_file: None,
            policy_text: None,
            kinds: BTreeMap::new(),
            ignore: Vec::new(),
            patterns: Vec::new(),
        }
    }
}

/// Something that only this company knows to be sensitive, such as a customer number.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CustomPattern {
    pub name: String,
    pub pattern: Expression,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub Regex);

impl TryFrom<String> for Expression {
    type Error = String;

    fn try_from(source: String) -> Result<Expression, String> {
        match Regex::new(&source) {
            Ok(regex) if regex.is_match("") => Err(t!("pattern-matches-empty")),
            Ok(regex) => Ok(Expression(regex)),
            Err(cause) => Err(t!("pattern-invalid", cause)),
        }
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Expression) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::policy::Policy;

    #[test]
    fn a_bad_kind_or_pattern_is_reported_with_its_line() {
        for (source, cause) in [
            (
                "[guards.kinds]\nemail = true\nphone = false",
                "phone-number",
            ),
            ("[[guards.patterns]]\nname = 'a'\npattern = '('", "group"),
            ("[[guards.patterns]]\nname = 'a'\npattern = 'a*'", "empty"),
        ] {
            let error = Policy::parse(source, Path::new("iris.toml")).unwrap_err();
            let message = error.to_string();
            assert!(message.contains("line 3"), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
}
