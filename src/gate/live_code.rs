//! The part of a Python or JavaScript file that runs. Reading all of it would take a function that
//! nothing calls, or the branch for another option, for what the call does.

use std::ops::Range;

const DEFINING: [&str; 7] = [
    "def ",
    "async def ",
    "class ",
    "function ",
    "async function ",
    "export function ",
    "export async function ",
];
/// A condition with one of these depends on the command line, or on the person's answer.
const CHOOSING: [&str; 8] = [
    "args", "argv", "opts", "options", "command", "cmd", "action", "input(",
];

/// `source` with spaces in the place of the rest, so that each line stays where it is.
pub fn of(source: &str, arguments: &str) -> String {
    let mut text = source.to_owned();
    let mut definitions = Vec::new();
    for (header, block) in blocks(source) {
        let is_branch = ["if ", "if(", "elif ", "} else if", "case "]
            .iter()
            .any(|it| header.starts_with(it));
        let is_chosen = || {
            let mut words = arguments
                .split(|c: char| !c.is_alphanumeric())
                .filter(|it| it.len() > 1);
            words.any(|word| header.contains(word))
        };
        let defined = DEFINING.iter().find_map(|word| header.strip_prefix(word));
        if let Some(name) = defined.and_then(|rest| rest.split(['(', ':', ' ']).next()) {
            definitions.push((name, block));
        } else if is_branch
            && (header.starts_with("case ") || CHOOSING.iter().any(|it| header.contains(it)))
            && !is_chosen()
        {
            blank(&mut text, block);
        }
    }
    let whole = text.clone();
    definitions
        .iter()
        .for_each(|(_, block)| blank(&mut text, block.clone()));
    // A function comes back once what runs has called it. Those inside it wait for their own turn.
    while let Some(at) = definitions
        .iter()
        .position(|(name, _)| is_called(name, &text))
    {
        let (_, block) = definitions.remove(at);
        text.replace_range(block.clone(), &whole[block.clone()]);
        let inner = definitions
            .iter()
            .filter(|(_, it)| block.contains(&it.start));
        inner.for_each(|(_, inner)| blank(&mut text, inner.clone()));
    }
    text
}

fn is_called(name: &str, text: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let is_in_word = text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        !is_in_word && text[at + name.len()..].starts_with('(')
    })
}

/// Each line that has deeper ones after it, with the range of them all.
fn blocks(source: &str) -> Vec<(&str, Range<usize>)> {
    let (mut found, mut open) = (
        Vec::<(&str, Range<usize>)>::new(),
        Vec::<(usize, usize)>::new(),
    );
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let (written, range) = (line.trim_start(), start..start + line.len());
        start = range.end;
        // The bracket that ends a long list of parameters stands as far left as its `def`.
        let depth = line.len() - written.len() + usize::from(written.starts_with(')'));
        if !written.is_empty() {
            open.retain(|(outer, _)| *outer < depth);
            open.iter().for_each(|(_, at)| found[*at].1.end = range.end);
            open.push((depth, found.len()));
            found.push((written.trim_end(), range));
        }
    }
    found.retain(|(header, block)| source[block.clone()].trim() != *header);
    found
}

fn blank(text: &mut String, range: Range<usize>) {
    let spaces = text[range.clone()]
        .bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    text.replace_range(range, &String::from_iter(spaces));
}
