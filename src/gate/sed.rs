//! The plain forms of a `sed` script, which Perl's `-pi` shares.

pub struct SedCommand<'a> {
    /// What it looks for, in its address or else in its substitution.
    pub pattern: &'a str,
    /// The text that it puts into the file.
    pub added: String,
    pub substitutes: bool,
}

/// `None` unless the script only substitutes, deletes or adds single lines.
pub fn steps<'a>(program: &str, script: &'a str) -> Option<Vec<SedCommand<'a>>> {
    if !program.ends_with("sed") && program != "perl" {
        return None;
    }
    let mut steps = Vec::new();
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches([';', '\n', ' ']);
        if rest.is_empty() {
            return Some(steps);
        }
        let step;
        (step, rest) = first_step(rest)?;
        steps.push(step);
    }
}

fn first_step(script: &str) -> Option<(SedCommand<'_>, &str)> {
    let (address, command) = match script.strip_prefix('/') {
        Some(rest) => until(rest, '/')?,
        None => (
            "",
            script.trim_start_matches(|c: char| c.is_ascii_digit() || c == '$'),
        ),
    };
    let mut letters = command.trim_start().chars();
    let letter = letters.next()?;
    let (pattern, added, rest) = match letter {
        'd' => (address, "", letters.as_str()),
        'a' | 'i' | 'c' => (
            address,
            letters.as_str().trim_start_matches(['\\', '\n', ' ']),
            "",
        ),
        's' => {
            let delimiter = letters.next()?;
            let (pattern, rest) = until(letters.as_str(), delimiter)?;
            let (added, flags) = until(rest, delimiter)?;
            let pattern = if address.is_empty() { pattern } else { address };
            (pattern, added, flags.trim_start_matches(['g', 'i', 'I']))
        }
        _ => return None,
    };
    let step = SedCommand {
        pattern,
        added: added.replace("\\n", "\n").replace("\\/", "/"),
        substitutes: letter == 's',
    };
    (rest.is_empty() || rest.starts_with([';', '\n', ' '])).then_some((step, rest))
}

/// The text before the first delimiter that is not escaped, and the text after it.
fn until(text: &str, delimiter: char) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    text.split_once(|c| {
        let ends = c == delimiter && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })
}
