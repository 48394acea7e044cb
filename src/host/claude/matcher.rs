//! Matchers: a list of plain names, or else a JavaScript regular expression.

/// Other dialects have these. JavaScript rejects them, or takes them for plain letters.
const FOREIGN_ESCAPES: [char; 6] = ['A', 'Z', 'z', 'Q', 'p', 'P'];
/// What may follow `(?` in JavaScript.
const GROUPS: [&str; 5] = [":", "=", "!", "<", "i:"];
/// JavaScript has these and our engine does not.
const LOOKAROUND: [&str; 4] = ["(?=", "(?!", "(?<=", "(?<!"];

/// A pattern that we cannot run is taken to miss.
pub fn fires_for(matcher: &str, tool: &str) -> bool {
    if matches!(matcher, "" | "*") {
        return true;
    }
    if is_plain(matcher) {
        return names(matcher).any(|name| name == tool);
    }
    !has_foreign_syntax(matcher)
        && regex_lite::Regex::new(matcher).is_ok_and(|pattern| pattern.is_match(tool))
}

/// Whether Claude Code cannot read it as a pattern.
pub fn is_broken(matcher: &str) -> bool {
    if matcher == "*" || is_plain(matcher) {
        return false;
    }
    let runnable = LOOKAROUND
        .iter()
        .fold(matcher.to_owned(), |text, group| text.replace(group, "(?:"));
    has_foreign_syntax(matcher) || regex_lite::Regex::new(&runnable).is_err()
}

/// A permission rule such as `Bash(git *)`, a name in lower case, or an MCP server without `__.*`.
pub fn names_no_tool(matcher: &str) -> bool {
    if !is_plain(matcher) {
        return matcher.starts_with("Bash(")
            && matcher.ends_with(')')
            && !fires_for(matcher, "Bash");
    }
    let is_dead = |name: &str| match name.strip_prefix("mcp__") {
        Some(rest) => !rest.contains("__"),
        None => name.starts_with(char::is_lowercase),
    };
    names(matcher).all(is_dead)
}

fn is_plain(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c))
}

fn names(matcher: &str) -> impl Iterator<Item = &str> {
    matcher.split(['|', ',']).map(str::trim)
}

/// Inline flags such as `(?i)`, Python's named groups, possessive repeats and POSIX classes.
fn has_foreign_syntax(pattern: &str) -> bool {
    let mut characters = pattern.chars();
    let mut in_class = false;
    while let Some(c) = characters.next() {
        let rest = characters.as_str();
        let is_foreign = match c {
            '\\' => characters
                .next()
                .is_some_and(|c| FOREIGN_ESCAPES.contains(&c)),
            '[' if in_class => rest.starts_with(':'),
            '[' | ']' => {
                in_class = c == '[';
                false
            }
            _ if in_class => false,
            '(' => rest
                .strip_prefix('?')
                .is_some_and(|group| !GROUPS.iter().any(|known| group.starts_with(known))),
            '*' | '+' | '?' => rest.starts_with('+'),
            _ => false,
        };
        if is_foreign {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_javascript_is_read() {
        for broken in [
            "(?i)bash",
            "(?P<a>Bash)",
            r"\ABash",
            "Ba.*+",
            "[[:alpha:]]+",
            "(Bash",
        ] {
            assert!(is_broken(broken) && !fires_for(broken, "Bash"), "{broken}");
        }
        for working in [
            "*",
            "Edit, Bash",
            "(?i:bash)",
            "(?<a>Bash)",
            r"\(?Bash",
            "[(?+B]ash",
        ] {
            assert!(
                !is_broken(working) && fires_for(working, "Bash"),
                "{working}"
            );
        }
        assert!(!is_broken("^(?!Read)"));
    }
}
