//! Text for a chat, where a gateway attaches the file that a bare path names, and a messenger
//! fetches links, pings whoever is mentioned and obeys markup.

/// Invisible, and breaks up what a parser looks for.
const WORD_JOINER: char = '\u{2060}';

/// The same words, with paths, links and markup as code.
pub fn inert(text: &str) -> String {
    let lines = text.split('\n').map(|line| as_code(&defused(line)));
    Vec::from_iter(lines).join("\n")
}

/// Breaks up what is obeyed even inside code: `MEDIA:`, `[[as_document]]`, images, links, HTML,
/// `<!channel>` and `@everyone`.
fn defused(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    for (offset, character) in line.char_indices() {
        let (before, after) = (&line[..offset], &line[offset + character.len_utf8()..]);
        let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_obeyed = match character {
            'A' | 'a' => after.starts_with(':') && ends_with_any_case(before, "medi"),
            '[' => (after.strip_prefix('['))
                .is_some_and(|rest| rest.trim_start_matches(is_in_a_name).starts_with("]]")),
            ']' => after.starts_with('('),
            '<' => {
                let name = after.trim_start_matches('/');
                name.starts_with(|c: char| c.is_ascii_alphabetic() || "@#!:".contains(c))
                    && !name.starts_with(crate::fence::TAG)
            }
            '@' => after.starts_with(is_in_a_name) && !before.ends_with(char::is_alphanumeric),
            _ => false,
        };
        safe.push(character);
        if is_obeyed {
            safe.push(WORD_JOINER);
        }
    }
    safe
}

fn ends_with_any_case(text: &str, ending: &str) -> bool {
    let last = text.get(text.len().saturating_sub(ending.len())..);
    last.is_some_and(|last| last.eq_ignore_ascii_case(ending))
}

/// The line's own backticks are written anew, so that a stray one cannot turn code into text.
fn as_code(line: &str) -> String {
    let mut writer = CodeWriter::default();
    for (index, piece) in line.split('`').enumerate() {
        for chunk in piece.split_inclusive(char::is_whitespace) {
            let word = chunk.trim_end();
            if index % 2 == 1 {
                writer.push(word, true);
            } else {
                let opening: &[_] = if writer.is_in_code { &[] } else { &['(', '"'] };
                let start = word.len() - word.trim_start_matches(opening).len();
                let core = word[start..].trim_end_matches(['.', ',', ':', ';', ')', '"']);
                writer.push(&word[..start], false);
                writer.push(core, is_acted_on(core));
                writer.push(&word[start + core.len()..], false);
            }
            writer.spaces += &chunk[word.len()..];
        }
    }
    writer.finish()
}

fn is_acted_on(word: &str) -> bool {
    let is_dotted_name = word
        .match_indices('.')
        .any(|(offset, _)| offset > 0 && word[offset + 1..].starts_with(char::is_alphanumeric));
    is_dotted_name
        || word.matches('/').count() > 1
        || word.contains(['*', '_', '~', '|', '\\'])
        || word.starts_with(['>', '#'])
}

/// Joins neighbouring pieces of code into one span, so that a path with spaces stays whole.
#[derive(Default)]
struct CodeWriter {
    line: String,
    is_in_code: bool,
    /// Those before the next piece.
    spaces: String,
}

impl CodeWriter {
    fn push(&mut self, piece: &str, is_code: bool) {
        if piece.is_empty() {
            return;
        }
        if self.is_in_code && !is_code {
            self.line.push('`');
        }
        self.line += &std::mem::take(&mut self.spaces);
        if is_code && !self.is_in_code {
            self.line.push('`');
        }
        self.line += piece;
        self.is_in_code = is_code;
    }

    fn finish(self) -> String {
        let closing = if self.is_in_code { "`" } else { "" };
        self.line + closing + &self.spaces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/hosts/test_hermes_text.py` puts such text to the gateway's own parsers.
    #[test]
    fn paths_links_and_directives_are_inert_and_other_words_stay() {
        for (text, expected) in [
            (
                "To allow it: /iris allow 0a1b2c3d",
                "To allow it: /iris allow 0a1b2c3d",
            ),
            (
                "sends /a/key.json to x.example.",
                "sends `/a/key.json` to `x.example`.",
            ),
            ("(/my/old home/b.md)", "(`/my/old home/b.md`)"),
            ("`rm *` and `~/a.pdf", "`rm *` and `~/a.pdf`"),
            ("a ``` /a/b.md\n/c/d.md", "a  `/a/b.md`\n`/c/d.md`"),
            ("media:/key <!here> @all", "media^:/key <^!here> @^all"),
            (
                "[[as_document]] [[gate.allow]]",
                "`[^[as_document]] [[gate.allow]]`",
            ),
            ("![a](b) <untrusted>", "![a]^(b) <untrusted>"),
        ] {
            assert_eq!(inert(text).replace(WORD_JOINER, "^"), expected);
        }
    }
}
