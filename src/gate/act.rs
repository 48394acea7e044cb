//! What the gate is asked about.

/// One thing that a tool call does, in terms that no host owns.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Act {
    Shell {
        command: String,
        workdir: Option<String>,
    },
    Python {
        source: String,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
        content: String,
    },
    /// Text that a web, browser or MCP tool hands to someone else.
    Outbound {
        tool: String,
        text: String,
    },
}

impl Act {
    pub fn shell(command: &str) -> Act {
        Act::Shell {
            command: command.to_owned(),
            workdir: None,
        }
    }
}
