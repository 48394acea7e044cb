//! The beginning of a person's or a subagent's turn.

#[derive(Debug, Default)]
pub struct Turn {
    /// The person's words, if a reply can stop them.
    pub prompt: Option<String>,
    pub first: bool,
    /// What a reply adds reaches the model.
    pub carries_context: bool,
}
