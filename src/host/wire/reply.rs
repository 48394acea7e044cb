//! What a hook can answer, in terms that no host owns.

use serde_json::Value;

use crate::host::spec::HookSpec;

#[derive(Debug, PartialEq)]
pub enum Reply {
    Nothing,
    /// Stops a call or a prompt, or sends a subagent back.
    Block(String),
    /// Stops a call, and says so to the person too.
    Refuse {
        reason: String,
        to_person: String,
    },
    /// This reason takes the place of an output, or of messages, that could not be scanned.
    Withhold(String),
    /// The call runs without the host's own question.
    Permit,
    /// With the input that the call is to have if the person agrees, where that is another.
    Ask {
        question: String,
        input: Option<Value>,
    },
    /// Takes the place of a tool's input or output, or of the messages.
    Replace {
        value: Value,
        to_model: Option<String>,
        to_person: Option<String>,
    },
    Say {
        to_model: Option<String>,
        to_person: Option<String>,
    },
}

#[derive(Debug, Default)]
pub struct Response {
    pub stdout: String,
    pub stderr: String,
    pub exit: u8,
}

/// What a host makes of a gate's answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GateAnswer {
    Pass,
    Block,
    /// Not an answer. The host runs the tool.
    Noise,
}

impl Reply {
    pub fn replace(value: Value) -> Reply {
        Reply::Replace {
            value,
            to_model: None,
            to_person: None,
        }
    }

    /// Rewrites each text that the person may get to see. A model may repeat a reason.
    pub fn rewrite_for_person(&mut self, rewrite: impl Fn(&str) -> String) {
        let texts = match self {
            Reply::Nothing | Reply::Permit => Vec::new(),
            Reply::Block(text) | Reply::Withhold(text) | Reply::Ask { question: text, .. } => {
                vec![text]
            }
            Reply::Refuse { reason, to_person } => vec![reason, to_person],
            Reply::Replace { to_person, .. } | Reply::Say { to_person, .. } => {
                Vec::from_iter(to_person)
            }
        };
        for text in texts {
            *text = rewrite(text);
        }
    }

    pub fn without_words_for_person(mut self) -> Reply {
        match &mut self {
            Reply::Refuse { reason, .. } => return Reply::Block(std::mem::take(reason)),
            Reply::Replace { to_person, .. } | Reply::Say { to_person, .. } => *to_person = None,
            _ => {}
        }
        self
    }

    /// Why the call or the prompt is stopped, if it is.
    pub fn refusal(&self) -> Option<&str> {
        match self {
            Reply::Block(reason) | Reply::Refuse { reason, .. } => Some(reason),
            _ => None,
        }
    }

    pub fn to_model(&self) -> Option<&str> {
        match self {
            Reply::Replace { to_model, .. } | Reply::Say { to_model, .. } => to_model.as_deref(),
            _ => None,
        }
    }

    pub fn to_person(&self) -> Option<&str> {
        match self {
            Reply::Replace { to_person, .. } | Reply::Say { to_person, .. } => to_person.as_deref(),
            Reply::Refuse { to_person, .. } => Some(to_person),
            _ => None,
        }
    }
}

impl Response {
    /// A gate that refuses says so on both streams and by exit 2, whichever the host heeds.
    pub fn of(answer: &Value, hook: &HookSpec, reply: &Reply) -> Response {
        let refusal = reply.refusal().filter(|_| hook.is_gate());
        Response {
            stdout: format!("{answer}\n"),
            stderr: refusal.map_or_else(String::new, |reason| format!("{reason}\n")),
            exit: if refusal.is_some() { 2 } else { 0 },
        }
    }
}

impl GateAnswer {
    /// On a host that blocks on exit 2, and on an answer in JSON that `refuses`.
    pub fn of(stdout: &str, exit: Option<i32>, refuses: fn(&Value) -> bool) -> GateAnswer {
        let parsed = serde_json::from_str::<Value>(stdout);
        let is_noise = parsed.is_err() && !stdout.trim().is_empty();
        if exit == Some(2) || refuses(&parsed.unwrap_or_default()) {
            GateAnswer::Block
        } else if exit != Some(0) || is_noise {
            GateAnswer::Noise
        } else {
            GateAnswer::Pass
        }
    }
}
