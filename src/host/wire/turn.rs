//! The beginning of a person's or a subagent's turn.

#[derive(Debug, Default)]
pub struct Turn {
    /// The person's words, if a reply can stop them.
    pub prompt: Option<String>,
    /// The person's words in the host's own pieces, if a reply can replace those.
    pub parts: Vec<String>,
    pub first: bool,
    /// What a reply adds reaches the conversation's model.
    pub carries_context: bool,
    /// A scheduler or another program began it, and nobody may read the answer.
    pub is_unattended: bool,
    /// `None` if the host does not pass it.
    pub history: Option<History>,
}

/// What the conversation so far shows.
#[derive(Debug, Default)]
pub struct History {
    /// The latest prompts as the model got them, with what hooks added.
    pub added: Vec<String>,
    /// The same only when a hook is called twice for one turn.
    pub turn: String,
}
