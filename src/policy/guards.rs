//! `[guards]`.

use serde::Deserialize;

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
        }
    }
}
