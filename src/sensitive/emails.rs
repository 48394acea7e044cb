//! E-mail addresses.

use super::hit::{DataKind, Hit};
use super::scan::{run_end, run_start};

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let bytes = text.as_bytes();
    for at in memchr::memchr_iter(b'@', bytes) {
        let start = run_start(bytes, at, 64, |byte| {
            byte.is_ascii_alphanumeric() || b"._%+-".contains(&byte)
        });
        let end = run_end(bytes, at + 1, |byte| {
            byte.is_ascii_alphanumeric() || b".-".contains(&byte)
        });
        let domain = text[at + 1..end].trim_end_matches(['.', '-']);
        let top_level = domain
            .rsplit_once('.')
            .map_or("", |(_, top_level)| top_level);
        let real = top_level.len() >= 2 && top_level.bytes().all(|byte| byte.is_ascii_alphabetic());
        let other = &text[start..at] == "git"
            || domain.starts_with("example.")
            || matches!(top_level, "png" | "jpg" | "svg" | "service");
        if start < at && real && !other {
            hits.push(Hit::new(DataKind::Email, start..at + 1 + domain.len()));
        }
    }
}
