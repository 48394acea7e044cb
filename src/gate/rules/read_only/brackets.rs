//! Bracket expressions, inside which a delimiter may not end a regular expression.

/// Whether every `[` of the pattern is closed, in every dialect.
pub fn are_closed(pattern: &str) -> bool {
    let mut rest = pattern;
    while let Some(at) = rest.find(['\\', '[']) {
        let mut after = rest[at + 1..].chars();
        if rest[at..].starts_with('\\') {
            after.next();
            rest = after.as_str();
        } else if let Some(beyond) = after_bracket(after.as_str()) {
            rest = beyond;
        } else {
            return false;
        }
    }
    true
}

fn after_bracket(inside: &str) -> Option<&str> {
    let inside = inside.strip_prefix('^').unwrap_or(inside);
    let mut rest = inside.strip_prefix(']').unwrap_or(inside);
    loop {
        let (before, after) = rest.split_once(']')?;
        // Dialects differ on `\]`, and on classes other than `[:name:]`.
        if before.ends_with('\\') || before.contains("[.") || before.contains("[=") {
            return None;
        }
        if !before.contains("[:") {
            return Some(after);
        }
        if !before.ends_with(':') {
            return None;
        }
        rest = after;
    }
}
