//! Telling the name of a secret from other names, and a real value from a stand-in.

/// What a secret's name ends with.
const LAST_WORDS: [&str; 20] = [
    "secret",
    "secrets",
    "password",
    "passwd",
    "passphrase",
    "pass",
    "token",
    "apikey",
    "credential",
    "credentials",
    "pat",
    "authtoken",
    "accesstoken",
    "secretkey",
    "privatekey",
    "pgpassword",
    "sshpass",
    "key",
    "pwd",
    "base",
];
/// After one of these, a name is about a secret and does not hold it.
const VERBS: &[&str] = &["has", "is", "use", "require", "reset", "show"];
/// `KEY`, `TOKEN` and `PASS` after one of these are not secrets.
const INNOCENT: &[&str] = &[
    "public",
    "pub",
    "publishable",
    "page",
    "next",
    "prev",
    "continuation",
    "pagination",
    "cursor",
    "sync",
    "max",
    "min",
    "num",
    "count",
    "primary",
    "foreign",
    "sort",
    "partition",
    "cache",
    "object",
    "s3",
    "hash",
    "idempotency",
    "lookup",
    "row",
    "meta",
    "hot",
    "short",
    "map",
    "dict",
    "project",
    "issue",
    "cancel",
    "cancellation",
    "eos",
    "bos",
    "pad",
    "unk",
    "sep",
    "cls",
    "mask",
    "start",
    "end",
    "stop",
    "first",
    "second",
    "last",
    "current",
    "render",
    "compiler",
    "proxy",
    "host",
];
/// In lower case `key` is an everyday word, so it counts only after one of these.
const KEY_KINDS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "encryption",
    "signing",
    "master",
    "license",
    "service",
    "app",
    "client",
    "admin",
    "account",
];

/// `OPENAI_API_KEY`, `clientSecret` and `x-auth-token` are; `TOKEN_URL`, `pageToken` and
/// `sort_key` are not.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let (rest, last) = split_last_word(name);
    let Some(last) = LAST_WORDS
        .into_iter()
        .find(|word| word.eq_ignore_ascii_case(last))
    else {
        return false;
    };
    let before = &*split_last_word(rest).1.to_ascii_lowercase();
    let shouted = !name.bytes().any(|byte| byte.is_ascii_lowercase());
    match last {
        "key" | "pwd" if before.is_empty() => false,
        "pwd" => true,
        "base" => before == "key",
        _ if VERBS.contains(&before) => false,
        "password" | "passwd" | "secret" => true,
        "key" => KEY_KINDS.contains(&before) || (shouted && !INNOCENT.contains(&before)),
        _ => !INNOCENT.contains(&before),
    }
}

fn split_last_word(name: &str) -> (&str, &str) {
    let name = name.trim_end_matches(['_', '-', '.']);
    let bytes = name.as_bytes();
    let starts_word = |at: &usize| {
        b"_-.".contains(&bytes[at - 1])
            || (bytes[*at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase())
    };
    name.split_at((1..bytes.len()).rev().find(starts_word).unwrap_or(0))
}

pub fn is_placeholder(value: &str) -> bool {
    const SIGNS: &[&str] = &[
        "xxxx",
        "****",
        "...",
        "…",
        "example",
        "your_",
        "your-",
        "yourapi",
        "yourkey",
        "yourtoken",
        "yourpass",
        "placeholder",
        "changeme",
        "change_me",
        "change-me",
        "redacted",
        "replace_",
        "replace-",
        "_here",
        "-here",
        "iris-masked",
        "00000000",
    ];
    let value = value.to_ascii_lowercase();
    SIGNS.iter().any(|sign| value.contains(sign))
}

/// Whether a value is long and odd enough that seeing it elsewhere means seeing the secret.
pub fn could_be_real(value: &str) -> bool {
    value.len() >= 8
        && !is_placeholder(value)
        && !value.starts_with(['/', '~', '$', '<'])
        && !is_everyday_word(value)
}

pub fn is_everyday_word(value: &str) -> bool {
    const WORDS: &[&str] = &[
        "password",
        "passwd",
        "pass",
        "secret",
        "token",
        "postgres",
        "required",
        "optional",
        "disabled",
        "undefined",
        "true",
        "false",
        "none",
        "null",
        "string",
    ];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(value))
}
