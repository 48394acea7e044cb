//! Statements that drop or empty something in a database.

use super::marks;

/// The first that does, in lower case. A table that is plainly temporary does not count, and
/// neither does a transaction that is rolled back.
pub fn first_destructive(sql: &str, is_throwaway: impl Fn(&str) -> bool) -> Option<String> {
    let outside_strings = Vec::from_iter(sql.split('\'').step_by(2)).join("''");
    let lines = outside_strings
        .lines()
        .map(|line| line.split("--").next().unwrap_or(line));
    let text = Vec::from_iter(lines).join(" ").to_ascii_lowercase();
    let mut comments = text.split("/*");
    let first = comments.next().into_iter();
    let rest = comments.map(|part| part.split_once("*/").map_or("", |(_, after)| after));
    let text = Vec::from_iter(first.chain(rest)).join(" ");
    let (mut temporary, mut found) = (Vec::new(), None);
    for statement in text.split(';') {
        let mut words = Vec::from_iter(
            statement
                .split([' ', '\t', '('])
                .filter(|it| !it.is_empty()),
        );
        words.retain(|word| !matches!(*word, "if" | "exists" | "only"));
        match words[..] {
            ["create", "temp" | "temporary", "table", name, ..] => temporary.push(name),
            ["rollback"] => found = None,
            ["commit", ..] if found.is_some() => break,
            _ => {
                let lasts = |name: &str| {
                    !temporary.contains(&name) && !name.starts_with('#') && !is_throwaway(name)
                };
                if found.is_none() && destroyed_by(&words).is_some_and(lasts) {
                    found = Some(statement.trim().to_owned());
                }
            }
        }
    }
    found
}

/// The name of what a statement destroys.
fn destroyed_by<'a>(words: &[&'a str]) -> Option<&'a str> {
    match *words {
        [
            "drop",
            "table" | "database" | "schema" | "keyspace" | "tablespace",
            name,
            ..,
        ]
        | ["drop", "owned", "by", name, ..]
        | ["truncate", "table", name, ..]
        | ["truncate", name, ..]
        | ["restore", "database", name, ..] => Some(name),
        ["delete", "from", name, ref rest @ ..] | ["update", name, "set", ref rest @ ..] => {
            takes_every_row(rest).then_some(name)
        }
        ["alter", "table", name, ref rest @ ..] => {
            let is_drop = |pair: &[&str]| matches!(pair, ["drop", "column" | "partition"]);
            rest.windows(2).any(is_drop).then_some(name)
        }
        _ => None,
    }
}

/// What the gate cannot read may hold the condition.
fn takes_every_row(clauses: &[&str]) -> bool {
    match clauses.iter().position(|word| word.starts_with("where")) {
        Some(at) => matches!(
            &*clauses[at..].concat(),
            "where1=1" | "wheretrue" | "where1"
        ),
        None => !clauses
            .iter()
            .any(|word| *word == "limit" || word.starts_with(marks::is_unknown)),
    }
}

/// In MongoDB's shell.
pub fn empties_collection(text: &str) -> bool {
    let calls = [
        ".dropDatabase(",
        ".drop(",
        ".deleteMany({})",
        ".deleteMany()",
        ".remove({})",
        ".updateMany({},",
    ];
    let text = text.replace(' ', "");
    calls.iter().any(|call| text.contains(call))
}

/// In Redis.
pub fn flushes_keys(text: &str) -> bool {
    text.lines().any(|line| {
        let command = line.split_whitespace().next().unwrap_or_default();
        matches!(&*command.to_ascii_lowercase(), "flushall" | "flushdb")
    })
}
