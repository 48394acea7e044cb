//! Statements that drop or empty something in a database.

use super::marks;

/// What `ALTER TABLE` can drop without losing a value.
#[rustfmt::skip]
const HOLD_NO_DATA: &[&str] = &[
    "constraint", "index", "key", "primary", "foreign", "check", "default", "not", "identity", "expression",
];

/// The first that does, in lower case. A table that is plainly temporary does not count, and
/// neither does a transaction that is rolled back.
pub fn first_destructive(sql: &str, is_throwaway: impl Fn(&str) -> bool) -> Option<String> {
    let text = without_strings_and_comments(sql)
        .to_ascii_lowercase()
        .replace(',', " , ");
    let (mut temporary, mut found) = (Vec::new(), None);
    for statement in text.split(';') {
        let mut words = Vec::from_iter(
            statement
                .split([' ', '\t', '\n', '\r', '('])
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
                if found.is_none() && destroyed_by(&words).into_iter().any(lasts) {
                    found = Some(crate::text::one_line(&statement.trim().replace(" , ", ",")));
                }
            }
        }
    }
    found
}

/// Each string becomes an empty one, and each comment a space.
fn without_strings_and_comments(mut sql: &str) -> String {
    const PAIRS: [(&str, &str, &str); 3] = [("'", "'", "''"), ("--", "\n", " "), ("/*", "*/", " ")];
    let mut plain = String::new();
    while let Some(c) = sql.chars().next() {
        match PAIRS.iter().find(|(start, ..)| sql.starts_with(start)) {
            Some((start, end, stand_in)) => {
                plain += stand_in;
                sql = sql[start.len()..]
                    .split_once(end)
                    .map_or("", |(_, rest)| rest);
            }
            None => {
                plain.push(c);
                sql = &sql[c.len_utf8()..];
            }
        }
    }
    plain
}

/// The names of what a statement destroys.
fn destroyed_by<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let of_table = |name, is_destroyed: bool| Vec::from_iter(is_destroyed.then_some(name));
    match *words {
        [
            "drop",
            "table" | "database" | "schema" | "keyspace" | "tablespace",
            ref names @ ..,
        ]
        | ["drop", "owned", "by", ref names @ ..]
        | ["truncate", "table", ref names @ ..]
        | ["truncate", ref names @ ..] => listed(names),
        ["restore", "database", name, ..] => vec![name],
        ["delete", "from", name, ref rest @ ..]
        | ["update", name, "set", ref rest @ ..]
        | ["update", name, _, "set", ref rest @ ..]
        | ["update", name, "as", _, "set", ref rest @ ..] => of_table(name, takes_every_row(rest)),
        ["alter", "table", name, ref rest @ ..] => {
            let drops_data = |pair: &[&str]| pair[0] == "drop" && !HOLD_NO_DATA.contains(&pair[1]);
            of_table(name, rest.windows(2).any(drops_data))
        }
        _ => Vec::new(),
    }
}

/// Names with commas between them. A sentence such as "truncate text with dots" has none.
fn listed<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let commas = words
        .iter()
        .skip(1)
        .step_by(2)
        .take_while(|it| **it == ",")
        .count();
    let (names, rest) = words.split_at(words.len().min(2 * commas + 1));
    let is_sql = match rest {
        [] | ["with", "force)" | "force", ..] => true,
        [word, ..] => {
            [
                "cascade", "restrict", "restart", "continue", "purge", "sync", "on", "go", "force)",
            ]
            .contains(word)
                || word.starts_with(marks::is_unknown)
        }
    };
    Vec::from_iter(names.iter().step_by(2).copied().filter(|_| is_sql))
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
