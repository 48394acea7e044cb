//! How a host asks the person its own questions.

use crate::error::Result;

/// Each question fails if the person cancels.
pub trait Dialog {
    fn announce(&self, heading: &str, paragraphs: &[String]);
    fn confirm(&self, question: &str) -> Result<bool>;
    /// The index of the chosen item.
    fn choose(&self, question: &str, items: &[String]) -> Result<usize>;
    /// The indices of the ticked items, of which there is at least one.
    fn tick(&self, question: &str, items: &[(String, bool)]) -> Result<Vec<usize>>;
    fn word(
        &self,
        question: &str,
        default: &str,
        validate: &dyn Fn(&str) -> Result<()>,
    ) -> Result<String>;
}
