//! Secrets that are known by their shape: providers' tokens and private key blocks.

use memchr::memmem;

use super::hit::{DataKind, Hit};
use super::names::is_placeholder;
use super::scan::{is_word_byte, run_end, run_start};

/// A provider's prefixes, and the shortest rest that it issues.
const FORMATS: &[(&[&str], usize)] = &[
    (
        &["sk-ant-", "sk-proj-", "sk-or-", "sk-svcacct-", "sk-admin-"],
        20,
    ),
    (
        &[
            "sk-",
            "xai-",
            "pplx-",
            "gsk_",
            "r8_",
            "hf_",
            "nvapi-",
            "tvly-",
            "lin_api_",
            "ntn_",
            "dop_v1_",
            "sbp_",
            "shpat_",
            "shpss_",
            "dckr_pat_",
            "pypi-",
        ],
        24,
    ),
    (
        &[
            "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_", "glpat-", "glrt-", "GOCSPX-",
        ],
        20,
    ),
    (
        &[
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "npm_",
        ],
        30,
    ),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xapp-"], 15),
    (
        &[
            "dapi", "figd_", "sq0atp-", "sq0csp-", "PMAK-", "glsa_", "sntrys_", "ATATT",
        ],
        32,
    ),
    (&["AIza"], 35),
    (&["AGE-SECRET-KEY-"], 50),
];
/// The same, for tokens that have dots in them.
const DOTTED: [&str; 4] = ["eyJ", "SG.", "ya29.", "hvs."];
/// URLs whose last part lets anybody post.
const WEBHOOKS: [&str; 2] = [
    "https://hooks.slack.com/services/",
    "https://discord.com/api/webhooks/",
];

const SHORTEST: usize = 20;

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    // Looks at every twentieth byte first: most text has no run that long, and is skipped unread.
    while at + SHORTEST <= bytes.len() {
        match bytes[at..at + SHORTEST]
            .iter()
            .rposition(|byte| !is_token_byte(*byte))
        {
            Some(gap) => at += gap + 1,
            None => {
                let end = run_end(bytes, at, is_token_byte);
                find_in_run(text, at, end, hits);
                at = end;
            }
        }
    }
    find_private_keys(text, hits);
    for prefix in WEBHOOKS {
        for start in memmem::find_iter(bytes, prefix) {
            let span = start..run_end(bytes, start + prefix.len(), |byte| {
                is_word_byte(byte) || byte == b'/'
            });
            if span.len() >= prefix.len() + 2 * SHORTEST && !is_placeholder(&text[span.clone()]) {
                hits.push(Hit {
                    kind: DataKind::Token,
                    span,
                });
            }
        }
    }
}

fn is_token_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'.'
}

fn find_in_run(text: &str, mut start: usize, end: usize, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    // In JSON and in URLs the tail of an escape touches the token.
    match bytes[..start].last() {
        Some(b'\\') if b"nrt".contains(&bytes[start]) => start += 1,
        Some(b'%') => start += 2,
        _ => {}
    }
    let run = text[start..end].trim_end_matches('.');
    if is_dotted_token(run) && !is_placeholder(run) {
        return hits.push(Hit {
            kind: DataKind::Token,
            span: start..start + run.len(),
        });
    }
    if let Some(bot) = telegram_bot_start(bytes, start, run) {
        return hits.push(Hit {
            kind: DataKind::Token,
            span: bot..start + run.len(),
        });
    }
    for word in run.split('.') {
        if word.len() >= SHORTEST && is_token(word) && !is_placeholder(word) {
            hits.push(Hit {
                kind: DataKind::Token,
                span: start..start + word.len(),
            });
        }
        start += word.len() + 1;
    }
}

fn is_token(word: &str) -> bool {
    if let Some(rest) = word.strip_prefix("AKIA").or(word.strip_prefix("ASIA")) {
        return rest.len() == 16
            && rest
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    }
    let has_prefix = FORMATS.iter().any(|(prefixes, shortest)| {
        prefixes
            .iter()
            .filter_map(|prefix| word.strip_prefix(prefix))
            .any(|rest| rest.len() >= *shortest)
    });
    // `sk-learn-is-a-library-for-python` and `npm_config_registry_of_choice` are short words.
    let random = |part: &str| {
        part.len() >= 16 || (part.len() >= 6 && part.bytes().any(|byte| byte.is_ascii_digit()))
    };
    has_prefix && word.split(['-', '_']).any(random)
}

fn is_dotted_token(run: &str) -> bool {
    let Some(prefix) = DOTTED.into_iter().find(|prefix| run.starts_with(prefix)) else {
        return false;
    };
    match prefix {
        _ if run.len() < 40 => false,
        "eyJ" | "SG." => run.matches('.').count() == 2,
        _ => run.split('.').any(|part| part.len() >= 24),
    }
}

/// Telegram's tokens are the bot's number, a colon and 35 characters.
fn telegram_bot_start(bytes: &[u8], start: usize, run: &str) -> Option<usize> {
    if run.len() != 35 || !run.starts_with("AA") || !bytes[..start].ends_with(b":") {
        return None;
    }
    let colon = start - 1;
    let number = run_start(bytes, colon, 12, |byte| byte.is_ascii_digit());
    (colon - number >= 8).then_some(number)
}

fn find_private_keys(text: &str, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    let mut covered = 0;
    for start in memmem::find_iter(bytes, "-----BEGIN ") {
        let label_end = run_end(bytes, start + 11, |byte| {
            byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' '
        });
        if start < covered || !text[start..label_end].contains("PRIVATE KEY") {
            continue;
        }
        let body = run_end(bytes, label_end, |byte| byte == b'-');
        let window = &bytes[body..bytes.len().min(body + 16_384)];
        let end = match memmem::find(window, b"-----") {
            Some(footer) if window[footer..].starts_with(b"-----END ") => {
                let label = run_end(bytes, body + footer + 5, |byte| {
                    byte.is_ascii_alphanumeric() || byte == b' '
                });
                run_end(bytes, label, |byte| byte == b'-')
            }
            // A key that `head` cut short.
            _ => run_end(bytes, body, |byte| {
                byte.is_ascii_alphanumeric() || b"+/=\r\n\\".contains(&byte)
            }),
        };
        let mut lines =
            bytes[body..end].split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
        if lines.any(|line| line.len() >= 32) {
            hits.push(Hit {
                kind: DataKind::PrivateKey,
                span: start..end,
            });
            covered = end;
        }
    }
}
