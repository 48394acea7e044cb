//! Dropping or emptying a database or a table.

use super::context::RuleContext;
use super::offence::Offence;
use crate::gate::effect::Effect;
use crate::i18n::t;

pub fn check(effect: &Effect, _: &RuleContext) -> Option<Offence> {
    let Effect::Run(run) = effect else {
        return None;
    };
    let mut texts = run.words().chain([run.stdin.as_str()]);
    let destroys = match run.program.as_str() {
        "dropdb" => !run.parse(&[]).has_option(&["--help", "--version"]),
        "mysqladmin" => run.parse(&["-u", "-h"]).has_operand(&["drop"]),
        "redis-cli" | "valkey-cli" => {
            texts.any(|text| matches!(&*text.trim().to_ascii_lowercase(), "flushall" | "flushdb"))
        }
        "mongo" | "mongosh" => {
            texts.any(|text| text.contains(".dropDatabase(") || text.contains(".drop("))
        }
        client => {
            let options = run.parse(statement_options(client)?).options;
            texts
                .chain(options.iter().map(|(_, value)| *value))
                .any(has_destructive_statement)
        }
    };
    let input = run.stdin.trim();
    let input = ["<<<", input].into_iter().filter(|_| !input.is_empty());
    let words = std::iter::once(run.program.as_str())
        .chain(run.words())
        .chain(input);
    destroys.then(|| Offence::by_words(words, |command| t!("trigger-database", command = command)))
}

/// The short options that hand an SQL client a statement. `None` for any other program.
fn statement_options(client: &str) -> Option<&'static [&'static str]> {
    match client {
        "psql" | "duckdb" => Some(&["-c"]),
        "mysql" | "mariadb" | "mycli" | "cockroach" | "cqlsh" => Some(&["-e"]),
        "sqlcmd" | "clickhouse-client" => Some(&["-q", "-Q"]),
        "sqlite3" | "pgcli" => Some(&[]),
        _ => None,
    }
}

fn has_destructive_statement(sql: &str) -> bool {
    let outside_strings: String = sql.split('\'').step_by(2).collect();
    let lines: Vec<_> = outside_strings
        .lines()
        .map(|line| line.split("--").next().unwrap_or(line))
        .collect();
    lines
        .join(" ")
        .to_ascii_lowercase()
        .split(';')
        .any(|statement| {
            let words: Vec<_> = statement.split_whitespace().take(2).collect();
            matches!(
                words[..],
                ["drop", "table" | "database" | "schema" | "keyspace"] | ["truncate", _]
            )
        })
}

#[cfg(test)]
mod tests {
    use crate::gate::tests::Bench;
    use crate::policy::RuleId;

    #[test]
    fn when_switched_on() {
        let bench = Bench::new("gate.rules.database = true");
        let blocked = r#"
            psql -c 'select 1; DROP TABLE users'
            echo 'truncate orders' | mysql shop
            redis-cli flushall
            dropdb shop
            psql -qc'drop table users'
            mysql -Ne'truncate orders' shop
            mysql --execute='drop database shop'
        "#;
        let passed = r#"
            psql -c "insert into notes values ('drop table x')"
            grep 'DROP TABLE' schema.sql
            truncate -s 0 app.log
        "#;
        Bench::new("").expect(RuleId::Database, "", blocked);
        bench.expect(RuleId::Database, blocked, passed);
    }
}
