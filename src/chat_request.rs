//! The messages that a person sends to us in a conversation, such as `iris allow last`.

const MOST_WORDS: usize = 100;
const YES: [&str; 3] = ["yes", "--yes", "-y"];
/// Each Korean word, and the one that it stands for.
#[rustfmt::skip]
const KOREAN: &[(&str, &str)] = &[
    ("허용", "allow"), ("철회", "revoke"), ("되돌리기", "undo"), ("상태", "status"), ("보고서", "reports"),
    ("요약", "summary"), ("보내기", "send"), ("마지막", "last"), ("전체", "all"), ("예", "yes"),
];

#[derive(Debug, PartialEq)]
pub enum Request<'a> {
    Allow {
        id: &'a str,
        period: Option<&'a str>,
    },
    /// Lists the blocks and the exceptions.
    Blocks,
    /// An exception's id, or `all`.
    Revoke(&'a str),
    Summary,
    Status,
    Reports,
    /// Lets a request go that was stopped for a secret.
    Send,
    /// Lists the losses.
    Losses,
    Undo {
        id: &'a str,
        paths: Vec<&'a str>,
        /// The person has seen what it would replace.
        is_confirmed: bool,
    },
}

impl Request<'_> {
    /// Only a whole message is a request. A phone writes its first letter as a capital, and a host's
    /// command line may put it in quotes.
    pub fn parse(message: &str) -> Option<Request<'_>> {
        let (name, words) = message
            .trim()
            .trim_matches('"')
            .split_once(char::is_whitespace)?;
        let is_ours = name.trim_start_matches('/').eq_ignore_ascii_case("iris");
        is_ours.then(|| Request::of_words(words))?
    }

    pub fn of_words(words: &str) -> Option<Request<'_>> {
        let words = words.split_whitespace().take(MOST_WORDS).map(in_english);
        Some(match Vec::from_iter(words)[..] {
            ["allow", id] => Request::Allow { id, period: None },
            ["allow", id, "--for" | "for", period] => Request::Allow {
                id,
                period: Some(period),
            },
            ["allow" | "revoke"] => Request::Blocks,
            ["revoke", id] if id == "all" || is_id(id) => Request::Revoke(id),
            ["summary"] => Request::Summary,
            ["status"] => Request::Status,
            ["reports"] => Request::Reports,
            ["send"] => Request::Send,
            ["undo"] => Request::Losses,
            ["undo", id, ref rest @ ..] if is_id(id) => {
                let paths = rest.iter().filter(|word| !YES.contains(word));
                Request::Undo {
                    id,
                    paths: paths.copied().collect(),
                    is_confirmed: rest.iter().any(|word| YES.contains(word)),
                }
            }
            _ => return None,
        })
    }
}

/// A quick test of whether a text could hold a request to allow something.
pub fn may_allow(text: &str) -> bool {
    text.contains("allow") || text.contains(KOREAN[0].0)
}

fn in_english(word: &str) -> &str {
    let mut pairs = KOREAN.iter();
    pairs
        .find(|(korean, _)| *korean == word)
        .map_or(word, |(_, english)| english)
}

/// "iris undo that change" is a sentence for the model.
fn is_id(word: &str) -> bool {
    word == "last" || (word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
